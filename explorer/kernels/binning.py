"""The best single cut of a stretch of one column, for discretization."""

import numpy as np

from explorer.base.arrays import Array
from explorer.kernels.compile import kernel
from explorer.kernels.impurity import clear, summarise
from explorer.kernels.records import FIRST_GROUP, LEFT, TOTAL, Accumulators
from explorer.kernels.thresholds import scan_classes, scan_pair


@kernel
def best_cut(
    rules: Array,
    target: Array,
    frequency: Array,
    weights: Array,
    class_weight: Array,
    xlogx: Array,
    entries: Array,
) -> int:
    """The position of the last entry left of the cut with the highest gain, or -1 if none has any."""
    sums = np.empty((FIRST_GROUP, len(class_weight) + 2), np.float64)
    accumulators = Accumulators(rules[0], target, frequency, weights, class_weight, xlogx, sums)
    stats = summarise(accumulators, entries, 0.0)
    if stats.pure:
        return -1
    clear(sums[LEFT])
    if stats.pair >= 0:
        return scan_pair(accumulators, stats, entries, sums[TOTAL], 1.0, stats.tolerance)[1]
    return scan_classes(accumulators, stats, entries, sums[TOTAL], 1.0, stats.tolerance)[1]
