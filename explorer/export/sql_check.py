"""Running the exported SQL in SQLite, to show that it predicts as the tree does."""

import math
import sqlite3
from contextlib import closing
from dataclasses import dataclass
from typing import get_args

import numpy as np
import pandas as pd

from explorer.base.arrays import Array
from explorer.base.errors import InputError
from explorer.base.threads import current_job
from explorer.base.wording import free_name
from explorer.data.date_parts import DatePart
from explorer.data.schema import DAY, UNSEEN, Column
from explorer.export.cleaning import own_heading
from explorer.export.dialects import DIALECTS
from explorer.export.sql import to_sql
from explorer.export.sql_expressions import shares_rows
from explorer.model import FittedTree
from explorer.table import Table
from explorer.tree.conditions import Condition, walk
from explorer.tree.tree import Node

MOST_ROWS = 50_000
MOST_TESTS = 30_000_000  # rows times the tests that SQLite makes for each
MOST_CELLS = 2_000_000
MOST_COLUMNS = 1_999  # SQLite's limit, less the prediction
_WEEKDAY_OF_DAY_0 = 3  # 1970 began on a Thursday


@dataclass(frozen=True)
class Agreement:
    n_rows: int  # of the user's table
    n_boundary: int
    n_different: int


def check_sql(model: FittedTree, table: Table | None = None, cells: pd.DataFrame | None = None) -> Agreement:
    """Compare on the table's rows and on boundary cases; of very many, on an evenly spread sample.

    With `cells` from `read_cells`, the query gets the table's rows as the file wrote them.
    """
    columns = model.schema.inputs(model.used_columns)
    if len(columns) > MOST_COLUMNS:
        raise InputError(f"The tree tests more than {MOST_COLUMNS:,} columns, which SQLite cannot hold.")
    most = _most_rows(model)
    query = to_sql(model)
    edges = boundary_cases(model, most)
    n_different = _n_different(model, edges, run_in_sqlite(query, _headed(edges, columns)))
    if table is None:
        return Agreement(0, len(edges), n_different)
    rows = _spread(len(table.frame), most)
    typed = model.schema.typed(table.frame.take(rows), columns)
    given = typed if cells is None else cells.take(rows)[list(typed)]
    n_different += _n_different(model, typed, run_in_sqlite(query, _headed(given, columns)))
    return Agreement(len(rows), len(edges), n_different)


def _most_rows(model: FittedTree) -> int:
    tree = model.tree
    if shares_rows(tree):
        n_tests = len(tree) * tree.outputs.shape[1]
    else:
        n_tests = tree.depth * int(np.bincount(tree.parents[1:], minlength=1).max()) + 1
    return max(min(MOST_ROWS, MOST_TESTS // n_tests, MOST_CELLS // (len(model.used_columns) + 1)), 100)


def _headed(frame: pd.DataFrame, columns: list[Column]) -> pd.DataFrame:
    return frame.rename(columns={column.name: own_heading(column) for column in columns})


def _spread(n_items: int, most: int) -> Array:
    return np.linspace(0, n_items - 1, min(n_items, most)).round().astype(np.int64)


def _n_different(model: FittedTree, frame: pd.DataFrame, found: list[object]) -> int:
    expected = model.predict(frame)
    if model.schema.regression:  # the sums are taken in another order
        slack = 1e-12 * np.abs(model.tree.outputs).max()
        return int((~np.isclose(np.array(found, dtype=float), expected, rtol=0, atol=slack)).sum())
    return sum(a != b and str(a) != str(b) for a, b in zip(found, expected.tolist(), strict=True))


def run_in_sqlite(query: str, frame: pd.DataFrame) -> list[object]:
    """The last column of a query on `frame`, as the table "data"."""
    job = current_job()
    frame = frame if len(frame.columns) else pd.DataFrame({"row": range(len(frame))})
    cells = [column.astype(str) if column.dtype.kind == "M" else column for _, column in frame.items()]
    rows = zip(*(column.astype(object).where(column.notna(), None).tolist() for column in cells), strict=True)
    with closing(sqlite3.connect(":memory:")) as database:
        database.set_progress_handler(lambda: bool(job.cancelled[0]), 100_000)
        try:
            database.execute(f"CREATE TABLE data ({', '.join(map(DIALECTS['sqlite'].name, frame.columns))})")
            database.executemany(f"INSERT INTO data VALUES ({', '.join('?' * len(cells))})", rows)
            return [row[-1] for row in database.execute(query)]
        except sqlite3.Error as error:
            job.check()
            raise InputError(f"SQLite could not run the query ({error}). Prune the tree.") from error


def boundary_cases(model: FittedTree, most: int = MOST_ROWS) -> pd.DataFrame:
    """Rows that reach each split and lie on its cuts, just past them, in a new category or missing."""
    tree = model.tree
    columns = model.used_columns
    inner = np.flatnonzero(~tree.is_leaf)
    chosen = set(inner[_spread(len(inner), most // 3)].tolist())
    cases: list[dict[str, float]] = [{}]
    for node, _, path in walk(tree) if chosen else ():
        if node in chosen:
            current_job().check()
            inside = {condition.column.name: _meeting(condition) for condition in path}
            split = tree.node(node)
            cases += [inside | {split.column.name: value} for value in _edges(split)]
    cases = [cases[position] for position in _spread(len(cases), most)]
    values = pd.DataFrame(cases, columns=[column.name for column in columns], dtype=float)
    inputs = model.schema.inputs(columns)
    for date in inputs:
        if parts := {c.part: values[c.name] for c in columns if c.part and c.input.name == date.name}:
            values[date.name] = _with_parts(values.get(date.name, pd.Series(np.nan, values.index)), parts)
    return pd.DataFrame({c.name: _decoded(c, values[c.name].to_numpy()) for c in inputs}, values.index)


def _with_parts(seconds: pd.Series, parts: dict[DatePart, pd.Series]) -> pd.Series:
    """Dates that have these months, weekdays and hours, in the year of `seconds` where that is given."""
    codes = pd.DataFrame(parts, columns=get_args(DatePart), dtype=float)
    month, weekday, hour = codes.fillna(0).clip(lower=0).to_numpy(np.int64).T
    years = seconds.fillna(0).to_numpy(np.int64).astype("datetime64[s]").astype("datetime64[Y]")
    days = (years.astype("datetime64[M]") + month).astype("datetime64[D]").astype(np.int64)
    days += (weekday - days - _WEEKDAY_OF_DAY_0) % 7
    return seconds.mask(codes.notna().any(axis=1), days * DAY + hour * 3_600)


def _meeting(condition: Condition) -> float:
    column = condition.column
    if column.kind == "categorical":
        return next((column.codes[label] for label in condition.labels), math.nan)
    if condition.low >= condition.high:
        return math.nan
    if condition.high < math.inf:
        return condition.high
    return _after(column, condition.low) if condition.low > -math.inf else 0.0


def _after(column: Column, cut: float) -> float:
    return math.floor(cut) + 1 if column.kind == "date" or column.part else math.nextafter(cut, math.inf)


def _edges(split: Node) -> list[float]:
    column = split.column
    if column.kind == "categorical":
        return [*split.branch_by_code, UNSEEN, math.nan]
    cuts = split.cuts[np.isfinite(split.cuts)].tolist() or [0.0]
    within = [math.floor(cut) + 0.75 for cut in cuts] if column.kind == "date" else []
    return [*cuts, *within, *(_after(column, cut) for cut in cuts), math.nan]


def _decoded(column: Column, values: Array) -> pd.Series:
    if column.kind == "date":
        return pd.Series((values * 1_000).astype("datetime64[ms]"))
    if column.kind == "numeric":
        return pd.Series(values)
    labels = np.array([*column.labels, None, free_name("a new category", column.format.labels)], dtype=object)
    return pd.Series(labels[np.nan_to_num(values, nan=-2).astype(np.int64)], dtype="str")
