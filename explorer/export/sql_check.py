"""Running the exported SQL in SQLite, to show that it predicts as the tree does."""

import math
import sqlite3
from contextlib import closing
from dataclasses import dataclass

import numpy as np
import pandas as pd

from explorer.base.arrays import Array
from explorer.base.errors import InputError
from explorer.base.threads import current_job
from explorer.base.wording import free_name
from explorer.data.schema import UNSEEN, Column
from explorer.export.dialects import DIALECTS
from explorer.export.sql import to_sql
from explorer.export.sql_expressions import shares_rows
from explorer.model import FittedTree
from explorer.table import Table
from explorer.tree.conditions import Condition, walk

MOST_ROWS = 50_000
MOST_TESTS = 30_000_000  # rows times the tests that SQLite makes for each
MOST_CELLS = 2_000_000
MOST_COLUMNS = 1_999  # SQLite's limit, less the prediction


@dataclass(frozen=True)
class Agreement:
    n_rows: int  # of the user's table
    n_boundary: int
    n_different: int


def check_sql(model: FittedTree, table: Table | None = None) -> Agreement:
    """Compare on the table's rows and on boundary cases; of very many, on an evenly spread sample."""
    tree, columns = model.tree, model.used_columns
    if len(columns) > MOST_COLUMNS:
        raise InputError(f"The tree tests more than {MOST_COLUMNS:,} columns, which SQLite cannot hold.")
    tests = (
        len(tree) * tree.outputs.shape[1]
        if shares_rows(tree)
        else tree.depth * int(tree.nodes["n_children"].max()) + 1
    )
    most = max(min(MOST_ROWS, MOST_TESTS // tests, MOST_CELLS // (len(columns) + 1)), 100)
    parts = [boundary_cases(model, most)]
    if table is not None:
        parts.append(model.schema.typed(table.frame.take(_spread(len(table.frame), most)), columns))
    query = to_sql(model)
    n_different = sum(int((~_same(model, part, run_in_sqlite(query, part))).sum()) for part in parts)
    return Agreement(sum(map(len, parts[1:])), len(parts[0]), n_different)


def _spread(n_items: int, most: int) -> Array:
    return np.linspace(0, n_items - 1, min(n_items, most)).round().astype(np.int64)


def _same(model: FittedTree, frame: pd.DataFrame, found: list[object]) -> Array:
    expected = model.predict(frame)
    if model.schema.regression:  # the sums are taken in another order
        slack = 1e-12 * np.abs(model.tree.outputs).max()
        return np.isclose(np.array(found, dtype=float), expected, rtol=0, atol=slack)
    return np.array([a == b or str(a) == str(b) for a, b in zip(found, expected.tolist(), strict=True)])


def run_in_sqlite(query: str, frame: pd.DataFrame) -> list[object]:
    """The last column of a query on `frame`, as the table "data"."""
    job, frame = current_job(), frame if len(frame.columns) else pd.DataFrame({"row": range(len(frame))})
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
    tree, columns = model.tree, model.used_columns
    inner = np.flatnonzero(~tree.is_leaf)
    chosen = set(inner[_spread(len(inner), most // 3)].tolist())
    cases: list[dict[str, float]] = [{}]
    for node, _, path in walk(tree) if chosen else ():
        if node in chosen:
            current_job().check()
            inside = {condition.column.name: _meeting(condition) for condition in path}
            column = tree.schema.columns[tree.split_columns[node]]
            cases += [inside | {column.name: value} for value in _edges(column, tree.keys_of(node)["value"])]
    cases = [cases[position] for position in _spread(len(cases), most)]
    values = pd.DataFrame(cases, columns=[column.name for column in columns], dtype=float)
    return pd.DataFrame({c.name: _decoded(c, values[c.name].to_numpy()) for c in columns}, values.index)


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
    return math.floor(cut) + 1 if column.kind == "date" else math.nextafter(cut, math.inf)


def _edges(column: Column, keys: Array) -> list[float]:
    if column.kind == "categorical":
        return [*keys.tolist(), UNSEEN, math.nan]
    cuts = keys[np.isfinite(keys)].tolist() or [0.0]
    within = [math.floor(cut) + 0.75 for cut in cuts] if column.kind == "date" else []
    return [*cuts, *within, *(_after(column, cut) for cut in cuts), math.nan]


def _decoded(column: Column, values: Array) -> pd.Series:
    if column.kind == "date":
        return pd.Series((values * 1_000).astype("datetime64[ms]"))
    if column.kind == "numeric":
        return pd.Series(values)
    labels = np.array([*column.labels, None, free_name("a new category", column.format.labels)], dtype=object)
    return pd.Series(labels[np.nan_to_num(values, nan=-2).astype(np.int64)], dtype="str")
