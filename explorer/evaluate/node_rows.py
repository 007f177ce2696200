"""The table's own rows that reach a node."""

import numpy as np
import pandas as pd

from explorer.base.arrays import Array
from explorer.base.wording import free_name
from explorer.evaluate.outcome import Rows
from explorer.evaluate.recount import encoded_rows
from explorer.evaluate.study import Study
from explorer.learn.learned import LearnedTree
from explorer.model import FittedTree
from explorer.tree.routing import rows_at
from explorer.tree.tree import Tree


def amounts_at(tree: Tree, node: int, rows: Rows, among: Array | None = None) -> pd.Series:
    """By place in the table, ascending: how many real rows each line brings to the node.

    A line of a table of counts is held in several parts, and a row with a missing value can come in part.
    """
    positions, fractions = rows_at(tree, node, rows.values, among)
    amounts = fractions if rows.frequency is None else fractions * rows.frequency[positions]
    sums = np.bincount(rows.numbers[positions], amounts)
    return pd.Series(sums)[sums > 0]


def lines_of(study: Study, amounts: pd.Series) -> pd.DataFrame:
    """The table's lines. Their counts, or an added column, add up to the `amounts`."""
    lines = study.table.frame.take(amounts.index).reset_index(drop=True)
    values = amounts.to_numpy()
    if (frequency := study.schema.frequency) is not None:
        lines[frequency] = values if (values % 1).any() else values.astype(np.int64)
    elif (values != 1).any():
        lines[free_name("counts for", lines.columns)] = values
    return lines


def segment_rows(model: FittedTree, study: Study, leaf: int) -> pd.DataFrame:
    """The rows that reach the leaf, in the table's order, each with its place there and its use."""
    if model.is_recounted:
        counted = amounts_at(model.tree, leaf, encoded_rows(model, study.table, study.rows_in_use))
        lines = lines_of(study, counted)
        return lines.assign(**{free_name("row", lines.columns): counted.index + 1})
    train = study.train
    grown_on = model.training.plan.rows if isinstance(model, LearnedTree) else np.arange(len(train))
    uses = {
        "training": (train, grown_on),
        "validation": (train, np.setdiff1d(np.arange(len(train)), grown_on)),
        "test": (study.test, None),
    }
    found = pd.concat({use: amounts_at(model.tree, leaf, *rows) for use, rows in uses.items()})
    found = found.sort_index(level=1, sort_remaining=False)
    lines = lines_of(study, found.droplevel(0))
    lines[free_name("row", lines.columns)] = found.index.get_level_values(1) + 1
    lines[free_name("used for", lines.columns)] = found.index.get_level_values(0)
    return lines
