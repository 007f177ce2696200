"""The cost of always guessing, and the cost at each cutoff."""

import numpy as np
import pandas as pd
import pytest

from explorer.evaluate.costs import cheapest_guess, cost_by_cutoff
from explorer.evaluate.outcome import Outcome
from explorer.evaluate.study import Study
from explorer.table import as_table

COSTS = np.array([[0.0, 2.0], [9.0, 0.0]])


@pytest.mark.parametrize("positive", [0, 1])
def test_the_cost_at_each_cutoff_is_that_of_deciding_row_by_row(positive):
    random = np.random.default_rng(0)
    chances, weights = random.integers(0, 11, 200) / 10, random.random(200)
    truth = (random.random(200) < chances).astype(int)
    outputs = np.column_stack([1 - chances, chances]).round(1)
    cutoffs = np.array([0, 0.05, 0.3, 0.7, 1])
    expected = [
        np.average(
            COSTS[truth, np.where(outputs[:, positive] >= cutoff, positive, 1 - positive)], weights=weights
        )
        for cutoff in cutoffs
    ]
    outcome = Outcome(False, truth, outputs, truth, weights=weights)
    assert cost_by_cutoff(outcome, positive, COSTS, cutoffs) == pytest.approx(expected)


def test_the_cheapest_guess_can_be_the_rarer_class():
    frame = pd.DataFrame({"x": range(400), "y": ["no", "no", "no", "yes"] * 100})
    assert cheapest_guess(Study(as_table(frame), "y"), COSTS) == (1, pytest.approx(0.75 * 2))
