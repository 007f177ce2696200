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

CountedColumn = tuple[Array, Array, Array]  # its ranks by row, its cells, and the same memory as integers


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
    """Measure the deviations of rows without survey weights from a mean that is `change` higher."""
    for at in range(0, len(histogram), 2):
        histogram[at + 1] -= change * histogram[at]


@inlined
def without_mean(stats: NodeStats) -> NodeStats:
    """For a search of cells, whose targets have had the mean taken off already."""
    return NodeStats(0.0, stats.squared_error, stats.pure, stats.pair, stats.tolerance)


@inlined
def _counted_column(problem: Problem, slot: int, histogram: Array) -> CountedColumn:
    column = problem.columns[problem.order[slot]]
    cells = histogram[column.first_cell * _cell_width(problem) :]
    return problem.ranks[column.source], cells, cells.view(np.int64)


@inlined
def _count_columns(
    accumulators: Accumulators, mean: float, members: Array, width: int, columns: tuple[CountedColumn, ...]
) -> None:
    n_classes = np.uint64(len(accumulators.class_weight))
    regression = accumulators.rules.impurity == VARIANCE
    if accumulators.rules.weighted:
        for entry in members:
            row = np.uint64(row_of(entry))
            rows, weight = rows_in(accumulators, entry), weight_of(accumulators, entry)
            for ranks, cells, _ in columns:
                at = (ranks[row] * n_classes + np.uint64(class_of(entry))) * np.uint64(width)
                cells[at] += rows
                if regression:
                    cells[at + DEVIATION] += weight * (accumulators.target[row] - mean)
                if len(accumulators.weights):
                    cells[at + np.uint64(width - 1)] += weight
    elif regression:
        for entry in members:
            row = np.uint64(row_of(entry))
            deviation = accumulators.target[row] - mean
            for ranks, cells, _ in columns:
                at = ranks[row] * np.uint64(2)
                cells[at] += 1.0
                cells[at + DEVIATION] += deviation
    else:
        for entry in members:
            row = np.uint64(row_of(entry))
            for ranks, _, whole in columns:  # a run of rows in one cell adds up faster as integers
                whole[ranks[row] * n_classes + np.uint64(class_of(entry))] += 1


@helper
def count_rows(
    problem: Problem,
    accumulators: Accumulators,
    mean: float,
    members: Array,
    n_counted: int,
    histogram: Array,
) -> None:
    """Fill the histogram of the first `n_counted` columns in `problem.order`.

    Three columns share a pass, so that a run of rows in one cell does not make each sum wait for the last.
    """
    width = _cell_width(problem)
    clear(histogram)
    for slot in range(0, n_counted - 2, 3):
        three = (
            _counted_column(problem, slot, histogram),
            _counted_column(problem, slot + 1, histogram),
            _counted_column(problem, slot + 2, histogram),
        )
        _count_columns(accumulators, mean, members, width, three)
    for slot in range(n_counted - n_counted % 3, n_counted):
        _count_columns(accumulators, mean, members, width, (_counted_column(problem, slot, histogram),))
    if not accumulators.rules.weighted and accumulators.rules.impurity != VARIANCE:
        whole = histogram.view(np.int64)
        for cell in range(len(histogram)):
            histogram[cell] = whole[cell]


@inlined
def list_cells(problem: Problem, column: Record, histogram: Array, cells: FilledCells) -> int:
    """Write a column's filled cells, and return how many there are. A target is a distance from the mean."""
    n_classes = len(problem.class_weight)
    regression = problem.rules[0].impurity == VARIANCE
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
            if regression:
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
