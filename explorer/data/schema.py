"""The names and labels that give meaning to a tree's numbers."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

import numpy as np
import pandas as pd

from explorer.base.arrays import Array
from explorer.base.errors import InputError
from explorer.data.amounts import Role
from explorer.data.date_parts import DatePart, part_cells
from explorer.table.conform import conform
from explorer.table.formats import ColumnFormat
from explorer.table.table import Table, with_text_names

DAY = 86_400  # dates are held as whole seconds since 1970
DATES = (-62_135_596_800, 253_402_300_798)  # the earliest and latest cut: the years 1 to 9999
UNSEEN = -1  # the code of a label that training never saw

ClassValue = str | int | float | bool


@dataclass(frozen=True)
class Column:
    name: str
    format: ColumnFormat
    # The categories among the training rows or, if ordered, the whole scale. A label's code is its index.
    labels: tuple[str, ...] = ()
    has_missing: bool = False  # among the training rows
    # Set for a column that is not in the table, but is worked out from one of its dates.
    source: "Column | None" = None
    part: DatePart | None = None
    may_be_years: bool = True  # until its values show otherwise; a year is written without a comma
    # Of unordered labels, by code: each one's place by training rows, 0 for the largest. For words only.
    size_ranks: tuple[int, ...] = field(default=(), compare=False)

    @property
    def kind(self) -> str:
        return self.format.kind

    @property
    def ordered(self) -> bool:
        """Whether it holds labels that run from low to high, and so is split between neighbours."""
        return self.kind == "categorical" and self.format.ordered

    @property
    def input(self) -> "Column":
        """The column that a table must hold to give this one's values."""
        return self.source or self

    def cells(self, frame: pd.DataFrame | Mapping[str, pd.Series]) -> pd.Series:
        """Its cells, from a typed frame that holds its `input`."""
        cells = frame[self.input.name]
        return part_cells(cells, self.part) if self.part else cells

    @cached_property
    def codes(self) -> dict[str, int]:
        return {label: code for code, label in enumerate(self.labels)}

    def largest_first(self, labels: Iterable[str]) -> list[str]:
        """So that a shortened list names the categories that matter."""
        if not self.size_ranks:
            return list(labels)
        return sorted(labels, key=lambda label: self.size_ranks[self.codes[label]])

    def encoder(self, cells: pd.Series) -> Callable[[slice, Array], None]:
        """A function that writes some rows of typed cells as floats: numbers, seconds or codes, or NaN."""
        if self.kind != "categorical":
            return partial(_write_seconds if self.kind == "date" else _write_numbers, cells.to_numpy())
        labels = tuple(cells.array.categories.tolist())
        if labels == self.labels:
            return partial(_write_codes, cells.array.codes)
        codes = np.array([*(self.codes.get(label, UNSEEN) for label in labels), np.nan])
        return partial(_write_recoded, cells.array.codes, codes)

    def encode(self, cells: pd.Series, out: Array) -> None:
        self.encoder(cells)(slice(None), out)


def _write_numbers(numbers: Array, rows: slice, out: Array) -> None:
    out[:] = numbers[rows]
    if numbers.dtype.kind != "i":
        out[np.isinf(out)] = np.nan


def _write_seconds(dates: Array, rows: slice, out: Array) -> None:
    seconds = dates[rows].astype("datetime64[s]")
    out[:] = np.where(np.isnat(seconds), np.nan, seconds.view(np.int64))


def _write_codes(codes: Array, rows: slice, out: Array) -> None:
    out[:] = codes[rows]
    out[codes[rows] < 0] = np.nan


def _write_recoded(codes: Array, new_codes: Array, rows: slice, out: Array) -> None:
    """The code for missing, -1, takes the last of `new_codes`."""
    new_codes.take(codes[rows], out=out, mode="wrap")


@dataclass(frozen=True)
class Schema:
    columns: tuple[Column, ...]
    target: Column
    classes: tuple[ClassValue, ...]  # in the target's own values; none for regression
    frequency: str | None = None  # the name of the column that says how many real rows each row stands for
    weights: str | None = None  # the name of the column of survey weights

    @property
    def regression(self) -> bool:
        return not self.classes

    @property
    def roles(self) -> dict[Role, str]:
        """The columns that count or weigh the rows."""
        names: dict[Role, str | None] = {"frequency": self.frequency, "weights": self.weights}
        return {role: name for role, name in names.items() if name is not None}

    @property
    def labels(self) -> tuple[str, ...]:
        """The classes as text."""
        return self.target.labels

    def with_classes(self, values: Mapping[str, ClassValue]) -> "Schema":
        """Predicting these values in place of the labels, if every label has one."""
        if self.regression or not values.keys() >= set(self.labels):
            return self
        return replace(self, classes=tuple(values[label] for label in self.labels))

    @cached_property
    def is_ordered(self) -> Array:
        """By column; see `Column.ordered`."""
        return np.array([column.ordered for column in self.columns])

    @cached_property
    def n_labels(self) -> Array:
        """By column."""
        return np.array([len(column.labels) for column in self.columns])

    @cached_property
    def has_missing(self) -> bool:
        return any(column.has_missing for column in self.columns)

    @cached_property
    def _column_indices(self) -> dict[str, int]:
        return {column.name: column_index for column_index, column in enumerate(self.columns)}

    def column_index(self, name: str) -> int:
        if name not in self._column_indices:
            raise InputError(f"“{name}” is not one of the columns that the tree can use.")
        return self._column_indices[name]

    def inputs(self, columns: Iterable[Column]) -> list[Column]:
        """The columns that a table must hold to give these: a date stands once for all its parts."""
        return list({column.input.name: column.input for column in columns}.values())

    def typed(self, data: Table | pd.DataFrame, columns: Iterable[Column]) -> pd.DataFrame:
        """Those columns of any table, typed as in training."""
        frame = data.frame if isinstance(data, Table) else with_text_names(data)
        columns = list(columns)
        frame = conform(frame, {column.name: column.format for column in self.inputs(columns)})
        if any(column.part for column in columns):
            return pd.DataFrame({column.name: column.cells(frame) for column in columns}, copy=False)
        return frame

    def encode(self, data: Table | pd.DataFrame, column_indices: Iterable[int] | None = None) -> Array:
        """The values, shaped (columns, rows). Columns not among `column_indices` are left unset."""
        column_indices = range(len(self.columns)) if column_indices is None else list(column_indices)
        frame = self.typed(data, (self.columns[column_index] for column_index in column_indices))
        values = np.empty((len(self.columns), len(frame)))
        for column_index in column_indices:
            self.columns[column_index].encode(frame[self.columns[column_index].name], values[column_index])
        return values

    def encode_target(self, data: Table | pd.DataFrame) -> Array:
        """The target as floats: numbers or class codes, NaN where missing and UNSEEN for a new class."""
        name = self.target.name
        if isinstance(data, Table) and data.formats.get(name) is self.target.format:
            cells = data.frame[name]  # typing it again would take a quarter of a small fit
        else:
            cells = self.typed(data, [self.target])[name]
        out = np.empty(len(cells))
        self.target.encode(cells, out)
        if self.classes and self.target.kind == "numeric":
            return _class_codes(out, self.classes)
        return out


def _class_codes(numbers: Array, classes: tuple[ClassValue, ...]) -> Array:
    if classes == (0, 1) and ((numbers == 0) | (numbers == 1)).all():  # the usual flag is its own code
        return numbers
    return np.where(np.isnan(numbers), np.nan, pd.Index(classes, dtype=float).get_indexer(numbers))
