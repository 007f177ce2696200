"""Values that already have a type (from a DataFrame or a workbook) as labels and dates."""

import datetime
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from explorer.base.errors import InputError

# Whole numbers below this are exact in a float64.
EXACT_INTEGERS = 2**53
# This many rows for each category usually show them all, which saves reading the rest.
_SAMPLE = 100
# Up to this many others are quicker to look for one by one.
_FEW_RARE = 50


def label_of(value: object) -> str:
    """A value as a person writes it: 1.0 is "1", and a date has no midnight."""
    if isinstance(value, np.float32 | np.float16):
        value = float(str(value))
    if isinstance(value, float | np.floating) and value.is_integer() and abs(float(value)) < 1e21:
        return str(int(value))
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return str(value)


def categorical(codes: np.ndarray, labels: Sequence[str | None], order: Sequence[str] = ()) -> pd.Series:
    """Row i gets `labels[codes[i]]`. Labels may repeat; None and the code -1 are missing.

    With an `order`, the result is ordered, and labels that the order lacks come last.
    """
    categories = list(dict.fromkeys([*order, *sorted({label for label in labels if label is not None})]))
    position: dict[str | None, int] = {label: index for index, label in enumerate(categories)}
    small = np.int8 if len(categories) < 127 else np.int32
    recode = np.array([*(position.get(label, -1) for label in labels), -1], dtype=small)
    try:
        dtype = pd.CategoricalDtype(pd.Index(categories, dtype="str"), ordered=bool(order))
    except UnicodeEncodeError as error:
        raise InputError(f"The label {error.object!a} is not valid text. Correct it.") from error
    codes = codes if list(labels) == categories else recode.take(codes)
    return pd.Series(pd.Categorical.from_codes(codes, dtype=dtype, validate=False))


def used_categories(column: pd.Series) -> np.ndarray:
    """For each category, whether a row has it."""
    codes = column.array.codes
    is_used = np.zeros(len(column.dtype.categories) + 1, dtype=bool)  # the last stands for missing
    is_used[codes[:: len(codes) // (_SAMPLE * len(is_used)) + 1]] = True
    rare = np.flatnonzero(~is_used[:-1])
    if len(rare) > _FEW_RARE:
        is_used[codes] = True
    else:
        is_used[rare] = [(codes == code).any() for code in rare.tolist()]
    return is_used[:-1]


def factorize(column: pd.Series) -> tuple[np.ndarray, list[Any]]:
    """A code a row (-1 for missing), and the value of each code."""
    if isinstance(column.dtype, pd.CategoricalDtype) and used_categories(column).all():
        categories = column.dtype.categories
        values = as_floats(pd.Series(categories)) if categories.dtype.kind == "f" else categories
        return column.array.codes, values.tolist()
    try:
        codes, values = pd.factorize(as_floats(column) if column.dtype.kind == "f" else column)
    except (TypeError, NotImplementedError):  # Lists and dicts can't be hashed.
        codes, values = pd.factorize(column.map(str, na_action="ignore"))
    return codes, list(values)


def distinct_labels(column: pd.Series) -> tuple[np.ndarray, list[str]]:
    codes, values = factorize(column)
    return codes, [label_of(value) for value in values]


def as_labels(column: pd.Series) -> pd.Series:
    """An ordered Categorical keeps its whole scale, even the steps that no row has."""
    if not isinstance(column.dtype, pd.CategoricalDtype):
        return categorical(*distinct_labels(column))
    categories = column.dtype.categories
    if column.dtype.ordered:
        return categorical(*distinct_labels(column), [label_of(label) for label in categories])
    is_ready = (
        categories.dtype == "str" and categories.is_monotonic_increasing and used_categories(column).all()
    )
    return column if is_ready else categorical(*distinct_labels(column))


def as_floats(column: pd.Series) -> pd.Series:
    """Numbers of any dtype as float64, on a RangeIndex."""
    if column.dtype.kind == "f" and column.dtype.itemsize < 8:
        return pd.Series(widened(column.to_numpy(f"f{column.dtype.itemsize}", na_value=np.nan)), copy=False)
    return pd.Series(column.to_numpy(np.float64, na_value=np.nan))


def widened(values: np.ndarray) -> np.ndarray:
    """float32 or float16 as the float64 of each one's shortest decimal: 0.6, not 0.6000000238418579."""
    if values.dtype == np.float16:  # Arrow prints these with all their digits, but they are few
        distinct, codes = np.unique(values, return_inverse=True)
        return distinct.astype(str).astype(np.float64)[codes]
    encoded = pa.array(values).dictionary_encode()
    return np.asarray(encoded.dictionary.cast(pa.string()).cast(pa.float64()))[np.asarray(encoded.indices)]


def merge_as_floats(column: pd.Series) -> bool:
    """Whether the column has whole numbers that differ, but that a float64 can't tell apart."""
    if column.dtype == np.int64 and 0 <= np.bitwise_or.reduce(column.to_numpy()) < EXACT_INTEGERS:
        return False  # the usual case, in one pass
    known = column.dropna().to_numpy()
    if not len(known) or max(float(known.max()), -float(known.min())) < EXACT_INTEGERS:
        return False
    return bool(pd.Series(known).drop_duplicates().astype(np.float64).duplicated().any())


def as_seconds(column: pd.Series) -> pd.Series:
    """Durations, or times of day."""
    if column.dtype.kind != "m":
        codes, times = factorize(column)
        return pd.Series(np.array([*map(seconds_of, times), np.nan])[codes])
    return column.dt.total_seconds().astype("float64")


def seconds_of(value: datetime.time | datetime.timedelta) -> float:
    if isinstance(value, datetime.timedelta):
        return value.total_seconds()
    return value.hour * 3600 + value.minute * 60 + value.second + value.microsecond / 1e6


def as_dates(column: pd.Series) -> pd.Series:
    """Datetimes without their zone, keeping the time on the clock."""
    if isinstance(column.dtype, np.dtypes.DateTime64DType):
        return column
    if getattr(getattr(column.dtype, "pyarrow_dtype", column.dtype), "tz", None) is not None:
        column = column.dt.tz_localize(None)
    return column.astype("datetime64[us]")
