"""Row frequencies and survey weights."""

from typing import Literal

import numpy as np

from explorer.base.arrays import Array
from explorer.base.errors import InputError
from explorer.table.table import Table

MOST_REAL_ROWS = 10**12
WEIGHT_RANGE = (1e-100, 1e100)  # sums of their squares must stay finite and above 0

Role = Literal["frequency", "weights"]


def row_amounts(table: Table, name: str, role: Role, rows: Array | None = None) -> Array:
    """The checked values of the column `name` in `rows`, by default all."""
    noun = "frequency" if role == "frequency" else "weight"
    if name not in table.kinds:
        raise InputError(f"The table has no column named “{name}” to take each row's {noun} from.")
    if table.kinds[name] != "numeric":
        raise InputError(f"“{name}” does not hold numbers, so it cannot be a {noun}. Pick another column.")
    rows = np.arange(len(table.frame)) if rows is None else rows
    amounts = table.frame[name].to_numpy(np.float64)[rows]

    def refuse(wrong: Array, fault: str, advice: str) -> None:
        if wrong.any():
            others = f" and {wrong.sum() - 1:,} more" if wrong.sum() > 1 else ""
            raise InputError(
                f"The {noun} “{name}” is {fault} in row {rows[wrong][0] + 1:,}{others}. {advice}"
            )

    refuse(np.isnan(amounts), "missing", "Fill it in; 0 leaves a row out.")
    refuse(amounts < 0, "negative", "Correct it; 0 leaves a row out.")
    refuse(np.isinf(amounts), "infinite", "Correct it.")
    if role == "weights":
        low, high = WEIGHT_RANGE
        refuse(
            (amounts > high) | (amounts > 0) & (amounts < low), f"outside {low:g} to {high:g}", "Rescale it."
        )
        return amounts
    refuse(amounts % 1 != 0, "not a whole number", "Use the column as weights instead.")
    if amounts.sum() > MOST_REAL_ROWS:
        raise InputError(f"“{name}” adds up to more than {MOST_REAL_ROWS:,} rows. Use it as weights instead.")
    return amounts


def scaled_weights(weights: Array, frequency: Array | None, rows: Array | None = None) -> Array:
    """Survey weights, scaled so that `rows` (by default all) weigh as much as they would without."""
    some = slice(None) if rows is None else rows
    return weights / np.average(weights[some], weights=None if frequency is None else frequency[some])
