"""For two classes: how well the tree ranks rows, and the probability from which it flags them."""

from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from explorer.draw.ranking import lift_figure, roc_figure
from explorer.evaluate.metrics import Roc, confusion, roc
from explorer.explain.accuracy import flagging_sentence
from explorer.ui.accuracy.costs import show_cost_curve, show_cost_table
from explorer.ui.accuracy.errors import CLASS_HELP, show_class_table, show_matrices, show_small_print
from explorer.ui.accuracy.summary import BeforeAndAfter
from explorer.ui.shell import Page
from explorer.ui.text import plain
from explorer.ui.widgets import bound, show

_HEIGHT = 230
_ROC_HELP = (
    "Recall against false alarms (other rows flagged by mistake) at every cutoff. "
    "The area under it, AUC, is 1 for a perfect ranking and 0.5 for chance."
)
_LIFT_HELP = "How many times commoner the class is among the likeliest rows than among all."


def show_two_classes(page: Page, stages: BeforeAndAfter) -> None:
    _controls(page)
    st.markdown(
        plain(flagging_sentence(page.model, stages.in_use)),
        help=" ".join(f"{name.title()}: {hint}" for name, hint in CLASS_HELP.items()),
    )
    if stages.unpruned is None:
        matrices, ranking = st.columns([1, 2], gap="medium")
    else:
        matrices = st.container()
        ranking = st.container()
    with matrices:
        show_matrices(page, stages, _HEIGHT)
    with ranking:
        _ranking(page, stages)
    table, curve = st.columns([2, 3], gap="medium")
    with table:
        show_cost_table(page)
        if stages.unpruned is None:
            show_class_table(page, stages)
    with curve:
        show_cost_curve(page, stages.in_use, _HEIGHT)
    if stages.unpruned:
        show_class_table(page, stages)
    show_small_print(page, stages, "Predictions and exports follow the cutoff.")


def _controls(page: Page) -> None:
    model = page.learned
    set_options = page.workspace.set_options
    label = model.schema.labels[model.positive]
    has_costs = model.costs is not None

    def set_percentage(percentage: float | None) -> None:
        share = None if percentage is None else round(percentage / 100, 12)
        set_options("Set the cutoff", positive=label, cutoff=share)

    with st.container(horizontal=True, gap="medium", vertical_alignment="bottom"):
        bound(
            st.selectbox,
            "Class to find",
            label,
            lambda chosen: set_options("Class to find", positive=chosen, cutoff=None),
            "positive",
            options=model.schema.labels,
            width=220,
            help="The class that the curves and the cutoff are about. At first, the rarer.",
        )
        percentage = round(100 * model.decision_rule.cutoff_of(model.positive), 10)
        limits: dict[str, Any] = {"min_value": 0.0, "max_value": 100.0, "step": 1.0, "disabled": has_costs}
        hint = "A row gets that class from this probability up. Predictions and exports follow it."
        title = "Cutoff, as the costs set it" if has_costs else "Cutoff"
        bound(st.slider, title, percentage, set_percentage, "cutoff", format="%.3g%%", help=hint, **limits)
        bound(
            partial(st.number_input, value=None, format="%.6g", width=150, **limits),
            "Cutoff, %",
            percentage,
            set_percentage,
            "cutoff box",
        )
        st.button("Reset", disabled=has_costs, on_click=lambda: set_options("Reset the cutoff", cutoff=None))


def _ranking(page: Page, stages: BeforeAndAfter) -> None:
    positive = page.model.positive
    found = {name: roc(outcome, positive) for name, outcome in stages.named.items()}
    curves: dict[str, Roc] = {name: curve for name, curve in found.items() if curve}
    if not curves:
        st.info("The test rows hold only one class, so there is no ranking to measure. Raise the test share.")
        return
    counts = confusion(stages.in_use)
    others = np.delete(counts, positive, axis=0)
    rates = others[:, positive].sum() / others.sum(), counts[positive, positive] / counts[positive].sum()
    flagged = counts[:, positive].sum() / counts.sum()
    left, right = st.columns(2, gap="medium")
    with left:
        areas = " → ".join(f"{curve.area:.3f}" for curve in curves.values())
        st.markdown(f"**ROC curve** · AUC {areas}", help=_ROC_HELP)
        show(roc_figure(curves, rates, page.dark, _HEIGHT), "roc")
    with right:
        tenth = " → ".join(f"{curve.lift(np.array(0.1)):.1f}×" for curve in curves.values())
        st.markdown(f"**Lift** · in the top tenth {tenth}", help=_LIFT_HELP)
        show(lift_figure(curves, flagged, page.dark, _HEIGHT), "lift")
