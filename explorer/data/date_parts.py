"""A date's month, weekday and hour, as columns of their own."""

from typing import Literal

import numpy as np
import pandas as pd

from explorer.table.formats import ColumnFormat

DatePart = Literal["month", "weekday", "hour"]

# Spelled out, since `calendar`'s names change with the locale.
PART_LABELS: dict[DatePart, tuple[str, ...]] = {
    "month": (
        *("January", "February", "March", "April", "May", "June"),
        *("July", "August", "September", "October", "November", "December"),
    ),
    "weekday": ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"),
    "hour": (),
}


def part_name(date_name: str, part: DatePart) -> str:
    return f"{date_name} ({part})"


def part_format(date_format: ColumnFormat, part: DatePart) -> ColumnFormat:
    title = date_format.title and part_name(date_format.title, part)
    if part == "hour":
        return ColumnFormat("numeric", title=title)
    return ColumnFormat("categorical", labels=PART_LABELS[part], ordered=True, title=title)


def part_cells(dates: pd.Series, part: DatePart) -> pd.Series:
    """Typed as `part_format` says; missing where the date is."""
    if part == "hour":
        return dates.dt.hour.astype(np.float64)
    codes = dates.dt.month - 1 if part == "month" else dates.dt.day_of_week
    labels = pd.Categorical.from_codes(codes.fillna(-1).astype(np.int8), PART_LABELS[part], ordered=True)
    return pd.Series(labels, dates.index)
