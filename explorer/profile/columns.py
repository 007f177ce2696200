"""A few figures and a small distribution for each column."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from explorer.base.arrays import Array
from explorer.base.threads import map_threads
from explorer.table import Table
from explorer.table.formats import ColumnFormat

MOST_BARS = 16


@dataclass(frozen=True)
class Profile:
    missing: float  # the share of rows
    distinct: int
    bars: tuple[int, ...]  # rows in each range of values, or with each of the commonest labels
    summary: str  # the range, or the commonest labels


def profile_columns(table: Table) -> dict[str, Profile]:
    columns = [(table.frame[name], table.formats[name]) for name in table.kinds]
    profiles = map_threads(lambda column: profile_column(*column), columns, len(table.frame), report=True)
    return dict(zip(table.kinds, profiles, strict=True))


def profile_column(cells: pd.Series, form: ColumnFormat | None = None) -> Profile:
    if cells.dtype.kind in "ifM":
        return _ordered_profile(cells.to_numpy(), form)
    counts = cells.value_counts()
    counts = counts[counts > 0]
    summary = ", ".join(label[:40] for label in counts.index[:3]) + (", …" if len(counts) > 3 else "")
    bars = tuple(counts.iloc[:MOST_BARS].tolist())
    return Profile(1 - int(counts.sum()) / len(cells), len(counts), bars, summary)


def _ordered_profile(values: Array, form: ColumnFormat | None) -> Profile:
    known = np.sort(values[np.isfinite(values)])
    if not len(known):
        return Profile(1.0, 0, (), "")
    distinct = 1 + int(np.count_nonzero(known[1:] != known[:-1]))
    numbers = known.astype(np.float64)
    bars = np.histogram(numbers, histogram_edges(numbers, MOST_BARS))[0]
    summary = " to ".join(dict.fromkeys(_value_text(end, form) for end in known[[0, -1]]))
    return Profile(1 - len(known) / len(values), distinct, tuple(bars.tolist()), summary)


def _value_text(value: np.generic, form: ColumnFormat | None) -> str:
    if isinstance(value, np.datetime64):
        return str(value.astype("datetime64[D]"))
    number = float(value.item())
    if form and form.time_format:
        return form.number_text(number)
    return f"{number:,.0f}" if 1e5 <= abs(number) < 1e15 else f"{number:g}"


def histogram_edges(values: Array, most_bars: int) -> Array:
    """Edges of equal bars over finite values. Whole numbers get whole widths, so that no bar holds more
    of the possible values than its neighbour."""
    low, high = float(values.min()), float(values.max())
    if max(-low, high) < 2**50 and (values == np.rint(values)).all():
        width = np.ceil((high - low + 1) / most_bars)
        return low - 0.5 + width * np.arange(np.ceil((high - low + 1) / width) + 1)
    if low == high:
        return np.array([low, low]) + np.array([-0.5, 0.5]) * min(abs(low), 1e-9 * abs(low) + 1)
    # As a weighted mean, because high - low can overflow.
    steps = np.linspace(0, 1, most_bars + 1)
    return np.unique(low * (1 - steps) + high * steps)
