"""Each column's best split at a node, in words beside its scores."""

from dataclasses import replace

import numpy as np
import pandas as pd

from explorer.base.arrays import Array
from explorer.base.wording import text_width
from explorer.explain.conditions import answer_text
from explorer.learn.scores import NodeScores, split_gains
from explorer.tree.conditions import branch_conditions
from explorer.tree.tree import Tree

DESCRIPTION_WIDTH = 11  # font sizes beside a bar
_ALL_NAMED = 4  # of so few categories, the smaller side has at most two


def split_scores(scores: NodeScores) -> pd.DataFrame:
    """A row a column; see `Model.split_scores`."""
    table = scores.table.copy()
    splits = [describe(scores, best.stump) for best in scores.best_splits]
    table.insert(table.columns.get_loc("chosen"), "split", splits)
    return table


def own_scores(scores: NodeScores, worded: Tree) -> pd.DataFrame:
    """As `split_scores`, in one row: the split that the node really makes. `worded` is its tree."""
    tree = scores.tree
    node = scores.node
    row: dict[str, object] = {"split": describe(scores, worded, node), "chosen": True, "barred": ""}
    if tree.schema.regression:
        row["variance_reduction"] = _variance_reduction(scores)
    else:
        sums = scores.arithmetic(tree, node)
        row |= {"gain": sums.fall("gain"), "gain_ratio": sums.gain_ratio, "gini": sums.gini}
    return pd.DataFrame([row], index=[tree.node(node).column.name])


def _variance_reduction(scores: NodeScores) -> float:
    tree = scores.tree
    plan = scores.plan
    children = tree.children(scores.node)
    weights = tree.total_weights[children]
    totals = weights * (tree.means[children] - tree.means[scores.node])
    rows, fractions = scores.members
    missing = np.isnan(plan.data.values[tree.split_columns[scores.node]].take(rows))
    if plan.settings.missing == "fractional" and not missing.all():  # such rows tell no branch apart
        shared = plan.row_weights(rows[missing], fractions[missing])
        offsets = plan.data.target[rows[missing]] - tree.means[scores.node]
        weights = weights - tree.shares[children] * shared.sum()
        totals = totals - tree.shares[children] * (shared @ offsets)
    return float(
        split_gains("variance", totals[None, :, None], weights[None], tree.total_weights[scores.node])[0]
    )


def _label_sizes(scores: NodeScores, tree: Tree, node: int) -> Array | None:
    """The rows in each category of the split's column, if a group of them may need a name."""
    split = tree.node(node)
    data = scores.plan.data
    (rows, fractions) = scores.members
    if split.column.ordered or len(split.column.labels) <= _ALL_NAMED:
        return None
    codes = data.values[split.column_index][rows]
    known = codes >= 0
    counts = data.row_counts(rows, fractions)[known]
    return np.bincount(codes[known].astype(np.int64), counts, len(split.column.labels))


def describe(scores: NodeScores, tree: Tree, node: int = 0) -> str:
    """A split in a few words. A group of categories is named by its largest at the node."""
    if tree.is_leaf[node]:
        return ""
    sizes = _label_sizes(scores, tree, node)
    conditions = [
        replace(condition, sizes=sizes)
        for condition, rows in zip(branch_conditions(tree, node), tree.rows[tree.children(node)], strict=True)
        if rows
    ]
    if len(conditions) > 2:
        return f"{len(conditions):,} branches"
    if conditions[0].column.kind == "numeric" and not conditions[0].takes_every_value:
        conditions = conditions[:1]  # thresholds are compared more easily if all point the same way
    answers = [answer_text(condition, most_labels=3) for condition in conditions]
    if min(map(text_width, answers)) > DESCRIPTION_WIDTH:
        answers = [answer_text(condition, terse=True) for condition in conditions]
    return min(answers, key=len)
