"""Each column's best split at a node, and the choice among them."""

import math

from explorer.base.arrays import Array
from explorer.kernels.categories import gather_groups, split_multiway, split_two_ways
from explorer.kernels.compile import helper, inlined, merged
from explorer.kernels.counting import FilledCells, list_cells, without_mean
from explorer.kernels.entries import MISSING_RANK, rank_of
from explorer.kernels.impurity import combine, sum_entries, xlogx
from explorer.kernels.records import (
    BRANCH_EACH,
    CLOSE,
    ENTROPY,
    FIRST_GROUP,
    KNOWN,
    LEFT,
    MISSING,
    ONE_CUT,
    ONE_VS_REST,
    TOTAL,
    Accumulators,
    Groups,
    NodeStats,
    NodeView,
    Problem,
    Record,
)
from explorer.kernels.thresholds import count_cuts, scan_classes, scan_pair

# C4.5 lets a column compete whose gain is this far below the average.
AVERAGE_SLACK = 0.001
# C4.5 never asks for more rows than this on each side of a cut.
LARGEST_MIN_SIDE = 25.0


@merged
def _score_cuts(
    accumulators: Accumulators,
    stats: NodeStats,
    entries: Array,
    n_known: int,
    whole: Array,
    beat: float,
    out: Record,
) -> None:
    rules = accumulators.rules
    sums = accumulators.sums
    n_classes = len(whole) - 2
    rows = whole[n_classes + 1]
    min_side = max(rules.min_leaf, min(rules.side_share * rows / rules.n_classes, LARGEST_MIN_SIDE))
    learn_side = rules.learned and n_known < len(entries)
    best = left_weight = 0.0
    out.position = -1
    for missing_left in range(2 if learn_side else 1):
        # With missing values on the right, the last cut separates them from all known values.
        scanned = entries[: n_known + 1 if learn_side and not missing_left else n_known]
        for k in range(n_classes + 2):
            sums[LEFT, k] = sums[MISSING, k] if missing_left else 0.0
        if stats.pair >= 0:
            fall, position, side = scan_pair(accumulators, stats, scanned, whole, min_side, beat)
        else:
            fall, position, side = scan_classes(accumulators, stats, scanned, whole, min_side, beat)
        if position >= 0 and (out.position < 0 or fall > best + stats.tolerance or position < out.position):
            best = fall
            left_weight = side
            beat = max(beat, fall - stats.tolerance)
            out.position = position
            out.missing_branch = 1 - missing_left if learn_side else -1
    if out.position < 0:
        return
    out.gain = best / sums[TOTAL, n_classes]
    if rules.threshold_penalty:
        n_cuts = count_cuts(accumulators, entries[:n_known], rows, min_side)
        out.penalty = math.log2(max(n_cuts, 1)) / sums[TOTAL, n_classes + 1]
    if rules.by_ratio:
        out.split_info = _two_way_information(accumulators, left_weight, whole[n_classes])


@merged
def _score_groups(
    accumulators: Accumulators,
    stats: NodeStats,
    groups: Groups,
    style: int,
    entries: Array,
    n_known: int,
    whole: Array,
    out: Record,
) -> None:
    sums = accumulators.sums
    n_classes = len(whole) - 2
    if style in BRANCH_EACH:
        n_groups = gather_groups(accumulators, stats, groups, entries[:n_known])
        fall, out.missing_branch = split_multiway(accumulators, stats, groups, n_groups, whole)
    else:
        learn_side = accumulators.rules.learned and n_known < len(entries)  # then "missing" is one more group
        n_groups = gather_groups(
            accumulators, stats, groups, entries[: len(entries) if learn_side else n_known]
        )
        fall = split_two_ways(accumulators, stats, groups, n_groups, whole, style == ONE_VS_REST)
        out.missing_branch = groups.branch[n_groups - 1] if learn_side else -1
    out.position = n_groups
    if fall < 0.0:
        return
    out.gain = fall / sums[TOTAL, n_classes]
    if not accumulators.rules.by_ratio:
        return
    if style in BRANCH_EACH:
        for g in range(n_groups):
            joining = sums[MISSING, n_classes] if g == out.missing_branch else 0.0
            out.split_info -= xlogx(accumulators.xlogx, sums[FIRST_GROUP + g, n_classes] + joining)
    else:
        right_weight = 0.0
        for g in range(n_groups):
            right_weight += sums[FIRST_GROUP + g, n_classes] * groups.branch[g]
        out.split_info = _two_way_information(accumulators, right_weight, whole[n_classes])


@inlined
def _two_way_information(accumulators: Accumulators, side: float, weight: float) -> float:
    """The two branches' terms of the split information, which `score_column` completes."""
    return -xlogx(accumulators.xlogx, side) - xlogx(accumulators.xlogx, weight - side)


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
    sums = accumulators.sums
    n_classes = sums.shape[1] - 2
    out.gain = -1.0
    out.penalty = out.split_info = 0.0
    out.missing_branch = -1
    n_known = len(entries)
    while n_known > 0 and rank_of(entries[n_known - 1]) == MISSING_RANK:
        n_known -= 1
    last = len(entries) - 1 if accumulators.rules.learned else n_known - 1
    if n_known == 0 or rank_of(entries[0]) == rank_of(entries[last]):
        return
    whole = sums[TOTAL]
    sums[MISSING, n_classes] = sums[MISSING, n_classes + 1] = 0.0
    if n_known < len(entries):
        sum_entries(accumulators, entries[n_known:], stats.mean, sums[MISSING])
        if not accumulators.rules.learned:
            whole = sums[KNOWN]
            combine(whole, sums[TOTAL], -1.0, sums[MISSING])
    if style in ONE_CUT:
        _score_cuts(accumulators, stats, entries, n_known, whole, beat, out)
    else:
        _score_groups(accumulators, stats, groups, style, entries, n_known, whole, out)
    if accumulators.rules.by_ratio:  # rows with a missing value are one more branch
        weight = sums[TOTAL, n_classes]
        unknown = xlogx(accumulators.xlogx, weight - whole[n_classes])
        out.split_info = (out.split_info - unknown + xlogx(accumulators.xlogx, weight)) / weight


@inlined
def _best_ratio(columns: Array, candidates: Array) -> int:
    """C4.5's choice: the highest gain ratio among the columns of at least average gain."""
    total_gain = 0.0
    n_averaged = 0
    for i in range(len(columns)):
        candidate = candidates[i]
        gain = candidate.gain - candidate.penalty
        candidate.competes = gain > CLOSE if columns[i].style in ONE_CUT else gain >= 0.0
        if candidate.competes and not columns[i].many_valued:
            total_gain += gain
            n_averaged += 1
    best = 0.0
    chosen = -1
    for i in range(len(columns)):
        candidate = candidates[i]
        gain = candidate.gain - candidate.penalty
        candidate.competes &= n_averaged > 0 and gain >= total_gain / n_averaged - AVERAGE_SLACK
        if candidate.competes and gain > (best + CLOSE) * candidate.split_info > 0.0:
            best = gain / candidate.split_info
            chosen = i
    return chosen


@inlined
def choose_column(
    problem: Problem,
    accumulators: Accumulators,
    stats: NodeStats,
    groups: Groups,
    cells: FilledCells,
    rows: NodeView,
    candidates: Array,
) -> int:
    """The column to split on, or -1. The first column wins a tie. `cells` and `groups` end as its own."""
    rules = accumulators.rules
    n_columns = len(problem.columns)
    weight = accumulators.sums[TOTAL, accumulators.sums.shape[1] - 2]
    by_ratio = rules.by_ratio and not rules.probe
    beat = CLOSE * weight if rules.impurity == ENTROPY else stats.tolerance
    if rules.probe:
        beat = -0.5 * weight  # below any real gain, and above the -1 of a column with no split
    cell_stats = without_mean(stats)
    chosen = in_groups = -1
    # One more turn goes back to the chosen column. A second call would take seconds to compile.
    for turn in range(n_columns + 1):
        again = turn == n_columns
        if again and by_ratio:
            chosen = _best_ratio(problem.columns, candidates)
        i = chosen if again else turn
        if i < 0:
            break
        column = problem.columns[i]
        counted = column.slot < rows.n_counted
        if counted:
            entries = cells.entries[: list_cells(problem, column, rows.histogram, cells)]
        else:
            entries = rows.block[column.slot - rows.n_counted, rows.start : rows.end]
        if again and (column.style in ONE_CUT or i == in_groups):  # it has no groups, or they are still there
            break
        in_groups = in_groups if column.style in ONE_CUT else i
        source = cells.accumulators if counted else accumulators
        score_column(
            source, cell_stats if counted else stats, groups, column.style, entries, beat, candidates[i]
        )
        if not (again or by_ratio) and candidates[i].gain * weight > beat:
            beat = candidates[i].gain * weight + stats.tolerance
            chosen = i
    return chosen
