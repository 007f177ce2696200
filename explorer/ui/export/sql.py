"""The SQL tab."""

from dataclasses import dataclass

import pandas as pd
import streamlit as st

from explorer.base.errors import InputError
from explorer.base.wording import count, shorten
from explorer.explain.conditions import prediction_text
from explorer.export.dialects import DIALECTS
from explorer.export.rules import leaf_rules, node_values
from explorer.export.sheets import to_csv
from explorer.export.sql import leaf_clauses, to_sql
from explorer.export.sql_check import Agreement, check_sql
from explorer.export.sql_expressions import shares_rows
from explorer.model import FittedTree
from explorer.ui.export.downloads import download, file_name, show_code
from explorer.ui.export.words import show_expectations
from explorer.ui.shell import Page
from explorer.ui.text import plain
from explorer.ui.widgets import remembered

_WHOLE, _LEAVES = "The whole tree", "One leaf"
_MOST_LEAVES = 1_000


@dataclass
class SqlState:
    part: str = _WHOLE
    dialect: str = "sqlite"
    table: str = "data"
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
            options=[_WHOLE, _LEAVES],
            required=True,
            help="The whole tree scores every row. A leaf's WHERE clause picks out one segment.",
        )
        titles = {key: dialect.title for key, dialect in DIALECTS.items()}
        options = {"options": list(titles), "format_func": titles.get, "width": 170}
        dialect = remembered(st.selectbox, "Database", state, "dialect", **options)
    (_whole_tree if part == _WHOLE else _leaves)(page, dialect, bar)


def _whole_tree(page: Page, dialect: str, bar: st.delta_generator.DeltaGenerator) -> None:
    with bar:
        hint = "The table to score, such as loans or sales.loans."
        table = remembered(st.text_input, "Table name", page.state(SqlState), "table", help=hint, width=220)
    query = page.prepare("Writing the SQL", (table, dialect), lambda: to_sql(page.model, table, dialect))
    with bar:
        download("Download the SQL", query, file_name(page, ".sql"), True)
    verdict = st.container()
    show_expectations(page.model)
    show_code(query, "sql", 380)
    with verdict:
        _check(page, dialect)


def _check(page: Page, dialect: str) -> None:
    table = page.study.table if page.study else None
    try:
        found = page.prepare("Checking the SQL", None, lambda: check_sql(page.model, table))
    except InputError as error:
        st.info(plain(f"This query was not checked. {error}"))
        return
    cases = _cases_text(found, 0 if table is None else len(table.frame))
    run = "Run in SQLite, the query" if dialect == "sqlite" else "The SQLite form of this query"
    if found.n_different:
        st.error(f"{run} differs from the tree on {found.n_different:,} of {cases}. Use the Python export.")
    else:
        st.success(f"{run} agrees with the tree on {cases}.", icon=":material/check:")


def _cases_text(found: Agreement, n_rows: int) -> str:
    cases = f"{count(found.n_boundary, 'test case')} at the cuts, with NULLs or with new categories"
    if not n_rows:
        return cases
    rows = f"all {n_rows:,}" if found.n_rows == n_rows else f"{found.n_rows:,} of your {n_rows:,}"
    return f"{rows} rows, and on {cases}"


def _leaves(page: Page, dialect: str, bar: st.delta_generator.DeltaGenerator) -> None:
    model = page.model
    clauses = page.prepare("Writing the clauses", dialect, lambda: _clauses(model, dialect))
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
    show_expectations(model)


def _clauses(model: FittedTree, dialect: str) -> pd.DataFrame:
    rules, values = leaf_rules(model, most_labels=20), node_values(model)
    columns = {
        "rule": rules,
        "prediction": {leaf: prediction_text(values[leaf], model.schema.regression) for leaf in rules},
        "training_rows": {leaf: model.tree.rows[leaf] for leaf in rules},
        "where": leaf_clauses(model, dialect),
    }
    return pd.DataFrame(columns)
