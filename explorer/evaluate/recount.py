"""A finished tree's figures, taken from other rows."""

from dataclasses import replace

import numpy as np
import pandas as pd

from explorer.base.arrays import Array
from explorer.base.errors import InputError
from explorer.data.amounts import row_amounts, scaled_weights
from explorer.evaluate.outcome import Rows, design_effect
from explorer.model import FittedTree
from explorer.table import Table
from explorer.tree.recount import recounted
from explorer.tree.short_cuts import short_keys


def encoded_rows(model: FittedTree, table: Table, numbers: Array) -> Rows:
    """Those of the rows that have a target which the tree knows, with the counts and weights that it had."""
    schema = model.schema
    target = schema.encode_target(table.frame.take(numbers))
    known = ~np.isnan(target) if schema.regression else target >= 0
    numbers = numbers[known]
    amounts = {role: row_amounts(table, name, role, numbers) for role, name in schema.roles.items()}
    if not len(numbers) or not np.all(list(amounts.values()), axis=0).any():
        raise InputError(f"No row has a value of “{schema.target.name}” that the tree can count.")
    values = schema.encode(table.frame.take(numbers), model.tree.used_columns)
    return Rows(numbers, values, target[known], amounts.get("frequency"), amounts.get("weights"))


def recount(model: FittedTree, table: Table, numbers: Array, groups: str | None) -> FittedTree:
    """The same splits, with every count, rate and mean from those rows of the table."""
    rows = encoded_rows(model, table, numbers)
    weights = None if rows.weights is None else scaled_weights(rows.weights, rows.frequency)
    tree = recounted(model.tree, rows.values, rows.target, None, rows.frequency, weights)
    counted = replace(
        model.without_rows(), tree=tree, is_recounted=True, short_keys=short_keys(tree, rows.values)
    )
    if groups not in table.kinds:
        return replace(counted, design_effect=design_effect(model))
    rows = replace(rows, groups=pd.factorize(table.frame[groups].take(rows.numbers))[0])
    return replace(counted, design_effect=design_effect(counted, rows))
