"""Setting test rows aside."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal, get_args

import numpy as np

from explorer.base.arrays import Array
from explorer.base.errors import InputError
from explorer.data.dependence import by_default, by_groups, by_time
from explorer.data.division import Division
from explorer.data.partitions import SMALL_TABLE
from explorer.data.row_set import RowSet
from explorer.data.units import Units
from explorer.table import Table

Method = Literal["auto", "random", "latest", "groups", "file"]


@dataclass(frozen=True)
class SavedRows:
    """The test rows of saved work, which stay what they were however a later release would draw them."""

    drawn_for: str  # the choices and the rows to divide
    rows: RowSet


@dataclass(frozen=True)
class Holdout:
    """Which rows are for testing: a random share, the latest by `column`, whole groups of `column`, or the
    rows of a second file. "auto" is whole groups where an identifier repeats, and otherwise random."""

    method: Method = "auto"
    share: float | None = None  # by default a quarter, and none of a small table
    seed: int = 0
    stratify: bool = True
    column: str | None = None
    # The column that divides the rows stays open to splits; beside a second file, nothing groups them.
    keep_column: bool = False
    saved: SavedRows | None = None

    def share_of(self, n_rows: int) -> float:
        if self.share is not None:
            return self.share
        return 0.0 if n_rows < SMALL_TABLE and self.method in ("auto", "random") else 0.25

    def ungrouped(self) -> "Holdout":
        """Without the default grouping."""
        return replace(self, keep_column=True) if self.method == "file" else replace(self, method="random")

    @property
    def groups(self) -> str | None:
        """The column that was named to group the rows."""
        return self.column if self.method == "groups" else None

    def settled(self, division: Division) -> "Holdout":
        """With what "auto" came to in its place."""
        if self.method != "auto":
            return self
        return replace(self, method="groups" if division.column else "random", column=division.column)

    def division(self, table: Table, target: str) -> Division:
        """How the table's rows are divided, for testing and inside the training rows alike."""
        if self.method not in get_args(Method):
            raise InputError(f"The test rows must be chosen by one of {', '.join(get_args(Method))}.")
        if self.method == "random" or (self.method == "file" and self.keep_column):
            return Division()
        if self.method in ("auto", "file"):
            return by_default(table, target)
        if self.column is None:
            raise InputError("Choose the column that decides the test rows.")
        return (by_time if self.method == "latest" else by_groups)(table, self.column)

    def left_out(self, division: Division) -> list[str]:
        """A split on the groups' names says nothing about a new group."""
        return [str(division.column)] if division.method == "groups" and not self.keep_column else []

    def test_mask(self, units: Units, strata: Callable[[], Array | None]) -> Array:
        """Whether each unit is for testing, where no second file gives the test rows."""
        if self.saved and (self.saved.drawn_for, self.saved.rows.n_rows) == (
            self._key(units),
            len(units.numbers),
        ):
            return self.saved.rows.mask()
        share = self.share_of(units.count)
        is_test = np.zeros(len(units.numbers), dtype=bool)
        if share == 0 or self.method == "file":
            return is_test
        if not 0 < share < 1:
            raise InputError(f"The share of test rows must be from 0 to below 1, not {share}.")
        classes = strata() if self.stratify else None
        _, held = next(units.division.splits(np.arange(len(is_test)), share, self.seed, classes))
        is_test[held] = True
        return is_test

    def saving(self, units: Units, is_test: Array) -> "Holdout":
        """With these test rows for as long as the choices and the rows to divide stay the same."""
        return replace(
            self, saved=SavedRows(self._key(units), RowSet.of(np.flatnonzero(is_test), len(is_test)))
        )

    def _key(self, units: Units) -> str:
        rows = zlib.crc32(units.numbers.astype("<i8").tobytes())
        return f"{self.method} {self.share} {self.seed} {self.stratify} {self.column} {rows}"


def asked_for(groups: object, order_by: object) -> Holdout:
    """From the keywords of `fit` and `compare`, which set no test rows aside beforehand."""
    if order_by is not None and groups not in (None, False):
        raise InputError("Give groups or order_by, not both: rows are divided in one way.")
    if order_by is not None:
        return Holdout("latest", 0.0, column=str(order_by))
    if groups is None or groups is False:
        return Holdout("auto" if groups is None else "random", 0.0)
    return Holdout("groups", 0.0, column=str(groups))
