"""The best cut along one sorted column."""

import math

import numpy as np

from explorer.base.arrays import Array
from explorer.kernels.compile import helper, inlined, kernel
from explorer.kernels.entries import class_of, rank_of, row_of
from explorer.kernels.impurity import purity, xlogx
from explorer.kernels.records import CLOSE, GAIN, LEFT, VARIANCE, Accumulators, NodeStats

# Rows that are counted at one go, with vector instructions, to see whether they can all be passed over.
STRETCH = 32


@kernel
def tidy_cut(cut: float, low: float, high: float, step: float) -> float:
    """`cut`, made easy to read while it stays in [low, high).

    On a column of whole numbers or whole days it becomes the last value of its step. Otherwise it is
    rounded to 15 digits, which sheds the noise of binary arithmetic: 2.45, not 2.4499999999999997.
    """
    if step > 0.0:
        tidy = cut // step * step + (step - 1.0)
    else:
        digits = 14.0 - math.log10(max(abs(low), abs(high), 1e-290)) // 1.0
        scale = 10.0 ** abs(digits)
        tidy = (cut * scale + 0.5) // 1.0 / scale if digits >= 0.0 else (cut / scale + 0.5) // 1.0 * scale
    if low <= tidy < high:
        return tidy + 0.0  # no negative zero
    return cut if low <= cut < high else low


@inlined
def _allowed(entries: Array, i: int, left_rows: float, rows: float, min_side: float) -> bool:
    return (
        rank_of(entries[i]) != rank_of(entries[i + 1]) and min(left_rows, rows - left_rows) > min_side - CLOSE
    )


@helper
def count_cuts(accumulators: Accumulators, entries: Array, rows: float, min_side: float) -> int:
    """How many cuts C4.5 has to choose from."""
    weighted = accumulators.rules.weighted
    left_rows, cuts = 0.0, 0
    for i in range(len(entries) - 1):
        left_rows += accumulators.fraction[row_of(entries[i])] if weighted else 1.0
        cuts += _allowed(entries, i, left_rows, rows, min_side)
    return cuts


@inlined
def _count_class(entries: Array, wanted: int) -> int:
    hits = 0
    for i in range(STRETCH):
        hits += class_of(entries[i]) == wanted
    return hits


@inlined
def _hopeless(excess: float, hits: int, rate: float, left_weight: float, weight: float, bound: float) -> bool:
    """Whether no cut in the next stretch can pass `bound`, in whatever order its `hits` come."""
    most = max(excess + hits * (1.0 - rate), (STRETCH - hits) * rate - excess)
    first, last = left_weight + 1.0, left_weight + STRETCH
    return most * most < bound * min(first * (weight - first), last * (weight - last))


@helper
def scan_pair(
    accumulators: Accumulators, stats: NodeStats, entries: Array, whole: Array, min_side: float, beat: float
) -> tuple[float, int, float]:
    """The cut with the largest fall in mass above `beat`, for two classes or regression.

    The left side starts as the LEFT slot. Returns the fall, the position of the last entry on the left
    (-1 if no cut is good enough) and the left side's weight.

    One running sum is enough: if the left side holds `excess` more than its share, variance falls by
    W * excess² / (W_left * W_right) and Gini by twice that. The same figure bounds the fall in entropy
    (G <= 2 chi²), so logarithms are taken only where the bound passes.
    """
    criterion, weighted, table = accumulators.rules.criterion, accumulators.rules.weighted, accumulators.xlogx
    n_classes, pair, start = len(whole) - 2, stats.pair, accumulators.sums[LEFT]
    weight, rows, total = whole[n_classes], whole[n_classes + 1], whole[pair]
    left_weight, left_rows, left = start[n_classes], start[n_classes + 1], start[pair]
    rate = total / weight
    scale, before = weight if criterion == VARIANCE else 2.0 * weight, 0.0
    if criterion >= GAIN:
        scale = weight / (rate * (1.0 - rate) * math.log(2.0))
        before = purity(criterion, table, whole)
    best, position, best_weight = 0.0, -1, 0.0
    bound = beat / scale
    for first in range(0, len(entries) - 1, STRETCH):
        end = min(first + STRETCH, len(entries) - 1)
        if end - first == STRETCH and criterion != VARIANCE and not weighted:
            hits = _count_class(entries[first:end], pair)
            if _hopeless(left - left_weight * rate, hits, rate, left_weight, weight, bound):
                left, left_weight = left + hits, left_weight + STRETCH
                continue
        for i in range(first, end):
            entry = entries[np.uint64(i)]
            value = (
                accumulators.target[row_of(entry)] - stats.mean
                if criterion == VARIANCE
                else 1.0 * (class_of(entry) == pair)
            )
            if weighted:
                fraction = accumulators.fraction[row_of(entry)]
                row_weight = fraction * accumulators.class_weight[class_of(entry)]
                left_rows += fraction
                left_weight += row_weight
                left += row_weight * value
            else:
                left_weight += 1.0
                left += value
            excess, right_weight = left - left_weight * rate, weight - left_weight
            if excess * excess <= bound * left_weight * right_weight:
                continue
            if not _allowed(entries, i, left_rows if weighted else left_weight, rows, min_side):
                continue
            if criterion >= GAIN:
                right = total - left
                fall = xlogx(table, left) + xlogx(table, left_weight - left) - xlogx(table, left_weight)
                fall += (
                    xlogx(table, right)
                    + xlogx(table, right_weight - right)
                    - xlogx(table, right_weight)
                    - before
                )
            else:
                fall = scale * excess * excess / (left_weight * right_weight)
            if fall > beat:
                best, position, best_weight, beat = fall, i, left_weight, fall + stats.tolerance
                bound = beat / scale
    return best, position, best_weight


@helper
def scan_classes(
    accumulators: Accumulators, stats: NodeStats, entries: Array, whole: Array, min_side: float, beat: float
) -> tuple[float, int, float]:
    """As `scan_pair`, for any number of classes. Running sums make each row cost the same for all."""
    entropy, weighted, table = (
        accumulators.rules.criterion >= GAIN,
        accumulators.rules.weighted,
        accumulators.xlogx,
    )
    n_classes, left = len(whole) - 2, accumulators.sums[LEFT]
    weight, rows = whole[n_classes], whole[n_classes + 1]
    left_weight, left_rows = left[n_classes], left[n_classes + 1]
    before = purity(accumulators.rules.criterion, table, whole)
    left_terms = right_terms = 0.0
    for k in range(n_classes):
        right = whole[k] - left[k]
        left_terms += xlogx(table, left[k]) if entropy else left[k] * left[k]
        right_terms += xlogx(table, right) if entropy else right * right
    best, position, best_weight = 0.0, -1, 0.0
    for i in range(len(entries) - 1):
        k = class_of(entries[i])
        fraction = accumulators.fraction[row_of(entries[i])] if weighted else 1.0
        row_weight = fraction * accumulators.class_weight[k]
        was_left, was_right = left[k], whole[k] - left[k]
        left[k] = was_left + row_weight
        left_rows += fraction
        left_weight += row_weight
        right_weight = weight - left_weight
        if entropy:
            left_terms += xlogx(table, was_left + row_weight) - xlogx(table, was_left)
            right_terms += xlogx(table, was_right - row_weight) - xlogx(table, was_right)
            after = left_terms + right_terms - xlogx(table, left_weight) - xlogx(table, right_weight)
        else:
            left_terms += row_weight * (2.0 * was_left + row_weight)
            right_terms -= row_weight * (2.0 * was_right - row_weight)
            after = (left_terms * right_weight + right_terms * left_weight) / (left_weight * right_weight)
        if after - before > beat and _allowed(entries, i, left_rows, rows, min_side):
            best, position, best_weight = after - before, i, left_weight
            beat = best + stats.tolerance
    return best, position, best_weight
