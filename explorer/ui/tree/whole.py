"""Tabs about the whole tree."""

from functools import partial

import streamlit as st

from explorer.data.values import display_names
from explorer.draw.regions import map_figure
from explorer.draw.shares import shares_figure
from explorer.evaluate.regions import best_columns, region_map
from explorer.explain.regions import map_caption
from explorer.ui.segments.panel import segments_panel
from explorer.ui.text import plain
from explorer.ui.tree.selection import Selection, tree_height
from explorer.ui.tree.state import TreeState
from explorer.ui.widgets import remembered, show

_MOST_COLUMNS = 25


def segments(selection: Selection) -> None:
    """A segment that is picked is also selected in the tree."""
    segments_panel(selection.page, selection.view.select)


def importance(selection: Selection) -> None:
    page = selection.page
    shares = page.remember("importance", page.model.importance)
    used = shares[shares > 0]
    if used.empty:
        st.info("The tree has no split that lowers the impurity, so no column is important to it.")
        return
    unused = (
        f" It makes no use of {len(shares) - len(used):,} of the {len(shares):,} columns."
        if len(used) < len(shares)
        else ""
    )
    st.caption(f"Each column's share of all the impurity that the tree's splits remove.{unused}")
    show(
        shares_figure(used.head(_MOST_COLUMNS).rename(display_names(page.model.schema)), page.dark),
        "importance",
    )


def regions(selection: Selection) -> None:
    page = selection.page
    model = selection.page.model
    rows = page.need_study().train
    state = page.state(TreeState)
    names = list(page.remember("importance", model.importance).index)
    if len(names) < 2:
        st.info("A map needs two columns, and this tree has only one to use.")
        return
    best = [
        model.schema.columns[index].name for index in page.remember("map", lambda: best_columns(model, rows))
    ]
    controls, picture = st.columns([1, 4])
    with controls:
        pick = partial(remembered, st.selectbox, format_func=display_names(model.schema).get)
        across = pick("Across", state, "map_across", best[0], options=names)
        others = [name for name in names if name != across]
        up = pick("Up", state, "map_up", best[0] if across == best[1] else best[1], options=others)
        column_indices = (model.schema.column_index(across), model.schema.column_index(up))
        found = page.remember(("map", column_indices), lambda: region_map(model, rows, column_indices))
        st.caption(plain(map_caption(found)))
    with picture:
        show(map_figure(found, page.colours, page.dark, tree_height() + 120), "map")
