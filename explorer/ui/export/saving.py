"""The Save and open tab."""

import streamlit as st

from explorer.base.errors import InputError
from explorer.storage.saved import read_saved, to_json
from explorer.ui.export.downloads import download, file_name
from explorer.ui.shell import Page
from explorer.ui.state.files import Reading, Upload
from explorer.ui.state.saved_work import exploration, reopening
from explorer.ui.state.workspace import Workspace
from explorer.ui.text import plain
from explorer.ui.waiting import wait_for


def saving_tab(page: Page) -> None:
    left, right = st.columns([2, 3], gap="large")
    with left:
        st.markdown("**Save your work**")
        st.markdown(
            "One file holds the tree, its settings and your hand edits. It holds no rows of the table."
        )
        model, state = page.model, exploration(page.workspace)
        download("Save this tree", lambda: to_json(model, state), file_name(page, ".tree.json"), True)
    with right:
        opening_panel(page.workspace)


def opening_panel(workspace: Workspace) -> None:
    st.markdown("**Open saved work**")
    if note := st.session_state.pop("opening note", None):
        st.success(note)
    # New keys after each opening empty the uploaders.
    turn = st.session_state.setdefault("openings", 0)
    saved = st.file_uploader("A saved tree (.tree.json)", key=f"saved tree {turn}")
    if saved is None:
        return
    try:
        state = read_saved(saved.getvalue()).exploration
        hint = f"It was saved with “{state.table_name}”. " if state else ""
        table = st.file_uploader("Its table (optional)", key=f"saved table {turn}")
        st.caption(
            plain(f"{hint}Alone, a tree draws and predicts. With its table, you go on where you left off.")
        )
        test = None
        if state and state.holdout.method == "file":
            test = st.file_uploader("Its file of test rows (optional)", key=f"saved test {turn}")
        if st.button("Open", type="primary"):
            source = Upload(table.name, table.getvalue()) if table else None
            _open(
                workspace,
                saved.getvalue(),
                source,
                Reading(Upload(test.name, test.getvalue())) if test else None,
            )
    except InputError as error:
        st.error(plain(f"{saved.name} was not opened. {error}"))


def _open(workspace: Workspace, content: bytes, table: Upload | None, test: Reading | None) -> None:
    saved = read_saved(content)
    step = wait_for(
        "Opening the saved work", lambda: reopening(workspace, saved, table, test), None, lambda: None
    )
    step()
    alone = "The tree is open without its table. See it on the Tree page, or use it on the Predict page."
    st.session_state["opening note"] = alone if workspace.opened else "Your work is restored, with its table."
    st.session_state["openings"] += 1
    st.rerun()
