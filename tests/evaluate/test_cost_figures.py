"""The cost of always guessing, and the cost at each cutoff."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import explorer
from explorer.evaluate.costs import cheapest_guess, cost_by_cutoff
from explorer.evaluate.metrics import beyond_noise
from explorer.evaluate.outcome import Outcome
from explorer.evaluate.study import Study
from explorer.explain.steps import growth_steps
from explorer.table import as_table
from tests.learn.test_costs import rare_leavers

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
    assert cost_by_cutoff(outcome, positive, 1 - positive, COSTS, cutoffs) == pytest.approx(expected)


def test_the_cheapest_guess_can_be_the_rarer_class():
    frame = pd.DataFrame({"x": range(400), "y": ["no", "no", "no", "yes"] * 100})
    assert cheapest_guess(Study(as_table(frame), "y"), COSTS) == (1, pytest.approx(0.75 * 2))


MISS = {("yes", "no"): 8}


@pytest.mark.parametrize(("own", "shared"), [({"costs": MISS}, None), ({}, MISS)])
def test_compare_scores_the_cost_once_there_are_costs(own, shared):
    frame = rare_leavers()
    contenders = {"costed": own, "likelier": {"cutoff": 0.5}, "guess": "baseline"}
    scores = explorer.compare(frame, "y", contenders=contenders, folds=4, costs=shared)
    left = frame["y"] == "yes"
    flagged = frame["plan"] == "a"
    expected = [(8 * (left & ~flagged) + (flagged & ~left)).mean(), 8 * left.mean(), 8 * left.mean()]
    assert scores.mean().tolist() == pytest.approx(expected, abs=1e-3)
    assert explorer.verdict(scores).leader == "costed" and scores.attrs["metric"] == "cost"


def test_different_costs_need_one_to_judge_by():
    with pytest.raises(explorer.InputError, match="different costs"):
        contenders = {"one": {"costs": MISS}, "other": {"costs": {("yes", "no"): 2}}}
        explorer.compare(rare_leavers(), "y", contenders=contenders)


def test_the_steps_are_measured_in_cost():
    study = Study(rare_leavers(), "y")
    model = study.fit({"costs": MISS})
    tested = study.table.frame.take(study.test.numbers)
    left, flagged = tested["y"] == "yes", tested["plan"] == "a"
    expected = [8 * left.mean(), (8 * (left & ~flagged) + (flagged & ~left)).mean()]
    assert growth_steps(model, {0}).errors(study)[:, 1] == pytest.approx(expected)


@pytest.mark.parametrize(("n_missed", "n_false_alarms", "is_beyond"), [(10, 10, True), (5, 22, False)])
def test_noise_in_a_cost_is_judged_on_the_costs(n_missed, n_false_alarms, is_beyond):
    truth = np.repeat([1, 0, 0], [n_missed, n_false_alarms, 100])
    flags = np.repeat([1, 0], [n_missed + n_false_alarms, 100])
    never, flagging = (Outcome(False, truth, np.eye(2)[said], said) for said in (0 * flags, flags))
    assert (stats.ttest_rel(COSTS[truth, 0], COSTS[truth, flags]).pvalue < 0.05) == is_beyond
    assert beyond_noise(never, flagging, COSTS) == is_beyond != beyond_noise(never, flagging)
