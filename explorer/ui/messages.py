"""What a click left to be done before the page, and what there is to say about it, on every page."""

from functools import partial

import streamlit as st

from explorer.base.errors import InputError
from explorer.ui.state.files import Reading, Refusal
from explorer.ui.state.opening import opening
from explorer.ui.state.workspace import Workspace
from explorer.ui.text import plain
from explorer.ui.waiting import wait_for


def do_pending(workspace: Workspace) -> None:
    if reading := workspace.pending:
        give_up = partial(setattr, workspace, "pending", None)
        label = "Opening the saved work" if reading.source.is_saved_work else "Reading the table"
        try:
            wait_for(label, lambda: opening(workspace, reading), on_cancel=give_up)()
        except InputError as error:
            workspace.refused = Refusal(reading, str(error))
        workspace.pending = None
    if edit := workspace.pending_edit:
        give_up = partial(setattr, workspace, "pending_edit", None)
        try:
            if edit.work is workspace.work:  # or else it was a second click, on a tree that has gone since
                workspace.set_edits(edit.label, wait_for("Editing the tree", edit.make, None, give_up).edits)
        except InputError as error:
            st.error(plain(error))
        workspace.pending_edit = None


def show_messages(workspace: Workspace) -> None:
    if refusal := workspace.refused:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.error(plain(f"{refusal.reading.source.name} was not loaded. {refusal.reason}"))
            if workspace.opened and not refusal.reading.source.is_saved_work:
                st.button(
                    "Open it as a new table", on_click=_in_place_of_tree, args=(workspace, refusal.reading)
                )
            st.button("Dismiss", on_click=setattr, args=(workspace, "refused", None))
    if workspace.notes:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.warning("  \n".join(map(plain, workspace.notes)))
            st.button("Dismiss", key="dismiss notes", on_click=workspace.notes.clear)


def _in_place_of_tree(workspace: Workspace, reading: Reading) -> None:
    workspace.use("Close the saved tree", workspace.work)
    workspace.open(reading)
