"""The gain that a number column would give at each threshold."""

import numpy as np

from explorer.base.arrays import Array
from explorer.learn.scores import NodeScores, split_gains

_SUMS_AT_MOST = 2_000_000  # thresholds times classes; beyond this, only every so many thresholds are tried


def threshold_curve(scores: NodeScores, column_index: int) -> tuple[Array, Array]:
    """Thresholds between neighbouring values and the gain at each, whatever the bins and limits."""
    settings = scores.plan.settings
    values = scores.plan.data.values[column_index].take(scores.members[0])
    known = ~np.isnan(values)
    distinct, ranks = np.unique(values[known], return_inverse=True)
    if len(distinct) < 2:
        return np.empty(0), np.empty(0)
    stride = len(distinct) * (len(scores.tree.schema.classes) or 2) // _SUMS_AT_MOST + 1
    n_intervals = (len(distinct) - 1) // stride + 1
    intervals = np.full(len(values), n_intervals)  # missing values come last
    intervals[known] = ranks // stride
    sums = _sums(scores, intervals, n_intervals + 1)

    def gains(left: Array, right: Array) -> Array:
        sides = np.stack([left, right], axis=1)
        return split_gains(settings.criterion, sides[..., :-1], sides[..., -1], sums[:, -1].sum())

    running = sums[:-1].cumsum(axis=0)
    left, right = running[:-1], running[-1] - running[:-1]
    if settings.missing == "learned" and not known.all():
        best = np.maximum(gains(left + sums[-1], right), gains(left, right + sums[-1]))
    else:
        best = gains(left, right)
    above = np.arange(1, n_intervals) * stride
    return distinct[above - 1] / 2 + distinct[above] / 2, best


def _sums(scores: NodeScores, intervals: Array, size: int) -> Array:
    """For each interval, the weight of each class or the summed target, and then the whole weight."""
    data = scores.plan.data
    rows, fractions = scores.members
    classes = data.classes.take(rows)
    weights = scores.plan.row_weights(rows, fractions) * scores.tree.class_weight[classes]
    amounts = weights
    if data.schema.regression:
        target = data.target.take(rows)
        amounts = weights * (target - np.average(target, weights=weights))
    width = len(scores.tree.class_weight)
    totals = np.bincount(intervals * width + classes, amounts, size * width).reshape(size, width)
    return np.column_stack([totals, np.bincount(intervals, weights, size)])
