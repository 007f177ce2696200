"""What a column's best split would do at the selected node."""

import html
from dataclasses import replace

import numpy as np
import streamlit as st

from explorer.base.wording import count, shorten
from explorer.data.values import display_name
from explorer.draw.look import Marks
from explorer.draw.summary import Summary
from explorer.explain.arithmetic import no_split_reason
from explorer.explain.short_cuts import worded_stump
from explorer.model import FittedTree
from explorer.ui.text import plain
from explorer.ui.tree.selection import Selection
from explorer.ui.tree.state import TreeState

_MOST_BRANCHES = 4
_ANSWER_WIDTH = 150


def preview(selection: Selection, column_index: int) -> None:
    page = selection.page
    scores = selection.scores()
    node = selection.node
    column = selection.tree.schema.columns[column_index]
    state = page.state(TreeState)
    stump = worded_stump(scores, column_index)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False, gap="xsmall"):
        st.markdown(f"**{plain(shorten(display_name(column), 12))}**", width="stretch")
        st.button(
            "Split here",
            type="primary",
            disabled=len(stump) == 1,
            on_click=page.edit,
            args=(f"Split on “{display_name(column)}”", lambda tree: tree.split(node, column.name)),
        )
        st.button("Close", type="tertiary", on_click=setattr, args=(state, "previewed_for", None))
    if len(stump) == 1:
        st.caption(plain(no_split_reason(scores)))
        return
    # The class of interest is the whole tree's, whichever class is rarer at this node.
    positive = None if stump.schema.regression else stump.schema.labels[page.model.positive]
    model = FittedTree(stump, replace(page.model.settings, positive=positive))
    st.html(_table(Summary(model, selection.view.look, page.colours, page.theme, Marks())))


def _table(summary: Summary) -> str:
    """The largest branches."""
    rows = summary.model.tree.rows
    reached = np.flatnonzero(rows)[1:]
    largest = np.sort(reached[np.argsort(-rows[reached], kind="stable")[:_MOST_BRANCHES]]).tolist()
    lines = [
        f"<tr><td>{html.escape(shorten(summary.answers[child].text(_ANSWER_WIDTH), 15))}</td>"
        f'<th style="background:{summary.tint(child)}">{html.escape(shorten(summary.lead(child), 8))}</th>'
        f"<td>{summary.rows(child)}</td></tr>"
        for child in largest
    ]
    if n_others := len(reached) - len(largest):
        lines.append(f"<tr><td>and {count(n_others, 'smaller branch', 'smaller branches')}</td></tr>")
    return f'<table class="preview">{"".join(lines)}</table>'
