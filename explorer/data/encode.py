"""Turning a table into a `Dataset`: a matrix of floats, a target, and each column put in order once."""

from collections.abc import Collection
from dataclasses import replace
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_list_like

from explorer.base.arrays import Array
from explorer.base.errors import InputError
from explorer.base.threads import map_threads
from explorer.data.amounts import Role, row_amounts
from explorer.data.dataset import Dataset
from explorer.data.date_parts import PART_LABELS, part_format, part_name
from explorer.data.ordering import Ordering, count_codes
from explorer.data.schema import DATES, ClassValue, Column, Schema
from explorer.data.values import look_like_years
from explorer.kernels import entries
from explorer.table.formats import ColumnFormat
from explorer.table.table import Table, as_table
from explorer.table.values import used_categories

MAX_CLASSES = 1_000
MAX_ROWS_TIMES_CLASSES = 300_000_000  # a full tree holds up to two counts for each
FEW_VALUES = 12  # a whole-number target with no more than this is taken for classes
LARGEST_TARGET = 1e100  # its square, summed over all rows, must stay finite


def check_target(table: Table, target: str) -> None:
    if target not in table.kinds:
        raise InputError(f"The table has no column named “{target}”. Pick one of its columns as the target.")
    if table.kinds[target] == "date":
        raise InputError(f"“{target}” holds dates, which a tree cannot predict. Pick another target.")


def has_target(table: Table, target: str) -> Array:
    """By row. An infinite number counts as missing."""
    check_target(table, target)
    cells = table.frame[target]
    return np.isfinite(cells.to_numpy()) if cells.dtype == np.float64 else ~np.asarray(cells.array.isna())


def _known_cells(table: Table, target: str, rows: Array | None = None) -> pd.Series:
    is_known = has_target(table, target)
    if rows is None and is_known.all():
        return table.frame[target]
    return table.frame[target].take(np.flatnonzero(is_known) if rows is None else rows[is_known[rows]])


def task_of(table: Table, target: str, task: str = "auto", frequency: str | None = None) -> str:
    """`task`, or for "auto" what the target suggests: text and a few whole numbers are classes."""
    check_target(table, target)
    if task not in ("auto", "classification", "regression"):
        raise InputError(f"task must be auto, classification or regression, not “{task}”.")
    if table.kinds[target] != "numeric":
        if task == "regression":
            raise InputError(f"“{target}” holds labels, not numbers, so it cannot be used for regression.")
        return "classification"
    if task != "auto":
        return task
    if frequency is None:
        cells = _known_cells(table, target)
        n_rows = len(cells)
    else:
        rows = np.flatnonzero(has_target(table, target))
        counts = row_amounts(table, frequency, "frequency", rows)
        cells = _known_cells(table, target, rows[counts > 0])
        n_rows = counts.sum()
    if cells.head(1_000).nunique() > FEW_VALUES:
        return "regression"
    distinct = cells.unique()
    few = len(distinct) <= min(FEW_VALUES, max(2, n_rows // 2)) and (distinct % 1 == 0).all()
    return "classification" if few else "regression"


def describe_target(table: Table, target: str, task: str, rows: Array | None = None) -> Schema:
    """A schema with the target alone. Its classes are those of `rows`, by default all."""
    cells = _known_cells(table, target, rows)
    form = table.formats[target]
    if cells.empty:
        raise InputError(f"No rows have a value for “{target}”. Pick another target.")
    is_regression = task_of(table, target, task) == "regression"
    distinct = _extremes(cells) if is_regression else _distinct(cells)
    if distinct[0] == distinct[-1]:
        raise InputError(
            f"“{target}” has only one value, so there is nothing to predict. Pick another target."
        )
    if is_regression:
        if max(abs(float(value)) for value in distinct) > LARGEST_TARGET:
            raise InputError(f"“{target}” has values beyond {LARGEST_TARGET:g}. Rescale it.")
        return Schema((), Column(target, form), ())
    limit = min(MAX_CLASSES, MAX_ROWS_TIMES_CLASSES // len(cells))
    if len(distinct) > limit:
        raise InputError(
            f"“{target}” has {len(distinct):,} different values, and the limit is {limit:,} classes. "
            "Pick another target or, for a number, use regression."
        )
    classes: list[ClassValue] = sorted(int(v) if isinstance(v, float) and v % 1 == 0 else v for v in distinct)
    if form.kind == "identifier":
        form = ColumnFormat(
            "categorical", markers=form.markers, labels=tuple(map(str, classes)), keep_case=True
        )
    elif form.ordered:
        classes.sort(key=cells.cat.categories.get_loc)  # a test file may have steps that the format lacks
    return Schema((), Column(target, form, tuple(map(str, classes))), tuple(classes))


def _extremes(cells: pd.Series) -> list[Any]:
    numbers = cells.to_numpy()
    return [numbers.min().item(), numbers.max().item()]


def _distinct(cells: pd.Series) -> list[Any]:
    """Labels and flags are told without hashing every row."""
    if labels := _labels_present(cells):
        return list(labels)
    if cells.dtype == np.int64 and (ends := _extremes(cells))[0] + 1 == ends[1]:
        return ends
    return cells.unique().tolist()


def encode(
    data: Table | pd.DataFrame,
    target: str,
    task: str = "auto",
    ignore: Collection[str] = (),
    rows: Array | None = None,
    *,
    frequency: str | None = None,
    weights: str | None = None,
    date_parts: bool | Collection[str] = False,
) -> Dataset:
    """Encode `rows`, by default all that have a target and count. Categories are learned from them alone.

    `frequency` and `weights` name columns, which are then no predictors. `date_parts` adds the month,
    weekday and hour of every date that is not ignored, or of the dates that it names.
    """
    table = as_table(data)
    target = str(target)
    roles = _roles(target, frequency, weights)
    task = task_of(table, target, task, roles.get("frequency"))
    counted = _counted_rows(table, target, roles, rows)
    schema = describe_target(table, target, task, counted if rows is None else None)
    rows = counted if rows is None else rows
    numbers = schema.encode_target(table)
    numbers = numbers if rows is None else numbers[rows]
    if not numbers.min(initial=0.0) >= (0.0 if schema.classes else -np.inf):  # NaN, or an unseen class
        raise InputError(f"Some of the rows to learn from have no usable value for “{target}”.")
    if len(numbers) > entries.MAX_ROWS:
        raise InputError(
            f"A tree can learn from at most {entries.MAX_ROWS:,} rows. Use a sample of the table."
        )
    columns = _predictors(table, rows, ignore, date_parts, [target, *roles.values()])
    if not columns:
        raise InputError(f"No column is left to predict “{target}” from. Use at least one other column.")
    schema = replace(schema, columns=columns, frequency=roles.get("frequency"), weights=roles.get("weights"))
    amounts = {role: row_amounts(table, name, role, rows) for role, name in roles.items()}
    dataset = _encoded(table, rows, schema, numbers, amounts.get("frequency"))
    return replace(dataset, weights=amounts.get("weights"))


def _roles(target: str, frequency: str | None, weights: str | None) -> dict[Role, str]:
    given: dict[Role, str | None] = {"frequency": frequency, "weights": weights}
    for role, name in given.items():
        if is_list_like(name):
            raise InputError(f"{role} must be the name of a column. Add the numbers to the table as one.")
    roles = {role: str(name) for role, name in given.items() if name is not None}
    if target in roles.values():
        raise InputError(f"“{target}” is the target, so it cannot also count or weigh the rows.")
    if len(set(roles.values())) < len(roles):
        raise InputError(f"“{frequency}” cannot be both the frequency and the weights. Choose one.")
    return roles


def _counted_rows(table: Table, target: str, roles: dict[Role, str], rows: Array | None) -> Array | None:
    """Those of `rows` that have a target, and no frequency or weight of 0. None stands for every row."""
    is_known = has_target(table, target)
    if not roles and is_known.all():
        return rows
    counted = np.flatnonzero(is_known) if rows is None else rows[is_known[rows]]
    for role, name in roles.items():
        above_zero = row_amounts(table, name, role, counted) > 0
        if len(counted) and not above_zero.any():
            raise InputError(
                f"“{name}” is 0 in every row to learn from, so none counts. Pick another column."
            )
        counted = counted[above_zero]
    return counted


def _predictors(
    table: Table,
    rows: Array | None,
    ignore: Collection[str],
    date_parts: bool | Collection[str],
    reserved: Collection[str],
) -> tuple[Column, ...]:
    """The columns to split on, without their labels yet. Each date's parts follow it."""
    ignored = listed_names(ignore)
    dates = [name for name, kind in table.kinds.items() if kind == "date"]
    all_parts = {part_name(name, part) for name in dates for part in PART_LABELS}
    for name in ignored:
        if name not in table.kinds and name not in all_parts:
            raise InputError(f"The table has no column named “{name}” to ignore.")
    if isinstance(date_parts, bool | np.bool_):
        with_parts = [name for name in dates if date_parts and name not in ignored]
    else:
        with_parts = listed_names(date_parts)
    if strays := [name for name in with_parts if name not in dates]:
        raise InputError(f"date_parts must be True, False or columns of dates, and “{strays[0]}” is not one.")
    columns = []
    for name, kind in table.kinds.items():
        column = Column(name, table.formats[name])
        if kind != "identifier" and name not in reserved:
            columns.append(column)
        if name in with_parts:
            columns += _parts_of(column, table, rows)
    return tuple(column for column in columns if column.name not in ignored)


def listed_names(given: Collection[str] | None) -> list[str]:
    """A lone name is one column, not a list of letters."""
    if given is None:
        return []
    return [str(name) for name in given] if is_list_like(given) else [str(given)]


def _parts_of(date: Column, table: Table, rows: Array | None) -> list[Column]:
    """Without the hour if no row has one, and without any part whose name a column of the table has."""
    cells = table.frame[date.name] if rows is None else table.frame[date.name].take(rows)
    date = replace(date, has_missing=cells.hasnans)
    return [
        Column(part_name(date.name, part), part_format(date.format, part), source=date, part=part)
        for part in PART_LABELS
        if part_name(date.name, part) not in table.kinds and (part != "hour" or (cells.dt.hour > 0).any())
    ]


def _encoded(
    table: Table, rows: Array | None, schema: Schema, target: Array, frequency: Array | None
) -> Dataset:
    """Encode and order each of the schema's columns, and fill in its labels."""
    n_rows = len(target)
    classes = np.zeros(n_rows, np.int16) if schema.regression else target.astype(np.int16)
    values = np.empty((len(schema.columns), n_rows))
    ordering = Ordering(len(schema.columns), classes, len(schema.classes) or 1)
    by_name = dict(table.frame.items())  # twice as quick as looking each one up
    cells = [column.cells(by_name) for column in schema.columns]

    def encode_column(column_index: int) -> dict[str, Any]:
        """Returns what that shows about the column."""
        column = schema.columns[column_index]
        own = cells[column_index] if rows is None else cells[column_index].take(rows)
        if column.kind == "categorical":
            column = replace(column, labels=column.format.labels if column.ordered else _labels_present(own))
        encoded = values[column_index]
        column.encode(own, encoded)
        if column.kind == "date":
            _check_years(column.name, encoded)
        if column.ordered or not column.labels:
            return {"labels": column.labels, "has_missing": ordering.add(column_index, encoded)}
        counts = ordering.add_codes(column_index, encoded, len(column.labels))
        sizes = counts if frequency is None else count_codes(encoded, len(column.labels), frequency)
        size_ranks = tuple((-sizes[:-1]).argsort(kind="stable").argsort().tolist())
        return {"labels": column.labels, "has_missing": bool(counts[-1]), "size_ranks": size_ranks}

    found = map_threads(encode_column, range(len(schema.columns)), n_rows)
    columns = tuple(
        replace(column, may_be_years=may_be_years, **own)
        for column, own, may_be_years in zip(
            schema.columns, found, look_like_years(values).tolist(), strict=True
        )
    )
    return Dataset(
        replace(schema, columns=columns),
        values,
        target,
        classes,
        tuple(ordering.levels),
        ordering.ranks,
        ordering.lists,
        frequency=frequency,
    )


def _check_years(name: str, seconds: Array) -> None:
    if ((seconds < DATES[0]) | (seconds > DATES[1] + 1)).any():
        raise InputError(
            f"“{name}” has dates outside the years 1 to 9999. Correct them, or leave them blank."
        )


def _labels_present(cells: pd.Series) -> tuple[str, ...]:
    if not isinstance(cells.dtype, pd.CategoricalDtype):
        return ()
    return tuple(compress(cells.array.categories.tolist(), used_categories(cells)))


def own_classes(table: Table, target: str, original: pd.DataFrame) -> dict[str, ClassValue]:
    """Each label's value in the DataFrame behind `table`, so that True is not predicted as "True"."""
    if table.kinds[target] != "categorical":
        return {}
    labelled = table.frame[target].array
    given = original[original.columns[list(table.kinds).index(target)]].array
    last_rows = np.full(len(labelled.categories) + 1, -1)  # the last entry takes the blanks
    last_rows[labelled.codes] = np.arange(len(labelled))
    examples = zip(labelled.categories.tolist(), last_rows[:-1], strict=True)
    own = {label: _plain(given[row]) for label, row in examples if row >= 0}
    is_plain = all(isinstance(value, ClassValue) and value not in (np.inf, -np.inf) for value in own.values())
    return own if is_plain and len(set(map(str, own.values()))) == len(own) else {}


def _plain(value: Any) -> Any:
    return value.item() if isinstance(value, np.generic) else value
