"""The rows that growth starts from, laid out for the kernel: which columns are counted, and which listed."""

import math
from dataclasses import dataclass, replace

import numpy as np

from explorer.base.arrays import Array
from explorer.base.threads import WORTH_A_THREAD, map_threads
from explorer.data.dataset import Dataset
from explorer.data.ordering import MOST_VALUES
from explorer.kernels import entries
from explorer.kernels.ranks import count_equal_rows, number_values
from explorer.kernels.records import Problem

_NEVER = 2**62
# A row that stands for several takes up to this many times as long to grow from as a plain one.
_MERGED_ROW_COST = 4


@dataclass(frozen=True, eq=False)
class NodeRows:
    """The rows of the node that growth starts from."""

    # The sorted list of each column that is not few-valued, then the members, each with room for one more
    # entry. Growth rearranges it.
    block: Array
    fractions: Array | None = None  # how much of each row is here, in row order, unless always 1
    depth: int = 0

    @property
    def size(self) -> int:
        return self.block.shape[1] - 1

    @property
    def rows(self) -> Array:
        """Ascending, until growth rearranges the block."""
        return entries.rows_of(self.block[-1, :-1])


def lay_out(data: Dataset, columns: Array) -> None:
    """Fill in the fields of the `COLUMN` records that say where the kernel finds each column."""
    n_values = np.array([len(levels) for levels in data.levels])
    n_cells = n_values * (len(data.schema.classes) or 1)
    # Counting beats a sorted list from about one row a cell. A node copies its lists whenever it adds one,
    # so columns change over together, at powers of 4.
    fewest_rows = 4 ** np.ceil(np.log2(np.maximum(n_cells, 1)) / 2)
    columns["min_counted"] = np.where(n_values == 0, _NEVER, fewest_rows)
    order = np.argsort(columns["min_counted"], kind="stable")
    columns["slot"][order] = np.arange(len(order))
    columns["n_values"] = n_values
    columns["first_level"] = n_values.cumsum() - n_values
    columns["first_cell"][order] = n_cells[order].cumsum() - n_cells[order]


def level_ranks(data: Dataset, bins: dict[int, Array]) -> Array:
    """See `Problem.level_ranks`."""
    ranks = [
        bins[column_index].searchsorted(levels) if column_index in bins else np.arange(len(levels))
        for column_index, levels in enumerate(data.levels)
    ]
    return np.where(np.isnan(np.concatenate(data.levels)), entries.MISSING_RANK, np.concatenate(ranks))


def merged_rows(data: Dataset, rows: Array) -> NodeRows | None:
    """If `rows` are mostly copies of each other: one of each, counted as often as it occurs."""
    n_values = [len(levels) for levels in data.levels]
    n_combinations = math.prod(n_values)
    if not 0 < n_combinations <= len(rows) or data.row_weights is not None:
        return None
    codes, n_codes = data.classes, len(data.schema.classes)
    if data.schema.regression:  # a rating, say, has as few values as there could be classes
        codes = np.empty_like(data.classes)
        room = np.empty(min(len(rows) // n_combinations, MOST_VALUES), np.int64)
        n_codes = number_values(data.target, codes.view(np.uint16), room)
    if not 0 < n_combinations * n_codes <= len(rows):
        return None
    found = np.zeros((n_combinations * n_codes, 2), np.int64)
    count_equal_rows(data.ranks, np.array(n_values), codes, rows, found)
    counts, examples = found[found[:, 0] > 0].T
    if len(examples) * _MERGED_ROW_COST > len(rows):
        return None
    order = examples.argsort()
    return NodeRows(make_block(data, examples[order]), counts[order].astype(np.float64))


def make_block(data: Dataset, rows: Array) -> Array:
    """Filtering the table's sorted lists is several times as fast as sorting the rows again."""
    sources = np.array(_listed(data), np.int64)
    block = np.empty((len(sources) + 1, len(rows) + 1), np.int64)
    entries.list_members(data.classes, rows, block[-1])
    member = np.zeros(len(data), np.uint8)
    member[rows if len(rows) < len(data) else slice(None)] = 1
    batch = 8 * WORTH_A_THREAD // len(data) + 1

    def keep(first: int) -> None:
        entries.keep_rows(data.lists, sources[first : first + batch], member, block[first : first + batch])

    map_threads(keep, range(0, len(sources), batch), batch * len(data))
    return block


def ranked_by_bin(block: Array, data: Dataset, bins: dict[int, Array]) -> Array:
    """`block`, with the ranks in each discretized column's list changed to bin numbers."""
    binned = [
        (own, column_index)
        for own, column_index in zip(block, _listed(data), strict=False)
        if column_index in bins
    ]

    def rank(item: tuple[Array, int]) -> None:
        own, column_index = item
        entries.rank_by_bin(own[:-1], data.values[column_index], bins[column_index])

    map_threads(rank, binned, block.shape[1])
    return block


def sorted_entries(data: Dataset, columns: Array, block: Array, column_index: int) -> Array:
    """Any column's sorted entries of the rows in `block`."""
    if len(data.levels[column_index]) == 0:
        return _list_of(columns, block, column_index)[:-1]
    members = block[-1, :-1]
    ranks = data.ranks[column_index].take(entries.rows_of(members))
    order = ranks.argsort(kind="stable")
    levels = data.levels[column_index]
    shifted = np.where(np.isnan(levels), entries.MISSING_RANK, np.arange(len(levels))) << entries.RANK_SHIFT
    return (shifted.take(ranks) | members).take(order)


def one_column(problem: Problem, start: NodeRows, column_index: int) -> tuple[Problem, NodeRows]:
    """The problem of that column alone, and a copy of its rows."""
    columns = problem.columns[[column_index]]
    lists = [] if columns["n_values"][0] else [_list_of(problem.columns, start.block, column_index)]
    columns["slot"] = columns["first_cell"] = 0
    alone = problem._replace(columns=columns, order=np.zeros(1, np.int64))
    return alone, replace(start, block=np.stack([*lists, start.block[-1]]))


def _listed(data: Dataset) -> list[int]:
    """The columns that have sorted lists from the start. They are the last in `Problem.order`."""
    return [column_index for column_index, levels in enumerate(data.levels) if len(levels) == 0]


def _list_of(columns: Array, block: Array, column_index: int) -> Array:
    return block[columns["slot"][column_index] - len(columns) - 1]
