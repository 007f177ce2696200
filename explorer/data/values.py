"""Encoded values in the user's terms."""

import math

import numpy as np

from explorer.data.schema import DAY, Column


def value_text(value: float, column: Column) -> str:
    """A cut in full, as it is tested, with the column's unit. A day's last second reads as that day."""
    if column.kind == "date":
        moment = str(np.datetime64(math.floor(value), "s")).replace("T", " ")
        return moment[:10] if (value + 1) % DAY == 0 else moment
    number, unit = repr(float(value)).removesuffix(".0"), column.format.unit or ""
    return (
        unit + number
        if unit in ("$", "£", "¥")
        else number + unit
        if unit in ("", "%")
        else f"{number} {unit}"
    )
