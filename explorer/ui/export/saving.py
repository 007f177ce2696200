"""The Save and open tab."""

import streamlit as st

from explorer.base.errors import InputError
from explorer.storage.saved import read_saved, to_json
from explorer.ui.export.downloads import download, file_name
from explorer.ui.shell import Page
from explorer.ui.state.files import SavedFiles, Upload
from explorer.ui.state.saved_work import exploration, reopening
from explorer.ui.state.workspace import Workspace
from explorer.ui.text import plain
from explorer.ui.waiting import wait_for

_ALONE = "The tree is open without its table. See it on the Tree page, or use it on the Predict page."


def saving_tab(page: Page) -> None:
    left, right = st.columns([2, 3], gap="large")
    with left:
        st.markdown("**Save your work**")
        st.markdown(
            "One file holds the tree, its settings and your hand edits. It holds no rows of the table."
        )
        model = page.model
        state = exploration(page.workspace)
        download("Save this tree", lambda: to_json(model, state), file_name(page, ".tree.json"), True)
    with right:
        opening_panel(page.workspace)


def opening_panel(workspace: Workspace) -> None:
    st.markdown("**Open saved work**")
    if st.session_state.pop("just opened", False) and not workspace.awaited:
        st.success(_ALONE if workspace.opened else "Your work is restored, with its table.")
    # New keys after each opening empty the uploaders.
    turn = st.session_state.setdefault("openings", 0)
    file = st.file_uploader("A saved tree (.tree.json)", key=f"saved tree {turn}")
    if file is None:
        return
    try:
        saved = read_saved(file.getvalue())
        table = st.file_uploader("Its table (optional)", key=f"saved table {turn}")
        hint = f"It was saved with “{name}”. " if (name := saved.exploration.table_name) else ""
        st.caption(
            plain(f"{hint}Alone, a tree draws and predicts. With its table, you go on where you left off.")
        )
        if st.button("Open", type="primary"):
            _open(workspace, SavedFiles(saved, Upload(table.name, table.getvalue()) if table else None))
    except InputError as error:
        st.error(plain(f"{file.name} was not opened. {error}"))


def _open(workspace: Workspace, files: SavedFiles) -> None:
    wait_for("Opening the saved work", lambda: reopening(workspace, files), on_cancel=lambda: None)()
    st.session_state["just opened"] = True
    st.session_state["openings"] += 1
    st.rerun()
