"""Putting each column in order once, so that no node has to sort."""

from functools import cached_property

import numpy as np

from explorer.base.arrays import Array
from explorer.kernels import entries
from explorer.kernels.ranks import count_ranks, number_values, rank_codes, renumber

MOST_VALUES = 2**14  # of a few-valued column
_ROWS_PER_CELL = 2  # it has at least this many rows for each value and class


def count_codes(codes: Array, n_codes: int, frequency: Array | None = None) -> Array:
    """The rows of each code, and then the missing."""
    return np.bincount(np.fmin(codes, n_codes).astype(np.int64), frequency, n_codes + 1)


class Ordering:
    """Fills in a `Dataset`'s `levels`, `ranks` and `lists`. Each column may be added on its own thread."""

    def __init__(self, n_columns: int, classes: Array, n_classes: int) -> None:
        self._classes = classes
        self.levels = [np.empty(0)] * n_columns
        # A column is kept in one of these two, and memory that is never written is not taken up.
        self.ranks = np.empty((n_columns, len(classes)), np.uint16)
        self.lists = np.empty((n_columns, len(classes)), np.int64)
        self._class_bits = (n_classes - 1).bit_length()
        self._most_values = min(MOST_VALUES, int(len(classes) / (_ROWS_PER_CELL * n_classes)))

    def add_codes(self, column_index: int, codes: Array, n_codes: int) -> Array:
        """For a column that has every code below `n_codes`. Returns its `count_codes`."""
        if n_codes >= self._most_values:
            self._sort(codes, self.lists[column_index])
            return count_codes(codes, n_codes)
        lines = np.zeros((4, n_codes + 1), np.int64)
        rank_codes(codes, n_codes, self.ranks[column_index])
        count_ranks(self.ranks[column_index], lines)
        counts = lines.sum(axis=0)
        self.levels[column_index] = np.array([*range(n_codes), np.nan])[: n_codes + bool(counts[-1])]
        return counts

    def add(self, column_index: int, values: Array) -> bool:
        """Returns whether any value is missing."""
        ranks = self.ranks[column_index]
        first_rows = np.empty(self._most_values, np.int64)
        if n_values := number_values(values, ranks, first_rows):
            distinct = values[first_rows[:n_values]] + 0.0  # -0.0 is 0.0
            levels, own_ranks = np.unique(distinct, return_inverse=True)
            renumber(ranks, own_ranks.astype(np.uint16))
            self.levels[column_index] = levels
            return bool(np.isnan(levels[-1]))
        return self._sort(values, self.lists[column_index]) < len(values)

    @cached_property
    def _tags(self) -> Array:
        return np.arange(len(self._classes)) << self._class_bits | self._classes

    def _sort(self, values: Array, out: Array) -> int:
        """Write one column's sorted entries, and return how many values are known."""
        tag_bits = entries.ROW_BITS + self._class_bits
        n_known = entries.rough_keys(values, self._tags, tag_bits, out)
        out.sort()
        if not entries.rank_sorted(out, n_known, values, tag_bits):  # an outlier squeezed the rest together
            out[:] = self._tags[np.argsort(values)]
            entries.rank_sorted(out, n_known, values, tag_bits)
        return n_known
