"""Few-valued columns: at a large node their rows are counted by value, and not kept in sorted lists.

A node's *histogram* has a cell for each value and class of each counted column. One column's filled cells,
in order, are a short sorted list of weighted rows, so the same scans search them and find the same split.
"""

from typing import NamedTuple

import numpy as np

from explorer.base.arrays import Array
from explorer.kernels.compile import helper, inlined
from explorer.kernels.entries import RANK_SHIFT, ROW_BITS, class_of, row_of
from explorer.kernels.impurity import clear, rows_in, weight_of
from explorer.kernels.records import VARIANCE, Accumulators, NodeStats, Problem, Record

# A cell holds its rows; then, for regression, their summed deviations from the node's mean; and last, with
# survey weights, their weight.
DEVIATION = np.uint64(1)


class FilledCells(NamedTuple):
    """One column's filled cells, as a table of their own. Each cell is a row of `accumulators`."""

    accumulators: Accumulators
    entries: Array
    values: Array


@inlined
def _cell_width(problem: Problem) -> int:
    return 1 + (problem.rules[0].impurity == VARIANCE) + (len(problem.weights) > 0)


@inlined
def histogram_size(problem: Problem, n_counted: int) -> int:
    last = problem.columns[problem.order[n_counted - 1]]
    return (last.first_cell + last.n_values * len(problem.class_weight)) * _cell_width(problem)


@inlined
def shift_mean(histogram: Array, change: float) -> None:
    """Measure the deviations of unweighted rows from a mean that is `change` higher."""
    for at in range(0, len(histogram), 2):
        histogram[at + 1] -= change * histogram[at]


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
    width = np.uint64(_cell_width(problem))
    regression = accumulators.rules.impurity == VARIANCE
    clear(histogram)
    for slot in range(n_counted):
        column = problem.columns[problem.order[slot]]
        ranks = problem.ranks[column.source]
        own = histogram[column.first_cell * np.int64(width) :]
        if accumulators.rules.weighted:
            for entry in members:
                row = np.uint64(row_of(entry))
                at = (ranks[row] * n_classes + np.uint64(class_of(entry))) * width
                weight = weight_of(accumulators, entry)
                own[at] += rows_in(accumulators, entry)
                if regression:
                    own[at + DEVIATION] += weight * (accumulators.target[row] - mean)
                if len(accumulators.weights):
                    own[at + width - np.uint64(1)] += weight
        elif regression:
            for entry in members:
                row = np.uint64(row_of(entry))
                at = ranks[row] * np.uint64(2)
                deviation = accumulators.target[row] - mean
                own[at] += 1.0
                own[at + DEVIATION] += deviation
        else:
            whole = own.view(np.int64)  # a run of rows in one cell adds up faster as integers
            for entry in members:
                whole[ranks[np.uint64(row_of(entry))] * n_classes + np.uint64(class_of(entry))] += 1
            for cell in range(column.n_values * len(problem.class_weight)):
                own[cell] = whole[cell]


@inlined
def list_cells(problem: Problem, column: Record, histogram: Array, cells: FilledCells) -> int:
    """Write a column's filled cells, and return how many there are. A target is a distance from the mean."""
    n_classes = len(problem.class_weight)
    rules = problem.rules[0]
    width = _cell_width(problem)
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
            weight = rows
            if len(table.weights):
                weight = own[at + np.uint64(width - 1)]
                table.weights[n] = weight / rows
            if rules.impurity == VARIANCE:
                table.target[n] = own[at + DEVIATION] / weight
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
