"""The One case tab."""

import pandas as pd
import streamlit as st

from explorer.base.wording import percent
from explorer.draw.folding import Folding
from explorer.draw.look import Marks
from explorer.draw.shares import probabilities_figure
from explorer.explain.case import Case
from explorer.explain.changes import Change, changes
from explorer.table.values import label_of
from explorer.ui.predict.form import CaseState, Entries, case_form, row_picker
from explorer.ui.shell import Page
from explorer.ui.text import plain
from explorer.ui.tree_view import show_tree, tree_view
from explorer.ui.widgets import lead, show

_MOST_PATHS, _MOST_ACROSS = 30, 8  # that are unfolded; further paths end at a lit, folded card


def case_tab(page: Page) -> None:
    model, entries, columns = page.model, Entries(page), page.model.tree.columns_from_the_top
    with st.container(horizontal=True, vertical_alignment="bottom"):
        headline = st.container()
        if columns:
            row_picker(entries)
    case_form(entries, columns)
    row = {column.name: entries.get(column) for column in columns}
    case = Case.of(model, row)
    with headline:
        lead(case.headline())
    words, bars = (st.container(), None) if model.schema.regression else st.columns([3, 2], gap="medium")
    with words:
        st.markdown(plain(case.reasons() + _truth(page, entries)))
    if bars:
        with bars:
            chances = dict(zip(model.schema.labels, case.outputs.tolist(), strict=True))
            show(probabilities_figure(chances, page.colours, page.dark), "probabilities")
    _paths(page, case)
    if not columns:
        return
    with words:
        found = page.prepare("Looking for the smallest change", repr(row), lambda: changes(case))
        _smallest(found)
    if len(found) > 1:
        _all_changes(found)


def _truth(page: Page, entries: Entries) -> str:
    actual = entries.cell(page.model.schema.target.name)
    if actual is None or entries.state.own:
        return ""
    return f" In the table, this row has “{label_of(actual)}”."


def _smallest(found: list[Change]) -> None:
    if not found:
        st.markdown("No change of a single value would alter the prediction.")
        return
    hint = "Numbers are compared in standard deviations of their columns. Another category counts as one."
    st.markdown(f"**Smallest change:** {plain(found[0])}", help=hint)


def _all_changes(found: list[Change]) -> None:
    with st.expander("Each column's smallest change that would alter the prediction"):
        rows = [(change.column, change.now, change.to, change.prediction) for change in found]
        st.dataframe(
            pd.DataFrame(rows, columns=["Column", "Now", "If it were", "Prediction"]), hide_index=True
        )


def _paths(page: Page, case: Case) -> None:
    fractions = case.fractions
    view, paths = tree_view(page, page.model, "case"), tuple(case.leaves.items())
    if page.state(CaseState).paths != (view, paths):
        page.state(CaseState).paths = (view, paths)
        view.refold(_unfolded(case))

    def note(node: int) -> str:
        return f"{percent(fractions[node])} of this case comes here." if fractions[node] > 0 else ""

    lit = frozenset(fractions.nonzero()[0].tolist())
    show_tree(page, page.model, view, Marks(faded=fractions == 0, lit=lit, note=note))
    if len(paths) > 1:
        shares = ", ".join(percent(part) for _, part in paths[:8]) + ", …" * (len(paths) > 8)
        st.caption(plain(f"The lit paths take {shares} of the case. Point at a card to see its part."))


def _unfolded(case: Case) -> Folding:
    """Just the case's paths. Of a very long one, its end."""
    tree, (first, *others) = case.model.tree, list(case.leaves)[:_MOST_PATHS]
    folding = Folding().reveal(tree, first, most_levels=40)
    for leaf in others:
        wider = folding.reveal(tree, leaf, most_levels=40)
        across = sum(degree == 0 for _, degree in wider.graph(tree).out_degree)
        if wider.root == folding.root and across <= _MOST_ACROSS:
            folding = wider
    return folding
