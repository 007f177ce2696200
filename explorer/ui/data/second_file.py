"""A second file, as the test rows or the validation rows."""

from dataclasses import replace
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from explorer.base.errors import InputError
from explorer.base.wording import count
from explorer.evaluate.study import Study
from explorer.storage.exploration import Purpose
from explorer.ui.data.alerts import notice_alerts, show_alerts
from explorer.ui.data.controls import Controls
from explorer.ui.data.reading import another_way, file_controls
from explorer.ui.data.state import DataState
from explorer.ui.state.files import Reading, Refusal
from explorer.ui.state.workspace import Workspace
from explorer.ui.text import plain
from explorer.ui.waiting import wait_for
from explorer.ui.widgets import uploader

_WORDS = {"test_file": ("Test file", "Testing"), "validation_file": ("Validation file", "Validating")}


def second_file(workspace: Workspace, purpose: Purpose, beside: DeltaGenerator) -> None:
    state = workspace.state(DataState)
    label, doing = _WORDS[purpose]

    def submit(reading: Reading) -> None:
        state.pending_files[purpose] = reading

    with beside:
        uploader(label, purpose, submit, help="With the target and the columns in use.")
    if purpose in state.pending_files:
        _read(workspace, state, purpose)
    if refusal := state.refused_files.get(purpose):
        st.error(plain(refusal))
        another_way(Controls(refusal.reading, None, submit, f"refused {purpose}"))
    reading = getattr(workspace.work, purpose)
    if table := workspace.loaded.second_table(workspace.work, reading):
        sheet = f"sheet “{table.options.sheet}” of " if table.options.sheet else ""
        beside.caption(plain(f"{doing} on {sheet}{table.name}, {count(len(table.frame), 'row')}."))
        if not refusal:
            controls = Controls(reading, table, submit, purpose, table.sheets)
            show_alerts(workspace, notice_alerts(controls), f"first_{purpose}_alert")
            with st.expander(f"Read the {label.lower()} another way"):
                file_controls(controls, table)


def _read(workspace: Workspace, state: DataState, purpose: Purpose) -> None:
    reading = state.pending_files[purpose]
    loaded = workspace.loaded
    change: dict[str, Any] = {purpose: reading}
    work = replace(workspace.work, **change)

    def check() -> Study:
        table = loaded.second_table(work, reading)
        target = work.choices.target
        if table is None or target not in table.kinds or not table.frame[target].count():
            raise InputError(
                f"It has no values for “{target}”. To get predictions for it, use the Predict page."
            )
        return loaded.study(work)  # refuses a file that lacks a column in use

    try:
        wait_for("Reading the file", check, on_cancel=lambda: state.pending_files.clear())
        workspace.use(f"Use {reading.source.name}", work)
        state.refused_files.pop(purpose, None)
    except InputError as error:
        state.refused_files[purpose] = Refusal(reading, str(error))
    del state.pending_files[purpose]
    st.rerun()  # the tree above was grown before the file was read
