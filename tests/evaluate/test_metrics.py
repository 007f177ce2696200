"""Metrics against scikit-learn's, and against hand calculations, on a model's own predictions."""

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics as sk

from explorer.evaluate import metrics
from explorer.evaluate.outcome import Outcome
from explorer.evaluate.study import Study
from explorer.table import as_table
from tests.learn.tables import random_table


def scored(target, **options):
    """The outcome, the model, and the test rows as a user would pass them to `predict`."""
    frame = random_table(0, target, gaps=0.1, n_rows=600)
    study = Study(as_table(frame), "y")
    model = study.fit(options)
    return study.test_outcome(model), model, frame.iloc[study.test.numbers]


def with_mistakes(wrong):
    wrong = np.array(wrong, dtype=int)
    return Outcome(False, np.zeros(len(wrong)), np.eye(2)[wrong], wrong)


def with_misses(misses):
    misses = np.array(misses, dtype=float)
    return Outcome(True, np.zeros(len(misses)), misses[:, None], misses)


@pytest.mark.parametrize(
    ("target", "options"),
    [
        ("three classes", {"algorithm": "c45"}),
        ("three classes", {"max_depth": 1}),
        ("two classes", {"cutoff": 0.2}),
    ],
)
def test_class_metrics(target, options):
    outcome, model, rows = scored(target, **options)
    pair = rows["y"], model.predict(rows)
    assert metrics.error_estimate(outcome).value == pytest.approx(1 - sk.accuracy_score(*pair))
    assert metrics.confusion(outcome).tolist() == sk.confusion_matrix(*pair).tolist()
    scores = metrics.class_scores(outcome)
    for name, theirs in (("precision", sk.precision_score), ("recall", sk.recall_score)):
        np.testing.assert_allclose(scores[name], theirs(*pair, average=None, zero_division=np.nan))
    assert scores["rows"].tolist() == rows["y"].value_counts().sort_index().tolist()


@pytest.mark.parametrize("positive", [0, 1])
def test_roc_and_lift(positive):
    outcome, model, rows = scored("two classes", algorithm="c45")
    label = model.schema.labels[positive]
    actual, probability = rows["y"] == label, model.predict_proba(rows)[label]
    curve = metrics.roc(outcome, positive)
    assert curve.area == pytest.approx(sk.roc_auc_score(actual, probability))
    for cutoff in probability.unique():
        top = probability >= cutoff
        assert curve.lift(np.array(top.mean())) == pytest.approx(actual[top].mean() / actual.mean())


def test_rows_of_one_class_have_no_roc_and_the_other_class_no_recall():
    outcome = with_mistakes([0, 0, 1])
    assert metrics.roc(outcome, 0) is metrics.roc(outcome, 1) is None
    assert metrics.confusion(outcome).tolist() == [[2, 1], [0, 0]]
    assert np.isnan(metrics.class_scores(outcome)["recall"][1])


def test_regression_metrics():
    outcome, model, rows = scored("number")
    pair = rows["y"], model.predict(rows)
    theirs = {"RMSE": sk.root_mean_squared_error, "MAE": sk.mean_absolute_error, "R²": sk.r2_score}
    assert metrics.regression_scores(outcome) == pytest.approx({name: f(*pair) for name, f in theirs.items()})
    squares = (pair[0] - pair[1]) ** 2
    interval = np.sqrt(stats.ttest_1samp(squares, 0).confidence_interval())
    assert metrics.error_estimate(outcome)[1:] == pytest.approx(interval)


@pytest.mark.parametrize(("wrong", "rows", "interval"), [(81, 263, (0.2553, 0.3662)), (0, 20, (0, 0.1611))])
def test_wilson_intervals(wrong, rows, interval):
    assert metrics.error_estimate(with_mistakes(np.arange(rows) < wrong))[1:] == pytest.approx(
        interval, abs=1e-4
    )


def test_one_row_or_huge_misses_give_finite_figures():
    assert metrics.error_estimate(with_misses([3])) == (3, 3, 3)
    assert np.isfinite(metrics.error_estimate(with_misses([1e100, 1e99, 0]))).all()
    assert np.isnan(metrics.regression_scores(with_misses([3]))["R²"])


@pytest.mark.parametrize(
    ("mended", "broken", "beyond"),
    [(0, 0, False), (5, 0, False), (6, 0, True), (0, 6, True), (30, 24, False)],
)
def test_only_the_rows_that_change_decide_what_is_noise(mended, broken, beyond):
    """Six changes one way have a chance of 2 in 64, and five 2 in 32."""
    before = with_mistakes([1] * mended + [0] * broken + [0, 1] * 200)
    after = with_mistakes([0] * mended + [1] * broken + [0, 1] * 200)
    assert metrics.beyond_noise(before, after) == beyond


def test_noise_in_numbers_is_a_paired_t_test():
    random, found = np.random.default_rng(0), []
    for shrink in np.linspace(0.6, 1, 20):
        before = with_misses(random.normal(size=40))
        after = with_misses(shrink * before.predicted + 0.3 * random.normal(size=40))
        found.append(metrics.beyond_noise(before, after))
        assert found[-1] == (stats.ttest_rel(before.losses, after.losses).pvalue < 0.05)
    assert set(found) == {True, False}
