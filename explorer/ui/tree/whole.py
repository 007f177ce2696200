"""Tabs about the whole tree."""

from functools import partial

import numpy as np
import streamlit as st

from explorer.base.wording import text_width
from explorer.data.values import display_names
from explorer.draw.regions import map_figure
from explorer.draw.shares import shares_figure
from explorer.evaluate.regions import best_columns, region_map
from explorer.explain.leaves import MOST_LEAVES, leaf_table
from explorer.explain.regions import map_caption
from explorer.ui.text import plain
from explorer.ui.tree.selection import Selection, tree_height
from explorer.ui.tree.state import TreeState
from explorer.ui.widgets import remembered, show

_MOST_COLUMNS = 25


def leaves(selection: Selection) -> None:
    page, model = selection.page, selection.page.model
    rate_of = model.positive if len(model.schema.classes) == 2 else None
    table = page.remember("leaves", lambda: leaf_table(model, selection.test_tally, rate_of))
    if model.rare_class is not None:
        table = table.sort_values("Training rate", ascending=False)
    rate = (
        ""
        if model.schema.regression
        else "A rate is the share predicted rightly. "
        if rate_of is None
        else f"A rate is the share of {model.schema.labels[rate_of]}. "
    )
    some = (
        f"These are the {MOST_LEAVES} largest leaves. "
        if np.count_nonzero(model.tree.is_leaf) > MOST_LEAVES
        else ""
    )
    st.caption(plain(f"{some}{rate}Click a heading to sort, or tick a leaf to see it in the tree."))
    styles = {"rate": "percent", "rows": "%,.0f", "mean": "%.4g"}
    columns = {
        name: st.column_config.NumberColumn(format=styles[name.split()[-1]])
        for name in table
        if name.split()[-1] in styles
    }
    key = f"leaves {id(model)}"

    def pick() -> None:
        for row in st.session_state[key]["selection"]["rows"]:
            selection.view.select(int(table.index[row]))
            page.workspace.tabs["tree"] = "tree"

    shown = table.round({name: 3 for name in table if name.endswith("rate")})
    st.dataframe(
        shown,
        column_config=columns | {"Rule": st.column_config.TextColumn(width=430)},
        hide_index=True,
        row_height=56 if max(map(text_width, table["Rule"])) > 32 else None,  # a tall row wraps its text
        key=key,
        on_select=pick,
        selection_mode="single-row",
    )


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
    page, model = selection.page, selection.page.model
    rows, state = page.need_study().train, page.state(TreeState)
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
