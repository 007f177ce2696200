"""Each column's best split at a node, and the choice among them."""

import math

from explorer.base.arrays import Array
from explorer.kernels.categories import gather_groups, split_multiway, split_two_ways
from explorer.kernels.compile import helper, inlined, merged
from explorer.kernels.entries import MISSING_RANK, rank_of
from explorer.kernels.impurity import combine, sum_entries, xlogx
from explorer.kernels.records import (
    BINNED,
    CLOSE,
    FIRST_GROUP,
    GAIN,
    GAIN_RATIO,
    KNOWN,
    LEFT,
    MISSING,
    MULTIWAY,
    ONE_VS_REST,
    TOTAL,
    Accumulators,
    Groups,
    NodeStats,
    Record,
)
from explorer.kernels.thresholds import count_cuts, scan_classes, scan_pair

# C4.5 lets a column compete whose gain is this far below the average.
AVERAGE_SLACK = 0.001


@merged
def _score_cuts(
    accumulators: Accumulators,
    stats: NodeStats,
    entries: Array,
    known: int,
    whole: Array,
    beat: float,
    out: Record,
) -> None:
    rules, sums, n_classes = accumulators.rules, accumulators.sums, len(whole) - 2
    weight, rows = sums[TOTAL, n_classes], whole[n_classes + 1]
    min_side = max(rules.min_leaf, min(rules.side_share * rows / rules.n_classes, 25.0))
    learn = rules.learned and known < len(entries)
    best = left_weight = 0.0
    out.position = -1
    for missing_left in range(2 if learn else 1):
        # With missing values on the right, the last cut parts them from all known values.
        scanned = entries[: known + 1 if learn and not missing_left else known]
        for k in range(n_classes + 2):
            sums[LEFT, k] = sums[MISSING, k] if missing_left else 0.0
        if stats.pair >= 0:
            fall, position, side = scan_pair(accumulators, stats, scanned, whole, min_side, beat)
        else:
            fall, position, side = scan_classes(accumulators, stats, scanned, whole, min_side, beat)
        if position >= 0 and (out.position < 0 or fall > best + stats.tolerance or position < out.position):
            best, left_weight, beat = fall, side, max(beat, fall - stats.tolerance)
            out.position, out.missing_branch = position, 1 - missing_left if learn else -1
    if out.position < 0:
        return
    out.gain = best / weight
    if rules.criterion == GAIN_RATIO:
        cuts = count_cuts(accumulators, entries[:known], rows, min_side)
        out.penalty = math.log2(max(cuts, 1)) / sums[TOTAL, n_classes + 1]
        out.split_info = -xlogx(accumulators.xlogx, left_weight) - xlogx(
            accumulators.xlogx, whole[n_classes] - left_weight
        )


@merged
def _score_groups(
    accumulators: Accumulators,
    stats: NodeStats,
    groups: Groups,
    style: int,
    entries: Array,
    known: int,
    whole: Array,
    out: Record,
) -> None:
    sums, n_classes = accumulators.sums, len(whole) - 2
    if style <= MULTIWAY:
        n_groups = gather_groups(accumulators, stats, groups, entries[:known])
        fall, out.missing_branch = split_multiway(accumulators, stats, groups, n_groups, whole)
    else:
        learn = accumulators.rules.learned and known < len(entries)  # then "missing" is one more group
        n_groups = gather_groups(accumulators, stats, groups, entries[: len(entries) if learn else known])
        fall = split_two_ways(accumulators, stats, groups, n_groups, whole, style == ONE_VS_REST)
        out.missing_branch = groups.branch[n_groups - 1] if learn else -1
    out.position = n_groups
    if fall < 0.0:
        return
    out.gain = fall / sums[TOTAL, n_classes]
    if accumulators.rules.criterion == GAIN_RATIO:
        right = 0.0
        for g in range(n_groups):
            weight = sums[FIRST_GROUP + g, n_classes]
            if style > MULTIWAY:
                right += weight * groups.branch[g]
            else:
                out.split_info -= xlogx(
                    accumulators.xlogx, weight + (g == out.missing_branch) * sums[MISSING, n_classes]
                )
        if style > MULTIWAY:
            out.split_info = -xlogx(accumulators.xlogx, right) - xlogx(
                accumulators.xlogx, whole[n_classes] - right
            )


@helper
def score_column(
    accumulators: Accumulators,
    stats: NodeStats,
    groups: Groups,
    style: int,
    entries: Array,
    beat: float,
    out: Record,
) -> None:
    """Fill in the candidate `out`. A cut whose fall in mass is not above `beat` may be passed over.

    For categories, `position` is the number of groups, which stay in `groups` until the next call.
    """
    sums, n_classes = accumulators.sums, accumulators.sums.shape[1] - 2
    out.gain, out.penalty, out.split_info, out.missing_branch = -1.0, 0.0, 0.0, -1
    known = len(entries)
    while known > 0 and rank_of(entries[known - 1]) == MISSING_RANK:
        known -= 1
    last = len(entries) - 1 if accumulators.rules.learned else known - 1
    if known == 0 or rank_of(entries[0]) == rank_of(entries[last]):
        return
    whole = sums[TOTAL]
    sums[MISSING, n_classes] = sums[MISSING, n_classes + 1] = 0.0
    if known < len(entries):
        sum_entries(accumulators, entries[known:], stats.mean, sums[MISSING])
        if not accumulators.rules.learned:
            whole = sums[KNOWN]
            combine(whole, sums[TOTAL], -1.0, sums[MISSING])
    if style <= BINNED:
        _score_cuts(accumulators, stats, entries, known, whole, beat, out)
    else:
        _score_groups(accumulators, stats, groups, style, entries, known, whole, out)
    if accumulators.rules.criterion == GAIN_RATIO:  # rows with a missing value are one more branch
        weight = sums[TOTAL, n_classes]
        unknown = xlogx(accumulators.xlogx, weight - whole[n_classes])
        out.split_info = (out.split_info - unknown + xlogx(accumulators.xlogx, weight)) / weight


@inlined
def _best_ratio(columns: Array, candidates: Array) -> int:
    """C4.5's choice: the highest gain ratio among the columns of at least average gain."""
    total, count = 0.0, 0
    for i in range(len(columns)):
        candidate = candidates[i]
        gain = candidate.gain - candidate.penalty
        candidate.competes = gain > CLOSE if columns[i].style <= BINNED else gain >= 0.0
        if candidate.competes and not columns[i].many_valued:
            total += gain
            count += 1
    best, chosen = 0.0, -1
    for i in range(len(columns)):
        candidate = candidates[i]
        gain = candidate.gain - candidate.penalty
        candidate.competes &= count > 0 and gain >= total / count - AVERAGE_SLACK
        if candidate.competes and gain > (best + CLOSE) * candidate.split_info > 0.0:
            best, chosen = gain / candidate.split_info, i
    return chosen


@helper
def choose_column(
    accumulators: Accumulators,
    stats: NodeStats,
    groups: Groups,
    columns: Array,
    block: Array,
    start: int,
    end: int,
    candidates: Array,
) -> int:
    """The column to split on, or -1. The first column wins a tie."""
    weight = accumulators.sums[TOTAL, accumulators.sums.shape[1] - 2]
    by_ratio = accumulators.rules.criterion == GAIN_RATIO and not accumulators.rules.probe
    beat, chosen = CLOSE * weight if accumulators.rules.criterion >= GAIN else stats.tolerance, -1
    beat = -0.5 * weight if accumulators.rules.probe else beat
    for i in range(len(columns)):
        score_column(accumulators, stats, groups, columns[i].style, block[i, start:end], beat, candidates[i])
        if not by_ratio and candidates[i].gain * weight > beat:
            beat, chosen = candidates[i].gain * weight + stats.tolerance, i
    return _best_ratio(columns, candidates) if by_ratio else chosen
