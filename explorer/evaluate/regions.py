"""What a tree predicts over two columns, and the rows of which that picture is true."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from explorer.base.arrays import Array
from explorer.data.schema import Column
from explorer.evaluate.outcome import Rows
from explorer.model import FittedTree
from explorer.tree.routing import outputs
from explorer.tree.tree import Stop, Tree

MOST_DOTS = 2_000
MOST_LABELS = 20
_MOST_CUTS = 200
_COLUMNS_TRIED = 5


@dataclass(frozen=True, eq=False)
class Axis:
    """One column, divided into cells at the tree's own cuts or by category."""

    column: Column
    values: Array  # of the sampled rows
    probes: Array  # a value in each cell: its upper end, or its category's code
    cells: Array  # each sampled row's cell; -1 if its value is missing or its category is left off


@dataclass(frozen=True, eq=False)
class RegionMap:
    """Where the tree asks about a third column, the regions follow the branch that most rows take.

    A row that goes another way can get another answer than the region under it. It is not shown.
    """

    model: FittedTree
    axes: tuple[Axis, Axis]
    predicted: Array  # by cell, shaped (y, x)
    target: Array  # of the sampled rows
    answers: Array  # the tree's own prediction for each of them
    n_rows: int  # before sampling

    @property
    def placed(self) -> Array:
        return (self.axes[0].cells >= 0) & (self.axes[1].cells >= 0)

    @property
    def shown(self) -> Array:
        beneath = self.predicted[self.axes[1].cells, self.axes[0].cells]
        return self.placed & np.isclose(beneath, self.answers, rtol=1e-9, atol=0)

    @property
    def other_columns(self) -> list[Column]:
        names = [axis.column.name for axis in self.axes]
        return [column for column in self.model.tree.columns_from_the_top if column.name not in names]


def region_map(
    model: FittedTree, rows: Rows, column_indices: tuple[int, int], most_dots: int = MOST_DOTS
) -> RegionMap:
    """The sample is the same for every tree, so that dots keep their places while a tree is pruned."""
    sample = np.random.default_rng(0).choice(rows.count, min(rows.count, most_dots), replace=False)
    if rows.frequency is not None:  # a dot is one real row
        sample = np.searchsorted(rows.frequency.cumsum(), sample, side="right")
    tree = _following_most_rows(model.tree, column_indices)
    reached = tree.least_downwards(tree.shares) > 0
    across, up = (
        _axis(tree, column_index, rows.values[column_index][sample], reached)
        for column_index in column_indices
    )
    grid = np.empty((len(rows.values), len(across.probes) * len(up.probes)))
    grid[tree.used_columns] = np.nan
    grid[list(column_indices)] = [probes.ravel() for probes in np.meshgrid(across.probes, up.probes)]
    predicted = model.decide(outputs(tree, grid)).reshape(len(up.probes), -1)
    answers = model.decide(outputs(model.tree, rows.values, sample))
    return RegionMap(model, (across, up), predicted, rows.target[sample], answers, rows.count)


def best_columns(model: FittedTree, rows: Rows) -> tuple[int, int]:
    """Of the most important columns, the pair whose map is true of the most rows. Needs two columns."""
    important = [model.schema.column_index(name) for name in model.importance().index[:_COLUMNS_TRIED]]
    candidates = important[: max(len(model.tree.used_columns), 2)]

    def coverage(pair: tuple[int, int]) -> float:
        found = region_map(model, rows, pair)
        if model.schema.regression:
            return float(found.shown.mean())
        # Every answer counts alike, or a map in one colour would suit any tree with a rare class.
        return float(pd.Series(found.shown).groupby(found.answers).mean().mean())

    first, second = max(combinations(candidates, 2), key=coverage)
    return min(first, second), max(first, second)


def _following_most_rows(tree: Tree, column_indices: tuple[int, int]) -> Tree:
    """A copy in which an unknown value of any other column takes the largest branch, and no other goes on."""
    shares = np.isin(tree.split_columns[tree.parents], column_indices) * 1.0
    shares[0] = shares[tree.largest_children] = 1.0
    followed = tree.with_shares(shares)
    return followed.cut(np.where(shares == 0, Stop.PRUNED, 0))


def _axis(tree: Tree, column_index: int, values: Array, reached: Array) -> Axis:
    column = tree.schema.columns[column_index]
    known = ~np.isnan(values)
    if column.kind == "categorical":
        codes = np.sort(pd.Series(values).value_counts().index[:MOST_LABELS].to_numpy())
        cells = pd.Index(codes).get_indexer(values)
        return Axis(column, values, codes if len(codes) else np.zeros(1), cells)
    low, high = (values[known].min(), values[known].max()) if known.any() else (0.0, 0.0)
    cuts = tree.cuts_on(column_index, reached)
    cuts = cuts[(low <= cuts) & (cuts < high)]
    cuts = cuts[:: len(cuts) // _MOST_CUTS + 1]
    return Axis(column, values, np.append(cuts, high), np.where(known, np.searchsorted(cuts, values), -1))
