"""How many rows reach each node, and their rate or mean."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from explorer.base.arrays import Array
from explorer.base.errors import InputError
from explorer.data.amounts import Role, row_amounts
from explorer.data.schema import UNSEEN
from explorer.evaluate.paired import CONFIDENCE
from explorer.model import FittedTree
from explorer.table import Table, as_table
from explorer.tree.recount import recounted
from explorer.tree.routing import in_batches
from explorer.tree.tree import Tree

FEW_ROWS = 20  # a rate on fewer can be off by 20 points or more


@dataclass(frozen=True, eq=False)
class Sample:
    """Encoded rows with a target."""

    values: Array  # (columns, rows)
    target: Array
    rows: Array | None = None  # those that count; by default all
    frequency: Array | None = None  # by row, like the target
    weights: Array | None = None

    @property
    def row_weights(self) -> Array:
        amounts = [each for each in (self.frequency, self.weights) if each is not None]
        return np.prod([np.ones(len(self.target)), *amounts], axis=0)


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

    def intervals(self, code: int) -> tuple[Array, Array]:
        """Wilson's 95% interval of that class's rate, or the t interval of the mean."""
        from scipy import special  # slow to import

        value, level = self.values[:, code], (1 + CONFIDENCE) / 2
        if self.spreads is not None:
            freedom = np.where(self.effective_rows >= 2, self.effective_rows - 1, np.nan)
            reach = special.stdtrit(freedom, level) * self.spreads / np.sqrt(freedom)
            return value - reach, value + reach
        # Written out, since libraries take only whole counts.
        pull = special.ndtri(level) ** 2 / _or_nan(self.effective_rows)
        centre = (value + pull / 2) / (1 + pull)
        reach = np.sqrt(pull * value * (1 - value) + pull**2 / 4) / (1 + pull)
        return np.clip(centre - reach, 0, value), np.clip(centre + reach, value, 1)

    def with_medians(self, tree: Tree, sample: Sample) -> "NodeFigures":
        weights = sample.row_weights
        batches = [
            pd.DataFrame(
                {"leaf": leaves, "value": sample.target[rows[at]], "weight": parts * weights[rows[at]]}
            )
            for rows, (at, leaves, parts) in in_batches(tree, sample.values, sample.rows)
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
    sizes, weights = (tree.rows, tree.total_weights, tree.effective_rows), _or_nan(tree.total_weights)
    if tree.schema.regression:
        means = np.where(tree.total_weights > 0, tree.means, np.nan)
        return NodeFigures(*sizes, means[:, None], np.sqrt(tree.squared_errors / weights))
    return NodeFigures(*sizes, tree.weighted_counts / weights[:, None])


def tallied_figures(tree: Tree, tallied: Array) -> NodeFigures:
    """From what `tally` gives."""
    if not tree.schema.regression:
        rows = tallied.sum(axis=1)
        return NodeFigures(rows, rows, rows, tallied / _or_nan(rows)[:, None])
    rows = tallied[:, 0]
    shifts, squares = tallied[:, 1:].T / _or_nan(rows)
    spreads = np.sqrt(np.maximum(squares - shifts**2, 0.0))
    return NodeFigures(rows, rows, rows, (tree.means[0] + shifts)[:, None], spreads)


def sample_figures(tree: Tree, sample: Sample) -> NodeFigures:
    counted = recounted(tree, sample.values, sample.target, sample.rows, sample.frequency, sample.weights)
    figures = tree_figures(counted)
    return figures.with_medians(tree, sample) if tree.schema.regression else figures


def sample_of(model: FittedTree, data: Table | pd.DataFrame) -> Sample:
    """The rows of any table whose target is a number or one of the tree's classes."""
    schema = model.schema
    target = schema.encode_target(data)
    rows = np.flatnonzero(~np.isnan(target) & (schema.regression | (target != UNSEEN)))
    frequency = _amounts(data, schema.frequency, "frequency", rows)
    weights = _amounts(data, schema.weights, "weights", rows)
    sample = Sample(schema.encode(data, model.tree.used_columns), target, rows, frequency, weights)
    if not sample.row_weights[rows].any():
        raise InputError(f"No row has a value of “{schema.target.name}” that the tree knows.")
    return sample


def _amounts(data: Table | pd.DataFrame, name: str | None, role: Role, rows: Array) -> Array | None:
    """A table without that column counts each of its rows once."""
    frame = data.frame if isinstance(data, Table) else data
    if name is None or name not in frame:
        return None
    amounts = np.zeros(len(frame))
    amounts[rows] = row_amounts(
        data if isinstance(data, Table) else as_table(frame[[name]]), name, role, rows
    )
    return amounts


def _or_nan(amounts: Array) -> Array:
    return np.where(amounts > 0, amounts, np.nan)
