"""Editing the tree by hand."""

from collections.abc import Callable
from typing import Any

import numpy as np
import streamlit as st

from explorer.base.errors import InputError
from explorer.base.wording import count, error_name, error_text
from explorer.data.values import display_name, value_text
from explorer.evaluate.study import Study
from explorer.explain.scores import describe
from explorer.explain.short_cuts import worded_stump
from explorer.learn.hand import hand_split
from explorer.model import FittedTree
from explorer.tree.edit import Edit, in_force, path_to
from explorer.ui.lookahead import round_cuts_button, rounding_note
from explorer.ui.shell import Page
from explorer.ui.text import plain
from explorer.ui.tree.selection import Selection
from explorer.ui.tree.state import TreeState
from explorer.ui.waiting import wait_for
from explorer.ui.widgets import remembered, typed

Way = tuple[Any, list[list[str]] | None]  # a threshold or groups; neither for the column's best split

_MOST_GROUPS = 6


def editor(selection: Selection) -> None:
    page = selection.page
    node = selection.node
    workspace = selection.page.workspace
    with st.container(horizontal=True, vertical_alignment="bottom"):
        column_index = selection.pick_column("Split on", width=220)
        column = selection.tree.schema.columns[column_index]
        read_way = _way_to_split(selection, column_index)

        def split() -> None:
            threshold, groups = read_way()
            page.edit(
                f"Split on “{display_name(column)}”",
                lambda tree: tree.split(node, column.name, threshold, groups),
            )

        # Never disabled: a box may hold a better value than the last one that was reported.
        st.button("Split here", type="primary", on_click=split)
    try:
        hand_split(selection.scores(), column.name, *read_way())
    except InputError as error:
        st.caption(plain(error))
    with st.container(horizontal=True, key="other-edits"):
        st.button(
            "Make it a leaf",
            disabled=bool(selection.tree.is_leaf[node]),
            on_click=page.edit,
            args=("Make a leaf", lambda tree: tree.make_leaf(node)),
        )
        handed_back = in_force([*workspace.edits, Edit(path_to(selection.tree, node), "automatic")])
        st.button(
            "Hand back to the algorithm",
            disabled=handed_back == in_force(workspace.edits),
            on_click=page.edit,
            args=("Hand back", lambda tree: tree.hand_back(node)),
            help="Remove the hand edits at this node and below it.",
        )
        st.space("stretch")  # this one is about the whole tree
        round_cuts_button(page)


def _way_to_split(selection: Selection, column_index: int) -> Callable[[], Way]:
    """Shows the boxes, and returns a function that reads what they hold by the time of a click."""
    column = selection.tree.schema.columns[column_index]
    scores = selection.scores()
    ways = ["Its best split", "My groups" if column.kind == "categorical" else "My threshold"]
    state = selection.page.state(TreeState)
    if (
        remembered(st.segmented_control, "At", state, "split_how", ways[0], options=ways, required=True)
        == ways[0]
    ):
        st.caption(plain(describe(scores, worded_stump(scores, column_index))), width="content")
        return lambda: (None, None)
    values = scores.plan.data.values[column_index].take(scores.members[0])
    values = values[~np.isnan(values)]
    key = f"split {selection.identity} {column_index}"
    if column.kind == "categorical":
        keys = _group_boxes([column.labels[int(code)] for code in np.unique(values)], key)
        return lambda: (None, [typed(box) for box in keys])
    start = float(np.quantile(values, 0.5, method="lower")) if len(values) else 0.0
    node = selection.tree.node(selection.node)
    if node.column_index == column_index and len(node.cuts) == 1 and node.is_edited:
        start = float(min(node.cuts[0], values.max(initial=start)))
    if column.kind == "date":
        st.text_input("On or before", value_text(start, column).removesuffix(" 00:00:00"), key=key, width=190)
    else:
        label = "Up to and including" + ", in seconds" * bool(column.format.time_format)
        st.number_input(label, value=start, format="%.15g", step=1.0, key=key, width=190)
    return lambda: (typed(key), None)


def _group_boxes(labels: list[str], key: str) -> list[str]:
    """A box for each branch so far, and one more. Returns their keys."""
    keys: list[str] = []
    while len(keys) < _MOST_GROUPS and (not keys or len(labels) > 1):
        placeholder = "the rest" if keys else "choose categories"
        keys.append(f"{key} {len(keys)}")
        group = st.multiselect(
            f"Branch {len(keys)}", labels, key=keys[-1], width=230, placeholder=placeholder
        )
        if not group:
            break
        labels = [label for label in labels if label not in group]
    return keys


def edit_bar(page: Page) -> None:
    """With hand edits: how the tree does beside the automatic one, and the ways back."""
    workspace = page.workspace
    study = page.study
    with st.container(horizontal=True, vertical_alignment="center", key="edits"):
        if not workspace.edits or study is None:
            return
        options = dict(workspace.options)

        def summary() -> list[str]:
            return [_summary(study, model) for model in (page.model, study.fit(options))]

        note = rounding_note(page)
        if not note or len(workspace.edits) > 1:  # rounding alone has the same figures in its own note
            edited, automatic = wait_for("Measuring the automatic tree", summary, id(page.model))
            edits = count(len(in_force(workspace.edits)), "hand edit")
            note = f"With {edits}: {edited}. Automatic: {automatic}. {note}".rstrip()
        st.markdown(plain(f"✎ {note}"), width="stretch")
        st.button(
            "Reset",
            on_click=workspace.set_edits,
            args=("Reset the hand edits", ()),
            help="Remove every hand edit.",
        )


def _summary(study: Study, model: FittedTree) -> str:
    outcomes = (study.train_outcome(model), study.test_outcome(model))
    train, test = (error_text(outcome.error, outcome.regression) for outcome in outcomes)
    measure = error_name(study.schema.regression)
    leaves = count(model.n_leaves, "leaf", "leaves")
    return f"{leaves}, training {measure} {train}, {study.test_name} {measure} {test}"
