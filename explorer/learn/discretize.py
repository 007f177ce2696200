"""Learning a number column's bin edges from its training rows."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from explorer.base.arrays import Array
from explorer.data.encode import Dataset
from explorer.kernels.binning import best_cut
from explorer.kernels.entries import known_entries, rows_of
from explorer.kernels.thresholds import tidy_cut
from explorer.learn.rules import growth_rules, rules_record
from explorer.settings import Settings
from explorer.tree.tree import impurity


def bin_edges(
    data: Dataset, column_index: int, entries: Array, step: float, xlogx: Array, settings: Settings
) -> Array:
    """Ascending edges of the bins (a, b] of the column at `column_index`; none if the method finds no cut.

    `entries` are the column's sorted training rows. Every value is a multiple of `step`, unless that is 0.
    """
    entries = known_entries(entries)
    values = data.values[column_index].take(rows_of(entries))
    if len(values) == 0 or values[0] == values[-1]:
        return np.empty(0)
    method, inner, noise = settings.discretize, np.arange(1, settings.bins) / settings.bins, 0.0
    if method in ("best_gain", "mdl"):
        rules = rules_record(growth_rules("variance" if data.schema.regression else "gain"))
        search = partial(
            best_cut,
            rules,
            data.target,
            np.empty(0),
            np.empty(0),
            np.ones(len(data.schema.classes) or 1),
            xlogx,
        )
        positions = _mdl(search, entries, data) if method == "mdl" else [search(entries)]
        cuts = [values[i] / 2 + values[i + 1] / 2 for i in positions if i >= 0]
    elif method in ("mean", "equal_width"):
        cuts = [values.mean()] if method == "mean" else list(values[0] * (1 - inner) + values[-1] * inner)
        noise = 2.0  # a mean of 0.3 computed as 0.29999999999999993 must still have 0.3 on its left
    else:
        cuts = list(np.quantile(values, [0.5] if method == "median" else inner))
    edges = set()
    for cut in cuts:
        above = np.searchsorted(values, cut + noise * np.spacing(abs(cut)), "right")
        if 0 < above < len(values):
            edges.add(tidy_cut(cut, values[above - 1], values[above], step))
    return np.array(sorted(edges), dtype=np.float64)


def _mdl(search: Callable[[Array], int], entries: Array, data: Dataset) -> list[int]:
    """Fayyad and Irani's cuts, as the position of the last entry left of each."""
    classes, n_classes = data.classes.take(rows_of(entries)), len(data.schema.classes)
    signs = np.array([1, -1, -1])
    positions, intervals = [], [(0, len(entries))]
    while intervals:
        start, end = intervals.pop()
        middle = start + search(entries[start:end]) + 1
        if middle == start:
            continue
        left = np.bincount(classes[start:middle], minlength=n_classes)
        right = np.bincount(classes[middle:end], minlength=n_classes)
        counts = np.array([left + right, left, right], dtype=np.float64)
        entropy, present = impurity(counts, "gain"), (counts > 0).sum(axis=1)
        bits_saved = signs @ (counts.sum(axis=1) * entropy)
        bits_spent = math.log2((end - start - 1) * (3 ** int(present[0]) - 2)) - signs @ (present * entropy)
        if bits_saved > bits_spent:
            positions.append(middle - 1)
            intervals += [(start, middle), (middle, end)]
    return positions
