"""Each column's best split at a node, in words beside its scores."""

import pandas as pd

from explorer.base.wording import text_width
from explorer.explain.conditions import answer_text
from explorer.learn.scores import NodeScores
from explorer.tree.conditions import branch_conditions
from explorer.tree.tree import Tree

DESCRIPTION_WIDTH = 11  # font sizes beside a bar


def split_scores(scores: NodeScores) -> pd.DataFrame:
    """A row a column; see `Model.split_scores`."""
    table = scores.table.copy()
    table.insert(
        table.columns.get_loc("chosen"), "split", [describe(best.stump) for best in scores.best_splits]
    )
    return table


def describe(stump: Tree) -> str:
    """A split in a few words."""
    if len(stump) == 1:
        return ""
    conditions = [
        condition for condition, rows in zip(branch_conditions(stump, 0), stump.rows[1:], strict=True) if rows
    ]
    if len(conditions) > 2:
        return f"{len(conditions):,} branches"
    if conditions[0].column.kind == "numeric" and not conditions[0].takes_every_value:
        conditions = conditions[:1]  # thresholds are compared more easily if all point the same way
    answers = [answer_text(condition, most_labels=3) for condition in conditions]
    if min(map(text_width, answers)) > DESCRIPTION_WIDTH:
        answers = [answer_text(condition, terse=True) for condition in conditions]
    return min(answers, key=len)
