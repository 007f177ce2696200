"""The first place at which two trees part, with each one's reason in words."""

from dataclasses import dataclass

from explorer.base.wording import number
from explorer.evaluate.difference import Pair, first_divergence
from explorer.explain.choice import MEASURES, deciding_measure, why_this_split
from explorer.explain.conditions import answer_text, rule_text
from explorer.explain.node import stop_reason
from explorer.learn.learned import LearnedTree
from explorer.tree.conditions import branch_conditions, path_conditions

_GROUPINGS = {
    "multiway": "It gives each category a branch.",
    "subsets": "It divides categories into two groups.",
    "one_vs_rest": "It sets one category against the rest.",
}


@dataclass(frozen=True)
class Divergence:
    nodes: Pair
    where: str  # "at the root", or "where" and the conditions
    reasons: tuple[str, str]  # each goes on from its tree's name: "splits on…", "stops…"


def divergence(first: LearnedTree, second: LearnedTree) -> Divergence | None:
    """For two models learned from the same rows."""
    nodes = first_divergence(first.tree, second.tree, first.training.plan.data.values)
    if nodes is None:
        return None
    one, other = nodes
    where = f"where {rule_text(path_conditions(first.tree, one), most_labels=4)}" if one else "at the root"
    columns = first.tree.split_columns[one], second.tree.split_columns[other]
    return Divergence(nodes, where, (_reason(first, one, columns[1]), _reason(second, other, columns[0])))


def _reason(model: LearnedTree, node: int, rival: int) -> str:
    """`rival` is the column that the other tree splits on, or -1."""
    tree, scores = model.tree, model.scores_at(node)
    if tree.is_leaf[node]:
        return f"stops here. {stop_reason(model, node, scores)}"
    column = tree.schema.columns[tree.split_columns[node]]
    tests = [answer_text(condition, most_labels=3) for condition in branch_conditions(tree, node)]
    branches = tests[0] if len(tests) == 2 else f"into {len(tests):,} branches"
    if model.tree.node(node).is_edited:
        return f"splits on “{column.name}” {branches}, which was chosen by hand."
    text = f"splits on “{column.name}” {branches}. {why_this_split(model, scores)[0]}"
    if rival < 0:
        return text
    other, measure = tree.schema.columns[rival].name, deciding_measure(model)
    if other == column.name:
        return f"{text} {_grouping(model, rival) if column.labels else _cutting(model)}"
    if model.bins.get(other) == []:
        return f"{text} Its discretization found no cut in “{other}”."
    ours, theirs = (number(scores.table.loc[name, measure]) for name in (column.name, other))
    return f"{text} The {MEASURES[measure]} is {ours} for “{column.name}” and {theirs} for “{other}”."


def _grouping(model: LearnedTree, column_index: int) -> str:
    return _GROUPINGS[
        "one_vs_rest" if column_index in model.training.plan.ungrouped else model.settings.categories
    ]


def _cutting(model: LearnedTree) -> str:
    if model.settings.discretize == "none":
        return "It looks for the best single threshold at each node."
    return "It can cut only at the edges of bins that it learned before growing."
