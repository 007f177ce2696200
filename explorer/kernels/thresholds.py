"""The best cut along one sorted column."""

import math

import numpy as np

from explorer.base.arrays import Array
from explorer.kernels.compile import helper, inlined, kernel
from explorer.kernels.entries import class_of, rank_of, row_of
from explorer.kernels.impurity import purity, rows_in, weight_of, xlogx
from explorer.kernels.records import CLOSE, ENTROPY, LEFT, NEGLIGIBLE, VARIANCE, Accumulators, NodeStats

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
    """Whether a cut after entry `i` lies between two values, and leaves enough rows on each side."""
    between_values = rank_of(entries[i]) != rank_of(entries[i + 1])
    return between_values and min(left_rows, rows - left_rows) > min_side - CLOSE


@helper
def count_cuts(accumulators: Accumulators, entries: Array, rows: float, min_side: float) -> int:
    """How many cuts C4.5 has to choose from."""
    left_rows = 0.0
    n_cuts = 0
    if not accumulators.rules.weighted:  # the sides follow from the position, so this is a vector loop
        fewest = max(int(min_side - CLOSE + 1.0), 1)
        between = entries[fewest - 1 : max(int(rows) - fewest + 1, 0)]
        for i in range(len(between) - 1):
            n_cuts += rank_of(between[i]) != rank_of(between[i + 1])
        return n_cuts
    for i in range(len(entries) - 1):
        left_rows += rows_in(accumulators, entries[i])
        n_cuts += _allowed(entries, i, left_rows, rows, min_side)
    return n_cuts


@inlined
def _count_class(entries: Array, wanted: int) -> int:
    hits = 0
    for i in range(len(entries)):
        hits += class_of(entries[i]) == wanted
    return hits


@inlined
def _hopeless(excess: float, hits: int, rate: float, left_weight: float, weight: float, bound: float) -> bool:
    """Whether no cut in the next stretch can pass `bound`, in whatever order its `hits` come."""
    most = max(excess + hits * (1.0 - rate), (STRETCH - hits) * rate - excess)
    first, last = left_weight + 1.0, left_weight + STRETCH
    return most * most < bound * min(first * (weight - first), last * (weight - last))


@inlined
def _pair_purity(table: Array, hits: float, weight: float, in_table: bool) -> float:
    """`purity` for the entropy of two classes."""
    if not in_table:
        return xlogx(table, hits) + xlogx(table, weight - hits) - xlogx(table, weight)
    n_hits, n_rows = np.uint64(np.int64(hits)), np.uint64(np.int64(weight))
    return table[n_hits] + table[n_rows - n_hits] - table[n_rows]


@inlined
def _cut_purity(
    table: Array, left_hits: float, left_weight: float, hits: float, weight: float, in_table: bool
) -> float:
    right = _pair_purity(table, hits - left_hits, weight - left_weight, in_table)
    return _pair_purity(table, left_hits, left_weight, in_table) + right


@inlined
def pair_scale(impurity: int, rate: float, weight: float) -> float:
    """What turns excess² / (W_left * W_right) into the fall in mass or, for entropy, a bound on it."""
    if impurity == ENTROPY:
        return weight / (rate * (1.0 - rate) * math.log(2.0))
    return weight if impurity == VARIANCE else 2.0 * weight


@helper
def scan_pair(
    accumulators: Accumulators, stats: NodeStats, entries: Array, whole: Array, min_side: float, beat: float
) -> tuple[float, int, float]:
    """The cut with the largest fall in mass above `beat`, for two classes or regression.

    The left side starts as the LEFT slot. Returns the fall, the position of the last entry on the left
    (-1 if no cut is good enough) and the left side's weight.

    One running sum is enough, of the later class's weight or of the target. If the left side holds `excess`
    more of it than its share, variance falls by W * excess² / (W_left * W_right) and Gini by twice that.
    The same figure bounds the fall in entropy (G <= 2 chi²), so logarithms are taken only where the bound
    passes.
    """
    impurity = accumulators.rules.impurity
    weighted = accumulators.rules.weighted
    table = accumulators.xlogx
    n_classes = len(whole) - 2
    start = accumulators.sums[LEFT]
    total, weight, rows = whole[stats.pair], whole[n_classes], whole[n_classes + 1]
    left, left_weight, left_rows = start[stats.pair], start[n_classes], start[n_classes + 1]
    in_table = not weighted and weight < len(table)  # then so is every count, without a check
    rate = total / weight
    scale = pair_scale(impurity, rate, weight)
    before = purity(impurity, table, whole) if impurity == ENTROPY else 0.0
    best = best_weight = 0.0
    position = -1
    bound = beat / scale
    for first in range(0, len(entries) - 1, STRETCH):
        end = min(first + STRETCH, len(entries) - 1)
        if end - first == STRETCH and impurity != VARIANCE and not weighted:
            hits = _count_class(entries[first:end], stats.pair)
            hopeless = _hopeless(left - left_weight * rate, hits, rate, left_weight, weight, bound)
            if impurity == ENTROPY and not hopeless:  # at best, all of one class come before the other
                hits_first = _cut_purity(table, left + hits, left_weight + hits, total, weight, in_table)
                hits_last = _cut_purity(table, left, left_weight + STRETCH - hits, total, weight, in_table)
                hopeless = max(hits_first, hits_last) - before <= beat
            if hopeless:
                left += hits
                left_weight += STRETCH
                continue
        for i in range(first, end):
            entry = entries[np.uint64(i)]
            if impurity == VARIANCE:
                value = accumulators.target[row_of(entry)] - stats.mean
            else:
                value = 1.0 * (class_of(entry) == stats.pair)
            if weighted:
                row_weight = weight_of(accumulators, entry) * accumulators.class_weight[class_of(entry)]
                left_rows += rows_in(accumulators, entry)
                left_weight += row_weight
                left += row_weight * value
            else:
                left_weight += 1.0
                left += value
            excess = left - left_weight * rate
            right_weight = weight - left_weight
            if excess * excess <= bound * left_weight * right_weight:
                continue
            if right_weight < NEGLIGIBLE * weight:
                continue
            if not _allowed(entries, i, left_rows if weighted else left_weight, rows, min_side):
                continue
            if impurity == ENTROPY:
                fall = _cut_purity(table, left, left_weight, total, weight, in_table) - before
            else:
                fall = scale * excess * excess / (left_weight * right_weight)
            if fall > beat:
                best = fall
                position = i
                best_weight = left_weight
                beat = fall + stats.tolerance
                bound = beat / scale
    return best, position, best_weight


@helper
def scan_classes(
    accumulators: Accumulators, stats: NodeStats, entries: Array, whole: Array, min_side: float, beat: float
) -> tuple[float, int, float]:
    """As `scan_pair`, for any number of classes.

    Each side's sum over the classes in `purity` is kept up to date, so that a row costs the same however
    many classes there are.
    """
    entropy = accumulators.rules.impurity == ENTROPY
    table = accumulators.xlogx
    n_classes = len(whole) - 2
    left = accumulators.sums[LEFT]
    weight, rows = whole[n_classes], whole[n_classes + 1]
    left_weight, left_rows = left[n_classes], left[n_classes + 1]
    before = purity(accumulators.rules.impurity, table, whole)
    left_terms = right_terms = 0.0
    for k in range(n_classes):
        right = whole[k] - left[k]
        left_terms += xlogx(table, left[k]) if entropy else left[k] * left[k]
        right_terms += xlogx(table, right) if entropy else right * right
    best = best_weight = 0.0
    position = -1
    for i in range(len(entries) - 1):
        k = class_of(entries[i])
        row_weight = weight_of(accumulators, entries[i]) * accumulators.class_weight[k]
        was_left, was_right = left[k], whole[k] - left[k]
        left[k] = was_left + row_weight
        left_rows += rows_in(accumulators, entries[i])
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
        if (
            after - before > beat
            and right_weight >= NEGLIGIBLE * weight
            and _allowed(entries, i, left_rows, rows, min_side)
        ):
            best = after - before
            position = i
            best_weight = left_weight
            beat = best + stats.tolerance
    return best, position, best_weight
