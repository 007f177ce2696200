"""Putting each column in order once, so that no node has to sort."""

from functools import cached_property

import numpy as np

from explorer.base.arrays import Array
from explorer.kernels import entries
from explorer.kernels.ranks import number_values, rank_codes, renumber

MOST_VALUES = 2**14  # of a few-valued column
# Counting a column by value beats a sorted list from about this many rows for each value and class.
ROWS_PER_CELL = 2.0


class Ordering:
    """Fills in a `Dataset`'s `levels`, `ranks` and `lists`. Each column may be added on its own thread."""

    def __init__(self, n_columns: int, classes: Array) -> None:
        self._classes = classes
        self._n_classes = int(classes.max(initial=0)) + 1
        self._class_bits = (self._n_classes - 1).bit_length()
        self.levels = [np.empty(0)] * n_columns
        # A column writes to one of these two, and memory that is never written is not taken up.
        self.ranks = np.empty((n_columns, len(classes)), np.uint16)
        self.lists = np.empty((n_columns + 1, len(classes)), np.int64)
        np.left_shift(classes, entries.ROW_BITS, out=self.lists[-1])
        self.lists[-1] |= np.arange(len(classes), dtype=np.int32)

    def add(self, column_index: int, values: Array, n_codes: int) -> bool:
        """Returns whether any value is missing. `n_codes` is 0 unless the values are every code below it."""
        ranks = self.ranks[column_index]
        most_values = min(MOST_VALUES, int(len(values) / (ROWS_PER_CELL * self._n_classes)))
        if 0 < n_codes < most_values:
            has_missing = rank_codes(values, n_codes, ranks)
            self.levels[column_index] = np.append(np.arange(float(n_codes)), [np.nan] * has_missing)
            return has_missing
        first_rows = np.empty(most_values, np.int64)
        if n_values := number_values(values, ranks, first_rows):
            distinct = values[first_rows[:n_values]]
            order = distinct.argsort()
            renumber(ranks, order.argsort().astype(np.uint16))
            self.levels[column_index] = distinct[order]
            return bool(np.isnan(distinct[order[-1]]))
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
