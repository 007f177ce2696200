"""A typed table, and what reading it had to decide."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from explorer.base.errors import InputError
from explorer.table.formats import ColumnFormat, Kind
from explorer.table.values import as_dates, as_labels, as_seconds


@dataclass(frozen=True)
class Notice:
    """A guess that could be wrong. `control` is the option of `read_table` that changes it."""

    text: str
    column: str | None = None
    control: str | None = None

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class FileOptions:
    """The file-level options in force; None where one does not apply to the file's type."""

    encoding: str | None = None
    separator: str | None = None
    # Counted from 1, as in an editor or a spreadsheet; 0 means that there is no header.
    header_row: int | None = None
    sheet: str | None = None


@dataclass(frozen=True, eq=False)
class Table:
    """Numeric columns are int64 or float64, categorical ones Categoricals of sorted text labels,
    dates naive datetime64 and identifiers text."""

    frame: pd.DataFrame
    kinds: Mapping[str, Kind]
    notices: Sequence[Notice] = ()
    formats: Mapping[str, ColumnFormat] = field(default_factory=dict)
    options: FileOptions = FileOptions()
    sheets: Sequence[str] = ()
    name: str = ""


def as_table(data: Table | pd.DataFrame) -> Table:
    """A Table as it is, or a DataFrame whose dtypes give the kinds. Ready columns are not copied."""
    if isinstance(data, Table):
        return data
    frame = with_text_names(data).reset_index(drop=True)
    formats = {}
    for name, dtype in zip(frame.columns, frame.dtypes, strict=True):
        if dtype == np.float64 or dtype == np.int64:
            formats[name] = ColumnFormat("numeric")
        else:
            frame[name], formats[name] = _typed_by_dtype(frame[name])
    return Table(frame, {name: form.kind for name, form in formats.items()}, formats=formats)


def with_text_names(frame: pd.DataFrame) -> pd.DataFrame:
    if not isinstance(frame, pd.DataFrame):
        raise InputError(f"Expected a pandas DataFrame, not {type(frame).__name__}.")
    names = pd.Index([str(name) for name in frame.columns])
    if names.has_duplicates:
        raise InputError(f"Two columns are named “{names[names.duplicated()][0]}”. Rename one of them.")
    return frame.set_axis(names, axis="columns")


def _typed_by_dtype(column: pd.Series) -> tuple[pd.Series, ColumnFormat]:
    if column.dtype.kind in "iu" and not column.hasnans and column.dtype != np.uint64:
        return column.astype("int64"), ColumnFormat("numeric")
    # Database drivers give decimals and dates as objects.
    held = infer_dtype(column) if column.dtype.kind == "O" else ""
    if column.dtype.kind in "iuf" or held == "decimal":
        return pd.Series(column.to_numpy(np.float64, na_value=np.nan)), ColumnFormat("numeric")
    if column.dtype.kind == "m":
        return as_seconds(column), ColumnFormat("numeric", unit="seconds")
    if column.dtype.kind == "M" or held == "date":
        return as_dates(column), ColumnFormat("date")
    labels = as_labels(column)
    # A DataFrame's labels are taken as they are: "NA" is a label, and "a" is not "A".
    return labels, ColumnFormat(
        "categorical", markers=(), labels=tuple(labels.cat.categories), keep_case=True
    )
