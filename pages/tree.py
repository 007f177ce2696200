"""What did the tree find, and why this split here?"""

import streamlit as st

from explorer.ui.cautions import cautions
from explorer.ui.lookahead import lookahead_note
from explorer.ui.shell import enter
from explorer.ui.tree import editing, whole
from explorer.ui.tree.growth import step_by_step
from explorer.ui.tree.node_panels import tree_and_node
from explorer.ui.tree.present import present
from explorer.ui.tree.selection import select
from explorer.ui.tree.state import Presenting
from explorer.ui.tree.toolbar import show_headline, toolbar
from explorer.ui.widgets import Tab

page = enter()
views = [
    Tab("tree", "Tree", tree_and_node),
    Tab("segments", "Segments", whole.segments),
    Tab("importance", "Importance", whole.importance),
]
if page.study:
    views += [Tab("map", "Map", whole.regions), Tab("steps", "Steps", step_by_step)]

if page.workspace.preference(Presenting).on:
    present(page)
else:
    with st.container(key="tree-page"):
        show_headline(page)
        lookahead_note(page)
        n_cautions = cautions(page)
        view = toolbar(page, views)
        editing.edit_bar(page)
        view.show(select(page, n_cautions))
