"""Type the columns of any DataFrame as they were typed in training."""

import datetime
from collections.abc import Collection, Mapping
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from explorer.base.errors import InputError
from explorer.base.wording import quoted
from explorer.table.cells import SPACES
from explorer.table.dates import parse_dates
from explorer.table.formats import ColumnFormat
from explorer.table.labels import match_trained, tidy_label
from explorer.table.missing import PLACEHOLDER, USUAL_MARKERS
from explorer.table.numbers import INFINITY, DecimalHint, matches, parse_numbers
from explorer.table.table import with_text_names
from explorer.table.times import parse_times
from explorer.table.values import (
    as_dates,
    as_floats,
    as_seconds,
    categorical,
    distinct_labels,
    factorize,
    label_of,
    seconds_of,
)

NUMBERS = (int, float, Decimal, np.number, np.bool_)
TIMES = (datetime.time, datetime.timedelta)


def require_columns(file: str, present: Collection[str], needed: Collection[str]) -> None:
    if absent := [name for name in needed if name not in present]:
        noun, pronoun = ("column", "it") if len(absent) == 1 else ("columns", "them")
        raise InputError(
            f"The {file} has no {noun} {quoted(absent, 10)}. Add {pronoun}, with blanks if unknown."
        )


def conform(frame: pd.DataFrame, formats: Mapping[str, ColumnFormat]) -> pd.DataFrame:
    """The columns named in `formats`, in that order, on a RangeIndex. Ready columns are not copied."""
    frame = with_text_names(frame)
    require_columns("table", frame.columns, formats)
    frame = frame[list(formats)].reset_index(drop=True)
    for (name, form), dtype in zip(formats.items(), frame.dtypes, strict=True):
        if form.kind != "numeric" or dtype not in (np.float64, np.int64):
            frame[name] = CONVERTERS[form.kind](frame[name], form)
        if form.kind == "numeric" and form.missing_numbers:
            frame[name] = frame[name].mask(frame[name].isin(form.missing_numbers))
    return frame


def _markers(form: ColumnFormat) -> set[str]:
    return {"", *form.missing, *(USUAL_MARKERS if form.markers is None else form.markers)}


def _numbers(column: pd.Series, form: ColumnFormat) -> pd.Series:
    if column.dtype.kind in "iufb":
        return as_floats(column)
    if column.dtype.kind == "m" and form.unit == "seconds":
        return as_seconds(column)
    codes, cells = factorize(column)
    cells = [seconds_of(cell) if form.time_format and isinstance(cell, TIMES) else cell for cell in cells]
    is_number = np.array([isinstance(cell, NUMBERS) for cell in cells], dtype=bool)
    texts = _texts([None if number else cell for cell, number in zip(cells, is_number, strict=True)], form)
    values = parse_numbers(texts, DecimalHint(form.decimal or "."), None).values
    if form.time_format and not np.isnan(times := parse_times(texts, form.time_format).values).all():
        values = times  # beside 09:30, a plain 930 is a slip and not a count of seconds
    _refuse_unread(column, texts, np.isnan(values), "a time" if form.time_format else "a number")
    values[is_number] = [_float(cell) for cell, number in zip(cells, is_number, strict=True) if number]
    return pd.Series(np.append(values, np.nan)[codes])


def _float(number: Any) -> float:
    return float(str(number) if isinstance(number, np.floating) else number)


def _dates(column: pd.Series, form: ColumnFormat) -> pd.Series:
    if column.dtype.kind == "M":
        return as_dates(column)
    codes, cells = factorize(column)
    texts = _texts(cells, form)
    # There is no notice to give here, so a date in another order is refused and not guessed.
    dates = parse_dates(texts, form.date_order, "mdy")
    _refuse_unread(column, texts, np.isnat(dates.values), "a date as in training")
    if dates.doubtful:
        raise InputError(
            f"In “{column.name}”, “{dates.doubtful}” fits more than one order. Write it like 2024-04-03."
        )
    return pd.Series(np.append(dates.values, np.datetime64("NaT", "us"))[codes])


def _texts(cells: list[object], form: ColumnFormat) -> pa.Array:
    markers = _markers(form)
    texts = ["" if cell is None else label_of(cell).strip(SPACES) for cell in cells]
    return pa.array([None if text in markers else text for text in texts], pa.string())


def _refuse_unread(column: pd.Series, texts: pa.Array, unread: np.ndarray, wanted: str) -> None:
    unread = unread & ~matches(texts, PLACEHOLDER) & ~matches(texts, INFINITY)
    if strays := texts.filter(unread).drop_null().to_pylist():
        raise InputError(
            f"In “{column.name}”, {quoted(strays[:1])} isn't {wanted}. Correct it, or leave it blank."
        )


def _labels(column: pd.Series, form: ColumnFormat) -> pd.Series:
    is_categorical = isinstance(column.dtype, pd.CategoricalDtype)
    if is_categorical and (tuple(column.cat.categories), column.cat.ordered) == (form.labels, form.ordered):
        return column
    codes, texts = distinct_labels(column)
    markers = _markers(form)
    # A target that was read as an identifier has no list of labels, and is taken as it is.
    known = set(form.labels) or set(texts) - (markers - {""})
    labels = [text if text in known else form.merged.get(text, tidy_label(text)) for text in texts]
    joined = match_trained(labels, form)
    is_missing = markers - known
    final = [None if label in is_missing else joined.get(label, label) for label in labels]
    return categorical(codes, final, form.labels if form.ordered else ())


def _identifiers(column: pd.Series, form: ColumnFormat) -> pd.Series:
    if column.dtype == "str":
        return column
    codes, texts = distinct_labels(column)
    return pd.Series(np.array([*texts, None], dtype=object)[codes], dtype="str")


CONVERTERS = {"numeric": _numbers, "date": _dates, "categorical": _labels, "identifier": _identifiers}
