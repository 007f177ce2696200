"""Tabs that explain the selected node's split."""

import html

import numpy as np
import pandas as pd
import streamlit as st

from explorer.base.wording import count, number
from explorer.data.values import value_text
from explorer.draw.axes import MOST_CATEGORIES, between_values
from explorer.draw.node_distribution import MOST_CLASSES_NAMED, distribution_figure, threshold_figure
from explorer.draw.node_scores import MOST_BARS, best_scores, is_its_columns_best, node_scores_figure
from explorer.explain.arithmetic import class_steps, counts_table, no_split_reason, variance_steps
from explorer.explain.choice import TOP_COLUMNS, deciding_measure, ranked, why_this_split
from explorer.explain.node import stop_reason
from explorer.explain.scores import split_scores
from explorer.explain.thresholds import threshold_curve
from explorer.learn.scores import NodeScores
from explorer.tree.tree import Tree
from explorer.ui.lookahead import greedy_alternative_button
from explorer.ui.text import plain
from explorer.ui.tree.preview import preview
from explorer.ui.tree.rows import stability
from explorer.ui.tree.selection import Selection
from explorer.ui.tree.state import TreeState
from explorer.ui.widgets import PLOT_CONFIG, remembered, show
from explorer.ui.window import page_width

_LEAST_FOR_TWO_PANES = 900  # pixels of page
_NARROW = 680
_TERMS = (
    "**Information gain**: how many bits of doubt about the class the split removes.\n\n"
    "**Gain ratio**: that gain, marked down for making many branches.\n\n"
    "**Gini index**: how mixed the branches still are. The bar is how far it falls.\n\n"
    "✓ is the split in use; each other bar is a column's best. A hatched bar is one that a rule passed over. "
    "Click a bar to preview that split."
)
_VARIANCE = "**Variance reduction**: how much of the target's spread a column's best split explains."


def why(selection: Selection) -> None:
    state = selection.page.state(TreeState)
    table = split_scores(selection.scores())
    is_beside = page_width() >= _LEAST_FOR_TWO_PANES
    words, bars = st.columns([3, 8], gap="small") if is_beside else (st.container(), st.container())
    with words, st.container(key="why-words"):
        if state.previewed and state.previewed_for == selection.identity:
            preview(selection, selection.tree.schema.column_index(state.previewed))
        else:
            _reasons(selection)
    if table.empty:
        return
    with bars:
        _bars(selection, table)
    with st.container(horizontal=True):
        if len(table) > TOP_COLUMNS:
            remembered(st.toggle, f"All {len(table):,} columns", state, "all_columns")
        remembered(st.toggle, "Arithmetic", state, "arithmetic")
        remembered(st.toggle, "Stability", state, "stability")
    if state.arithmetic:
        _arithmetic(selection)
    if state.stability:
        stability(selection)


def _reasons(selection: Selection) -> None:
    model = selection.page.learned
    node = selection.node
    scores = selection.scores()
    if model.tree.is_leaf[node]:
        notes = [f"Why it stops: {stop_reason(model, node, scores)}"]
    else:
        notes = selection.page.prepare("Finding the reason", node, lambda: why_this_split(model, scores))
    st.markdown(plain(" ".join(notes)), help=_VARIANCE if model.schema.regression else _TERMS)
    greedy_alternative_button(selection.page, node)


def _bars(selection: Selection, table: pd.DataFrame) -> None:
    page = selection.page
    state = selection.page.state(TreeState)
    most = MOST_BARS if state.all_columns else TOP_COLUMNS
    scores = selection.scores()
    top = best_scores(page.learned, scores, table, most)
    # A new chart after each click, or Plotly would take a second click on a bar to mean none.
    key = f"bars {state.n_previews}"

    def clicked() -> None:
        for point in st.session_state[key]["selection"]["points"]:
            column = top.index[point["point_index"]]
            # A preview is of a column's best split, which the split in use need not be.
            is_other = top["chosen"].iloc[point["point_index"]] and not is_its_columns_best(scores)
            state.previewed = None if is_other else column
            state.previewed_for = selection.identity
            state.n_previews += 1
            selection.set_column(column)

    is_narrow = page_width() < _NARROW
    figure = node_scores_figure(page.learned, selection.node, top, page.dark, is_narrow, "Click to preview")
    with st.container(key="scores"):
        st.plotly_chart(
            figure, theme=None, key=key, config=PLOT_CONFIG, selection_mode="points", on_select=clicked
        )
    if state.all_columns and len(table) > len(top):
        st.dataframe(ranked(table, deciding_measure(page.learned)))


def _split_of(selection: Selection, scores: NodeScores, column_index: int) -> tuple[Tree, int]:
    """The node's real split for its own column, which may be hand-made; for any other, that column's best."""
    own = selection.tree.split_columns[selection.node] == column_index
    return (selection.tree, selection.node) if own else (scores.best_splits[column_index].stump, 0)


def _arithmetic(selection: Selection) -> None:
    scores = selection.scores()
    left, right = st.columns([2, 3])
    with left:
        column_index = selection.pick_column()
    tree, node = _split_of(selection, scores, column_index)
    if tree.is_leaf[node]:
        right.info(plain(no_split_reason(scores)))
        return
    sums = None if tree.schema.regression else scores.arithmetic(tree, node)
    table = counts_table(tree, node, sums)
    left.dataframe(table.round(4), hide_index=True)
    is_best = tree is not selection.tree or is_its_columns_best(scores)
    steps = (
        variance_steps(table)
        if sums is None
        else class_steps(sums, scores.best_splits[column_index].penalty if is_best else 0.0)
    )
    rows = "".join(
        f"<tr><th>{html.escape(name)}</th><td>{html.escape(line)}</td></tr>" for name, line in steps
    )
    right.html(f'<table class="steps">{rows}</table>')
    if scores.plan.settings.class_weight is not None:
        right.caption("These counts include the class weights.")


def distribution(selection: Selection) -> None:
    page = selection.page
    scores = selection.scores()
    column_index = selection.pick_column()
    tree, node = _split_of(selection, scores, column_index)
    column = tree.schema.columns[column_index]
    cuts = tree.node(node).cuts[:100]
    cuts = cuts[np.isfinite(cuts)]
    rows, fractions = scores.members
    values = scores.plan.data.values[column_index].take(rows)
    drawn = between_values(cuts, values)
    curve = (cuts, cuts) if column.kind == "categorical" else threshold_curve(scores, column_index)
    panes = st.columns(2 if len(curve[0]) else 1)
    with panes[0]:
        show(distribution_figure(scores, column_index, drawn, page.colours, page.dark), "distribution")
    notes = [
        f"The dashed line is the cut, at {value_text(cuts[0], column)}."
        if len(cuts) == 1
        else "Dashed lines are the cuts."
        if len(cuts)
        else ""
    ]
    if len(curve[0]):
        measure = {"gini": "fall in Gini", "variance": "variance reduction"}.get(
            page.model.settings.criterion, "information gain"
        )
        edges = scores.plan.bins.get(column_index)
        with panes[1]:
            show(
                threshold_figure(
                    curve,
                    column,
                    measure,
                    drawn,
                    between_values(np.empty(0) if edges is None else edges, values),
                    page.dark,
                ),
                "thresholds",
            )
        if edges is not None:
            gains = f"With the bins (dotted) the {measure} is {number(scores.best_splits[column_index].gain)}"
            notes.append(f"{gains}; the best single threshold gives {number(curve[1].max())}.")
    if missing := fractions[np.isnan(values)].sum():
        notes.append(f"Not drawn: {count(missing, 'row')} with no value.")
    if np.count_nonzero(selection.tree.counts[selection.node]) > MOST_CLASSES_NAMED:
        notes.append("The legend names the commonest classes; hover for the others.")
    if len(column.labels) > MOST_CATEGORIES:
        notes.append(f"At most the {MOST_CATEGORIES} commonest categories are drawn.")
    st.caption(plain(" ".join(notes)))
