"""How many rows reach each node, and their rate or mean."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from explorer.base.arrays import Array
from explorer.evaluate.metrics import wilson_interval
from explorer.evaluate.outcome import Rows
from explorer.evaluate.paired import CONFIDENCE
from explorer.evaluate.recount import encoded_rows
from explorer.model import FittedTree
from explorer.table import Table, as_table
from explorer.tree.recount import recounted
from explorer.tree.routing import in_batches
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
    medians: Array | None = None  # for regression, at the leaves, where the rows are at hand

    @property
    def is_few(self) -> Array:
        return self.effective_rows < FEW_ROWS

    def clustered(self, design_effect: float) -> "NodeFigures":
        """For rows that come in groups, and so say less than as many independent ones."""
        return replace(self, effective_rows=self.effective_rows / design_effect)

    def values_of(self, codes: Array) -> Array:
        """Each node's rate of the class given for it, or with zeros its mean."""
        return self.values[np.arange(len(codes)), codes]

    def intervals(self, codes: Array) -> tuple[Array, Array]:
        """Wilson's 95% interval of those rates, or the t interval of the means."""
        value = self.values_of(codes)
        if self.spreads is None:
            return wilson_interval(value, self.effective_rows)
        from scipy.special import stdtrit  # slow to import

        freedom = np.where(self.effective_rows >= 2, self.effective_rows - 1, np.nan)
        reach = stdtrit(freedom, (1 + CONFIDENCE) / 2) * self.spreads / np.sqrt(freedom)
        return value - reach, value + reach

    def with_medians(self, tree: Tree, rows: Rows, among: Array | None = None) -> "NodeFigures":
        """For regression, from the rows that were counted. For classes, unchanged."""
        if not tree.schema.regression:
            return self
        weights = np.ones(len(rows)) if rows.row_weights is None else rows.row_weights
        batches = [
            pd.DataFrame(
                {"leaf": leaves, "value": rows.target[batch[at]], "weight": fractions * weights[batch[at]]}
            )
            for batch, (at, leaves, fractions) in in_batches(tree, rows.values, among)
        ]
        arrivals = pd.concat(batches).sort_values("value", ignore_index=True)
        by_leaf = arrivals.groupby("leaf")["weight"]
        below = by_leaf.cumsum() / by_leaf.transform("sum")
        # Where exactly half the weight lies below a gap, the median is the middle of that gap.
        lower, upper = (
            arrivals[below >= 0.5 + slack].groupby("leaf")["value"].first() for slack in (-1e-9, 1e-9)
        )
        return replace(self, medians=((lower + upper) / 2).reindex(range(len(tree))).to_numpy())


def tree_figures(tree: Tree) -> NodeFigures:
    """Of the rows that the tree has counted."""
    sizes = (tree.rows, tree.total_weights, tree.effective_rows)
    weights = _or_nan(tree.total_weights)
    if tree.schema.regression:
        means = np.where(tree.total_weights > 0, tree.means, np.nan)
        return NodeFigures(*sizes, means[:, None], np.sqrt(tree.squared_errors / weights))
    return NodeFigures(*sizes, tree.weighted_counts / weights[:, None])


def figures_on(tree: Tree, rows: Rows) -> NodeFigures:
    figures = tree_figures(recounted(tree, rows.values, rows.target, None, rows.frequency, rows.weights))
    if tree.schema.regression:  # means are summed as distances from the root's, which leaves a trace on a 0
        figures.values[np.abs(figures.values) < 1e-12 * abs(tree.means[0])] = 0.0
    return figures


def rows_with_target(model: FittedTree, data: Table | pd.DataFrame) -> Rows:
    """The rows of any table whose target is a number or one of the tree's classes."""
    table = as_table(data)
    return encoded_rows(model, table, np.arange(len(table.frame)))


def _or_nan(amounts: Array) -> Array:
    return np.where(amounts > 0, amounts, np.nan)
