"""The corrected t-test and its wording."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import ttest_rel

import explorer
from explorer.evaluate.paired import Verdict
from explorer.ui.samples import SAMPLES


def scores_of(metric="accuracy", test_size=0.25, **columns):
    scores = pd.DataFrame(columns)
    scores.attrs = {"metric": metric, "test_size": test_size}
    return scores


def test_a_worked_example():
    """The leads are 2, 4, 3, 5 and 1 points: mean 3, variance 2.5. Tables give t(4) = 2.7764."""
    found = explorer.verdict(scores_of(test_size=0.2, B=[0.8] * 5, A=[0.82, 0.84, 0.83, 0.85, 0.81]))
    reach = 2.7764 * (2.5 * (1 / 5 + 1 / 4)) ** 0.5 / 100
    assert (found.lead, found.low, found.high) == pytest.approx((0.03, 0.03 - reach, 0.03 + reach), abs=1e-6)
    assert str(found) == "A is better than B by 3.0 points (0.1 to 5.9)."


def test_without_overlap_it_is_the_plain_paired_test():
    a, b = np.random.default_rng(0).uniform(0.7, 0.9, (2, 20))
    found = explorer.verdict(scores_of(test_size=1e-12, a=a, b=b))
    assert found.p_value == pytest.approx(ttest_rel(a, b).pvalue)


def test_many_repeats_do_not_make_a_small_lead_real():
    a, b = np.random.default_rng(0).normal(0.8, 0.03, (2, 1000))
    assert ttest_rel(a + 0.01, b).pvalue < 1e-4
    found = explorer.verdict(scores_of(a=a + 0.01, b=b))
    assert found.winner is None
    assert str(found).startswith("a and b are too close to call: a leads by ") and "(−" in str(found)


def test_a_lower_rmse_wins_and_small_units_keep_their_digits():
    scores = scores_of("rmse", high=[0.0050, 0.0052, 0.0051], low=[0.0030, 0.0031, 0.0032], worst=[9.0] * 3)
    assert str(explorer.verdict(scores)) == "low is better than high by 0.0020 in RMSE (0.0016 to 0.0024)."
    assert explorer.verdict(scores, "worst", "high").winner == "high"


@pytest.mark.slow
def test_equal_contenders_are_too_close_to_call_and_a_real_gap_is_found():
    contenders = {"one": {}, "same": {}, "reseeded": {"seed": 1}, "stump": {"max_depth": 1}}
    table = explorer.read_table(SAMPLES["Iris"].path)
    scores = explorer.compare(table, "species", contenders=contenders, repeats=50)
    same = explorer.verdict(scores, "one", "same")
    assert str(same) == "one and same are too close to call: they score the same every time."
    assert same.p_value == 1
    assert "too close to call" in str(explorer.verdict(scores, "one", "reseeded"))
    assert explorer.verdict(scores, "stump", "one").winner == "one"


@pytest.mark.parametrize(
    ("scores", "names", "message"),
    [
        (scores_of(a=[1, 1], b=[0, 1]), ("a", "c"), "no contender named “c”"),
        (scores_of(a=[1, 1], b=[0, 1]), ("a", "a"), "two different contenders"),
        (scores_of(a=[1], b=[0]), (), "at least two repeats"),
        (pd.DataFrame({"a": [1, 1], "b": [0, 1]}), (), "did not come from compare"),
    ],
)
def test_what_cannot_be_judged_is_named(scores, names, message):
    with pytest.raises(explorer.InputError, match=message):
        explorer.verdict(scores, *names)


def test_an_interval_that_just_includes_zero_shows_it():
    close = Verdict("a", "b", "accuracy", lead=0.019, low=-0.0002, high=0.0382, p_value=0.052)
    assert close.margin == "1.90 points (−0.02 to 3.82)"
