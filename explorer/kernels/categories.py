"""The best split on one column of categories or bins.

The categories present at a node are its *groups*; group g's sums are in slot FIRST_GROUP + g. Each
search returns the fall in mass (-1 if it finds no split) and leaves each group's branch in `groups`.
"""

from explorer.base.arrays import Array
from explorer.kernels.compile import helper, inlined, merged
from explorer.kernels.entries import rank_of
from explorer.kernels.impurity import clear, combine, purity, sum_entries
from explorer.kernels.records import (
    CLOSE,
    FIRST_GROUP,
    LEFT,
    MISSING,
    NEGLIGIBLE,
    SPARE,
    Accumulators,
    Groups,
    NodeStats,
)
from explorer.kernels.thresholds import pair_scale

# With three or more classes, every division of up to this many categories is tried.
EXHAUSTIVE_LIMIT = 10


@helper
def gather_groups(accumulators: Accumulators, stats: NodeStats, groups: Groups, entries: Array) -> int:
    """Sum each run of equal ranks, and return how many there are. `level` gets each run's first entry."""
    n_groups = start = 0
    while start < len(entries):
        # Exponential search for the run's end, which is quick for long and short runs alike.
        rank = rank_of(entries[start])
        last = start
        stride = 1
        while stride > 0:
            if last + stride < len(entries) and rank_of(entries[last + stride]) == rank:
                last += stride
                stride *= 2
            else:
                stride //= 2
        sum_entries(
            accumulators, entries[start : last + 1], stats.mean, accumulators.sums[FIRST_GROUP + n_groups]
        )
        groups.level[n_groups] = entries[start]
        n_groups += 1
        start = last + 1
    return n_groups


@helper
def split_multiway(
    accumulators: Accumulators, stats: NodeStats, groups: Groups, n_groups: int, whole: Array
) -> tuple[float, int]:
    """A branch a group. Also returns the group that missing values join, if a side is learned."""
    rules = accumulators.rules
    sums = accumulators.sums
    table = accumulators.xlogx
    learn_side = rules.learned and sums[MISSING, -1] > 0.0
    after = best_change = 0.0
    n_large = 0
    joined = -1
    for g in range(n_groups):
        group = sums[FIRST_GROUP + g]
        groups.branch[g] = g
        alone = purity(rules.impurity, table, group)
        after += alone
        n_large += group[-1] > rules.min_leaf - CLOSE
        if learn_side:
            combine(sums[SPARE], group, 1.0, sums[MISSING])
            change = purity(rules.impurity, table, sums[SPARE]) - alone
            if joined < 0 or change > best_change + stats.tolerance:
                joined = g
                best_change = change
    # A leaf size of 1 means no limit, so a branch that holds a fraction of a row must not bar the split.
    needed = 2 if rules.two_large_branches or rules.min_leaf <= 1.0 else max(n_groups, 2)
    if n_large < needed:
        return -1.0, -1
    return max(after + best_change - purity(rules.impurity, table, whole), 0.0), joined


@inlined
def _two_way_purity(
    impurity: int, min_leaf: float, table: Array, left: Array, whole: Array, right: Array
) -> float:
    combine(right, whole, -1.0, left)
    if min(left[-1], right[-1]) <= min_leaf - CLOSE or min(left[-2], right[-2]) < NEGLIGIBLE * whole[-2]:
        return -1e300
    return purity(impurity, table, left) + purity(impurity, table, right)


@inlined
def _is_hopeless(impurity: int, stats: NodeStats, left: Array, whole: Array, best: float) -> bool:
    """For two classes or regression, whether `scan_pair`'s bound shows that `left` falls short of `best`."""
    if stats.pair < 0:
        return False
    weight = whole[len(whole) - 2]
    left_weight = left[len(whole) - 2]
    rate = whole[stats.pair] / weight
    excess = left[stats.pair] - left_weight * rate
    return pair_scale(impurity, rate, weight) * excess * excess < best * left_weight * (weight - left_weight)


@inlined
def _lowest_bit(number: int) -> int:
    bit = 0
    while not number >> bit & 1:
        bit += 1
    return bit


@helper
def split_two_ways(
    accumulators: Accumulators, stats: NodeStats, groups: Groups, n_groups: int, whole: Array, single: bool
) -> float:
    """Two sets of groups; with `single`, one group against the rest."""
    rules = accumulators.rules
    sums = accumulators.sums
    left = sums[LEFT]
    exhaustive = not single and stats.pair < 0 and n_groups <= EXHAUSTIVE_LIMIT
    if single:
        n_trials = n_groups
    elif exhaustive:
        n_trials = (1 << (n_groups - 1)) - 1
    else:
        n_trials = n_groups - 1
        _order_groups(accumulators, stats, groups, n_groups, whole)
    before = purity(rules.impurity, accumulators.xlogx, whole)
    best = -1.0
    best_trial = -1
    clear(left)
    for trial in range(n_trials):
        # Each trial moves one group across: the next in order or, to visit every division, the one whose
        # bit changes in a Gray code.
        if single:
            left = sums[FIRST_GROUP + trial]
            if _is_hopeless(rules.impurity, stats, left, whole, best):
                continue
        elif exhaustive:
            moved = _lowest_bit(trial + 1)
            combine(left, left, -1.0 if (trial + 1) >> (moved + 1) & 1 else 1.0, sums[FIRST_GROUP + moved])
        else:
            combine(left, left, 1.0, sums[FIRST_GROUP + groups.order[trial]])
        fall = (
            _two_way_purity(rules.impurity, rules.min_leaf, accumulators.xlogx, left, whole, sums[SPARE])
            - before
        )
        if fall > -stats.tolerance and (best_trial < 0 or fall > best + stats.tolerance):
            best = max(fall, 0.0)
            best_trial = trial
    gray_code = (best_trial + 1) ^ ((best_trial + 1) >> 1)
    for g in range(n_groups):
        if single:
            groups.branch[g] = g != best_trial
        elif exhaustive:
            groups.branch[g] = gray_code >> g & 1
        else:
            groups.branch[groups.order[g]] = g > best_trial
    if not single and groups.branch[0] == 1:  # the first category goes left
        for g in range(n_groups):
            groups.branch[g] = 1 - groups.branch[g]
    return best


@merged
def _order_groups(
    accumulators: Accumulators, stats: NodeStats, groups: Groups, n_groups: int, whole: Array
) -> None:
    """Line the groups up so that a cut along the line is the best division, or a good one.

    For two classes or regression, the order of their rates or means holds the best division. For more
    classes the line is the first principal component of their class shares, by power iteration.
    """
    sums = accumulators.sums
    axis = sums[SPARE]
    position = groups.position
    order = groups.order
    n_classes = len(whole) - 2
    for k in range(n_classes):
        axis[k] = -1.0 * (k == stats.pair) if stats.pair >= 0 else whole[k] / (k + 1.0)
    for rounds_left in range(0 if stats.pair >= 0 else 6, -1, -1):
        centre = 0.0
        for g in range(n_groups):
            along = 0.0
            for k in range(n_classes):
                along += axis[k] * sums[FIRST_GROUP + g, k]
            position[g] = along / sums[FIRST_GROUP + g, n_classes]
            centre += along / whole[n_classes]
        if rounds_left:
            clear(axis)
            for g in range(n_groups):
                combine(axis, axis, (position[g] - centre) / whole[n_classes], sums[FIRST_GROUP + g])
    for g in range(n_groups):
        order[g] = g
    gap = n_groups
    while gap > 1:  # Shell sort: it allocates nothing and compiles in no time
        gap = max(gap * 5 // 11, 1)
        for i in range(gap, n_groups):
            g = order[i]
            j = i
            while j >= gap and (position[order[j - gap]], order[j - gap]) > (position[g], g):
                order[j] = order[j - gap]
                j -= gap
            order[j] = g
