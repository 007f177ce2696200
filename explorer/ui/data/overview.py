"""The page's opening: what is predicted, the score to beat, and the target's distribution."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from explorer.base.arrays import Array
from explorer.base.errors import InputError
from explorer.base.wording import count, number, percent, shorten
from explorer.draw.class_bars import class_bars
from explorer.draw.column_histogram import column_histogram
from explorer.draw.theme import class_colours
from explorer.evaluate.study import Study
from explorer.ui.data.findings import Findings
from explorer.ui.shell import Page
from explorer.ui.state.workspace import Workspace
from explorer.ui.text import plain
from explorer.ui.widgets import lead, show
from explorer.ui.window import is_dark, is_narrow


def overview(workspace: Workspace, page: Page | None, findings: Findings) -> None:
    if is_narrow():
        words = picture = st.container(gap="xsmall")
    else:
        words, picture = st.columns([5, 4], gap="large", vertical_alignment="center")
    n_rows, n_columns = workspace.table.frame.shape
    target = f"“{shorten(workspace.target, 30)}”"
    name = shorten(workspace.table.name, 30)
    if sheet := workspace.work.sheet:
        name = f"Sheet “{shorten(sheet, 20)}” of {name}"
    sentence = f"{name} has {count(n_rows, 'row')} and {count(n_columns, 'column')}."
    study = page.study if page else None
    if study:
        sentence += (
            f" The tree predicts {target} from {len(study.schema.inputs(study.schema.columns)):,} of them."
        )
    with words:
        lead(sentence)
    if study:
        words.markdown(
            plain(_baseline(study)), help="A tree is useful only if it does better than this guess."
        )
    if n_blank := round(findings.profiles[workspace.target].missing * n_rows):
        words.caption(plain(f"Left out: {count(n_blank, 'row')} with no value for {target}."))
    dark = is_dark()
    try:
        figure = workspace.results.get(
            ("target", workspace.work.rows_key, dark), lambda: _distribution(workspace, study, dark)
        )
    except InputError:
        return  # the shell has said why
    with picture:
        show(figure, "target distribution")


def _baseline(study: Study) -> str:
    model = study.baseline
    outcome = study.test_outcome(model)
    rows = "test rows" if len(study.test) else "rows"
    guess = model.node_predictions[0]
    if study.schema.regression:
        error = number(outcome.error)
        return f"Baseline: always guessing the mean, {number(guess)}, is off by {error} (RMSE) on the {rows}."
    label = shorten(study.schema.labels[guess], 30)
    return f"Baseline: always guessing “{label}” is right for {percent(1 - outcome.error, 1)} of the {rows}."


def _distribution(workspace: Workspace, study: Study | None, dark: bool) -> go.Figure:
    """Of the rows in use, each counting as it does for the tree."""
    schema = study.schema if study else workspace.described()
    values, weights = _in_use(study) if study else (schema.encode_target(workspace.table), None)
    if schema.regression:
        return column_histogram(values, dark, 140, title=workspace.target, weights=weights)
    counts = np.bincount(values[values >= 0].astype(np.int64), weights, len(schema.labels))
    return class_bars(counts.round().astype(np.int64), class_colours(schema.labels), dark)


def _in_use(study: Study) -> tuple[Array, Array]:
    """The table's own targets, and weights that add up to the number of real rows."""
    sides = [study.train] if study.holdout.method == "file" else [study.train, study.test]
    weights = np.concatenate(
        [np.ones(len(rows)) if rows.row_weights is None else rows.row_weights for rows in sides]
    )
    return np.concatenate([rows.target for rows in sides]), weights * (
        sum(rows.count for rows in sides) / weights.sum()
    )
