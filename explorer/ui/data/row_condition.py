"""A form that chooses rows by one column's value."""

from collections.abc import Callable

import pandas as pd
import streamlit as st

from explorer.data.roles import RowCondition
from explorer.data.schema import DAY
from explorer.table import Table
from explorer.ui.data.state import DataState
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets import remembered, typed

_MOST_LISTED = 1_000


def row_condition_form(
    workspace: Workspace, label: str, action: str, field: str, submit: Callable[[RowCondition], None]
) -> None:
    """That `field` of `DataState` holds the column."""
    table = workspace.table
    names = sorted(table.kinds, key=lambda name: table.kinds[name] == "identifier")
    column = remembered(st.selectbox, label, workspace.state(DataState), field, options=names)
    key = f"{field} {workspace.work.title} {table.kinds[column]} {column}"

    def hand_over() -> None:
        condition = _typed_condition(table, column, key)
        if condition.mask(table).any():
            submit(condition)
        else:
            st.toast("No row has such a value.")

    with (
        st.form(key, clear_on_submit=True, border=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        _boxes(table, column, key)
        if table.frame[column].hasnans:
            st.checkbox("or is missing", key=f"{key} missing")
        st.form_submit_button(action, on_click=hand_over)


def _boxes(table: Table, column: str, key: str) -> None:
    cells = table.frame[column]
    form = table.formats[column]
    if form.kind in ("categorical", "identifier"):
        labels = form.labels or tuple(cells.dropna().unique()[: _MOST_LISTED + 1])
        is_cut = len(labels) > _MOST_LISTED
        st.multiselect(
            "is one of",
            labels[:_MOST_LISTED],
            key=f"{key} labels",
            accept_new_options=is_cut,
            width="stretch",
        )
        return
    unit = " (seconds)" if form.time_format else ""
    for end, label in (("low", f"is from{unit}"), ("high", "up to and including")):
        if form.kind == "date" and cells.count():
            st.date_input(
                label, None, cells.min(), cells.max(), key=f"{key} {end}", format="YYYY-MM-DD", width=150
            )
        else:
            st.number_input(
                label, value=None, format="%.15g", key=f"{key} {end}", placeholder="any", width=150
            )


def _typed_condition(table: Table, column: str, key: str) -> RowCondition:
    missing = table.frame[column].hasnans and typed(f"{key} missing")
    if table.kinds[column] in ("categorical", "identifier"):
        return RowCondition(column, tuple(typed(f"{key} labels")), missing=missing)
    low, high = typed(f"{key} low"), typed(f"{key} high")
    if table.kinds[column] == "date":
        low = low and pd.Timestamp(low).timestamp()
        high = high and pd.Timestamp(high).timestamp() + DAY - 1
    return RowCondition(column, (), low, high, missing)
