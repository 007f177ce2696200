"""A tree's figures, taken anew from the rows that reach each node."""

from dataclasses import replace

import numpy as np

from explorer.base.arrays import Array, copied
from explorer.tree.routing import tally
from explorer.tree.tree import Stop, Tree


def recounted(
    tree: Tree,
    values: Array,
    target: Array,
    rows: Array | None = None,
    frequency: Array | None = None,
    weights: Array | None = None,
) -> Tree:
    """The same splits and shares of missing values, with every count, mean and error taken from `rows`.

    `frequency` and `weights` are indexed by row, like `target`. Scale the weights with `scaled_weights`.
    """
    frequency = np.ones(len(target)) if frequency is None else frequency
    tallied = tally(tree, values, target, rows, frequency if weights is None else frequency * weights)
    counts = tallied[:, :1].copy() if tree.schema.regression else tallied
    tree = replace(tree, nodes=copied(tree.nodes), stored_counts=counts, survey=None)
    tree.stops[(tree.stops == Stop.EMPTY) & (tree.rows > 0)] = Stop.FEW_ROWS
    if tree.schema.regression:
        weight, distance, squares = tallied.T
        shift = distance / np.where(weight > 0, weight, 1.0)
        tree.squared_errors[:] = np.maximum(squares - shift * distance, 0.0)
        tree.means[:] = tree.means[0] + shift[tree.nearest_with_rows]
    return tree if weights is None else with_real_rows(tree, values, target, rows, frequency, weights)


def with_real_rows(
    tree: Tree, values: Array, target: Array, rows: Array | None, frequency: Array, weights: Array
) -> Tree:
    """From a tree whose `counts` hold survey weights, one that has them in `survey`, beside the real rows."""
    width = tree.counts.shape[1]  # for regression, a tally's first column alone counts rows
    real = tally(tree, values, target, rows, frequency)[:, :width]
    squares = tally(tree, values, target, rows, frequency * weights**2)[:, :width].sum(axis=1)
    return replace(
        tree, stored_counts=np.ascontiguousarray(real), survey=np.column_stack([tree.counts, squares])
    )
