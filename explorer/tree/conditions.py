"""What a branch or a whole path asks of a row, as data and in words."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from explorer.base.wording import joined
from explorer.data.schema import DAY, Column
from explorer.tree.tree import Tree


@dataclass(frozen=True)
class Condition:
    """On a number or date: low < value <= high. On a category: among `codes`, or with `negated` not."""

    column: Column
    low: float = -math.inf
    high: float = math.inf
    codes: frozenset[int] = frozenset()
    negated: bool = True
    missing: float = 1.0  # the part of a row with no value that meets it

    def __and__(self, other: "Condition") -> "Condition":
        if self.negated and other.negated:
            codes = self.codes | other.codes
        elif self.negated or other.negated:
            codes = other.codes - self.codes if self.negated else self.codes - other.codes
        else:
            codes = self.codes & other.codes
        low, high, negated = (
            max(self.low, other.low),
            min(self.high, other.high),
            self.negated and other.negated,
        )
        return Condition(self.column, low, high, codes, negated, self.missing * other.missing)

    @property
    def labels(self) -> list[str]:
        """The training categories that meet it."""
        codes = set(range(len(self.column.labels))) - self.codes if self.negated else self.codes
        return [self.column.labels[code] for code in sorted(codes)]

    def test(self, most_labels: int | None = None, terse: bool = False) -> str:
        """The words after the column's name, such as "≤ 2.45" or "is red or blue". `terse` prefers signs."""
        by_label = self.column.kind == "categorical"
        known = self._category_test(most_labels, terse) if by_label else self._range_test(terse)
        if known is None:
            return "is missing" if self.missing else "has another value"
        if not known:
            return "has any value" if self.missing else "is known"
        if self.missing < 1.0 or not self.column.has_missing:
            return known
        if known.startswith(("≠", "is not ", "not ")):  # "≠ red or missing" would seem to exclude both
            return f"? or {known}" if terse else f"{known}, or is missing"
        return f"{known} or {'?' if terse else 'missing'}"

    def for_known_values(self) -> "Condition":
        return replace(self, column=replace(self.column, has_missing=False))

    def text(self, most_labels: int | None = None) -> str:
        return f"{self.column.name} {self.test(most_labels)}"

    def _range_test(self, terse: bool) -> str | None:
        if self.low >= self.high:
            return None
        above, up_to = ("after", "on or before") if self.column.kind == "date" and not terse else (">", "≤")
        sides = [(above, self.low), (up_to, self.high)]
        return " and ".join(
            f"{sign} {value_text(cut, self.column)}" for sign, cut in sides if math.isfinite(cut)
        )

    def _category_test(self, most_labels: int | None, terse: bool) -> str | None:
        n_labels = len(self.column.labels)
        n_inside = n_labels - len(self.codes) if self.negated else len(self.codes)
        if n_inside in (0, n_labels):
            return "" if n_inside else None
        if n_labels - n_inside < n_inside and (n_inside > 2 or sum(map(len, self.labels)) > 14):
            sign = "≠" if n_labels - n_inside == 1 else "not" if terse else "is not"
            return f"{sign} {_either(replace(self, negated=not self.negated).labels, most_labels, terse)}"
        return ("= " if n_inside == 1 else "is ") + _either(self.labels, most_labels, terse)


def _either(labels: list[str], most: int | None, terse: bool) -> str:
    if terse and len(labels) > 2:
        return f"{labels[0]} +{len(labels) - 1:,}"
    return joined(labels, most, "or", "others")


def value_text(value: float, column: Column) -> str:
    """A cut in full, as it is tested, with the column's unit. A day's last second reads as that day."""
    if column.kind == "date":
        moment = str(np.datetime64(math.floor(value), "s")).replace("T", " ")
        return moment[:10] if (value + 1) % DAY == 0 else moment
    number, unit = repr(float(value)).removesuffix(".0"), column.format.unit or ""
    return (
        unit + number
        if unit in ("$", "£", "¥")
        else number + unit
        if unit in ("", "%")
        else f"{number} {unit}"
    )


def branch_conditions(tree: Tree, node: int) -> list[Condition]:
    """The condition of each child of an inner node."""
    record, keys, children = tree.nodes[node], tree.keys_of(node), tree.children(node)
    column = tree.schema.columns[record["column"]]
    shares = tree.nodes["share"][children.start : children.stop].tolist()
    if record["ordered"]:
        cuts = [-math.inf, *keys["value"].tolist(), math.inf]
        return [Condition(column, cuts[b], cuts[b + 1], missing=share) for b, share in enumerate(shares)]
    groups: list[set[int]] = [set() for _ in children]
    for code, branch in keys.tolist():
        groups[branch].add(int(code))
    other, listed = record["other"], frozenset().union(*groups)
    if other < 0 and 1.0 in shares:  # a category with no key counts as missing, and one branch takes those
        other = shares.index(1.0)
    return [
        Condition(column, codes=listed - group, missing=share)
        if branch == other
        else Condition(column, codes=frozenset(group), negated=False, missing=share)
        for branch, (group, share) in enumerate(zip(groups, shares, strict=True))
    ]


def _narrowed(conditions: dict[str, Condition], condition: Condition) -> dict[str, Condition]:
    name = condition.column.name
    return conditions | {name: conditions[name] & condition if name in conditions else condition}


def path_conditions(tree: Tree, node: int) -> list[Condition]:
    """What a row must meet to reach `node`: one merged condition a column, in order of first use."""
    conditions: dict[str, Condition] = {}
    path = tree.path(node)
    for parent, child in pairwise(path):
        conditions = _narrowed(
            conditions, branch_conditions(tree, parent)[child - tree.children(parent).start]
        )
    return list(conditions.values())


def own_conditions(tree: Tree, nodes: Iterable[int]) -> dict[int, Condition]:
    """The condition that leads to each of `nodes` from its parent, and to their siblings.

    Categories and missing values that were ruled out further up are not named again.
    """
    conditions: dict[int, Condition] = {}
    for parent in set(tree.nodes["parent"][list(nodes)].tolist()) - {-1}:
        branches = branch_conditions(tree, parent)
        path = np.array(tree.path(parent))
        for step in np.flatnonzero(tree.nodes["column"][path[:-1]] == tree.nodes["column"][parent]):
            earlier = branch_conditions(tree, path[step])[path[step + 1] - tree.children(path[step]).start]
            branches = [branch & replace(earlier, low=-math.inf, high=math.inf) for branch in branches]
        conditions.update(zip(tree.children(parent), branches, strict=True))
    return conditions


def walk(tree: Tree) -> Iterator[tuple[int, Condition | None, list[Condition]]]:
    """Depth first: each node, its own condition as narrowed by those above, and its `path_conditions`."""
    stack: list[tuple[int, Condition | None, dict[str, Condition]]] = [(0, None, {})]
    while stack:
        node, own, conditions = stack.pop()
        yield node, own, list(conditions.values())
        if not tree.is_leaf[node]:
            for child, condition in reversed(
                list(zip(tree.children(node), branch_conditions(tree, node), strict=True))
            ):
                narrowed = _narrowed(conditions, condition)
                stack.append((child, narrowed[condition.column.name], narrowed))


def rule_text(conditions: list[Condition], most_labels: int | None = None) -> str:
    texts = [condition.text(most_labels) for condition in conditions]
    if len(texts) > 1:  # so that "or" cannot be read as joining two conditions
        texts = [f"({text})" if text.endswith((" or missing", " or is missing")) else text for text in texts]
    return " and ".join(texts) or "all rows"
