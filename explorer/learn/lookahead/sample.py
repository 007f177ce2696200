"""The rows that the search reads, with each column in bins, and the splits that its cuts stand for."""

from dataclasses import dataclass

import numpy as np

from explorer.base.arrays import Array
from explorer.data.dataset import Dataset
from explorer.kernels.sizes.search import IN_GROUPS, IN_ORDER, MISSING_BIN, OTHER_BIN, SINGLY, SearchedRows
from explorer.kernels.thresholds import tidy_cut
from explorer.learn.plan import Plan
from explorer.learn.row_order import by_content
from explorer.tree.split import Split

MOST_ROWS = 20_000
FEWEST_ROWS = 2_000  # however many columns there are
MOST_CELLS = 400_000


@dataclass(frozen=True, eq=False)
class Binned:
    plan: Plan
    rows: Array  # the sample's, in the dataset
    sample: SearchedRows
    unit: float  # of the plan's loss, for each 1 of the sample's

    def goes_left(self, cut: Array, positions: Array) -> Array:
        """For some of the sample's rows."""
        bins = self.sample.bins[cut[0]].take(positions)
        return (cut[1:].take(bins >> 6) >> (bins & 63) & 1).astype(bool)

    def split_of(self, cut: Array, positions: Array) -> Split:
        """The split that divides those rows as the cut does."""
        column_index = int(cut[0])
        column = self.plan.data.schema.columns[column_index]
        values = self.plan.data.values[column_index].take(self.rows[positions])
        goes_left = self.goes_left(cut, positions)
        known = ~np.isnan(values)
        left, right = values[known & goes_left], values[known & ~goes_left]
        missing = None if known.all() else int(not goes_left[known.argmin()])
        style = self.sample.styles[column_index]
        if style == IN_ORDER:
            threshold = threshold_between(self.plan, column_index, left.max(), right.min(initial=np.inf))
            if not column.ordered:
                return Split(column.name, cuts=(threshold,), missing=missing)
            n_left = int(min(threshold + 1, len(column.labels)))
            return Split(
                column.name, groups=(column.labels[:n_left], column.labels[n_left:]), missing=missing
            )
        groups = [tuple(column.labels[int(code)] for code in np.unique(side)) for side in (left, right)]
        if style == SINGLY:
            return Split(
                column.name, groups=(groups[0], () if groups[0] else groups[1]), other=1, missing=missing
            )
        # A category that these rows lack joins the larger side.
        weights = np.bincount(~goes_left[known], self.sample.weights[positions[known]], 2)
        return Split(column.name, groups=tuple(groups), other=int(weights.argmax()), missing=missing)


def threshold_between(plan: Plan, column_index: int, low: float, high: float) -> float:
    """Where the greedy grower would cut between two neighbouring values."""
    if high == np.inf:
        return np.inf
    if column_index in plan.bins:
        return float(plan.bins[column_index][plan.bins[column_index].searchsorted(low)])
    return tidy_cut(low / 2 + high / 2, low, high, plan.problem.columns["step"][column_index])


def unbinned(plan: Plan, rows: Array, multiples: Array | float = 1.0) -> tuple[SearchedRows, float]:
    """A sample without its columns, and the unit of its loss. Each row stands for `multiples` rows."""
    data = plan.data
    classes = data.classes[rows]
    weights = plan.row_weights(rows) * plan.problem.class_weight[classes] * multiples
    target = np.empty(0)
    unit = 1.0
    if data.schema.regression:  # standardised, so that the kernel's tolerances suit any scale
        target = data.target[rows] - np.average(data.target[rows], weights=weights)
        unit = float(np.average(target**2, weights=weights)) or 1.0
        target /= np.sqrt(unit)
    none = np.empty(0, np.int64)
    counts = data.row_counts(rows) * multiples
    # Without the classes that only test rows have, since the search treats two classes apart from three.
    classes = (plan.has_class.cumsum() - 1).astype(np.uint32)[classes]
    n_sums = max(int(plan.has_class.sum()), 2)
    return SearchedRows(
        np.empty((0, 0), np.uint8), none, none, classes, target, weights, counts, n_sums
    ), unit


def binned(plan: Plan, rows: Array) -> Binned:
    data = plan.data
    size = min(max(MOST_CELLS // len(data.values), FEWEST_ROWS), MOST_ROWS)
    rows, multiples = _draw(data, rows, size)
    sample, unit = unbinned(plan, rows, multiples)
    # Bins hold equal shares of this, so that they are also fine where a rare class lies.
    class_rows = np.bincount(sample.classes, sample.counts)
    density = sample.counts * (
        1 / class_rows.sum() + 1 / (np.count_nonzero(class_rows) * class_rows[sample.classes])
    )
    styles = np.array([_style(plan, column_index) for column_index in range(len(data.values))], np.int64)
    bins = np.full((len(styles), len(rows)), MISSING_BIN, np.uint8)
    n_bins = np.zeros(len(styles), np.int64)
    for column_index, style in enumerate(styles):
        values = data.values[column_index].take(rows)
        known = ~np.isnan(values)
        values = values[known]
        if column_index in plan.bins:
            values = plan.bins[column_index].searchsorted(values)
        bins[column_index, known] = own = _bins_of(values, density[known], style == IN_ORDER)
        n_bins[column_index] = own.max(initial=0) + 1
    return Binned(plan, rows, sample._replace(bins=bins, n_bins=n_bins, styles=styles), unit)


def _style(plan: Plan, column_index: int) -> int:
    column = plan.data.schema.columns[column_index]
    if column.kind != "categorical" or column.ordered:
        return IN_ORDER
    return SINGLY if plan.splits_singly(column_index) else IN_GROUPS


def _bins_of(values: Array, density: Array, in_order: bool) -> Array:
    """A bin for each distinct value; of too many, quantiles, or the commonest categories and the rest."""
    ranks = np.unique(values, return_inverse=True)[1]
    amounts = np.bincount(ranks, density)
    if len(amounts) <= OTHER_BIN:
        return ranks
    if in_order:
        middles = (amounts.cumsum() - amounts / 2) / amounts.sum()
        return (middles * MISSING_BIN - 1e-9).astype(np.int64)[ranks]
    return np.minimum(np.argsort(-amounts.round(12), kind="stable").argsort(), OTHER_BIN)[ranks]


def _draw(data: Dataset, rows: Array, size: int) -> tuple[Array, Array | float]:
    """About `size` rows, and how many each stands for. A rare class keeps more than its share."""
    if len(rows) <= size:
        return rows, 1.0
    rows = by_content(data, rows)
    classes = data.classes[rows]
    counts = np.bincount(classes)
    wanted = np.maximum(counts * size / len(rows), size / (4 * np.count_nonzero(counts)))
    random = np.random.default_rng(0)
    drawn = random.random(len(rows)) * counts[classes] < wanted[classes]
    multiples = counts / np.maximum(np.bincount(classes[drawn], minlength=len(counts)), 1)
    return rows[drawn], multiples[classes[drawn]]
