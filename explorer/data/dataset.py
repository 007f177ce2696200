"""A table as the engine sees it."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from explorer.base.arrays import Array
from explorer.data.amounts import scaled_weights
from explorer.data.schema import Schema


@dataclass(frozen=True, eq=False)
class Dataset:
    """Rows that all have a target. `encode` makes one."""

    schema: Schema
    values: Array  # (columns, rows)
    target: Array  # floats: numbers, or class codes
    classes: Array  # class codes as integers; zeros for regression
    # Each column is put in order once: a few-valued one by `levels` and `ranks`, any other in `lists`.
    levels: tuple[Array, ...]  # by column: its distinct values, ascending, with NaN last; or empty
    ranks: Array  # (columns, rows): each value's index in `levels`
    lists: Array  # (columns, rows): sorted entries
    frequency: Array | None = None  # how many real rows each stands for
    weights: Array | None = None  # survey weights, as in the table

    def __len__(self) -> int:
        return len(self.target)

    @property
    def strata(self) -> Array | None:
        return None if self.schema.regression else self.classes

    @cached_property
    def row_weights(self) -> Array | None:
        """Frequency times survey weight; None if there is neither."""
        if self.frequency is None or self.weights is None:
            return self.weights if self.frequency is None else self.frequency
        return self.frequency * self.weights

    def count(self, rows: Array | None = None) -> int:
        """How many real rows `rows` (by default all) stand for."""
        if self.frequency is None:
            return len(self if rows is None else rows)
        return int((self.frequency if rows is None else self.frequency[rows]).sum())

    def row_counts(self, rows: Array, fractions: Array | None = None) -> Array:
        """The real rows that each of `rows`, or the given fraction of it, stands for."""
        counts = np.ones(len(rows)) if self.frequency is None else self.frequency[rows]
        return counts if fractions is None else counts * fractions

    def taking_part(self, rows: Array) -> Array:
        """Those of `rows` whose frequency and weight are above 0."""
        return rows if self.row_weights is None else rows[self.row_weights[rows] > 0]

    def scaled_weights(self, rows: Array) -> Array | None:
        return None if self.weights is None else scaled_weights(self.weights, self.frequency, rows)

    def only(self, column_index: int) -> "Dataset":
        """The same rows with one column."""
        schema = replace(self.schema, columns=(self.schema.columns[column_index],))
        return replace(
            self,
            schema=schema,
            values=self.values[[column_index]],
            levels=(self.levels[column_index],),
            ranks=self.ranks[[column_index]],
            lists=self.lists[[column_index]],
        )
