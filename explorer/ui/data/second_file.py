"""A second file as the test rows."""

from dataclasses import replace
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from explorer.base.errors import InputError
from explorer.base.wording import count
from explorer.evaluate.study import Study
from explorer.ui.data.alerts import notice_alerts, show_alerts
from explorer.ui.data.controls import Controls
from explorer.ui.data.reading import another_way, file_controls
from explorer.ui.data.state import DataState
from explorer.ui.state.files import Reading, Refusal
from explorer.ui.state.workspace import Workspace
from explorer.ui.text import plain
from explorer.ui.waiting import wait_for
from explorer.ui.widgets import uploader


def second_file(workspace: Workspace, beside: DeltaGenerator) -> None:
    state = workspace.state(DataState)
    submit = partial(setattr, state, "pending_test_file")
    with beside:
        uploader("Test file", "second upload", submit, help="With the target and the columns in use.")
    if state.pending_test_file:
        _read(workspace, state, state.pending_test_file)
    if refusal := state.refused_test_file:
        st.error(plain(f"{refusal.reading.source.name} was not loaded. {refusal.reason}"))
        another_way(Controls(refusal.reading, None, submit, "second refused"))
    if (table := workspace.test_table) and (reading := workspace.work.test_file):
        beside.caption(plain(f"Testing on {table.name}, {count(len(table.frame), 'row')}."))
        if not refusal:
            controls = Controls(reading, table, submit, "second", table.sheets)
            show_alerts(workspace, notice_alerts(controls), "first_test_file_alert")
            file_controls(controls, table)


def _read(workspace: Workspace, state: DataState, reading: Reading) -> None:
    first, work = workspace.table, replace(workspace.work, test_file=reading)

    def read() -> Study:
        table, target = reading.table_like(first), work.choices.target
        if target not in table.kinds or not table.frame[target].count():
            raise InputError(
                f"It has no values for “{target}”. To get predictions for it, use the Predict page."
            )
        return work.study(first, table)  # refuses a file that lacks a column in use

    try:
        study = wait_for(
            "Reading the test file", read, None, partial(setattr, state, "pending_test_file", None)
        )
        workspace.hold(work, first, study)
        workspace.use(f"Test on {reading.source.name}", work)
        state.refused_test_file = None
    except InputError as error:
        state.refused_test_file = Refusal(reading, str(error))
    state.pending_test_file = None
    st.rerun()  # the tree above was grown before the file was read
