"""Values that already have a type (from a DataFrame or a workbook) as labels and dates."""

import datetime
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from explorer.base.errors import InputError

# Whole numbers below this are exact in a float64.
EXACT_INTEGERS = 2**53


def label_of(value: object) -> str:
    """A value as a person writes it: 1.0 is "1", and a date has no midnight."""
    if isinstance(value, float | np.floating) and value.is_integer() and abs(float(value)) < 1e21:
        return str(int(value))
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return str(value)


def categorical(codes: np.ndarray, labels: Sequence[str | None]) -> pd.Series:
    """Row i gets `labels[codes[i]]`. Labels may repeat; None and the code -1 are missing."""
    categories = sorted({label for label in labels if label is not None})
    position: dict[str | None, int] = {label: index for index, label in enumerate(categories)}
    small = np.int8 if len(categories) < 127 else np.int32
    recode = np.array([*(position.get(label, -1) for label in labels), -1], dtype=small)
    try:
        dtype = pd.CategoricalDtype(pd.Index(categories, dtype="str"))
    except UnicodeEncodeError as error:
        raise InputError(f"The label {error.object!a} is not valid text. Correct it.") from error
    return pd.Series(pd.Categorical.from_codes(recode.take(codes), dtype=dtype, validate=False))


def factorize(column: pd.Series) -> tuple[np.ndarray, list[Any]]:
    """A code a row (-1 for missing), and the value of each code."""
    try:
        codes, values = pd.factorize(column)
    except (TypeError, NotImplementedError):  # Lists and dicts can't be hashed.
        codes, values = pd.factorize(column.map(str, na_action="ignore"))
    return codes, list(values)


def distinct_labels(column: pd.Series) -> tuple[np.ndarray, list[str]]:
    codes, values = factorize(column)
    return codes, [label_of(value) for value in values]


def as_labels(column: pd.Series) -> pd.Series:
    return categorical(*distinct_labels(column))


def as_seconds(column: pd.Series) -> pd.Series:
    return column.dt.total_seconds().astype("float64")


def as_dates(column: pd.Series) -> pd.Series:
    """Datetimes without their zone, keeping the time on the clock."""
    if isinstance(column.dtype, np.dtypes.DateTime64DType):
        return column
    if getattr(getattr(column.dtype, "pyarrow_dtype", column.dtype), "tz", None) is not None:
        column = column.dt.tz_localize(None)
    return column.astype("datetime64[us]")
