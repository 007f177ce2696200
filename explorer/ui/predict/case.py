"""The One case tab."""

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from explorer.base.wording import percent, text_width
from explorer.data.values import value_text
from explorer.draw.look import Marks
from explorer.draw.shares import probabilities_figure
from explorer.explain.case import Case
from explorer.explain.changes import Change, changes
from explorer.table.values import label_of
from explorer.ui.part_view import part_view
from explorer.ui.predict.form import FORM_WIDTH, Entries, case_form
from explorer.ui.shell import Page
from explorer.ui.text import plain
from explorer.ui.tree_view import show_legend, show_tree
from explorer.ui.widgets import lead, show
from explorer.ui.window import page_width, window_height

_MOST_LEVELS = 60
_SHORT_LABEL = 6  # font sizes
# In pixels.
_GAP = 24
_LEAST_ANSWER_WIDTH = 340
_AROUND_THE_TREE = 320


def case_tab(page: Page) -> None:
    model = page.model
    entries = Entries(page)
    columns = model.schema.inputs(model.tree.columns_from_the_top)
    beside = page_width() - FORM_WIDTH - _GAP
    width = beside if columns and beside >= _LEAST_ANSWER_WIDTH else page_width()
    headline = st.container()
    with st.container(horizontal=True, key="case"):
        if columns:
            with st.container(width=FORM_WIDTH):
                case_form(entries, columns)
        answer = st.container(width=width, gap="xsmall")
    row = {column.name: entries.get(column) for column in columns}
    case = Case.of(model, row)
    with headline:
        lead(case.headline())
    with answer:
        words = _reasons(page, case, entries)
        _paths(page, case, width)
        if columns:
            with words:
                found = page.prepare("Looking for the smallest change", repr(row), lambda: changes(case))
                _smallest(found)
            if len(found) > 1:
                _all_changes(found)


def _reasons(page: Page, case: Case, entries: Entries) -> DeltaGenerator:
    """Returns the place for more words."""
    schema = page.model.schema
    has_long_labels = max(map(text_width, schema.labels), default=0) > _SHORT_LABEL
    widths = [1, 1] if has_long_labels else [2, 1]
    words, bars = (st.container(), None) if schema.regression else st.columns(widths)
    words.markdown(plain(case.reasons() + _truth(page, entries)))
    if bars:
        with bars:
            chances = dict(zip(schema.labels, case.outputs.tolist(), strict=True))
            show(probabilities_figure(chances, page.colours, page.dark), "probabilities")
    return words


def _truth(page: Page, entries: Entries) -> str:
    schema = page.model.schema
    actual = entries.cell(schema.target.name)
    is_nobody = schema.frequency is not None and entries.cell(schema.frequency) == 0
    if actual is None or entries.state.own or is_nobody:
        return ""
    text = value_text(actual, schema.target) if schema.regression else f"“{label_of(actual)}”"
    return f" In the table, this row has {text}."


def _smallest(found: list[Change]) -> None:
    if not found:
        st.markdown("No change of a single value would alter the prediction.")
        return
    hint = "Numbers are compared in standard deviations of their columns. Another category counts as one."
    st.markdown(f"**Smallest change:** {plain(found[0])}", help=hint)


def _all_changes(found: list[Change]) -> None:
    with st.expander("Each column's smallest change that would alter the prediction"):
        rows = [(change.column, change.now, change.to, change.prediction) for change in found]
        table = pd.DataFrame(rows, columns=["Column", "Now", "If it were", "Prediction"])
        st.table(table.map(plain), hide_index=True)  # unlike st.dataframe, it wraps long values


def _paths(page: Page, case: Case, width: int) -> None:
    fractions = case.fractions
    view = part_view(page, page.model, "case", width, window_height() - _AROUND_THE_TREE, fractions > 0)
    if len(case.leaves) == 1:  # a very long path runs down the page, rather than lose its root or its end
        leaf = next(iter(case.leaves))
        view.folding = view.folding.reveal(page.model.tree, leaf, most_levels=_MOST_LEVELS)

    def note(node: int) -> str:
        return f"{percent(fractions[node])} of this case comes here." if fractions[node] > 0 else ""

    lit = frozenset(fractions.nonzero()[0].tolist())
    show_tree(page, page.model, view, Marks(faded=fractions == 0, lit=lit, note=note), legend=False)
    show_legend(view.picture)
    if len(case.leaves) > 1:
        at_leaves = list(case.leaves.values())
        shares = ", ".join(map(percent, at_leaves[:8])) + ", …" * (len(at_leaves) > 8)
        st.caption(plain(f"The lit paths take {shares} of the case. Point at a node to see its part."))
