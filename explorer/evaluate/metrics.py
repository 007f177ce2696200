"""Measures of a model's predictions, and how far chance could have moved them."""

from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from explorer.base.arrays import Array
from explorer.evaluate.outcome import Outcome
from explorer.evaluate.paired import CONFIDENCE


class Estimate(NamedTuple):
    """An error rate or RMSE, and its 95% interval."""

    value: float
    low: float
    high: float


class Roc(NamedTuple):
    """From flagging no row to flagging all, the likeliest first."""

    false_alarms: Array  # the share of the other class that is flagged
    recall: Array
    area: float
    prevalence: float

    @property
    def flagged(self) -> Array:
        """The share of all rows."""
        return self.prevalence * self.recall + (1 - self.prevalence) * self.false_alarms

    def lift(self, shares: Array) -> Array:
        """How many times commoner the class is among those top `shares` of the rows than among all.

        Rows of equal probability count as taken in random order.
        """
        return np.interp(shares, self.flagged, self.recall) / shares


def error_estimate(outcome: Outcome) -> Estimate:
    """Wilson's interval for a rate; for an RMSE, the roots of the t interval of the mean squared error."""
    mean = outcome.mean(outcome.losses)
    if outcome.regression:
        reach = _reach(outcome.losses, outcome)
        return Estimate(outcome.error, max(mean - reach, 0.0) ** 0.5, (mean + reach) ** 0.5)
    n_rows = outcome.effective_rows / outcome.design_effect(outcome.losses)
    return Estimate(mean, *map(float, wilson_interval(mean, n_rows)))


def cost_estimate(outcome: Outcome, costs: Array) -> Estimate:
    """The mean cost of a row, with its t interval."""
    mean = outcome.cost(costs)
    reach = _reach(outcome.costs(costs), outcome)
    return Estimate(mean, max(mean - reach, 0.0), mean + reach)


def wilson_interval(rate: Any, n_rows: Any) -> tuple[Any, Any]:
    """Of a rate or an array of them. SciPy's takes whole counts only, and an effective size is not one."""
    z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)
    middle = rate * n_rows + z**2 / 2
    reach = z * np.sqrt(rate * (1 - rate) * n_rows + z**2 / 4)
    low, high = ((middle + sign * reach) / (n_rows + z**2) for sign in (-1, 1))
    return np.clip(low, 0, rate), np.clip(high, rate, 1)


def mean_class_error(outcome: Outcome) -> float:
    """Each class that has rows counts the same: one less the balanced accuracy."""
    counts = confusion(outcome)
    rows = counts.sum(axis=1)
    return float(1 - np.mean(counts.diagonal()[rows > 0] / rows[rows > 0]))


def beyond_noise(before: Outcome, after: Outcome, costs: Array | None = None) -> bool:
    """Whether two errors or costs on the same rows differ: McNemar's exact test or a paired t-test."""
    from scipy import stats  # slow to import

    changes = after.losses - before.losses if costs is None else after.costs(costs) - before.costs(costs)
    if after.count < 2 or not changes.any():
        return False
    if after.regression or costs is not None or after.weights is not None or after.groups is not None:
        return abs(after.mean(changes)) > _reach(changes, after)
    n_worse, n_changed = (round(after.mean(rows) * after.count) for rows in (changes > 0, changes != 0))
    return bool(stats.binomtest(n_worse, n_changed).pvalue < 1 - CONFIDENCE)


def _reach(amounts: Array, outcome: Outcome) -> float:
    """Half the width of the interval of their mean; one row gives none."""
    from scipy import stats  # slow to import

    scale = np.abs(amounts).max()  # squared errors can be too large to square again
    if outcome.count < 2 or scale == 0:
        return 0.0
    freedom = max(outcome.effective_rows / outcome.design_effect(amounts) - 1, 1.0)
    variance = outcome.mean(((amounts - outcome.mean(amounts)) / scale) ** 2)
    return float(stats.t.ppf((1 + CONFIDENCE) / 2, freedom) * np.sqrt(variance / freedom) * scale)


def confusion(outcome: Outcome) -> Array:
    """Rows counted by actual class (down) and predicted class (across), under any survey weights."""
    from sklearn.metrics import confusion_matrix  # slow to import

    return confusion_matrix(
        outcome.truth.astype(np.int64),
        outcome.predicted,
        labels=np.arange(outcome.outputs.shape[1]),
        sample_weight=outcome.row_weights,
    )


def class_scores(outcome: Outcome) -> pd.DataFrame:
    """By class code. A class never predicted has no precision, and one never present no recall: NaN."""
    from sklearn.metrics import precision_recall_fscore_support  # slow to import

    precision, recall, _, _ = precision_recall_fscore_support(
        outcome.truth.astype(np.int64),
        outcome.predicted,
        labels=np.arange(outcome.outputs.shape[1]),
        average=None,
        sample_weight=outcome.row_weights,
        zero_division=np.nan,
    )
    rows = np.bincount(outcome.truth.astype(np.int64), outcome.frequency, len(recall))
    return pd.DataFrame({"rows": rows.astype(np.int64), "precision": precision, "recall": recall})


def roc(outcome: Outcome, positive: int) -> Roc | None:
    """None unless the rows hold both the class `positive` and another."""
    from sklearn.metrics import auc, roc_curve  # slow to import

    actual = outcome.truth == positive
    if actual.all() or not actual.any():
        return None
    false_alarms, recall, _ = roc_curve(
        actual, outcome.outputs[:, positive], sample_weight=outcome.row_weights
    )
    return Roc(false_alarms, recall, float(auc(false_alarms, recall)), outcome.mean(actual))


def regression_scores(outcome: Outcome) -> dict[str, float]:
    from sklearn.metrics import mean_absolute_error, r2_score  # slow to import

    truth = outcome.truth
    predicted = outcome.predicted
    return {
        "RMSE": outcome.error,
        "MAE": float(mean_absolute_error(truth, predicted, sample_weight=outcome.row_weights)),
        "R²": float(r2_score(truth, predicted, sample_weight=outcome.row_weights))
        if np.ptp(truth) > 0
        else np.nan,
    }
