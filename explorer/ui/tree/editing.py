"""Editing the tree by hand."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from explorer.base.errors import InputError
from explorer.base.wording import count, error_name, error_text
from explorer.data.values import value_text
from explorer.evaluate.study import Study
from explorer.explain.scores import describe
from explorer.learn.hand import hand_split
from explorer.learn.learned import LearnedTree
from explorer.learn.scores import NodeScores
from explorer.model import FittedTree
from explorer.tree.edit import Edit, in_force, path_to
from explorer.ui.shell import Page
from explorer.ui.text import plain
from explorer.ui.tree.selection import Selection
from explorer.ui.tree.state import TreeState
from explorer.ui.waiting import wait_for
from explorer.ui.widgets import remembered

_MOST_GROUPS = 6


def editor(selection: Selection) -> None:
    page, scores, node = selection.page, selection.scores(), selection.node
    workspace = page.workspace

    def edit(label: str, make: Callable[[LearnedTree], LearnedTree]) -> None:
        page.edit(label, make)
        page.state(TreeState).edited_node = node

    with st.container(horizontal=True, vertical_alignment="bottom"):
        column_index = selection.pick_column("Split on", width=240)
        name, problem = selection.tree.schema.columns[column_index].name, ""
        try:
            threshold, groups = _how(selection, scores, column_index)
            hand_split(scores, name, threshold, groups)
        except InputError as error:
            problem = str(error)
        st.button(
            "Split here",
            type="primary",
            disabled=bool(problem),
            on_click=edit,
            args=(f"Split on “{name}”", lambda tree: tree.split(node, name, threshold, groups)),
        )
    if problem:
        st.caption(plain(problem))
    with st.container(horizontal=True):
        st.button(
            "Make it a leaf",
            disabled=bool(selection.tree.is_leaf[node]),
            on_click=edit,
            args=("Make a leaf", lambda tree: tree.make_leaf(node)),
        )
        handed_back = in_force([*workspace.edits, Edit(path_to(selection.tree, node), "automatic")])
        st.button(
            "Hand back to the algorithm",
            disabled=handed_back == in_force(workspace.edits),
            on_click=edit,
            args=("Hand back", lambda tree: tree.hand_back(node)),
            help="Remove the hand edits at this node and below it.",
        )


def _how(selection: Selection, scores: NodeScores, column_index: int) -> tuple[Any, list[list[str]] | None]:
    """The typed threshold or the chosen groups; neither for the column's best split."""
    column, state = selection.tree.schema.columns[column_index], selection.page.state(TreeState)
    own_way = "My groups" if column.kind == "categorical" else "My threshold"
    way = remembered(
        st.segmented_control,
        "At",
        state,
        "split_how",
        "Its best split",
        options=["Its best split", own_way],
        required=True,
    )
    stump, key = (
        scores.best_splits[column_index].stump,
        f"{selection.node} {column_index} {selection.view.version}",
    )
    if way != own_way:
        st.caption(plain(describe(stump)), width="content")
        return None, None
    values = scores.plan.data.values[column_index].take(scores.members[0])
    values = values[~np.isnan(values)]
    if column.kind == "categorical":
        left = [column.labels[int(code)] for code in np.unique(values)]
        groups: list[list[str]] = []
        while len(groups) < _MOST_GROUPS and (not groups or len(left) > 1):
            group = st.multiselect(
                f"Branch {len(groups) + 1}",
                left,
                key=f"group {len(groups)} {key}",
                width=230,
                placeholder="the rest" if groups else "choose categories",
            )
            if not group:
                break
            groups.append(group)
            left = [label for label in left if label not in group]
        if not groups:
            raise InputError("Choose the first branch's categories. The rest share the last branch.")
        return None, groups
    start = float(np.quantile(values, 0.5, method="lower")) if len(values) else 0.0
    node = selection.tree.node(selection.node)
    if node.column_index == column_index and len(node.cuts) == 1 and node.is_edited:
        start = float(min(node.cuts[0], values.max(initial=start)))
    if column.kind == "date":
        default = str(pd.Timestamp(value_text(start, column))).removesuffix(" 00:00:00")
        return st.text_input("On or before", default, key=f"threshold {key}", width=190), None
    return st.number_input(
        "Up to and including", value=start, format="%.15g", step=1.0, key=f"threshold {key}", width=190
    ), None


def edit_bar(page: Page) -> None:
    """With hand edits: how the tree does beside the automatic one, and the ways back."""
    workspace, study = page.workspace, page.study
    with st.container(horizontal=True, vertical_alignment="center", key="edits"):
        if not workspace.edits or study is None:
            return
        options = dict(workspace.options)

        def summary() -> list[str]:
            return [_summary(study, model) for model in (page.model, study.fit(options))]

        edited, automatic = wait_for("Measuring the automatic tree", summary, id(page.model))
        edits = count(len(in_force(workspace.edits)), "hand edit")
        st.markdown(
            plain(f"✎ With {edits}: {edited}. Automatic: {automatic}."),
            width="stretch",
        )
        st.button(
            "Reset",
            on_click=workspace.set_edits,
            args=("Reset the hand edits", ()),
            help="Remove every hand edit.",
        )


def _summary(study: Study, model: FittedTree) -> str:
    outcomes = (study.train_outcome(model), study.test_outcome(model))
    train, test = (error_text(outcome.error, outcome.regression) for outcome in outcomes)
    measure, leaves = error_name(study.schema.regression), count(model.n_leaves, "leaf", "leaves")
    return f"{leaves}, training {measure} {train}, {study.test_name} {measure} {test}"
