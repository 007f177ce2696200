"""What did the tree find, and why this split here?"""

import streamlit as st

from explorer.explain.node import stop_reason
from explorer.ui.cautions import cautions
from explorer.ui.shell import enter
from explorer.ui.text import plain
from explorer.ui.tree import editing, rows, whole, why
from explorer.ui.tree.growth import step_by_step
from explorer.ui.tree.selection import breadcrumb, headline, node_bar, select
from explorer.ui.tree_view import show_tree
from explorer.ui.widgets import Tab, open_tab

page = enter()
selection = select(page)
headline(selection)
cautions(page)
editing.edit_bar(page)

about_node = [
    Tab("why", "Why this split", why.why),
    Tab("arithmetic", "Arithmetic", why.arithmetic),
    Tab("distribution", "Distribution", why.distribution),
    Tab("rows", "Rows", rows.rows),
    Tab("stability", "Stability", rows.stability),
    Tab("edit", "Edit", editing.editor),
]
tabs = [Tab("leaves", "Leaves", whole.leaves), Tab("importance", "Importance", whole.importance)]
# These take the tree's place, so that a projector shows them whole.
own_picture = [
    Tab("map", "Map", whole.region_map),
    Tab("steps", "Step by step", step_by_step),
]
if page.study:
    tabs = about_node + tabs + own_picture

with st.container(key="picture"):
    if not page.study or page.workspace.tabs.get("tree") not in [tab.key for tab in own_picture]:
        breadcrumb(selection)
        show_tree(page, page.model, selection.view)
        node_bar(selection)
        if not page.study and page.model.tree.is_leaf[selection.node]:
            st.caption(plain(f"Why it stops: {stop_reason(page.model, selection.node)}"))

with open_tab(page.workspace, "tree", tabs) as tab:
    if tab in about_node and tab.key != "why" and page.model.tree.rows[selection.node] == 0:
        st.info("No training row reaches this node.")
    else:
        tab.show(selection)
