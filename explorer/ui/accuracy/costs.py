"""The table of what each error costs, and the cost against the cutoff."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import streamlit as st

from explorer.base.arrays import Array
from explorer.base.errors import InputError
from explorer.base.wording import number, shorten, shorten_apart
from explorer.draw.cost_curve import cost_figure
from explorer.evaluate.costs import cheapest_guess, cost_by_cutoff
from explorer.evaluate.outcome import Outcome
from explorer.model import FittedTree
from explorer.ui.shell import Page
from explorer.ui.text import plain
from explorer.ui.widgets import bound, remembered, show

_MOST_IN_A_GRID = 5  # classes; with more, one error is picked at a time
_HELP = (
    "Each leaf then predicts the class with the lowest expected cost, and pruning keeps the branches that "
    "lower it. Probabilities stay as they are. Costs take the place of a cutoff."
)


@dataclass
class CostsState:
    actual: str | None = None
    predicted: str | None = None


def set_cost(page: Page, actual: str, predicted: str, cost: float | None) -> None:
    """For a callback. None returns the cost to 1."""
    workspace = page.workspace
    earlier = page.need_study().settings(workspace.options).costs or ()
    costs = {(one, other): amount for one, other, amount in earlier}
    costs[actual, predicted] = 1.0 if cost is None else cost
    try:
        checked = page.need_study().settings({"costs": costs}).costs
    except InputError as error:
        workspace.notes.append(str(error))
        return
    if checked != (earlier or None):
        workspace.set_options("Set a cost", costs=checked, cutoff=None)


def show_cost_table(page: Page) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="costs-heading"):
        st.markdown("**Costs of errors**", help=_HELP)
        if page.model.costs is not None:
            clear = partial(page.workspace.set_options, "Clear the costs", costs=None)
            st.button("Clear the costs", type="tertiary", on_click=clear)
    if len(page.model.schema.labels) <= _MOST_IN_A_GRID:
        _grid(page)
    else:
        _one_error(page)


def _grid(page: Page) -> None:
    labels = page.model.schema.labels
    names = [plain(name) for name in shorten_apart(labels, 9)]
    with st.container(gap="xsmall", key="cost-grid"):
        corner, *headings = st.columns(len(labels) + 1, gap="xsmall", vertical_alignment="bottom", wrap=False)
        corner.caption("Actual")
        for heading, name in zip(headings, names, strict=True):
            heading.caption(f"Predicted {name}")
        for actual, name in zip(labels, names, strict=True):
            side, *cells = st.columns(len(labels) + 1, gap="xsmall", vertical_alignment="center", wrap=False)
            side.markdown(name)
            for cell, predicted in zip(cells, labels, strict=True):
                with cell:
                    _cost_box(page, actual, predicted, "collapsed")


def _one_error(page: Page) -> None:
    labels = page.model.schema.labels
    state = page.state(CostsState)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        actual = remembered(st.selectbox, "Actual", state, "actual", options=labels)
        others = [label for label in labels if label != actual]
        predicted = remembered(st.selectbox, "Predicted", state, "predicted", options=others)
        _cost_box(page, actual, predicted, "visible")
    listed = [
        f"“{shorten(one, 16)}” predicted as “{shorten(other, 16)}” costs {number(cost)}."
        for one, other, cost in page.model.settings.costs or ()
    ]
    st.caption(plain(" ".join([*listed, f"Every {'other ' * bool(listed)}error costs 1."])))


def _cost_box(page: Page, actual: str, predicted: str, label_visibility: str) -> None:
    labels = page.model.schema.labels
    row = labels.index(actual)
    column = labels.index(predicted)
    bound(
        partial(st.number_input, value=None, min_value=0.0, max_value=1e6, step=1.0, format="%.6g"),
        plain(f"Cost of {actual} predicted as {predicted}") if label_visibility == "collapsed" else "Cost",
        float(_matrix(page.model)[row, column]),
        partial(set_cost, page, actual, predicted),
        f"cost {row} {column}",
        disabled=row == column,
        label_visibility=label_visibility,
    )


def _matrix(model: FittedTree) -> Array:
    return 1.0 - np.eye(len(model.schema.labels)) if model.costs is None else model.costs


def show_cost_curve(page: Page, outcome: Outcome, height: int) -> None:
    model = page.model
    costs = _matrix(page.model)
    in_use = model.decision_rule.cutoff_of(model.positive)
    # Close together near zero, where the cutoffs of a rare class lie.
    cutoffs = np.union1d(np.linspace(0, 1, 301) ** 2, [in_use])
    curve = cost_by_cutoff(outcome, model.positive, model.negative, costs, cutoffs)
    guess = cheapest_guess(page.need_study(), costs)
    st.markdown(
        f"**Cost against cutoff** · {number(outcome.cost(costs))} a row, "
        f"and {number(guess.cost)} for always guessing",
        help="For this tree as it stands. Costs set the cutoff from the training rows, so on the test rows "
        "another may cost a little less by chance.",
    )
    show(
        cost_figure(cutoffs, curve, (in_use, outcome.cost(costs)), guess.cost, page.dark, height),
        "cost curve",
    )
