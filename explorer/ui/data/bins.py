"""Each number column's histogram, with the bins that discretization made."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from explorer.base.wording import count, quoted, shorten
from explorer.data.values import value_text
from explorer.draw.column_histogram import MOST_STACKED_CLASSES, column_histogram
from explorer.learn.learned import LearnedTree
from explorer.ui.data.findings import Findings
from explorer.ui.data.state import DataState
from explorer.ui.settings_form import SettingsForm
from explorer.ui.shell import Page
from explorer.ui.text import plain
from explorer.ui.tree_view import show_colours
from explorer.ui.widgets import remembered, show

ACROSS = 3
AT_FIRST = 6
AT_MOST = 18
MOST_LISTED_CUTS = 6


def uncut_columns(model: LearnedTree) -> list[str]:
    return [name for name, cuts in model.bins.items() if not cuts]


def bins_tab(page: Page | None, findings: Findings) -> None:
    if page is None:
        st.info("Bins are shown once a tree can be grown.")
        return
    workspace = page.workspace
    model = page.learned
    names = [column.name for column in model.schema.columns if column.kind != "categorical"]
    if not names:
        st.info("Only numbers and dates are cut into bins, and the tree uses no such column.")
        return
    method, picker = st.columns([1, 2])
    with method:
        SettingsForm.of(workspace, "data").discretization()
    with picker:
        chosen = _chosen(page, names, findings)
    if uncut := uncut_columns(model):
        them = "it" if len(uncut) == 1 else "them"
        text = f"No cut was found in {quoted(uncut, 8)}, so the tree cannot split on {them}."
        st.warning(plain(f"{text} Another way of cutting may find one."))
    if 0 < len(page.colours) <= MOST_STACKED_CLASSES:
        show_colours(page.colours.items())
    for start in range(0, len(chosen), ACROSS):
        for pane, name in zip(st.columns(ACROSS), chosen[start : start + ACROSS], strict=False):
            with pane, st.container(gap=None):
                _column(page, name)


def _chosen(page: Page, names: list[str], findings: Findings) -> list[str]:
    if len(names) <= AT_FIRST:
        return names
    state = page.state(DataState)
    if state.binned_columns:
        state.binned_columns = [name for name in state.binned_columns if name in names]
    best = sorted(names, key=lambda name: -findings.gains[name])[:AT_FIRST]
    hint = "At first, those with the largest gain."
    return remembered(
        st.multiselect,
        "Columns",
        state,
        "binned_columns",
        best,
        options=names,
        max_selections=AT_MOST,
        help=hint,
    )


def _column(page: Page, name: str) -> None:
    column_index = page.model.schema.column_index(name)
    cuts = page.learned.bins.get(name)
    st.markdown(f"**{plain(shorten(name, 20))}**")
    if figure := page.remember(("bins", name), lambda: _histogram(page, column_index, cuts or [])):
        show(figure, f"bins {column_index}")
    if cuts:
        listed = [value_text(cut, page.model.schema.columns[column_index]) for cut in cuts[:MOST_LISTED_CUTS]]
        more = ", …" if len(cuts) > len(listed) else ""
        st.caption(plain(f"{count(len(cuts) + 1, 'bin')}, cut at {', '.join(listed)}{more}"))
    elif figure is None or cuts is not None:
        st.caption("No cut" if figure else "No values in the training rows")


def _histogram(page: Page, column_index: int, cuts: list[float]) -> go.Figure | None:
    """Of the rows that the bins were learned from."""
    plan = page.learned.training.plan
    values = plan.data.values[column_index].take(plan.rows)
    is_date = plan.data.schema.columns[column_index].kind == "date"
    if np.isnan(values).all():
        return None
    return column_histogram(
        values,
        page.dark,
        150,
        cuts,
        is_date,
        plan.data.classes[plan.rows],
        page.colours,
        weights=plan.row_weights(plan.rows, np.ones(len(values))),
    )
