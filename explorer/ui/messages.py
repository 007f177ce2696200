"""What a click left to be done before the page, and what there is to say about it, on every page."""

from functools import partial

import streamlit as st

from explorer.base.errors import InputError
from explorer.base.wording import shorten
from explorer.ui.state.files import Reading, Refusal, SavedFiles
from explorer.ui.state.opening import opening
from explorer.ui.state.saved_work import reopening
from explorer.ui.state.workspace import Workspace
from explorer.ui.text import plain
from explorer.ui.waiting import wait_for
from explorer.ui.widgets import uploader


def do_pending(workspace: Workspace) -> None:
    if files := workspace.pending:
        _open(workspace, files)
        workspace.pending = None
    if edit := workspace.pending_edit:
        give_up = partial(setattr, workspace, "pending_edit", None)
        try:
            if edit.work is workspace.work:  # or else it was a second click, on a tree that has gone since
                workspace.set_edits(edit.label, wait_for("Editing the tree", edit.make, None, give_up).edits)
        except InputError as error:
            st.error(plain(error))
        workspace.pending_edit = None


def _open(workspace: Workspace, files: Reading | SavedFiles) -> None:
    give_up = partial(setattr, workspace, "pending", None)
    try:
        if isinstance(files, SavedFiles):
            wait_for("Opening the saved work", lambda: reopening(workspace, files), on_cancel=give_up)()
        else:
            wait_for(
                f"Reading {shorten(files.source.name, 20)}",
                lambda: opening(workspace, files),
                on_cancel=give_up,
            )()
    except InputError as error:
        if isinstance(files, SavedFiles):  # it goes on waiting for the right file
            st.error(plain(f"That file was not loaded. {error}"))
        else:
            workspace.refused = Refusal(files, str(error))


def _ask_for_file(workspace: Workspace, files: SavedFiles) -> None:
    explored = files.saved.exploration
    done, name = (
        ("tested", explored.test_file) if files.lacks_test else ("validated", explored.validation_file)
    )
    with st.container(horizontal=True, vertical_alignment="center", key="awaited"):
        named = f", “{name}”" if name else ""
        st.warning(
            plain(f"Only the tree is open so far. It was {done} on a second file{named}. Give that too.")
        )
        uploader("Second file", "awaited file", workspace.open, label_visibility="collapsed", width=260)
        st.button("Cancel", key="cancel awaited", on_click=setattr, args=(workspace, "awaited", None))


def show_messages(workspace: Workspace) -> None:
    if workspace.awaited:
        _ask_for_file(workspace, workspace.awaited)
    if refusal := workspace.refused:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.error(plain(refusal))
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
