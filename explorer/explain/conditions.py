"""Conditions and rules in words."""

import math
from dataclasses import replace

from explorer.base.wording import joined, number
from explorer.data.schema import ClassValue
from explorer.data.values import value_text
from explorer.tree.conditions import Condition

_SHORT_LIST = 14  # characters; two labels this short read better than "≠" and the third


def answer_text(condition: Condition, most_labels: int | None = None, terse: bool = False) -> str:
    """The words after the column's name, such as "≤ 2.45" or "is red or blue". `terse` prefers signs."""
    if condition.takes_no_value:
        return "is missing" if condition.missing else "has another value"
    if condition.takes_every_value:
        return "has any value" if condition.missing else "is known"
    by_label = condition.column.kind == "categorical"
    known = _labels_text(condition, most_labels, terse) if by_label else _range_text(condition, terse)
    if not condition.also_takes_missing:
        return known
    if by_label and names_the_others(condition):  # "≠ red or missing" would seem to exclude both
        return f"? or {known}" if terse else f"{known}, or is missing"
    return f"{known} or {'?' if terse else 'missing'}"


def condition_text(condition: Condition, most_labels: int | None = None) -> str:
    return f"{condition.column.name} {answer_text(condition, most_labels)}"


def rule_text(conditions: list[Condition], most_labels: int | None = None) -> str:
    def clause(condition: Condition) -> str:
        text = condition_text(condition, most_labels)
        # Brackets, so that its "or" cannot be read as joining two conditions.
        return f"({text})" if condition.also_takes_missing and len(conditions) > 1 else text

    return " and ".join(map(clause, conditions)) or "all rows"


def names_the_others(condition: Condition) -> bool:
    """Whether a condition on categories is shorter told by those that it leaves out."""
    n_others = len(condition.column.labels) - condition.n_labels
    return n_others < condition.n_labels and (
        condition.n_labels > 2 or sum(map(len, condition.labels)) > _SHORT_LIST
    )


def _range_text(condition: Condition, terse: bool) -> str:
    column = condition.column
    above, up_to = ("after", "on or before") if column.kind == "date" and not terse else (">", "≤")
    sides = [(above, condition.low), (up_to, condition.high)]
    return " and ".join(f"{sign} {value_text(cut, column)}" for sign, cut in sides if math.isfinite(cut))


def _labels_text(condition: Condition, most_labels: int | None, terse: bool) -> str:
    if names_the_others(condition):
        labels = replace(condition, negated=not condition.negated).labels
        sign = "≠" if len(labels) == 1 else "not" if terse else "is not"
    else:
        labels = condition.labels
        sign = "=" if len(labels) == 1 else "is"
    if terse and len(labels) > 2:
        return f"{sign} {labels[0]} +{len(labels) - 1:,}"
    return f"{sign} {joined(labels, most_labels, 'or', 'others')}"


def prediction_text(value: ClassValue, regression: bool) -> str:
    return number(float(value)) if regression else str(value)
