"""For two classes: how well the tree ranks rows, and the probability from which it flags them."""

import numpy as np
import streamlit as st

from explorer.base.wording import count, percent, shorten
from explorer.draw.ranking import lift_figure, roc_figure
from explorer.evaluate.metrics import Roc, confusion, roc
from explorer.ui.pruning.accuracy import CLASS_HELP
from explorer.ui.pruning.summary import outcomes, tested_rows
from explorer.ui.shell import Page
from explorer.ui.text import plain
from explorer.ui.widgets import bound, show

_ROC_HELP = (
    "Recall against false alarms (other rows flagged by mistake) at every cutoff. "
    "The area under it, AUC, is 1 for a perfect ranking and 0.5 for chance."
)
_LIFT_HELP = "How many times commoner the class is among the likeliest rows than among all."


def show_cutoff(page: Page) -> None:
    _controls(page)
    positive = page.model.positive
    before, after = page.remember("roc", lambda: [roc(each, positive) for each in outcomes(page)])
    if before is None or after is None:
        st.info("The test rows hold only one class, so there is no ranking to measure. Raise the test share.")
    else:
        _curves(page, before, after)


def _controls(page: Page) -> None:
    model, set_options = page.learned, page.workspace.set_options
    label = model.schema.labels[model.positive]
    which, slider, reset = st.columns([3, 6, 2], gap="medium", vertical_alignment="center")
    with which:
        bound(
            st.selectbox,
            "Class to find",
            label,
            lambda chosen: set_options("Class to find", positive=chosen, cutoff=None),
            "positive",
            options=model.schema.labels,
            help="The class that the curves and the cutoff are about. At first, the rarer.",
        )
    with slider:
        bound(
            st.slider,
            "Cutoff",
            0.5 if model.settings.cutoff is None else model.settings.cutoff,
            lambda cutoff: set_options("Set the cutoff", positive=label, cutoff=cutoff),
            "cutoff",
            min_value=0.0,
            max_value=1.0,
            step=0.01,
            format="percent",
            help="A row gets that class from this probability up. Predictions and exports follow it.",
        )
    reset.button(
        "Reset",
        disabled=model.settings.cutoff is None,
        on_click=lambda: set_options("Reset the cutoff", cutoff=None),
        width="stretch",
    )


def _curves(page: Page, before: Roc, after: Roc) -> None:
    positive = page.model.positive
    counts = page.remember("confusion", lambda: confusion(outcomes(page)[1]))
    rates, hits, flagged = (
        counts[:, positive] / counts.sum(axis=1),
        counts[positive, positive],
        counts[:, positive].sum(),
    )
    label = plain(shorten(page.model.schema.labels[positive], 20))
    precision = f", with a precision of **{percent(hits / flagged, 1)}**" if flagged else ""
    st.markdown(
        f"The tree flags {count(flagged, 'row')} as “{label}”: "
        f"a recall of **{percent(rates[positive], 1)}**{precision}.",
        help=" ".join(f"{name.title()}: {hint}" for name, hint in CLASS_HELP.items()),
    )
    left, right = st.columns(2, gap="medium")
    with left:
        st.markdown(f"**ROC curve** · AUC {before.area:.3f} → {after.area:.3f}", help=_ROC_HELP)
        show(roc_figure([before, after], (rates[1 - positive], rates[positive]), page.dark), "roc")
    with right:
        tenth = " → ".join(f"{curve.lift(np.array(0.1)):.1f}×" for curve in (before, after))
        st.markdown(f"**Lift** · in the top tenth {tenth}", help=_LIFT_HELP)
        show(lift_figure([before, after], flagged / counts.sum(), page.dark), "lift")
    st.caption(f"On {tested_rows(page)}. Predictions and exports follow the cutoff.")
