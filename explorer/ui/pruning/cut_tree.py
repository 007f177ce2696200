"""The tree as grown, opened on what pruning kept, with what it removed faded in place."""

from dataclasses import dataclass

import numpy as np
import streamlit as st

from explorer.base.arrays import Array
from explorer.base.wording import count
from explorer.draw.look import Marks
from explorer.explain.conditions import short_rule
from explorer.explain.pruning import Cuts
from explorer.explain.short_cuts import worded_tree
from explorer.learn.learned import LearnedTree
from explorer.ui.part_view import part_view, reopen
from explorer.ui.shell import Page
from explorer.ui.text import plain
from explorer.ui.tree_view import TreeView, show_legend, show_tree
from explorer.ui.widgets import bound, remembered

_CUTS_LISTED = 12
_SCROLL_BAR = 10  # pixels
_SLACK = 4  # so that a picture which just fits does not scroll
_STAGES = {"before": "Before", "both": "Both", "after": "After"}
_HINT = "Click a node that was cut to see why, or its tag to see what was removed."


@dataclass
class CutTreeState:
    stage: str = "both"


def show_cut_tree(page: Page, pruned: LearnedTree, width: int, height: int) -> None:
    cuts = Cuts(pruned)
    whole = pruned.unpruned
    bar = st.container(horizontal=True, vertical_alignment="center")
    with bar:
        stage = _stage(page) if cuts.made.any() else "after"
    if stage != "both":
        model = whole if stage == "before" else pruned
        view = part_view(page, model, stage, width, height, np.ones(len(model.tree), bool))
        show_tree(page, model, view, legend=False)
    else:
        view = part_view(page, whole, "cuts", width - _SCROLL_BAR, height, _kept(cuts), scrolls=True)
        marks = Marks(
            cuts.gone, set(np.flatnonzero(cuts.made).tolist()), note=cuts.note, kept=_leaves_kept(pruned)
        )
        with bar:
            _cut_list(cuts, view)
        st.html(
            f"<style>div.st-key-scroll-cuts {{ max-height: {height + _SLACK}px; overflow-y: auto }}</style>"
        )
        show_tree(page, whole, view, marks, legend=False)
        note = cuts.note(view.selected)
        scrolls = view.picture is not None and view.picture.height > height + _SLACK
        hint = "Scroll the tree for the rest. " * scrolls + _HINT
        st.container(key="cut-note").markdown(plain(note) if note else f":gray[{hint}]")
    show_legend(view.picture)  # last, since with many classes it runs out of the window


def _kept(cuts: Cuts) -> Array:
    """With the removed nodes that lie on the way to a raised branch."""
    return cuts.model.training.grown.sum_upwards(~cuts.gone) > 0


def _leaves_kept(pruned: LearnedTree) -> Array:
    """Below each node of the tree as grown."""
    grown = pruned.training.grown
    tree = pruned.tree
    own = np.bincount(tree.origins, tree.leaves_below * tree.is_leaf, len(grown))
    return grown.sum_upwards(own).astype(np.int64)


def _stage(page: Page) -> str:
    return remembered(
        st.segmented_control,
        "Tree to show",
        page.state(CutTreeState),
        "stage",
        options=list(_STAGES),
        format_func=_STAGES.get,
        required=True,
        label_visibility="collapsed",
    )


def _cut_list(cuts: Cuts, view: TreeView) -> None:
    """In a large tree, the cuts lie far below what is in view."""
    grown = worded_tree(cuts.model.unpruned)
    nodes = np.flatnonzero(cuts.made)
    largest = nodes[np.argsort(-grown.leaves_below[nodes], kind="stable")[:_CUTS_LISTED]].tolist()

    def name(node: int) -> str:
        leaves = count(grown.leaves_below[node], "leaf", "leaves")
        return f"{leaves} at node {node}: {short_rule(grown, node, most=2, most_labels=3)}"

    def go_to(node: int | None) -> None:
        if node is not None:
            view.focus(node)

    if view.folding.root:
        st.button("Back to the top", on_click=reopen, args=(view,))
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
