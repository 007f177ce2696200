"""What a tree's errors cost, beside always guessing and at other cutoffs."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from explorer.base.arrays import Array
from explorer.evaluate.outcome import Outcome
from explorer.evaluate.study import Study
from explorer.tree.decision import TIE


class Guess(NamedTuple):
    code: int  # of the class
    cost: float  # of a row


def cheapest_guess(study: Study, costs: Array) -> Guess:
    """The one class that costs least on the training rows, and its cost on the test rows."""
    code = int(np.argmin(study.baseline.tree.outputs[0] @ costs))
    tested = study.test_outcome(study.baseline)
    return Guess(code, replace(tested, predicted=np.full(len(tested.truth), code)).cost(costs))


def cost_by_cutoff(outcome: Outcome, positive: int, negative: int, costs: Array, cutoffs: Array) -> Array:
    """For two classes: the cost of a row if `positive` is predicted from each of the `cutoffs` up."""
    order = np.argsort(outcome.outputs[:, positive])
    weights = np.ones(len(order)) if outcome.row_weights is None else outcome.row_weights[order]
    by_prediction = costs[outcome.truth[order].astype(np.int64)] * weights[:, None]
    saved_if_unflagged = np.append(0, np.cumsum(by_prediction[:, positive] - by_prediction[:, negative]))
    n_unflagged = np.searchsorted(outcome.outputs[order, positive], cutoffs - TIE)
    return (by_prediction[:, positive].sum() - saved_if_unflagged[n_unflagged]) / weights.sum()
