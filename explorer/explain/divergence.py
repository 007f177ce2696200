"""The first place at which two trees part, with each one's reason in words."""

from dataclasses import dataclass

from explorer.base.wording import joined, number, percent
from explorer.data.values import display_name
from explorer.evaluate.difference import Pair, first_divergence
from explorer.explain.choice import MEASURES, deciding_measure, why_this_split
from explorer.explain.conditions import answer_text, short_rule
from explorer.explain.node import stop_reason
from explorer.explain.short_cuts import worded_tree
from explorer.learn.learned import LearnedTree
from explorer.tree.conditions import branch_conditions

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
    where = f"where {short_rule(worded_tree(first), one, most=6)}" if one else "at the root"
    columns = first.tree.split_columns[one], second.tree.split_columns[other]
    return Divergence(nodes, where, (_reason(first, one, columns[1]), _reason(second, other, columns[0])))


def same_splits_note(first: LearnedTree, second: LearnedTree, has_test_rows: bool) -> str:
    """Why two trees that never part can still disagree on some rows."""
    one = first.settings
    other = second.settings
    causes = []
    if first.decision_rule.threshold != second.decision_rule.threshold and one.cutoff != other.cutoff:
        cutoffs = ["none" if cutoff is None else percent(cutoff) for cutoff in (one.cutoff, other.cutoff)]
        causes.append(f"their cutoffs differ ({' against '.join(cutoffs)})")
    if one.costs != other.costs:
        causes.append("they give errors different costs")
    if one.class_weight != other.class_weight:
        causes.append("they weigh the classes differently")
    if first.tree.rows[0] != second.tree.rows[0]:
        causes.append("one counted its leaves on fewer rows, having held some back for pruning")
    if causes:
        return f"The same segment can still get two answers, because {joined(causes)}."
    if has_test_rows:
        return "They can still differ on a row that has a gap, or a value between their two cuts."
    return "With a row left out, they may not: each row below is predicted by trees grown without it."


def _reason(model: LearnedTree, node: int, rival: int) -> str:
    """`rival` is the column that the other tree splits on, or -1."""
    tree = worded_tree(model)
    scores = model.scores_at(node)
    if tree.is_leaf[node]:
        return f"stops here. {stop_reason(model, node, scores)}"
    column = tree.node(node).column
    name = display_name(column)
    tests = [answer_text(condition, most_labels=3) for condition in branch_conditions(tree, node)]
    branches = tests[0] if len(tests) == 2 else f"into {len(tests):,} branches"
    if tree.node(node).is_edited:
        return f"splits on “{name}” {branches}, which was chosen by hand."
    text = f"splits on “{name}” {branches}. {why_this_split(model, scores)[0]}"
    if rival < 0:
        return text
    other = tree.schema.columns[rival]
    measure = deciding_measure(model)
    if other.name == column.name:
        return f"{text} {_grouping(model, rival) if column.labels else _cutting(model)}"
    if model.bins.get(other.name) == []:
        return f"{text} Its discretization found no cut in “{display_name(other)}”."
    ours, theirs = (number(scores.table.loc[each.name, measure]) for each in (column, other))
    return f"{text} The {MEASURES[measure]} is {ours} for “{name}” and {theirs} for “{display_name(other)}”."


def _grouping(model: LearnedTree, column_index: int) -> str:
    return _GROUPINGS[
        "one_vs_rest" if column_index in model.training.plan.ungrouped else model.settings.categories
    ]


def _cutting(model: LearnedTree) -> str:
    if model.settings.discretize == "none":
        return "It looks for the best single threshold at each node."
    return "It can cut only at the edges of bins that it learned before growing."
