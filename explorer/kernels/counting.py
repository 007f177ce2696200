"""Few-valued columns: at a large node their rows are counted by value, and not kept in sorted lists.

A node's *histogram* has a cell for each value and class of each counted column. One column's filled cells,
in order, are a short sorted list of weighted rows, so the same scans search them and find the same split.
"""

from typing import NamedTuple

import numpy as np

from explorer.base.arrays import Array
from explorer.kernels.compile import helper, inlined
from explorer.kernels.entries import RANK_SHIFT, ROW_BITS, class_of, row_of
from explorer.kernels.impurity import rows_in, weight_of
from explorer.kernels.records import VARIANCE, Accumulators, NodeStats, Problem, Record

# What a histogram's cell holds. A plain count of classes has only the first.
ROWS, WEIGHT, DEVIATION = range(3)


class FilledCells(NamedTuple):
    """One column's filled cells, as a table of their own. Each cell is a row of `accumulators`."""

    accumulators: Accumulators
    entries: Array
    values: Array


@inlined
def is_plain_count(rules: Record) -> bool:
    """Whether cells hold whole numbers of rows alone, which can be subtracted without rounding."""
    return not rules.weighted and rules.impurity != VARIANCE


@inlined
def histogram_size(problem: Problem, n_counted: int) -> int:
    last = problem.columns[problem.order[n_counted - 1]]
    n_cells = last.first_cell + last.n_values * len(problem.class_weight)
    return n_cells if is_plain_count(problem.rules[0]) else 3 * n_cells


@inlined
def without_mean(stats: NodeStats) -> NodeStats:
    """For a search of cells, whose targets have had the mean taken off already."""
    return NodeStats(0.0, stats.squared_error, stats.pure, stats.pair, stats.tolerance)


@helper
def count_rows(
    problem: Problem,
    accumulators: Accumulators,
    mean: float,
    members: Array,
    n_counted: int,
    histogram: Array,
) -> None:
    """Fill the histogram of the first `n_counted` columns in `problem.order`."""
    n_classes = np.uint64(len(problem.class_weight))
    for cell in range(len(histogram)):
        histogram[cell] = 0.0
    for slot in range(n_counted):
        column = problem.columns[problem.order[slot]]
        ranks = problem.ranks[column.source]
        if is_plain_count(accumulators.rules):
            own = histogram[column.first_cell :]
            for entry in members:
                own[ranks[np.uint64(row_of(entry))] * n_classes + np.uint64(class_of(entry))] += 1.0
            continue
        own = histogram[3 * column.first_cell :]
        regression = accumulators.rules.impurity == VARIANCE
        for entry in members:
            row = np.uint64(row_of(entry))
            at = np.uint64(3) * (ranks[row] * n_classes + np.uint64(class_of(entry)))
            weight = weight_of(accumulators, entry)
            own[at] += rows_in(accumulators, entry)
            own[at + np.uint64(WEIGHT)] += weight
            if regression:
                own[at + np.uint64(DEVIATION)] += weight * (accumulators.target[row] - mean)


@inlined
def list_cells(problem: Problem, column: Record, histogram: Array, cells: FilledCells) -> int:
    """Write a column's filled cells, and return how many there are. A target is a distance from the mean."""
    n_classes = len(problem.class_weight)
    rules = problem.rules[0]
    width = 1 if is_plain_count(rules) else 3
    table = cells.accumulators
    own = histogram[width * column.first_cell :]
    n = at = np.uint64(0)
    for level in range(column.first_level, column.first_level + column.n_values):
        rank = problem.level_ranks[np.uint64(level)] << RANK_SHIFT
        for k in range(n_classes):
            # An empty cell is written too, and then overwritten, which avoids an unpredictable jump.
            cells.entries[n] = rank | k << ROW_BITS | np.int64(n)
            cells.values[n] = problem.levels[np.uint64(level)]
            table.row_counts[n] = rows = own[at]
            if len(table.weights):
                table.weights[n] = own[at + np.uint64(WEIGHT)] / rows
            if rules.impurity == VARIANCE:
                table.target[n] = own[at + np.uint64(DEVIATION)] / own[at + np.uint64(WEIGHT)]
            n += np.uint64(rows > 0.0)
            at += np.uint64(width)
    return int(np.int64(n))


@helper
def sort_by_counting(problem: Problem, column: Record, members: Array, cursors: Array, out: Array) -> None:
    """Write a few-valued column's sorted entries of `members`."""
    ranks = problem.ranks[column.source]
    level_ranks = problem.level_ranks[column.first_level :]
    for rank in range(column.n_values):
        cursors[rank] = 0
    for entry in members:
        cursors[ranks[row_of(entry)]] += np.uint64(1)
    start = np.uint64(0)
    for rank in range(column.n_values):
        start += cursors[rank]
        cursors[rank] = start - cursors[rank]
    for entry in members:
        own = ranks[row_of(entry)]
        out[cursors[own]] = level_ranks[own] << RANK_SHIFT | entry
        cursors[own] += np.uint64(1)
