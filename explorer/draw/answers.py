"""The short answers on a split's branches."""

import math
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

import numpy as np

from explorer.base.arrays import Array
from explorer.base.wording import joined
from explorer.data.values import display_name, value_text
from explorer.draw.lettering import SMALL, width_of, wrap
from explorer.draw.shapes import Group
from explorer.explain.short_cuts import worded_tree
from explorer.learn.learned import LearnedTree
from explorer.model import FittedTree
from explorer.tree.conditions import Condition, own_conditions
from explorer.tree.routing import rows_at
from explorer.tree.tree import Tree

_MOST_NAMED = 4
_MOST_NAMED_OF_MORE = 2
_MANY = 20  # of more labels than this, the largest say less than the one that is left out


@dataclass(frozen=True)
class Answer:
    column: str
    words: str = ""  # all of it, unless it is a list of labels
    labels: tuple[str, ...] = ()  # in the column's order
    largest: tuple[str, ...] = ()  # those that training rows have here, largest first
    or_missing: bool = False
    has_other: bool = False  # whether one of the column's own labels is "other"

    def text(self, width: float) -> str:
        """Naming as many labels as fit in `width` pixels, and always the largest."""
        return (self._named(width)[0] if self.labels else self.words) + " or missing" * self.or_missing

    def lines(self, width: float, room: float, most_lines: int = 3) -> tuple[str, ...]:
        """`text(room)`, wrapped to `width`."""
        lines = wrap(self.text(room), width, SMALL, most_lines=most_lines)
        if lines[-1].endswith("…") and len(self.labels) > 1:
            return (*lines, f"+{len(self.labels) - 1:,} more")
        return lines

    def group(self, width: float) -> Group | None:
        """If `text` leaves labels out."""
        name, n_named = self._named(width)
        return (
            Group(self.column, name, tuple(dict.fromkeys(self.largest + self.labels)))
            if n_named < len(self.labels)
            else None
        )

    def _named(self, width: float) -> tuple[str, int]:
        most = len(self.largest) if len(self.largest) <= _MOST_NAMED else _MOST_NAMED_OF_MORE
        for n_named in range(most, 0, -1):
            n_others = len(self.labels) - n_named
            if n_named < len(self.largest) or (n_others and self.has_other):
                text = f"{', '.join(self.largest[:n_named])} +{n_others:,}"
            else:
                named = [label for label in self.labels if label in self.largest]
                text = joined(named + ["other"] * bool(n_others), word="or")
            if n_named == 1 or width_of(text, SMALL) <= width:
                return text, n_named
        return "", 0


@dataclass
class Answers:
    """By child. They are worked out when first asked for, since that takes a pass over the training rows."""

    model: FittedTree
    _known: dict[int, Answer] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if isinstance(self.model, LearnedTree):
            self._known = _KNOWN.setdefault(self.model.tree, self._known)

    def __getitem__(self, child: int) -> Answer:
        if child not in self._known:
            tree = worded_tree(self.model)
            conditions = own_conditions(tree, [child])
            codes = self._codes(int(tree.parents[child]), list(conditions.values()))
            self._known.update(_answers(conditions, codes))
        return self._known[child]

    def _codes(self, node: int, conditions: list[Condition]) -> Array:
        """The known categories of a node's rows, if there is a group to name.

        Without the rows, each category that the split lists stands once for them.
        """
        split = self.model.tree.node(node)
        has_group = any(condition.n_labels > 1 for condition in conditions)
        if not has_group:
            return np.empty(0, int)
        if not isinstance(self.model, LearnedTree):
            return np.array(list(split.branch_by_code), int)
        plan = self.model.training.plan
        rows = rows_at(self.model.tree, node, plan.data.values, plan.rows)[0]
        values = plan.data.values[split.column_index][rows]
        return values[values >= 0].astype(int)


_KNOWN: WeakKeyDictionary[Tree, dict[int, Answer]] = WeakKeyDictionary()


def _answers(conditions: dict[int, Condition], codes: Array) -> dict[int, Answer]:
    column = next(iter(conditions.values())).column
    by_label = column.kind == "categorical"
    sizes = np.bincount(codes, minlength=len(column.labels))
    has_other = any(label.lower() == "other" for label in column.labels)
    fewest = min(conditions.values(), key=lambda condition: condition.n_labels)
    answers = {}
    for child, condition in conditions.items():
        words = ""
        labels = []
        if condition.takes_no_value:
            words = "missing" if condition.missing else "other"
        elif condition.takes_every_value:
            words = "any value" if condition.missing else "known"
        elif not by_label:
            words = _range_text(condition)
        elif _is_run(condition):
            words = f"{condition.labels[0]} to {condition.labels[-1]}"
        elif len(conditions) == 2 and fewest.n_labels == 1 and condition.n_labels > _MANY:
            words = f"≠ {fewest.labels[0]}" + "," * condition.also_takes_missing
        else:
            labels = condition.labels
        present = [label for label in labels if sizes[column.codes[label]]] or labels
        largest = sorted(column.largest_first(present), key=lambda label: -sizes[column.codes[label]])
        answers[child] = Answer(
            display_name(column),
            words,
            tuple(labels),
            tuple(largest),
            condition.also_takes_missing,
            has_other,
        )
    return answers


def _is_run(condition: Condition) -> bool:
    """Whether it takes three or more neighbours on a scale."""
    if not condition.column.ordered or condition.n_labels < 3:
        return False
    codes = [condition.column.codes[label] for label in condition.labels]
    return codes[-1] - codes[0] + 1 == len(codes)


def _range_text(condition: Condition) -> str:
    sides = [(">", condition.low), ("≤", condition.high)]
    return ", ".join(
        f"{sign} {value_text(cut, condition.column)}" for sign, cut in sides if math.isfinite(cut)
    )
