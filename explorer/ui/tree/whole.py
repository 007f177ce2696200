"""Tabs about the whole tree."""

import numpy as np
import streamlit as st

from explorer.base.wording import text_width
from explorer.data.schema import Column
from explorer.data.values import value_text
from explorer.draw.axes import MOST_CATEGORIES
from explorer.draw.regions import MOST_POINTS, regions_figure, typical_values
from explorer.draw.shares import shares_figure
from explorer.explain.leaves import MOST_LEAVES, leaf_table
from explorer.ui.text import plain
from explorer.ui.tree.selection import Selection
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
    show(shares_figure(used.head(_MOST_COLUMNS), page.dark), "importance")


def region_map(selection: Selection) -> None:
    page, model = selection.page, selection.page.model
    study, state = page.need_study(), page.state(TreeState)
    names = list(page.remember("importance", model.importance).index)
    if len(names) < 2:
        st.info("A map needs two columns, and this tree has only one to use.")
        return
    controls, picture = st.columns([1, 4])
    with controls:
        first = min(names[:2], key=model.schema.column_index)  # so that "x" runs across and "y" up
        across = remembered(st.selectbox, "Across", state, "map_across", first, options=names)
        others = [name for name in names if name != across]
        up = remembered(st.selectbox, "Up", state, "map_up", others[0], options=others)
        column_indices = (model.schema.column_index(across), model.schema.column_index(up))
        some = f"up to {MOST_POINTS:,} of the" if len(study.train) > MOST_POINTS else "the"
        st.caption(f"Dots are {some} training rows with both values, on what the tree predicts.")
        if any(
            len(model.schema.columns[column_index].labels) > MOST_CATEGORIES
            for column_index in column_indices
        ):
            st.caption(f"Only the {MOST_CATEGORIES} commonest categories are drawn.")
        typical = page.remember("typical", lambda: typical_values(model, study.train))
        fixed = [
            _held(model.schema.columns[column_index], value)
            for column_index, value in typical.items()
            if column_index not in column_indices
        ]
        if fixed:
            more = f" and {len(fixed) - 5:,} more" if len(fixed) > 5 else ""
            st.caption(plain(f"The tree's other columns are held fixed: {', '.join(fixed[:5])}{more}."))
    with picture:
        show(
            page.remember(
                ("map", column_indices),
                lambda: regions_figure(model, study.train, column_indices, page.colours, page.dark),
            ),
            "map",
        )


def _held(column: Column, value: float) -> str:
    if np.isnan(value):
        return f"{column.name} missing"
    text = column.labels[int(value)] if column.kind == "categorical" else value_text(value, column)
    return f"{column.name} = {text}"
