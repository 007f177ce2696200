"""Conditions and rules in words."""

import math
from dataclasses import replace

from explorer.base.wording import count, joined, number
from explorer.data.schema import ClassValue
from explorer.data.values import display_name, value_text
from explorer.table.scales import is_cycle
from explorer.tree.conditions import Condition, conditions_by_last_use, path_conditions
from explorer.tree.tree import Tree

# So few labels, of so few characters in all, read better than "≠" and the others.
_FEW_LABELS = 3
_SHORT_LIST = 40


def answer_text(condition: Condition, most_labels: int | None = None, terse: bool = False) -> str:
    """The words after the column's name, such as "≤ 2.45" or "is red or blue". `terse` prefers signs."""
    if condition.takes_no_value:
        return "is missing" if condition.takes_only_missing else "has another value"
    if condition.takes_every_value:
        return "has any value" if condition.missing else "is known"
    if run := _run_text(condition):
        return f"is {run}" + ", or missing" * condition.also_takes_missing
    by_label = condition.column.kind == "categorical"
    known = _labels_text(condition, most_labels, terse) if by_label else _range_text(condition, terse)
    if not condition.also_takes_missing:
        return known
    if by_label and names_the_others(condition):  # "≠ red or missing" would seem to exclude both
        return f"? or {known}" if terse else f"{known}, or is missing"
    return f"{known} or {'?' if terse else 'missing'}"


def condition_text(condition: Condition, most_labels: int | None = None) -> str:
    return f"{display_name(condition.column)} {answer_text(condition, most_labels)}"


def rule_text(conditions: list[Condition], most_labels: int | None = None) -> str:
    def clause(condition: Condition) -> str:
        text = condition_text(condition, most_labels)
        # Brackets, so that its "or" cannot be read as joining two conditions.
        return f"({text})" if condition.also_takes_missing and len(conditions) > 1 else text

    return " and ".join(map(clause, conditions)) or "all rows"


def whole_rule(tree: Tree, node: int) -> str:
    """Every condition on the way to the node, with every label."""
    return rule_text(path_conditions(tree, node))


def short_rule(tree: Tree, node: int, most: int = 3, most_labels: int = 4) -> str:
    """The latest conditions on the way to the node, and how many earlier ones are left out."""
    latest, omission = _latest(tree, node, most)
    return rule_text(latest, most_labels) + (f" (and {omission})" if omission else "")


def rule_lines(tree: Tree, node: int, most: int = 8, most_labels: int = 4) -> list[str]:
    """`short_rule` with a line for each condition."""
    latest, omission = _latest(tree, node, most)
    lines = [condition_text(condition, most_labels) for condition in latest]
    return [f"({omission})", *lines] if omission else lines


def _latest(tree: Tree, node: int, most: int) -> tuple[list[Condition], str]:
    conditions = conditions_by_last_use(tree, node)
    n_omitted = len(conditions) - most
    return conditions[-most:], count(n_omitted, "earlier condition") if n_omitted > 0 else ""


def bare_answer(condition: Condition, most_labels: int | None = None) -> str:
    """`answer_text`, but one category stands alone: "red", not "= red"."""
    if condition.n_labels == 1 and not condition.takes_every_value:
        return condition.labels[0] + (" or missing" if condition.also_takes_missing else "")
    return answer_text(condition, most_labels)


def names_the_others(condition: Condition) -> bool:
    """Whether a condition on categories is shorter told by those that it leaves out."""
    n_others = len(condition.column.labels) - condition.n_labels
    return n_others < condition.n_labels and (
        condition.n_labels > _FEW_LABELS or sum(map(len, condition.labels)) > _SHORT_LIST
    )


def _run_text(condition: Condition) -> str:
    """Neighbouring labels of a scale, such as "High or above"; empty for any other condition."""
    column = condition.column
    labels = condition.labels if column.ordered else []
    if len(labels) < 2 or column.codes[labels[-1]] - column.codes[labels[0]] >= len(labels):
        return ""
    has_top = column.part is None and not is_cycle(column.labels)
    if has_top and labels[-1] == column.labels[-1]:
        return f"{labels[0]} or above"
    if has_top and labels[0] == column.labels[0]:
        return f"{labels[-1]} or below"
    return f"{labels[0]} {'or' if len(labels) == 2 else 'to'} {labels[-1]}"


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
    if condition.sizes is None and len(labels) > (2 if terse else most_labels or len(labels)):
        labels = condition.column.largest_first(labels)
    if terse and len(labels) > 2:
        return f"{sign} {labels[0]} +{len(labels) - 1:,}"
    return f"{sign} {joined(labels, most_labels, 'or', 'others')}"


def prediction_text(value: ClassValue, regression: bool) -> str:
    return number(float(value)) if regression else str(value)
