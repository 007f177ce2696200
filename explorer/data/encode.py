"""A table as the engine sees it: a matrix of floats, a target, and each column sorted once."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from pandas.api.types import is_list_like

from explorer.base.arrays import Array
from explorer.base.errors import InputError
from explorer.base.threads import map_threads
from explorer.data.schema import DATES, ClassValue, Column, Schema
from explorer.kernels import entries
from explorer.table.formats import ColumnFormat
from explorer.table.table import Table, as_table

MAX_CLASSES = 1_000
MAX_ROWS_TIMES_CLASSES = 300_000_000  # a full tree holds up to two counts for each
FEW_VALUES = 12  # a whole-number target with no more than this is taken for classes
LARGEST_TARGET = 1e100  # its square, summed over all rows, must stay finite


@dataclass(frozen=True, eq=False)
class Dataset:
    """Rows that all have a target."""

    schema: Schema
    values: Array  # (columns, rows)
    target: Array  # floats: numbers, or class codes
    classes: Array  # class codes as integers; zeros for regression
    lists: Array  # (columns + 1, rows): each column's sorted entries, then the rows in their own order

    def __len__(self) -> int:
        return len(self.target)

    @property
    def strata(self) -> Array | None:
        return None if self.schema.regression else self.classes

    def only(self, column_index: int) -> "Dataset":
        """The same rows with one column."""
        schema = replace(self.schema, columns=(self.schema.columns[column_index],))
        return replace(
            self, schema=schema, values=self.values[[column_index]], lists=self.lists[[column_index, -1]]
        )


def target_cells(table: Table, target: str) -> pd.Series:
    if target not in table.kinds:
        raise InputError(f"The table has no column named “{target}”. Pick one of its columns as the target.")
    if table.kinds[target] == "date":
        raise InputError(f"“{target}” holds dates, which a tree cannot predict. Pick another target.")
    cells = table.frame[target]
    return cells.where(np.isfinite(cells)) if cells.dtype == np.float64 else cells


def task_of(table: Table, target: str, task: str = "auto") -> str:
    """`task`, or for "auto" what the target suggests: text and a few whole numbers are classes."""
    cells = target_cells(table, target)
    if task not in ("auto", "classification", "regression"):
        raise InputError(f"task must be auto, classification or regression, not “{task}”.")
    if table.kinds[target] != "numeric":
        if task == "regression":
            raise InputError(f"“{target}” holds labels, not numbers, so it cannot be used for regression.")
        return "classification"
    if task != "auto":
        return task
    if cells.head(1_000).nunique() > FEW_VALUES:
        return "regression"
    distinct = cells.dropna().unique()
    few = len(distinct) <= min(FEW_VALUES, max(2, cells.count() // 2)) and (distinct % 1 == 0).all()
    return "classification" if few else "regression"


def describe_target(table: Table, target: str, task: str) -> Schema:
    """A schema with the target alone."""
    cells, form = target_cells(table, target).dropna(), table.formats[target]
    if cells.empty:
        raise InputError(f"No rows have a value for “{target}”. Pick another target.")
    if (cells == cells.iloc[0]).all():
        raise InputError(
            f"“{target}” has only one value, so there is nothing to predict. Pick another target."
        )
    if task_of(table, target, task) == "regression":
        if cells.abs().max() > LARGEST_TARGET:
            raise InputError(f"“{target}” has values beyond {LARGEST_TARGET:g}. Rescale it.")
        return Schema((), Column(target, form), ())
    distinct = cells.unique().tolist()
    limit = min(MAX_CLASSES, MAX_ROWS_TIMES_CLASSES // len(cells))
    if len(distinct) > limit:
        raise InputError(
            f"“{target}” has {len(distinct):,} different values, and the limit is {limit:,} classes. "
            "Pick another target or, for a number, use regression."
        )
    classes: list[ClassValue] = sorted(int(v) if isinstance(v, float) and v % 1 == 0 else v for v in distinct)
    if form.kind == "numeric" and len({float(value) for value in classes}) < len(classes):
        raise InputError(f"“{target}” has numbers too long to tell apart. Make it text, or categorical.")
    if form.kind == "identifier":
        form = ColumnFormat("categorical", markers=form.markers, keep_case=True)
    return Schema((), Column(target, form, tuple(map(str, classes))), tuple(classes))


def encode(
    data: Table | pd.DataFrame,
    target: str,
    task: str = "auto",
    ignore: Collection[str] = (),
    rows: Array | None = None,
) -> Dataset:
    """Encode `rows` (by default all that have a target). Categories are learned from those rows alone."""
    table, target = as_table(data), str(target)
    schema = describe_target(table, target, task)
    ignore = _ignored(table, ignore)
    names = [n for n, kind in table.kinds.items() if kind != "identifier" and n != target and n not in ignore]
    if not names:
        raise InputError(f"No column is left to predict “{target}” from. Use at least one other column.")
    numbers = schema.encode_target(table)
    if rows is None and np.isnan(numbers).any():
        rows = np.flatnonzero(~np.isnan(numbers))
    numbers = numbers if rows is None else numbers[rows]
    if len(numbers) > entries.MAX_ROWS:
        raise InputError(
            f"A tree can learn from at most {entries.MAX_ROWS:,} rows. Use a sample of the table."
        )
    classes = np.zeros(len(numbers), np.int64) if schema.regression else numbers.astype(np.int64)
    values, lists = np.empty((len(names), len(numbers))), np.empty((len(names) + 1, len(numbers)), np.int64)
    lists[-1] = classes << entries.ROW_BITS | np.arange(len(numbers))
    cells = [table.frame[name] for name in names]
    class_bits = int(classes.max(initial=0)).bit_length()
    tags = np.arange(len(numbers)) << class_bits | classes

    def encode_column(column_index: int) -> Column:
        own = cells[column_index] if rows is None else cells[column_index].take(rows)
        column = Column(names[column_index], table.formats[names[column_index]], _labels_present(own))
        column.encode(own, values[column_index])
        if column.kind == "date":
            _check_years(column.name, values[column_index])
        known = _sort(values[column_index], tags, entries.ROW_BITS + class_bits, lists[column_index])
        return replace(column, has_missing=known < len(numbers))

    columns = tuple(map_threads(encode_column, range(len(names)), len(numbers)))
    if isinstance(data, pd.DataFrame) and table.kinds[target] == "categorical":
        schema = replace(
            schema, classes=_own_values(data.iloc[:, list(table.kinds).index(target)], numbers, rows, schema)
        )
    return Dataset(replace(schema, columns=columns), values, numbers, classes, lists)


def _ignored(table: Table, ignore: Collection[str]) -> list[str]:
    """A lone name is one column, not a list of letters."""
    names = [str(name) for name in (ignore if is_list_like(ignore) else [] if ignore is None else [ignore])]
    for name in names:
        if name not in table.kinds:
            raise InputError(f"The table has no column named “{name}” to ignore.")
    return names


def _check_years(name: str, seconds: Array) -> None:
    if ((seconds < DATES[0]) | (seconds > DATES[1] + 1)).any():
        raise InputError(
            f"“{name}” has dates outside the years 1 to 9999. Correct them, or leave them blank."
        )


def _labels_present(cells: pd.Series) -> tuple[str, ...]:
    if not isinstance(cells.dtype, pd.CategoricalDtype):
        return ()
    categories = cells.array.categories
    present = np.zeros(len(categories) + 1, dtype=bool)
    present[cells.array.codes] = True
    return tuple(categories[present[:-1]].tolist())


def _own_values(
    original: pd.Series, codes: Array, rows: Array | None, schema: Schema
) -> tuple[ClassValue, ...]:
    """The classes as the DataFrame held them, so that True is predicted as True and not as "True"."""
    example = np.zeros(len(schema.classes), np.int64)
    example[codes.astype(np.int64)] = np.arange(len(codes)) if rows is None else rows
    own = [v.item() if isinstance(v, np.generic) else v for v in original.take(example).tolist()]
    plain = all(isinstance(value, ClassValue) and value not in (np.inf, -np.inf) for value in own)
    return tuple(own) if plain and len(set(map(str, own))) == len(own) else schema.classes


def _sort(values: Array, tags: Array, tag_bits: int, out: Array) -> int:
    """Write one column's sorted entries, and return how many values are known."""
    known = entries.rough_keys(values, tags, tag_bits, out)
    out.sort()
    if not entries.rank_sorted(out, known, values, tag_bits):  # an outlier squeezed the rest together
        out[:] = tags[np.argsort(values)]
        entries.rank_sorted(out, known, values, tag_bits)
    return known
