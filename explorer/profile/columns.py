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


def profile_columns(table: Table, frequency: str | None = None) -> dict[str, Profile]:
    """With `frequency`, that column says how many rows each line stands for."""
    counts = None if frequency is None else table.frame[frequency].fillna(0).to_numpy(np.float64)
    columns = [
        (table.frame[name], table.formats[name], None if name == frequency else counts)
        for name in table.kinds
    ]
    profiles = map_threads(lambda column: profile_column(*column), columns, len(table.frame), report=True)
    return dict(zip(table.kinds, profiles, strict=True))


def profile_column(
    cells: pd.Series, form: ColumnFormat | None = None, amounts: Array | None = None
) -> Profile:
    if cells.dtype.kind in "ifM":
        return _ordered_profile(cells.to_numpy(), form, amounts)
    if amounts is None:
        counts = cells.value_counts()
    else:
        counts = pd.Series(amounts, cells.index).groupby(cells).sum().sort_values(ascending=False)
    counts = counts[counts > 0].astype(np.int64)
    summary = ", ".join(label[:40] for label in counts.index[:3]) + (", …" if len(counts) > 3 else "")
    bars = tuple(counts.iloc[:MOST_BARS].tolist())
    return Profile(_share(cells.isna().to_numpy(), amounts), len(counts), bars, summary)


def _share(marked: Array, amounts: Array | None) -> float:
    return float(np.average(marked, weights=amounts))


def _ordered_profile(values: Array, form: ColumnFormat | None, amounts: Array | None) -> Profile:
    is_known = np.isfinite(values)
    known = np.sort(values[is_known])
    if not len(known):
        return Profile(1.0, 0, (), "")
    distinct = 1 + int(np.count_nonzero(known[1:] != known[:-1]))
    numbers = values[is_known].astype(np.float64)
    weights = None if amounts is None else amounts[is_known]
    bars = np.histogram(numbers, histogram_edges(numbers, MOST_BARS), weights=weights)[0].astype(np.int64)
    summary = " to ".join(dict.fromkeys(_value_text(end, form) for end in known[[0, -1]]))
    return Profile(_share(~is_known, amounts), distinct, tuple(bars.tolist()), summary)


def _value_text(value: np.generic, form: ColumnFormat | None) -> str:
    if isinstance(value, np.datetime64):
        return str(value.astype("datetime64[D]"))
    number = float(value.item())
    if form and form.time_format:
        return form.number_text(number)
    return f"{number:,.0f}" if 1e4 <= abs(number) < 1e15 else f"{number:g}"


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
