"""The best single cut of a stretch of one column, for discretization."""

import numpy as np

from explorer.base.arrays import Array
from explorer.kernels.compile import kernel
from explorer.kernels.impurity import clear, sum_entries, summarise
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
    sides: Array,
) -> int:
    """The position of the last entry left of the cut with the highest gain, or -1 if none has any.

    `sides` gets a slot of sums for each side of it.
    """
    sums = np.empty((FIRST_GROUP, len(class_weight) + 2), np.float64)
    accumulators = Accumulators(rules[0], target, frequency, weights, class_weight, xlogx, sums)
    stats = summarise(accumulators, entries, 0.0)
    if stats.pure:
        return -1
    clear(sums[LEFT])
    if stats.pair >= 0:
        position = scan_pair(accumulators, stats, entries, sums[TOTAL], 1.0, stats.tolerance)[1]
    else:
        position = scan_classes(accumulators, stats, entries, sums[TOTAL], 1.0, stats.tolerance)[1]
    for side, own in enumerate((entries[: position + 1], entries[position + 1 :])):
        sum_entries(accumulators, own, stats.mean, sides[side])
    return position
