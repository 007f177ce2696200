"""A typed table, and what reading it had to decide."""

import html
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from explorer.base.errors import InputError
from explorer.base.wording import count
from explorer.table.formats import ColumnFormat, Kind
from explorer.table.identifiers import texts_identify
from explorer.table.values import as_dates, as_floats, as_labels, as_seconds, merge_as_floats

_MOST_COLUMNS_SHOWN = 200


@dataclass(frozen=True)
class Suggestion:
    """A value for a notice's control that is worth one click."""

    label: str
    value: tuple[str, ...]


@dataclass(frozen=True)
class Notice:
    """A guess that could be wrong. `control` is the option of `read_table` that changes it."""

    text: str
    column: str | None = None
    control: str | None = None
    suggestion: Suggestion | None = None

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


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """Numeric columns are int64 or float64, categorical ones Categoricals of text labels (sorted,
    or in their order), dates naive datetime64 and identifiers text."""

    frame: pd.DataFrame
    kinds: Mapping[str, Kind]
    notices: Sequence[Notice] = ()
    formats: Mapping[str, ColumnFormat] = field(default_factory=dict)
    options: FileOptions = FileOptions()
    sheets: Sequence[str] = ()
    name: str = ""
    # Every choice in force, guessed or given, as options of `read_table` that JSON can hold.
    reading: Mapping[str, Any] = field(default_factory=dict)

    def __repr__(self) -> str:
        return "\n".join([self._heading(), self._columns().to_string(index=False), *map(str, self.notices)])

    def _repr_html_(self) -> str:
        columns = self._columns().to_html(index=False, border=0, max_rows=_MOST_COLUMNS_SHOWN)
        notices = "".join(f"<li>{html.escape(notice.text)}</li>" for notice in self.notices)
        # Without these classes, Jupyter sets what lies between two dollar signs as mathematics.
        start = '<div class="tex2jax_ignore mathjax_ignore">'
        return f"{start}<p>{html.escape(self._heading())}</p>{columns}<ul>{notices}</ul></div>"

    def _heading(self) -> str:
        n_rows, n_columns = self.frame.shape
        return f"{self.name or 'Table'}: {count(n_rows, 'row')}, {count(n_columns, 'column')}"

    def _columns(self) -> pd.DataFrame:
        rows = [
            (name, self.kinds[name], cells.nunique(), cells.isna().sum())
            for name, cells in self.frame.items()
        ]
        return pd.DataFrame(rows, columns=["column", "kind", "distinct", "missing"])


def as_table(data: Table | pd.DataFrame) -> Table:
    """A Table as it is, or a DataFrame whose dtypes give the kinds. Ready columns are not copied.

    Text that names its rows is an identifier, as in a file. The `category` dtype keeps it as labels.
    """
    if isinstance(data, Table):
        return data
    frame = with_text_names(data)
    frame.index = pd.RangeIndex(len(frame))
    formats = {}
    numeric = ColumnFormat("numeric")
    for name, dtype in zip(frame.columns.tolist(), frame.dtypes, strict=True):
        if dtype == np.float64:
            formats[name] = numeric
            continue
        given = frame[name]
        typed, formats[name] = _typed_by_dtype(given)
        if typed is not given:
            frame[name] = typed
    kinds = {name: form.kind for name, form in formats.items()}
    notices = [
        Notice(f"“{name}” looks like an identifier. To split on it, give it the category dtype.", name)
        for name, kind in kinds.items()
        if kind == "identifier"
    ]
    return Table(frame, kinds, tuple(notices), formats)


def with_text_names(frame: pd.DataFrame) -> pd.DataFrame:
    if not isinstance(frame, pd.DataFrame):
        raise InputError(f"Expected a pandas DataFrame, not {type(frame).__name__}.")
    is_text = frame.columns.dtype == "str" and not frame.columns.hasnans
    names = frame.columns if is_text else pd.Index([str(name) for name in frame.columns])
    if names.has_duplicates:
        raise InputError(f"Two columns are named “{names[names.duplicated()][0]}”. Rename one of them.")
    return frame.set_axis(names, axis="columns")


def _typed_by_dtype(column: pd.Series) -> tuple[pd.Series, ColumnFormat]:
    # Database drivers give decimals, dates and times as objects.
    held = infer_dtype(column) if column.dtype.kind in "OU" else ""
    if held == "string" or ((column.dtype.kind in "iu" or held == "decimal") and merge_as_floats(column)):
        return _labels_or_identifier(column)
    if column.dtype == np.int64:
        return column, ColumnFormat("numeric")
    if column.dtype.kind in "iu" and not column.hasnans and column.dtype != np.uint64:
        return column.astype("int64"), ColumnFormat("numeric")
    if column.dtype.kind in "iuf" or held == "decimal":
        return as_floats(column), ColumnFormat("numeric")
    if column.dtype.kind == "m" or held in ("time", "timedelta"):
        return as_seconds(column), ColumnFormat("numeric", unit="seconds", time_format="h:mm")
    if column.dtype.kind == "M" or held == "date":
        return as_dates(column), ColumnFormat("date")
    return _labels(column)


def _labels_or_identifier(column: pd.Series) -> tuple[pd.Series, ColumnFormat]:
    labels, form = _labels(column)
    if texts_identify(str(column.name), len(form.labels), labels.count()):
        return labels.astype("str"), ColumnFormat("identifier", markers=())
    return labels, form


def _labels(column: pd.Series) -> tuple[pd.Series, ColumnFormat]:
    """A DataFrame's labels are taken as they are: "NA" is a label, and "a" is not "A"."""
    labels = as_labels(column)
    categories = tuple(labels.dtype.categories.tolist())
    return labels, ColumnFormat(
        "categorical", markers=(), labels=categories, keep_case=True, ordered=labels.dtype.ordered
    )
