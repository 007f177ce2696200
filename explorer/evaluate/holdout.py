"""Setting test rows aside."""

import base64
import zlib
from dataclasses import dataclass, replace
from typing import Literal, get_args

import numpy as np

from explorer.base.arrays import Array
from explorer.base.errors import InputError
from explorer.data.dependence import by_default, by_groups, by_time
from explorer.data.division import Division
from explorer.data.partitions import SMALL_TABLE, Partition
from explorer.table import Table

Method = Literal["auto", "random", "latest", "groups", "file"]


@dataclass(frozen=True)
class SavedRows:
    """The test rows of saved work, which stay what they were however a later release would draw them."""

    choices: str  # the `Holdout.choices` that they were drawn for
    n_rows: int  # in the table
    bits: str  # a bit a row, packed, compressed and in Base64

    @classmethod
    def of(cls, holdout: "Holdout", n_rows: int, test_rows: Array) -> "SavedRows":
        mask = np.zeros(n_rows, dtype=bool)
        mask[test_rows] = True
        return cls(holdout.choices, n_rows, base64.b64encode(zlib.compress(np.packbits(mask).data)).decode())

    def mask(self) -> Array:
        try:
            packed = zlib.decompressobj().decompress(base64.b64decode(self.bits), self.n_rows // 8 + 1)
        except (ValueError, zlib.error):
            raise InputError("The saved test rows are damaged. Use another copy of the saved file.") from None
        return np.unpackbits(np.frombuffer(packed, np.uint8), count=self.n_rows).astype(bool)


@dataclass(frozen=True)
class Holdout:
    """Which rows are for testing: a random share, the latest by `column`, whole groups of `column`, or the
    rows of a second file. "auto" is whole groups where an identifier repeats, and otherwise random."""

    method: Method = "auto"
    share: float | None = None  # by default a quarter, and none of a small table
    seed: int = 0
    stratify: bool = True
    column: str | None = None
    # An identifier is a column like any other: open to splits and, beside a second file, no grouping.
    keep_column: bool = False
    saved: SavedRows | None = None

    @property
    def choices(self) -> str:
        return f"{self.method} {self.share} {self.seed} {self.stratify} {self.column}"

    def share_of(self, n_rows: int) -> float:
        if self.share is not None:
            return self.share
        return 0.0 if n_rows < SMALL_TABLE and self.method in ("auto", "random") else 0.25

    def ungrouped(self) -> "Holdout":
        """Without the default grouping."""
        return replace(self, keep_column=True) if self.method == "file" else replace(self, method="random")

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

    def divide(self, rows: Array, n_table_rows: int, division: Division, strata: Array | None) -> Partition:
        """Training and test rows, where no second file gives them."""
        if self.saved and (self.saved.choices, self.saved.n_rows) == (self.choices, n_table_rows):
            held = self.saved.mask()[rows]
            return rows[~held], rows[held]
        share = self.share_of(len(rows))
        if share == 0 or self.method == "file":
            return rows, rows[:0]
        if not 0 < share < 1:
            raise InputError(f"The share of test rows must be from 0 to below 1, not {share}.")
        return next(division.splits(rows, share, self.seed, strata if self.stratify else None))


def asked_for(groups: object, order_by: object) -> Holdout:
    """From the keywords of `fit` and `compare`, which set no test rows aside beforehand."""
    if order_by is not None and groups not in (None, False):
        raise InputError("Give groups or order_by, not both: rows are divided in one way.")
    if order_by is not None:
        return Holdout("latest", 0.0, column=str(order_by))
    if groups is None or groups is False:
        return Holdout("auto" if groups is None else "random", 0.0)
    return Holdout("groups", 0.0, column=str(groups))
