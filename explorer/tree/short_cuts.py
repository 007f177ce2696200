"""Shorter numbers for a tree's cuts: 61.98 for 61.9840994694884, wherever no row changes side."""

from functools import partial
from itertools import product

import numpy as np

from explorer.base.arrays import Array
from explorer.base.threads import map_threads
from explorer.kernels.reshaping import narrow_gaps
from explorer.tree.routing import in_batches
from explorer.tree.tree import Tree

_EXACT_DECIMALS = 22  # a float holds the powers of ten up to this one


def short_keys(tree: Tree, values: Array, rows: Array | None = None) -> Array:
    """The tree's keys, with each cut as short as it can be while it parts `rows` in the same way."""
    is_number = np.array([column.kind == "numeric" for column in tree.schema.columns])
    cuts = tree.keys["value"]
    on_number = np.repeat(is_number[tree.split_columns], tree.nodes["n_keys"])
    at = np.flatnonzero(on_number & np.isfinite(cuts) & (cuts != 0))
    at = at[_rounded(cuts[at], 3 - _magnitudes(cuts[at])) != cuts[at]]
    if not len(at):
        return tree.keys
    below, above = np.full(len(cuts), -np.inf), np.full(len(cuts), np.inf)
    parents, columns = tree.parents.copy(), tree.split_columns.copy()
    splits = {index: np.flatnonzero(columns == index) for index in tree.used_columns if is_number[index]}

    def narrow(arrived: Array, leaves: Array, index: int) -> None:
        narrow_gaps(tree.nodes, parents, splits[index], values[index].take(arrived), leaves, below, above)

    for batch, (positions, leaves, _) in in_batches(tree, values, rows, at_once=len(tree)):
        map_threads(partial(narrow, batch[positions], leaves), splits, len(leaves))
    at = at[np.isfinite(below[at]) & np.isfinite(above[at])]
    keys = tree.keys.copy()
    keys["value"][at] = _shortest(cuts[at], below[at], above[at])
    return keys


def _shortest(cuts: Array, low: Array, high: Array) -> Array:
    """The numbers near `cuts` with fewest digits, at least three, from `low` up to but not `high`."""
    shortest = cuts.copy()
    magnitudes = _magnitudes(cuts)
    left = np.arange(len(cuts))
    # A cut at a row's own value can only move upwards.
    for digits, steps_up in product(range(3, 16), (0, 1)):
        candidates = _rounded(cuts[left], np.maximum(digits - 1 - magnitudes[left], 0), steps_up)
        fits = (low[left] <= candidates) & (candidates < high[left])
        shortest[left[fits]] = candidates[fits]
        left = left[~fits]
    return shortest


def _magnitudes(numbers: Array) -> Array:
    return np.floor(np.log10(np.abs(numbers)))


def _rounded(numbers: Array, decimals: Array, steps_up: int = 0) -> Array:
    """Each to its own number of decimals, or unchanged where that cannot be done exactly."""
    scale = 10.0 ** np.minimum(np.abs(decimals), _EXACT_DECIMALS)
    times, over = np.where(decimals > 0, scale, 1.0), np.where(decimals > 0, 1.0, scale)
    rounded = (np.rint(numbers * times / over) + steps_up) * over / times
    return np.where(np.abs(decimals) <= _EXACT_DECIMALS, rounded, numbers)
