"""What a branch or a whole path asks of a row."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np

from explorer.base.arrays import Array
from explorer.data.schema import Column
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
    # The rows of each category, by code, where a list of them is to start with the largest.
    sizes: Array | None = field(default=None, compare=False)

    def __and__(self, other: "Condition") -> "Condition":
        if self.negated and other.negated:
            codes = self.codes | other.codes
        elif self.negated or other.negated:
            codes = other.codes - self.codes if self.negated else self.codes - other.codes
        else:
            codes = self.codes & other.codes
        low = max(self.low, other.low)
        high = min(self.high, other.high)
        negated = self.negated and other.negated
        return Condition(self.column, low, high, codes, negated, self.missing * other.missing)

    @property
    def labels(self) -> list[str]:
        """The training categories that meet it."""
        codes = set(range(len(self.column.labels))) - self.codes if self.negated else self.codes
        in_order = sorted(codes)
        if self.sizes is not None:
            in_order.sort(key=self.sizes.__getitem__, reverse=True)
        return [self.column.labels[code] for code in in_order]

    @property
    def n_labels(self) -> int:
        return len(self.column.labels) - len(self.codes) if self.negated else len(self.codes)

    @property
    def takes_no_value(self) -> bool:
        """Whether no known value of the training rows' kind meets it."""
        return self.n_labels == 0 if self.column.kind == "categorical" else self.low >= self.high

    @property
    def takes_every_value(self) -> bool:
        if self.column.kind == "categorical":
            return self.n_labels == len(self.column.labels)
        return self.low == -math.inf and self.high == math.inf

    @property
    def takes_only_missing(self) -> bool:
        return self.takes_no_value and self.missing > 0

    @property
    def also_takes_missing(self) -> bool:
        """Whether it takes some of the known values, and with them every training row that has none."""
        is_partial = not (self.takes_no_value or self.takes_every_value)
        return is_partial and self.missing >= 1.0 and self.column.has_missing

    def for_known_values(self) -> "Condition":
        return replace(self, column=replace(self.column, has_missing=False))


def branch_conditions(tree: Tree, node: int) -> list[Condition]:
    """The condition of each child of an inner node."""
    split = tree.node(node)
    children = tree.children(node)
    column = split.column
    shares = tree.shares[children.start : children.stop].tolist()
    if column.kind != "categorical":
        cuts = [-math.inf, *split.cuts.tolist(), math.inf]
        return [Condition(column, cuts[b], cuts[b + 1], missing=share) for b, share in enumerate(shares)]
    groups: list[set[int]] = [set() for _ in children]
    for code, branch in split.branch_by_code.items():
        groups[branch].add(code)
    other = split.other_branch
    listed = frozenset().union(*groups)
    if other is None and 1.0 in shares:  # an unlisted category counts as missing, and one branch takes those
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


def conditions_by_last_use(tree: Tree, node: int) -> list[Condition]:
    """`path_conditions` in the order in which the path last narrows them, so the node's own comes last."""
    asked = tree.split_columns[tree.path(node)[:-1]].tolist()
    last_use = {tree.schema.columns[column_index].name: step for step, column_index in enumerate(asked)}
    return sorted(path_conditions(tree, node), key=lambda condition: last_use[condition.column.name])


def own_conditions(tree: Tree, nodes: Iterable[int]) -> dict[int, Condition]:
    """The condition that leads to each of `nodes` from its parent, and to their siblings.

    Categories and missing values that were ruled out further up are not named again.
    """
    conditions: dict[int, Condition] = {}
    for parent in set(tree.parents[list(nodes)].tolist()) - {-1}:
        branches = branch_conditions(tree, parent)
        path = np.array(tree.path(parent))
        for step in np.flatnonzero(tree.split_columns[path[:-1]] == tree.split_columns[parent]):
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
