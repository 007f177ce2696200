"""Pruning by the errors on validation rows, which come out of the training rows or are given."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from explorer.base.arrays import Array
from explorer.base.errors import InputError
from explorer.data.amounts import row_amounts
from explorer.data.schema import Schema
from explorer.kernels.records import CUT, DECISION
from explorer.learn.costs import costs_as_leaves
from explorer.learn.edits import protected_nodes
from explorer.learn.prune.pruned import Pruned, carry_out, cheapest
from explorer.table import Table, as_table
from explorer.tree.decision import DecisionRule
from explorer.tree.routing import mistakes, squared_errors, tally
from explorer.tree.tree import Tree

BY_VALIDATION = ("validation_stop", "reduced_error")


@dataclass(frozen=True, eq=False)
class Validation:
    values: Array  # (columns, rows)
    target: Array
    rows: Array  # those to check on
    weights: Array | None = None  # frequency times survey weight, by row


def given_rows(schema: Schema, data: Table | pd.DataFrame) -> Validation:
    """Rows of a class that training never saw are left out: every subtree gets them wrong."""
    target = schema.encode_target(data)
    rows = np.flatnonzero(~np.isnan(target) if schema.regression else target >= 0)
    if len(rows) == 0:
        raise InputError(
            f"No validation row has a value of “{schema.target.name}” that the tree can predict."
        )
    return Validation(schema.encode(data), target, rows, _row_weights(schema, data, rows))


def _row_weights(schema: Schema, data: Table | pd.DataFrame, rows: Array) -> Array | None:
    """From the columns that had those roles in training, where the validation rows have them too."""
    frame = data.frame if isinstance(data, Table) else data
    weights = None
    for role, name in schema.roles.items():
        if name in frame:
            table = data if isinstance(data, Table) else as_table(frame[[name]])
            weights = np.ones(len(frame)) if weights is None else weights
            weights[rows] *= row_amounts(table, name, role, rows)
    return weights


def reduced_error(grown: Tree, held: Validation, costs: Array | None = None) -> Pruned:
    """Bottom-up, cut each subtree that does no better than a leaf."""
    return carry_out(grown, cheapest(grown, _leaf_errors(grown, held, costs)))


def validation_stop(grown: Tree, held: Validation, costs: Array | None = None) -> Pruned:
    """Top-down, keep a split only if it does better than a leaf by itself.

    A node's split does not depend on those below it, so this is the tree that stopping would have grown.
    """
    decisions = np.zeros(len(grown), DECISION)
    decisions["without"] = errors = _leaf_errors(grown, held, costs)
    decisions["within"] = grown.children_sum(errors)
    no_better = decisions["within"] >= errors - 1e-12 * errors[0]
    decisions["action"][no_better & ~grown.is_leaf & ~protected_nodes(grown)] = CUT
    return carry_out(grown, decisions)


def _leaf_errors(grown: Tree, held: Validation, costs: Array | None) -> Array:
    """Or, with `costs`, what they cost."""
    tallied = tally(grown, held.values, held.target, held.rows, held.weights)
    if grown.schema.regression:
        return squared_errors(grown, tallied)
    if costs is not None:
        return costs_as_leaves(grown, tallied, costs)
    return mistakes(
        tallied * grown.class_weight, DecisionRule(len(grown.schema.classes)).decide(grown.outputs)
    )
