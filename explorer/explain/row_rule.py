"""A leaf's rule, worded so that it is true of a row that has gaps or new categories."""

from collections.abc import Collection

from explorer.data.values import display_name
from explorer.explain.conditions import rule_text
from explorer.tree.conditions import Condition


def row_rule(
    path: list[Condition], missing: Collection[str], unseen: Collection[str], most_labels: int | None = None
) -> str:
    """`missing` and `unseen` name the columns where the row has no value, or one that training never saw."""
    met = []
    facts = []
    for condition in path:
        name = condition.column.name
        if name in unseen:
            facts.append(f"{display_name(condition.column)} is a new category")
        elif name in missing and not condition.also_takes_missing:
            facts.append(f"{display_name(condition.column)} is missing")
        else:
            met.append(condition)
    if not facts:
        return rule_text(path, most_labels)
    rest = rule_text(met, most_labels)
    is_alternative = len(met) == 1 and met[0].also_takes_missing
    return " and ".join([*facts, f"({rest})" if is_alternative else rest] if met else facts)
