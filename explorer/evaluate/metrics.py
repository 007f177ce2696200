"""Measures of a model's predictions, and how far chance could have moved them."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from explorer.base.arrays import Array
from explorer.evaluate.paired import CONFIDENCE
from explorer.evaluate.study import Outcome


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
    from scipy import stats  # slow to import

    losses = outcome.losses
    if outcome.regression:
        reach = _reach(losses)
        return Estimate(outcome.error, max(losses.mean() - reach, 0.0) ** 0.5, (losses.mean() + reach) ** 0.5)
    interval = stats.binomtest(int(losses.sum()), len(losses)).proportion_ci(CONFIDENCE, "wilson")
    return Estimate(outcome.error, *interval)


def mean_class_error(outcome: Outcome) -> float:
    """Each class that has rows counts the same: one less the balanced accuracy."""
    return float(pd.Series(outcome.losses).groupby(outcome.truth).mean().mean())


def beyond_noise(before: Outcome, after: Outcome) -> bool:
    """Whether two errors on the same rows differ: McNemar's exact test, or a paired t-test for numbers."""
    from scipy import stats  # slow to import

    changes = after.losses - before.losses
    if len(changes) < 2 or not changes.any():
        return False
    if after.regression:
        return bool(abs(changes.mean()) > _reach(changes))
    return bool(stats.binomtest(int((changes > 0).sum()), np.count_nonzero(changes)).pvalue < 1 - CONFIDENCE)


def _reach(amounts: Array) -> float:
    """Half the width of the interval of their mean; one row gives none."""
    from scipy import stats  # slow to import

    scale = np.abs(amounts).max()  # squared errors can be too large to square again
    if len(amounts) < 2 or scale == 0:
        return 0.0
    return float(stats.t.ppf((1 + CONFIDENCE) / 2, len(amounts) - 1) * stats.sem(amounts / scale) * scale)


def confusion(outcome: Outcome) -> Array:
    """Rows counted by actual class (down) and predicted class (across)."""
    from sklearn.metrics import confusion_matrix  # slow to import

    return confusion_matrix(
        outcome.truth.astype(np.int64), outcome.predicted, labels=np.arange(outcome.outputs.shape[1])
    )


def class_scores(outcome: Outcome) -> pd.DataFrame:
    """By class code. A class never predicted has no precision, and one never present no recall: NaN."""
    from sklearn.metrics import precision_recall_fscore_support  # slow to import

    precision, recall, _, rows = precision_recall_fscore_support(
        outcome.truth.astype(np.int64),
        outcome.predicted,
        labels=np.arange(outcome.outputs.shape[1]),
        average=None,
        zero_division=np.nan,
    )
    return pd.DataFrame({"rows": rows.astype(np.int64), "precision": precision, "recall": recall})


def roc(outcome: Outcome, positive: int) -> Roc | None:
    """None unless the rows hold both the class `positive` and another."""
    from sklearn.metrics import auc, roc_curve  # slow to import

    actual = outcome.truth == positive
    if actual.all() or not actual.any():
        return None
    false_alarms, recall, _ = roc_curve(actual, outcome.outputs[:, positive])
    return Roc(false_alarms, recall, float(auc(false_alarms, recall)), float(actual.mean()))


def regression_scores(outcome: Outcome) -> dict[str, float]:
    from sklearn.metrics import mean_absolute_error, r2_score  # slow to import

    truth, predicted = outcome.truth, outcome.predicted
    return {
        "RMSE": outcome.error,
        "MAE": float(mean_absolute_error(truth, predicted)),
        "R²": float(r2_score(truth, predicted)) if np.ptp(truth) > 0 else np.nan,
    }
