"""Learning a number column's bin edges from its training rows."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explorer.base.arrays import Array
from explorer.data.dataset import Dataset
from explorer.kernels.binning import best_cut
from explorer.kernels.entries import known_entries, rows_of
from explorer.kernels.thresholds import tidy_cut
from explorer.learn.rules import growth_rules, rules_record
from explorer.settings import Settings
from explorer.tree.counts import impurity


@dataclass(frozen=True, eq=False)
class Discretizer:
    data: Dataset
    weights: Array | None  # survey weights by row, as in `Plan.weights`
    xlogx: Array
    settings: Settings

    def edges(self, column_index: int, entries: Array, step: float) -> Array:
        """Ascending edges of a column's bins (a, b]; none if the method finds no cut.

        `entries` are the column's sorted training rows. Values are multiples of `step`, unless that is 0.
        """
        entries = known_entries(entries)
        values = self.data.values[column_index].take(rows_of(entries))
        if len(values) == 0 or values[0] == values[-1]:
            return np.empty(0)
        # A mean of 0.3 computed as 0.29999999999999993 must still have 0.3 on its left.
        noise = 2.0 if self.settings.discretize in ("mean", "equal_width") else 0.0
        edges = set()
        for cut in self._cuts(entries, values):
            above = np.searchsorted(values, cut + noise * np.spacing(abs(cut)), "right")
            if 0 < above < len(values):
                edges.add(tidy_cut(cut, values[above - 1], values[above], step))
        return np.array(sorted(edges), dtype=np.float64)

    def _cuts(self, entries: Array, values: Array) -> list[float]:
        shares = np.arange(1, self.settings.bins) / self.settings.bins
        match self.settings.discretize:
            case "mean":
                return [np.average(values, weights=self._weights(entries)[0])]
            case "equal_width":
                return list(values[0] * (1 - shares) + values[-1] * shares)
            case "median":
                return _quantiles(values, *self._weights(entries), np.array([0.5]))
            case "equal_frequency":
                return _quantiles(values, *self._weights(entries), shares)
            case "best_gain":
                positions = [self._best_cut(entries)[0]]
            case "mdl":
                positions = self._mdl(entries)
            case unknown:
                raise ValueError(f"no discretization named {unknown!r}")
        return [values[i] / 2 + values[i + 1] / 2 for i in positions if i >= 0]

    def _weights(self, entries: Array) -> tuple[Array, float]:
        """Of each entry; and the real rows of all."""
        counts = self.data.row_counts(rows_of(entries))
        return counts if self.weights is None else counts * self.weights[rows_of(entries)], counts.sum()

    def _best_cut(self, entries: Array) -> tuple[int, Array]:
        """See `best_cut`. It goes by variance or entropy, without class weights."""
        data = self.data
        rules = rules_record(growth_rules("variance" if data.schema.regression else "gain"))
        rules["weighted"] = data.row_weights is not None
        weights = np.empty(0) if self.weights is None else self.weights
        class_weight = np.ones(len(data.schema.classes) or 1)
        sides = np.empty((2, len(class_weight) + 2))
        frequency = self._frequency
        return best_cut(
            rules, data.target, frequency, weights, class_weight, self.xlogx, entries, sides
        ), sides

    @cached_property
    def _frequency(self) -> Array:
        return np.ones(len(self.data)) if self.data.frequency is None else self.data.frequency

    def _mdl(self, entries: Array) -> list[int]:
        """Fayyad and Irani's cuts, as the position of the last entry left of each."""
        signs = np.array([1, -1, -1])  # of the whole interval, its left side and its right side
        positions = []
        intervals = [(0, len(entries))]
        while intervals:
            start, end = intervals.pop()
            position, sides = self._best_cut(entries[start:end])
            if position < 0:
                continue
            middle = start + position + 1
            left, right = sides[:, :-2]
            sums = np.array([left + right, left, right])
            entropy = impurity(sums, "gain")
            present = (sums > 0).sum(axis=1)
            bits_saved = signs @ (sums.sum(axis=1) * entropy)
            choices = (int(sides[:, -1].sum()) - 1) * (3 ** int(present[0]) - 2)
            if bits_saved > math.log2(choices) - signs @ (present * entropy):
                positions.append(middle - 1)
                intervals += [(start, middle), (middle, end)]
        return positions


def _quantiles(values: Array, weights: Array, n_rows: float, shares: Array) -> list[float]:
    """NumPy's quantiles of `n_rows` rows, among which each of the sorted `values` recurs as it weighs."""
    ends = weights.cumsum() * (n_rows / weights.sum())
    quantiles = []
    for position in (n_rows - 1) * shares:
        middles = position // 1 + np.array([0.5, 1.5])  # of the rows on either side of that position
        quantiles.append(np.quantile(values.take(ends.searchsorted(middles), mode="clip"), position % 1))
    return quantiles
