"""Shorter numbers for a tree's cuts: 61.98 for 61.9840994694884, wherever no row changes side."""

import math
from dataclasses import replace

import numpy as np

from explorer.base.arrays import Array
from explorer.tree.routing import in_batches
from explorer.tree.tree import Tree


def short_keys(tree: Tree, values: Array, rows: Array | None = None) -> Array:
    """The tree's keys, with each cut as short as it can be while it parts `rows` in the same way."""
    column_indices = [
        column_index
        for column_index in tree.used_columns
        if tree.schema.columns[column_index].kind == "numeric"
        and any(map(_is_long, tree.cuts_on(column_index).tolist()))
    ]
    if not column_indices:
        return tree.keys
    worded = replace(tree, keys=tree.keys.copy())
    extremes = _extremes(tree, values, rows, column_indices)
    for column_index, least, most in zip(column_indices, *extremes, strict=True):
        for node in np.flatnonzero(tree.split_columns == column_index).tolist():
            cuts = worded.keys_of(node)["value"]
            children = tree.children(node)
            for branch, cut in enumerate(cuts.tolist()):
                above = children.start + branch + 1
                low, high = most[children.start : above].max(), least[above : children.stop].min()
                cuts[branch] = _short_cut(cut, low, high)
    return worded.keys


def _extremes(
    tree: Tree, values: Array, rows: Array | None, column_indices: list[int]
) -> tuple[Array, Array]:
    """(columns, nodes): the least and the greatest known value among each node's rows."""
    least = np.full((len(column_indices), len(tree)), np.inf)
    most = -least
    for batch, (positions, leaves, _) in in_batches(tree, values, rows):
        arrived = batch[positions]
        for column_index, its_least, its_most in zip(column_indices, least, most, strict=True):
            own = values[column_index][arrived]
            np.fmin.at(its_least, leaves, own)
            np.fmax.at(its_most, leaves, own)
    for depth in range(tree.depth, 0, -1):
        level = slice(*tree.depths.searchsorted([depth, depth + 1]))
        np.minimum.at(least.T, tree.parents[level], least.T[level])
        np.maximum.at(most.T, tree.parents[level], most.T[level])
    return least, most


def _is_long(cut: float) -> bool:
    return float(f"{cut:.4g}") != cut


def _short_cut(cut: float, low: float, high: float) -> float:
    """The number near `cut` with fewest digits, at least three, from `low` up to but not `high`."""
    if not (math.isfinite(low) and math.isfinite(high) and _is_long(cut)):
        return cut
    magnitude = math.floor(math.log10(abs(cut)))
    for decimals in range(max(2 - magnitude, 0), 15 - magnitude):
        nearest = round(cut, decimals)
        # A cut at a row's own value can only move upwards.
        for candidate in (nearest, round(nearest + 10.0**-decimals, decimals)):
            if low <= candidate < high:
                return candidate
    return cut
