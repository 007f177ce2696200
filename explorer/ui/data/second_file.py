"""A second file as the test rows."""

from dataclasses import replace

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from explorer.base.errors import InputError
from explorer.base.wording import count
from explorer.table import Table
from explorer.table.combine import stack
from explorer.ui.data.alerts import notice_alerts, show_alerts
from explorer.ui.data.controls import Controls
from explorer.ui.data.reading import another_way, file_controls
from explorer.ui.text import plain
from explorer.ui.waiting import wait_for
from explorer.ui.widgets import uploader
from explorer.ui.workspace import Reading, Workspace

_KEY = "data second file"
_REFUSAL = "data second refusal"  # set once the file was read, and empty if that went well


def second_file(workspace: Workspace, beside: DeltaGenerator) -> None:
    def submit(reading: Reading) -> None:
        workspace.view[_KEY] = reading
        workspace.view.pop(_REFUSAL, None)

    with beside:
        uploader("Test file", "second upload", submit, help="With the same columns as the table.")
    reading, refusal = workspace.view.get(_KEY), workspace.view.get(_REFUSAL)
    if reading and refusal is None:
        _read(workspace, reading)
    if reading and refusal:
        st.error(plain(f"{reading.source.name} was not loaded. {refusal}"))
        another_way(Controls(reading, None, submit, "second refused"))
    if table := workspace.test_table:
        beside.caption(plain(f"Testing on {table.name}, {count(len(table.frame), 'row')}."))
        if reading and not refusal:
            controls = Controls(reading, table, submit, "second", table.sheets)
            show_alerts(workspace, notice_alerts(controls), "data second alerts")
            file_controls(controls, table)


def _read(workspace: Workspace, reading: Reading) -> None:
    first, target = workspace.table, workspace.target

    def read() -> Table:
        table = replace(reading, options=reading.options | {"formats": first.formats}).table()
        stack(replace(first, frame=first.frame.head(1)), table)  # refuses a table that lacks a column
        if target not in table.kinds or not table.frame[target].count():
            raise InputError(
                f"It has no values for “{target}”. To get predictions for it, use the Predict page."
            )
        return table

    try:
        workspace.test_table = wait_for(
            "Reading the test file", read, on_cancel=lambda: workspace.view.pop(_KEY, None)
        )
        workspace.view[_REFUSAL] = ""
    except InputError as error:
        workspace.view[_REFUSAL] = str(error)
    st.rerun()  # the tree above was grown before the file was read
