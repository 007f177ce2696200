"""The tree as grown, with what pruning removed faded in place."""

from dataclasses import dataclass, replace

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from explorer.base.arrays import Array
from explorer.base.wording import count
from explorer.draw.look import Marks
from explorer.explain.conditions import rule_text
from explorer.explain.pruning import Cuts
from explorer.learn.learned import LearnedTree
from explorer.tree.conditions import path_conditions
from explorer.ui.shell import Page
from explorer.ui.tree.selection import Selection, breadcrumb, node_bar
from explorer.ui.tree_view import TreeView, show_legend, show_tree, tree_view
from explorer.ui.widgets import bound, remembered

_CUTS_LISTED = 12
_LEAVES_ACROSS = 8


def show_cut_tree(page: Page, whole: LearnedTree, pruned: LearnedTree, bar: DeltaGenerator) -> None:
    """Its controls go in `bar`."""
    cuts = Cuts(pruned)
    with bar:
        way = _way_to_show(page) if cuts.made.any() else "Before"
    if way == "After":
        shown, view = pruned, tree_view(page, pruned, "pruned")
    else:
        shown, view = whole, tree_view(page, whole, "cuts", first=_opened_first(cuts))
    marks = (
        Marks(cuts.gone, set(np.flatnonzero(cuts.made).tolist()), note=cuts.note) if way == "Both" else None
    )
    selection = Selection(replace(page, model=shown), view)
    with st.container(key="picture"):
        breadcrumb(selection)
        show_tree(page, shown, view, marks, legend=False)
        with st.container(horizontal=True, vertical_alignment="center"):
            show_legend(view.picture)
            if marks:
                st.caption(
                    "Faded branches were removed. Hover over an outlined card to see why.", width="content"
                )
        node_bar(selection)
    if marks:
        if note := cuts.note(view.selected):
            st.info(note)
        with bar:
            _cut_list(cuts, view)


def _opened_first(cuts: Cuts) -> Array:
    """All that pruning kept if that fits; or else the ways to the highest cuts, so that some show."""
    if cuts.model.n_leaves <= _LEAVES_ACROSS:
        return np.minimum(cuts.model.training.grown.sum_upwards(~cuts.gone), 2)
    grown, highest = cuts.model.training.grown, np.flatnonzero(cuts.made)[:3]
    return np.isin(np.arange(len(grown)), [step for cut in highest for step in grown.path(cut)])


@dataclass
class CutTreeState:
    shown: str = "Both"


def _way_to_show(page: Page) -> str:
    return remembered(
        st.segmented_control,
        "Tree to show",
        page.state(CutTreeState),
        "shown",
        options=("Before", "Both", "After"),
        required=True,
        label_visibility="collapsed",
    )


def _cut_list(cuts: Cuts, view: TreeView) -> None:
    """In a large tree, the cuts lie far below what is in view."""
    grown, nodes = cuts.model.training.grown, np.flatnonzero(cuts.made)
    largest = nodes[np.argsort(-grown.leaves_below[nodes], kind="stable")[:_CUTS_LISTED]].tolist()

    def name(node: int) -> str:
        leaves, steps = count(grown.leaves_below[node], "leaf", "leaves"), path_conditions(grown, node)[-2:]
        return f"{leaves} at node {node}: {rule_text(steps, most_labels=3)}"

    def go_to(node: int | None) -> None:
        if node is not None:
            view.focus(max(int(grown.parents[node]), 0))
            view.select(node)
            view.refold(view.folding.unfold(node))

    bound(
        st.selectbox,
        "Go to a cut",
        None,
        go_to,
        "cut",
        options=largest,
        index=None,
        format_func=name,
        placeholder="Go to a large cut",
        label_visibility="collapsed",
        width="stretch",
    )
