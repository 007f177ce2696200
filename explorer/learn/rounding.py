"""Moving thresholds to round numbers, wherever the training loss hardly changes."""

from collections.abc import Iterator
from dataclasses import replace
from math import ceil, floor, log10

import numpy as np

from explorer.base.arrays import Array
from explorer.base.threads import current_job
from explorer.data.schema import Column
from explorer.kernels.sizes.search import GINI_WEIGHT
from explorer.learn.costs import Judge
from explorer.learn.edits import Stages, renumbered
from explorer.learn.plan import Plan
from explorer.tree.routing import in_batches, mistakes, squared_errors, tally
from explorer.tree.tree import CLOSE, Stop, Tree

ALLOWED_RISE = 0.01  # of the tree's training loss, for all its cuts together
ALLOWED_RISE_EACH = 0.003  # unless the cut passes just one row, which in a small table can cost more
MOST_MOVED = 0.05  # of a node's rows
_CLOCK_STEPS = (3_600, 1_800, 900, 300, 60)


def with_round_cuts(stages: Stages, plan: Plan, judge: Judge) -> Stages:
    """The grown tree gets the same cuts as the shown one, and both are counted again."""
    shown = replace(stages.shown, keys=_Rounder(judge.weighed(stages.shown), plan).rounded().keys)
    grown = replace(stages.grown, keys=stages.grown.keys.copy())
    for node in np.flatnonzero(shown.nodes["ordered"] & ~shown.is_leaf).tolist():
        grown.keys_of(shown.origins[node])[:] = shown.keys_of(node)
    grown, shown = map(plan.recounted, (grown, shown))
    is_emptied = grown.rows < CLOSE
    is_emptied[shown.origins] = False
    if is_emptied[grown.parents[shown.origins[1:]]].any():  # a raised branch needs all the nodes above it
        is_emptied[:] = False
    return renumbered(grown.cut(np.where(is_emptied, Stop.EMPTY, 0)), shown, stages.decisions)


class _Rounder:
    """Goes down the tree. A move is judged by the leaves' present predictions, so it can only cost less."""

    def __init__(self, tree: Tree, plan: Plan) -> None:
        self._tree = replace(tree, keys=tree.keys.copy())
        self._plan = plan
        self._weights = np.zeros(len(plan.data))
        self._weights[plan.rows] = plan.row_weights(plan.rows)
        self._spare_rows = np.maximum(tree.rows - plan.settings.min_samples_leaf, 0.0)[tree.is_leaf]
        loss = self._figures(plan.rows)[0]
        self._spare_loss = ALLOWED_RISE * loss
        self._spare_loss_each = ALLOWED_RISE_EACH * loss

    def rounded(self) -> Tree:
        tree = self._tree
        members = {0: self._plan.rows}
        for node in np.flatnonzero(~tree.is_leaf).tolist():
            current_job().check()
            view = tree.node(node)
            rows = members.pop(node)
            if view.column.kind == "numeric" and not view.is_edited:
                for position in np.flatnonzero(np.isfinite(view.cuts)).tolist():
                    self._round(node, position, rows)
            members |= _rows_by_child(tree, node, self._plan.data.values, rows)
        return tree

    def _round(self, node: int, position: int, rows: Array) -> None:
        view = self._tree.node(node)
        cuts = self._tree.keys_of(node)["value"]
        values = self._plan.data.values[view.column_index].take(rows)
        known = values[~np.isnan(values)]
        if len(known) == 0:
            return
        old = float(cuts[position])
        lowest = max([known.min(), *np.nextafter(cuts[:position], np.inf)])
        beyond = min([known.max(), *cuts[position + 1 :]])
        counts = self._plan.data.row_counts(rows)
        for new in round_numbers(old, float(known.max() / 2 - known.min() / 2), view.column):
            moves = (values <= old) != (values <= new)
            n_moved = counts[moves].sum()
            if not lowest <= new < beyond or n_moved > MOST_MOVED * counts.sum():
                continue
            before = self._figures(rows[moves])
            cuts[position] = new
            after = self._figures(rows[moves])
            rise = after[0] - before[0]
            spare_rows = self._spare_rows + after[1] - before[1]
            allowed = self._spare_loss if n_moved <= 1 else min(self._spare_loss, self._spare_loss_each)
            if rise <= allowed and spare_rows.min() > -CLOSE:
                self._spare_loss -= max(rise, 0.0)
                self._spare_rows = spare_rows
                return
            cuts[position] = old

    def _figures(self, rows: Array) -> tuple[float, Array]:
        """The loss of some training rows, and how many of them each leaf has."""
        tree = self._tree
        data = self._plan.data
        if len(rows) == 0:
            return 0.0, np.zeros(np.count_nonzero(tree.is_leaf))
        tallied = tally(tree, data.values, data.target, rows, self._weights)
        loss = squared_errors(tree, tallied)
        real = tally(tree, data.values, data.target, rows, data.frequency) if tree.is_weighted else tallied
        if tree.schema.regression:
            return float(loss[tree.is_leaf].sum()), real[tree.is_leaf, 0]
        loss = mistakes(tallied * tree.class_weight, tree.outputs.argmax(axis=1)) + GINI_WEIGHT * loss
        return float(loss[tree.is_leaf].sum()), real[tree.is_leaf].sum(axis=1)


def round_numbers(cut: float, half_range: float, column: Column) -> Iterator[float]:
    """Numbers near `cut` and rounder than it, the roundest first. `half_range` is that of the values."""
    reach = max(0.1 * abs(cut), 0.02 * half_range)
    if not 1e-300 < reach < 1e300:
        return
    powers = range(ceil(log10(reach)) + 1, floor(log10(reach)) - 12, -1)
    decimal = (float(f"{digit}e{power}") for power in powers for digit in (5, 1))
    tried: set[float] = set()
    for step in _CLOCK_STEPS if column.format.time_format else decimal:
        neighbours = {float(f"{whole(cut / step) * step:.15g}") + 0.0 for whole in (floor, ceil)}
        if cut in neighbours:
            return
        near = [number for number in neighbours - tried if abs(number - cut) <= reach]
        yield from sorted(near, key=lambda number: (abs(number - cut), number))
        tried |= neighbours


def _rows_by_child(tree: Tree, node: int, values: Array, rows: Array) -> dict[int, Array]:
    """For the children that are split in turn. A row that is shared among branches is in each."""
    children = tree.children(node)
    nodes = tree.nodes[[node, *children]]
    nodes["first_child"][0] = 1
    nodes["column"][1:] = -1
    found: dict[int, list[Array]] = {child: [rows[:0]] for child in children if not tree.is_leaf[child]}
    for batch, arrivals in in_batches(replace(tree, nodes=nodes), values, rows if found else rows[:0]):
        for child, parts in found.items():
            parts.append(batch[arrivals.positions[arrivals.leaves == child - children.start + 1]])
    return {child: np.concatenate(parts) for child, parts in found.items()}
