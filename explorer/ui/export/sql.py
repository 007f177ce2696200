"""The SQL tab."""

from dataclasses import dataclass

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from explorer.base.errors import InputError
from explorer.base.wording import count, shorten
from explorer.explain.conditions import prediction_text
from explorer.explain.short_cuts import worded_tree
from explorer.export.dialects import DIALECTS
from explorer.export.rules import leaf_rules, node_values
from explorer.export.sheets import to_csv
from explorer.export.sql import ColumnTypes, leaf_clauses, to_sql
from explorer.export.sql_check import Agreement, check_sql
from explorer.export.sql_expressions import shares_rows
from explorer.model import FittedTree
from explorer.table import read_cells
from explorer.ui.export.downloads import download, file_name, show_code
from explorer.ui.shell import Page
from explorer.ui.text import plain
from explorer.ui.widgets import remembered

_PARTS = {"tree": "The whole tree", "leaf": "One leaf"}
_COLUMN_TYPES = {"typed": "Typed", "text": "Text"}
_MOST_LEAVES = 1_000


@dataclass
class SqlState:
    part: str = "tree"
    dialect: str = "sqlite"
    columns: ColumnTypes = "typed"
    table: str = "data"
    details: bool = True
    leaf: int | None = None


def sql_tab(page: Page) -> None:
    state = page.state(SqlState)
    bar = st.container(horizontal=True, vertical_alignment="bottom")
    with bar:
        part = remembered(
            st.segmented_control,
            "SQL for",
            state,
            "part",
            options=list(_PARTS),
            format_func=_PARTS.get,
            required=True,
            help="The whole tree scores every row. A leaf's WHERE clause picks out one segment.",
        )
        titles = {key: dialect.title for key, dialect in DIALECTS.items()}
        options = {"options": list(titles), "format_func": titles.get, "width": 140}
        dialect = remembered(st.selectbox, "Database", state, "dialect", **options)
        columns = None if dialect == "sqlite" else _column_types(state)
    (_whole_tree if part == "tree" else _leaves)(page, dialect, columns, bar)


def _column_types(state: SqlState) -> ColumnTypes:
    return remembered(
        st.segmented_control,
        "Columns",
        state,
        "columns",
        options=list(_COLUMN_TYPES),
        format_func=_COLUMN_TYPES.get,
        required=True,
        help="Typed columns hold numbers, dates and NULLs. Text columns hold the cells as your file wrote "
        "them, and the query cleans them first.",
    )


def _whole_tree(page: Page, dialect: str, columns: ColumnTypes | None, bar: DeltaGenerator) -> None:
    state = page.state(SqlState)
    with bar:
        hint = "The table to score, such as loans or sales.loans."
        table = remembered(st.text_input, "Table name", state, "table", help=hint, width=160)
    actions = st.container(horizontal=True, vertical_alignment="center")
    button = actions.container(width="content")
    with actions:
        label = "Add the leaf" if page.model.schema.regression else "Add the probability and the leaf"
        details = remembered(st.toggle, label, state, "details")
    try:
        query = page.prepare(
            "Writing the SQL",
            (table, dialect, columns, details),
            lambda: to_sql(page.model, table, dialect, details=details, columns=columns),
        )
    except InputError as error:  # the other tabs still work
        st.error(plain(error))
        return
    with button:
        download("Download the SQL", query, file_name(page, ".sql"), True)
    verdict = st.container()
    show_code(query, "sql", 380)
    with verdict:
        _check(page, dialect, columns)


def _check(page: Page, dialect: str, columns: ColumnTypes | None) -> None:
    on_cells = columns != "typed" and page.workspace.reading.source.table is None
    try:
        found = page.prepare("Checking the SQL", on_cells, lambda: _agreement(page, on_cells))
    except InputError as error:
        st.info(plain(f"This query was not checked. {error}"))
        return
    cases = _cases_text(found, len(page.workspace.table.frame) if page.study else 0, on_cells)
    run = "Run in SQLite, the query" if dialect == "sqlite" else "The SQLite form of this query"
    if found.n_different:
        st.error(f"{run} differs from the tree on {found.n_different:,} of {cases}. Use the Python export.")
    else:
        st.success(f"{run} agrees with the tree on {cases}.", icon=":material/check:")


def _agreement(page: Page, on_cells: bool) -> Agreement:
    if page.study is None:
        return check_sql(page.model)
    reading = page.workspace.reading
    options = {**reading.options, **page.workspace.table.reading}  # so that nothing is guessed again
    cells = read_cells(reading.source.content, **options) if on_cells else None
    return check_sql(page.model, page.workspace.table, cells)


def _cases_text(found: Agreement, n_rows: int, on_cells: bool) -> str:
    cases = f"{count(found.n_boundary, 'test case')} at the cuts, with NULLs or with new categories"
    if not n_rows:
        return cases
    rows = f"all {n_rows:,}" if found.n_rows == n_rows else f"{found.n_rows:,} of your {n_rows:,}"
    return f"{rows} rows {'as your file wrote them' if on_cells else 'as typed values'}, and on {cases}"


def _leaves(page: Page, dialect: str, columns: ColumnTypes | None, bar: DeltaGenerator) -> None:
    model = page.model
    clauses = page.prepare(
        "Writing the clauses", (dialect, columns), lambda: _clauses(model, dialect, columns)
    )
    with bar:
        download(
            "Download every leaf's clause (CSV)",
            lambda: to_csv(clauses),
            file_name(page, "-leaves.csv"),
            True,
        )
    largest = clauses.nlargest(_MOST_LEAVES, "training_rows")
    values = node_values(model)
    names = {
        leaf: f"{prediction_text(values[leaf], model.schema.regression)} · "
        f"{count(rows, 'row')} · {shorten(rule, 64)} · node {leaf}"
        for leaf, rule, _, rows, _ in largest.itertuples()
    }
    options = {"options": list(names), "format_func": names.get}
    leaf = remembered(st.selectbox, "Leaf", page.state(SqlState), "leaf", next(iter(names)), **options)
    st.code(f"WHERE {clauses.at[leaf, 'where']}", "sql", wrap_lines=True)
    if shares_rows(model.tree):
        st.caption("A row that a missing value spreads over several leaves matches none of their clauses.")


def _clauses(model: FittedTree, dialect: str, columns: ColumnTypes | None) -> pd.DataFrame:
    rules = leaf_rules(worded_tree(model), most_labels=20)
    values = node_values(model)
    clauses = {
        "rule": rules,
        "prediction": {leaf: prediction_text(values[leaf], model.schema.regression) for leaf in rules},
        "training_rows": {leaf: model.tree.rows[leaf] for leaf in rules},
        "where": leaf_clauses(model, dialect, columns),
    }
    return pd.DataFrame(clauses)
