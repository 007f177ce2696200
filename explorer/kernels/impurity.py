"""Sums over rows, and the impurity that follows from them.

Searches work in *mass*, weight times impurity. A split's fall in mass, divided by the node's weight, is
its gain; leaving rows with a missing value out of the mass scales the gain by the known share.
"""

import math

import numpy as np

from explorer.base.arrays import Array
from explorer.kernels.compile import helper, inlined
from explorer.kernels.entries import class_of, row_of
from explorer.kernels.records import CLOSE, GAIN, GAIN_RATIO, TOTAL, VARIANCE, Accumulators, NodeStats


@inlined
def xlogx(table: Array, x: float) -> float:
    whole = np.uint64(max(x, 0.0))
    if whole < np.uint64(len(table)) and whole == x:
        return table[whole]
    return x * math.log2(x) if x > 0.0 else 0.0


@helper
def sum_entries(accumulators: Accumulators, entries: Array, mean: float, sums: Array) -> None:
    """Fill one slot of sums from `entries`."""
    n_classes = len(sums) - 2
    for k in range(n_classes):
        sums[k] = 0.0
    weighted, regression = accumulators.rules.weighted, accumulators.rules.criterion == VARIANCE
    rows = weight = deviation = 0.0
    if n_classes == 2 and not weighted:  # a plain count, which takes vector instructions
        hits = 0
        for i in range(len(entries)):
            hits += class_of(entries[i])
        sums[0], sums[1], sums[2], sums[3] = len(entries) - hits, hits, len(entries), len(entries)
        return
    for entry in entries:
        fraction = accumulators.fraction[row_of(entry)] if weighted else 1.0
        rows += fraction
        if regression:
            deviation += fraction * (accumulators.target[row_of(entry)] - mean)
        else:
            sums[class_of(entry)] += fraction
    for k in range(n_classes):
        sums[k] *= accumulators.class_weight[k]
        weight += sums[k]
    if regression:
        sums[0], weight = deviation, rows
    sums[n_classes], sums[n_classes + 1] = weight, rows


@inlined
def combine(out: Array, first: Array, sign: float, second: Array) -> None:
    for k in range(len(out)):
        out[k] = first[k] + sign * second[k]


@helper
def purity(criterion: int, table: Array, sums: Array) -> float:
    """Minus the mass, up to a term that no split changes."""
    n_classes = len(sums) - 2
    total = 0.0
    if criterion >= GAIN:
        for k in range(n_classes):
            total += xlogx(table, sums[k])
        return total - xlogx(table, sums[n_classes])
    for k in range(n_classes):
        total += sums[k] * sums[k]
    return total / sums[n_classes]


@helper
def summarise(accumulators: Accumulators, members: Array) -> tuple[NodeStats, bool, float]:
    """Fill the TOTAL slot. Returns the search's constants, whether the rows all agree, and their mass."""
    rules, total = accumulators.rules, accumulators.sums[TOTAL]
    n_classes = len(total) - 2
    sum_entries(accumulators, members, 0.0, total)
    weight, rows = total[n_classes], total[n_classes + 1]
    # Sums taken in another order differ by rounding, so each tolerance keeps that from deciding a tie.
    if rules.criterion == VARIANCE:
        first = accumulators.target[row_of(members[0])]
        mean, deviation, mass, pure = total[0] / rows, 0.0, 0.0, True
        for entry in members:
            value = accumulators.target[row_of(entry)]
            weighted = (value - mean) * (accumulators.fraction[row_of(entry)] if rules.weighted else 1.0)
            deviation += weighted
            mass += weighted * (value - mean)
            pure &= value == first
        total[0] = deviation
        return NodeStats(first if pure else mean, 0, 1e-11 * mass), pure, 0.0 if pure else mass
    present, pair, largest = 0, 0, 0.0
    for k in range(n_classes):
        largest = max(largest, total[k] / accumulators.class_weight[k])
        if total[k] > 0.0:
            present, pair = present + 1, k
    mass = (0.0 if rules.criterion >= GAIN else weight) - purity(rules.criterion, accumulators.xlogx, total)
    tolerance = (CLOSE if rules.criterion == GAIN_RATIO else 1e-12) * weight
    return NodeStats(0.0, pair if present <= 2 else -1, tolerance), rows - largest < CLOSE, mass
