"""Cuts as people read them: 61.98 for 61.9840994694884, wherever no training row changes side."""

import math
from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from explorer.base.arrays import Array
from explorer.learn.learned import LearnedTree
from explorer.model import FittedTree
from explorer.tree.routing import in_batches
from explorer.tree.tree import Tree

_KNOWN: WeakKeyDictionary[Tree, Tree | None] = WeakKeyDictionary()  # None: it has no long cut


def worded_tree(model: FittedTree) -> Tree:
    """The tree with its cuts shortened, for words only. Without the rows, the cuts stay exact."""
    if not isinstance(model, LearnedTree):
        return model.tree
    if model.tree not in _KNOWN:
        _KNOWN[model.tree] = _with_short_cuts(model)
    return _KNOWN[model.tree] or model.tree


def _with_short_cuts(model: LearnedTree) -> Tree | None:
    tree = model.tree
    column_indices = [
        column_index
        for column_index, column in zip(tree.used_columns, model.used_columns, strict=True)
        if column.kind == "numeric" and any(map(_is_long, tree.cuts_on(column_index).tolist()))
    ]
    if not column_indices:
        return None
    worded = replace(tree, keys=tree.keys.copy())
    for column_index, least, most in zip(column_indices, *_extremes(model, column_indices), strict=True):
        for node in np.flatnonzero(tree.split_columns == column_index).tolist():
            cuts, children = worded.keys_of(node)["value"], tree.children(node)
            for branch, cut in enumerate(cuts.tolist()):
                above = children.start + branch + 1
                low, high = most[children.start : above].max(), least[above : children.stop].min()
                cuts[branch] = short_cut(cut, low, high)
    return worded


def _extremes(model: LearnedTree, column_indices: list[int]) -> tuple[Array, Array]:
    """(columns, nodes): the least and the greatest known value among each node's training rows."""
    tree, plan = model.tree, model.training.plan
    least = np.full((len(column_indices), len(tree)), np.inf)
    most = -least
    for batch, (positions, leaves, _) in in_batches(tree, plan.data.values, plan.rows):
        rows = batch[positions]
        for column_index, its_least, its_most in zip(column_indices, least, most, strict=True):
            values = plan.data.values[column_index][rows]
            np.fmin.at(its_least, leaves, values)
            np.fmax.at(its_most, leaves, values)
    for depth in range(tree.depth, 0, -1):
        level = slice(*tree.depths.searchsorted([depth, depth + 1]))
        np.minimum.at(least.T, tree.parents[level], least.T[level])
        np.maximum.at(most.T, tree.parents[level], most.T[level])
    return least, most


def _is_long(cut: float) -> bool:
    return float(f"{cut:.4g}") != cut


def short_cut(cut: float, low: float, high: float) -> float:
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
