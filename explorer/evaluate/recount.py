"""A finished tree's figures, taken from other rows."""

from dataclasses import replace

import numpy as np

from explorer.base.arrays import Array
from explorer.base.errors import InputError
from explorer.data.amounts import row_amounts
from explorer.evaluate.outcome import Rows
from explorer.model import FittedTree
from explorer.table import Table
from explorer.tree.recount import recounted


def encoded_rows(model: FittedTree, table: Table, numbers: Array) -> Rows:
    """Those of the rows that have a target which the tree knows, with the counts and weights that it had."""
    schema = model.schema
    target = schema.encode_target(table.frame.take(numbers))
    known = ~np.isnan(target) if schema.regression else target >= 0
    numbers = numbers[known]
    frequency = row_amounts(table, schema.frequency, "frequency", numbers) if schema.frequency else None
    weights = row_amounts(table, schema.weights, "weights", numbers) if schema.weights else None
    values = schema.encode(table.frame.take(numbers), model.tree.used_columns)
    return Rows(numbers, values, target[known], frequency, weights)


def recount(model: FittedTree, table: Table, numbers: Array) -> FittedTree:
    """The same splits, with every count, rate and mean from those rows of the table."""
    rows = encoded_rows(model, table, numbers)
    if not rows.count or (rows.weights is not None and not rows.weights.any()):
        raise InputError(f"No row has a value of “{model.schema.target.name}” that the tree can count.")
    weights = rows.weights
    if weights is not None:
        weights = weights * (
            rows.count / (weights if rows.frequency is None else weights * rows.frequency).sum()
        )
    tree = recounted(model.tree, rows.values, rows.target, None, rows.frequency, weights)
    return replace(model.without_rows(), tree=tree, is_recounted=True)
