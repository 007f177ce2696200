"""The picture, and under it the panels about the selected node."""

import streamlit as st

from explorer.explain.node import stop_reason
from explorer.ui.keys import on_keys
from explorer.ui.text import plain
from explorer.ui.tree import editing, rows, why
from explorer.ui.tree.selection import Selection, breadcrumb, node_bar
from explorer.ui.tree_view import MAIN, show_caption, show_tree
from explorer.ui.widgets import Tab, open_tab

_PANELS = [
    Tab("why", "Why this split", why.why),
    Tab("distribution", "Distribution", why.distribution),
    Tab("rows", "Rows", rows.rows),
    Tab("edit", "Edit", editing.editor),
]
_KEYS_LABEL = "The tree. Arrow keys move the selection, and Enter folds or unfolds."


def tree_and_node(selection: Selection) -> None:
    page = selection.page
    tree = selection.tree
    node = selection.node
    _picture(selection)
    node_bar(selection)
    if page.study is None:
        if tree.is_leaf[node]:
            st.caption(plain(f"Why it stops: {stop_reason(page.model, node)}"))
        return
    with open_tab(page.workspace, "node", _PANELS) as tab:
        if tab.key != "why" and tree.rows[node] == 0:
            st.info("No training row reaches this node.")
        else:
            tab.show(selection)


def _picture(selection: Selection) -> None:
    page = selection.page
    view = selection.view
    caption = st.container(horizontal=True, vertical_alignment="center", wrap=False, key="caption")
    show_tree(page, page.model, view, legend=False)
    with caption:
        breadcrumb(selection)
        show_caption(view.picture)
    on_keys("tree", selection.key_actions(), f"scroll-{MAIN}", _KEYS_LABEL)
