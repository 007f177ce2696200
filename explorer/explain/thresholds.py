"""The gain that a number column would give at each threshold."""

import numpy as np

from explorer.base.arrays import Array
from explorer.learn.scores import NodeScores
from explorer.tree.tree import impurity

_SUMS_AT_MOST = 4_000_000  # thresholds times classes


def threshold_curve(scores: NodeScores, column_index: int) -> tuple[Array, Array]:
    """Thresholds between neighbouring values and the gain at each, whatever the bins and limits."""
    (rows, fractions), data, settings = scores.members, scores.plan.data, scores.plan.settings
    values, classes = data.values[column_index].take(rows), data.classes.take(rows)
    known = ~np.isnan(values)
    distinct, level = np.unique(values[known], return_inverse=True)
    if len(distinct) < 2:
        return np.empty(0), np.empty(0)
    width = len(data.schema.classes) or 2
    stride = len(distinct) * width // _SUMS_AT_MOST + 1
    n_groups = (len(distinct) - 1) // stride + 1
    group = np.full(len(rows), n_groups)  # missing values come last
    group[known] = level // stride
    if data.schema.regression:
        target = data.target.take(rows)
        amounts = (fractions, fractions * (target - np.average(target, weights=fractions)))
        sums = np.column_stack([np.bincount(group, amount, n_groups + 1) for amount in amounts])
    else:
        weights = fractions * scores.tree.class_weight[classes]
        sums = np.bincount(group * width + classes, weights, (n_groups + 1) * width).reshape(-1, width)

    def mass(side: Array) -> Array:
        if data.schema.regression:
            return -(side[..., 1] ** 2) / np.maximum(side[..., 0], 1e-300)
        return impurity(side, settings.criterion) * side.sum(axis=-1)

    running = sums[:-1].cumsum(axis=0)
    missing = sums[-1] if settings.missing == "learned" else 0.0
    left, right = running[:-1], running[-1] - running[:-1]
    after = mass(left + missing) + mass(right)
    if np.any(missing):
        after = np.minimum(after, mass(left) + mass(right + missing))
    total = fractions.sum() if data.schema.regression else sums.sum()
    above = np.arange(1, n_groups) * stride
    return distinct[above - 1] / 2 + distinct[above] / 2, np.maximum(
        mass(running[-1] + missing) - after, 0
    ) / total
