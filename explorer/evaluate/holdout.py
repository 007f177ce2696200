"""Setting test rows aside."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from explorer.base.arrays import Array
from explorer.base.errors import InputError
from explorer.data.partitions import SMALL_TABLE, Partition, random_splits
from explorer.table import Table

METHODS = ("random", "latest", "groups", "file")


@dataclass(frozen=True)
class Holdout:
    """Which rows are for testing: a random share, the latest by `column`, whole groups of `column`, or
    the rows of a second file."""

    method: str = "random"
    share: float | None = None  # by default a quarter, and none of a small table
    seed: int = 0
    stratify: bool = True
    column: str | None = None

    def share_of(self, n_rows: int) -> float:
        if self.share is not None:
            return self.share
        return 0.0 if n_rows < SMALL_TABLE and self.method == "random" else 0.25


def hold_out(table: Table, rows: Array, strata: Array | None, holdout: Holdout, n_own: int) -> Partition:
    """Divide `rows` into training and test rows. Those from `n_own` on came from a second file."""
    share = holdout.share_of(len(rows))
    if holdout.method not in METHODS:
        raise InputError(f"The test rows must be chosen by one of {', '.join(METHODS)}.")
    if holdout.method == "file":
        return rows[rows < n_own], rows[rows >= n_own]
    if share == 0:
        return rows, rows[:0]
    if not 0 < share < 1:
        raise InputError(f"The share of test rows must be from 0 to below 1, not {share}.")
    if holdout.method == "random":
        return next(random_splits(rows, share, holdout.seed, strata if holdout.stratify else None))
    if holdout.column is None or holdout.column not in table.kinds:
        raise InputError("Choose the column that decides the test rows.")
    if holdout.method == "latest":
        held = _latest(table.frame[holdout.column].take(rows), share)
    else:  # the share is of the groups
        groups = group_codes(table, holdout.column, rows)
        held = np.isin(groups, next(random_splits(np.arange(groups.max() + 1), share, holdout.seed))[1])
    return rows[~held], rows[held]


def _latest(cells: pd.Series, share: float) -> Array:
    """Rows of one date stay together, and rows with no date are trained on."""
    if cells.dtype.kind not in "Mif" or cells.nunique() < 2:
        raise InputError(f"“{cells.name}” needs two different dates for the latest rows to be set aside.")
    last_known = cells.quantile(1 - share, interpolation="lower")
    return (cells > last_known if last_known < cells.max() else cells == last_known).to_numpy()


def group_codes(table: Table, column: str, rows: Array) -> Array:
    """For those rows, the code of each one's value in `column`. A blank is -1, and is never held out."""
    if column not in table.kinds:
        raise InputError(f"The table has no column named “{column}” to group the rows by.")
    codes, names = pd.factorize(table.frame[column].take(rows), sort=True)
    if len(names) < 2:
        raise InputError(f"“{column}” needs two groups for one to be set aside. Choose another column.")
    return codes
