"""What some columns and rows of a table are for, other than being learned from."""

import math
from dataclasses import dataclass

import numpy as np
from pandas.api.types import is_list_like

from explorer.base.arrays import Array
from explorer.base.errors import InputError
from explorer.data.schema import Column
from explorer.table import Table


@dataclass(frozen=True)
class RowCondition:
    """Rows whose cell in `column` is one of `labels`, lies from `low` to `high` or, if asked, is blank."""

    column: str
    labels: tuple[str, ...] = ()
    low: float | None = None  # dates are seconds since 1970
    high: float | None = None
    missing: bool = False

    def mask(self, table: Table) -> Array:
        if self.column not in table.kinds:
            raise InputError(f"The table has no column named “{self.column}” to choose rows by.")
        cells = table.frame[self.column]
        meets = cells.isna().to_numpy() & self.missing
        is_range = self.low is not None or self.high is not None
        has_numbers = table.kinds[self.column] in ("numeric", "date")
        if (self.labels and has_numbers) or (is_range and not has_numbers):
            raise InputError(f"The choice of rows by “{self.column}” no longer fits its kind. Remove it.")
        if not is_range:
            return meets | cells.isin(self.labels).to_numpy()
        values = np.empty(len(cells))
        Column(self.column, table.formats[self.column]).encode(cells, values)
        low = -math.inf if self.low is None else self.low
        high = math.inf if self.high is None else self.high
        return meets | ((low <= values) & (values <= high))


@dataclass(frozen=True)
class Roles:
    frequency: str | None = None  # the column that says how many real rows each row stands for
    weights: str | None = None  # the column of survey weights
    date_parts: bool | None = None  # month, weekday and hour; by default, where rows are divided by time
    left_out: tuple[RowCondition, ...] = ()  # a row that meets any of these is not used at all
    picked_out: tuple[int, ...] = ()  # nor are these, counted from 0
    validation: RowCondition | None = None  # the rows that validation_stop and reduced_error check on

    def __post_init__(self) -> None:
        for role in ("frequency", "weights"):
            if is_list_like(name := getattr(self, role)):
                raise InputError(f"{role} must be the name of a column. Add the numbers to the table as one.")
            object.__setattr__(self, role, None if name is None else str(name))
        if self.date_parts not in (None, True, False):
            raise InputError(f"date_parts must be True or False, not {self.date_parts!r}.")

    @property
    def columns(self) -> list[str]:
        """Those that have a role, and so are not split on."""
        names = (self.frequency, self.weights, self.validation.column if self.validation else None)
        return [name for name in names if name is not None]

    def leaves_out(self, table: Table, n_own: int) -> Array:
        """By row. Those from `n_own` on come from a second file, where none can have been picked."""
        mask = np.zeros(len(table.frame), dtype=bool)
        mask[[row for row in self.picked_out if 0 <= row < n_own]] = True
        for condition in self.left_out:
            mask |= condition.mask(table)
        return mask
