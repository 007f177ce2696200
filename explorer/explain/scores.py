"""Each column's best split at a node, in words beside its scores."""

from dataclasses import replace

import numpy as np
import pandas as pd

from explorer.base.arrays import Array
from explorer.base.wording import text_width
from explorer.explain.conditions import answer_text
from explorer.learn.scores import NodeScores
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


def _label_sizes(scores: NodeScores, stump: Tree) -> Array | None:
    """The node's rows in each category of the stump's column, if a group of them may need a name."""
    split = stump.node(0)
    data = scores.plan.data
    (rows, fractions) = scores.members
    if split.column.ordered or len(split.column.labels) <= _ALL_NAMED:
        return None
    codes = data.values[split.column_index][rows]
    known = codes >= 0
    counts = data.row_counts(rows, fractions)[known]
    return np.bincount(codes[known].astype(np.int64), counts, len(split.column.labels))


def describe(scores: NodeScores, stump: Tree) -> str:
    """A split in a few words. A group of categories is named by its largest at the node."""
    if len(stump) == 1:
        return ""
    sizes = _label_sizes(scores, stump)
    conditions = [
        replace(condition, sizes=sizes)
        for condition, rows in zip(branch_conditions(stump, 0), stump.rows[1:], strict=True)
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
