"""How many rows reach each node, and their rate or mean."""

from dataclasses import dataclass

import numpy as np

from explorer.base.arrays import Array
from explorer.tree.tree import Tree

FEW_ROWS = 20  # a rate on fewer can be off by 20 points or more


@dataclass(frozen=True, eq=False)
class NodeFigures:
    """Each array is by node. A figure of no rows is NaN."""

    rows: Array  # real rows
    weights: Array  # their summed survey weights
    effective_rows: Array  # so many rows of equal weight would be as precise
    values: Array  # (nodes, classes) rates, or (nodes, 1) means
    spreads: Array | None = None  # for regression, standard deviations

    @property
    def is_few(self) -> Array:
        return self.effective_rows < FEW_ROWS


def training_figures(tree: Tree) -> NodeFigures:
    weights = _or_nan(tree.rows)
    if tree.schema.regression:
        means = np.where(tree.rows > 0, tree.means, np.nan)
        return NodeFigures(
            tree.rows, tree.rows, tree.rows, means[:, None], np.sqrt(tree.squared_errors / weights)
        )
    return NodeFigures(tree.rows, tree.rows, tree.rows, tree.counts / weights[:, None])


def tallied_figures(tree: Tree, tallied: Array) -> NodeFigures:
    """From what `tally` gives."""
    if not tree.schema.regression:
        rows = tallied.sum(axis=1)
        return NodeFigures(rows, rows, rows, tallied / _or_nan(rows)[:, None])
    rows = tallied[:, 0]
    shifts, squares = tallied[:, 1:].T / _or_nan(rows)
    spreads = np.sqrt(np.maximum(squares - shifts**2, 0.0))
    return NodeFigures(rows, rows, rows, (tree.means[0] + shifts)[:, None], spreads)


def _or_nan(amounts: Array) -> Array:
    return np.where(amounts > 0, amounts, np.nan)
