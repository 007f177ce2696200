"""The lookahead search: try a few cuts at each node, and keep the best tree of each number of leaves.

A cut is three integers: a column, and two words with a bit for each of its bins that goes left. A tree is
its cuts in preorder, with the column -1 at a leaf.
"""

from typing import NamedTuple

import numpy as np

from explorer.base.arrays import Array
from explorer.kernels.compile import helper, inlined, kernel

OTHER_BIN = 126  # a column's rarest categories, if it has too many
MISSING_BIN = 127
# How a column's bins are divided.
IN_ORDER, IN_GROUPS, SINGLY = range(3)
GINI_WEIGHT = 0.5  # the loss is the errors plus this much of the Gini mass, which breaks their many ties
_LINE_UPS = 3  # the most orders in which one column's bins are scanned
_REPEAT_DISCOUNT = 0.7  # on the gain of a column's further cuts, so that other columns get a turn


class SearchedRows(NamedTuple):
    """The rows that are searched."""

    bins: Array  # (columns, rows)
    n_bins: Array  # by column, the missing bin aside
    styles: Array  # by column
    classes: Array
    target: Array  # for regression, centred; otherwise empty
    weights: Array  # class weights included
    counts: Array  # the real rows that each stands for
    n_sums: int  # a weight for each class; for regression, the weight and the weighted target


class Effort(NamedTuple):
    """Which trees are tried."""

    widths: Array  # the cuts to try at each depth; its length limits the depth
    n_zones: int  # a column offers its best cut in each of so many equal shares of a node's weight
    min_gap: float  # the share of the weight that must lie between two cuts of one column
    leaf_price: float  # a branch is not explored if it cannot save this much
    min_split: float
    min_leaf: float
    min_gain: float


class _Scratch(NamedTuple):
    histogram: Array  # (bins, sums + 1), ending with the real rows; all 0 between uses
    total: Array
    left: Array
    line: Array  # bins, in the order of the scan
    ranks: Array  # beside `line`
    pool: Array  # (columns * zones, 3): the best cut of each zone
    gains: Array  # beside `pool`; negative where there is none
    shares: Array  # beside `pool`: of the weight, on the left
    stump: Array  # the cut with the least loss


@inlined
def _add_row(sample: SearchedRows, row: int, sums: Array, sign: float) -> None:
    weight = sign * sample.weights[row]
    sums[sample.classes[row]] += weight
    if len(sample.target):
        sums[1] += weight * sample.target[row]
    sums[sample.n_sums] += sign * sample.counts[row]


@inlined
def _figures(sample: SearchedRows, first: Array, second: Array, sign: float) -> tuple[float, float, float]:
    """For the sums `first + sign * second`: weight, impurity mass and loss. Regression omits a constant."""
    if len(sample.target):
        weight = first[0] + sign * second[0]
        total = first[1] + sign * second[1]
        mass = -total * total / weight if weight > 1e-9 else 0.0
        return weight, mass, mass
    weight = squares = largest = 0.0
    for k in range(sample.n_sums):
        amount = first[k] + sign * second[k]
        weight += amount
        squares += amount * amount
        largest = max(largest, amount)
    mass = weight - squares / weight if weight > 1e-9 else 0.0
    return weight, mass, weight - largest + GINI_WEIGHT * mass


@helper
def _line_up(sample: SearchedRows, scratch: _Scratch, column: int, turn: int) -> int:
    """Put the occupied bins in their `turn`th order and return how many they are; 0 if there is no such."""
    histogram = scratch.histogram
    line = scratch.line
    ranks = scratch.ranks
    style = sample.styles[column]
    has_missing = histogram[MISSING_BIN, sample.n_sums] > 0.0
    is_regression = len(sample.target) > 0
    if (style == IN_ORDER and turn > has_missing) or (style == SINGLY and turn > 0):
        return 0
    if style == IN_GROUPS and turn > 0 and sample.n_sums == 2:
        return 0
    size = 0
    if style == IN_ORDER and turn == 1:  # missing values on the left
        line[0] = MISSING_BIN
        size = 1
    for code in range(sample.n_bins[column]):
        line[size] = code
        size += histogram[code, sample.n_sums] > 0.0
    if has_missing and not (style == IN_ORDER and turn == 1):
        line[size] = MISSING_BIN
        size += 1
    if style == IN_GROUPS:  # by the mean, or by the rate of one of the largest classes
        leading = 1 if is_regression else _nth_largest(scratch.total[: sample.n_sums], turn)
        for i in range(size):
            code = line[i]
            rank = histogram[code, leading] / _figures(sample, histogram[code], histogram[code], 0.0)[0]
            while i > 0 and ranks[i - 1] > rank:
                line[i], ranks[i] = line[i - 1], ranks[i - 1]
                i -= 1
            line[i], ranks[i] = code, rank
    return size


@helper
def _nth_largest(amounts: Array, rank: int) -> int:
    for k in range(len(amounts)):
        ahead = 0
        for other in range(len(amounts)):
            ahead += amounts[other] > amounts[k] or (amounts[other] == amounts[k] and other < k)
        if ahead == rank:
            return k
    return 0


@helper
def _scan(
    sample: SearchedRows, effort: Effort, scratch: _Scratch, column: int, turn: int, size: int, least: float
) -> float:
    """Pool the best cuts along the line. Returns the least loss of a stump, if below `least`."""
    total = scratch.total
    left = scratch.left
    singly = sample.styles[column] == SINGLY
    weight, mass, _ = _figures(sample, total, total, 0.0)
    tolerance = 1e-10 * weight
    first_zone = (column * _LINE_UPS + turn) * effort.n_zones
    low = high = 0
    for i in range(size if singly else size - 1):
        code = scratch.line[i]
        if singly or i == 0:
            low = high = 0
            for k in range(len(left)):
                left[k] = 0.0
        for k in range(len(left)):
            left[k] += scratch.histogram[code, k]
        low |= (code < 64) << (code & 63)
        high |= (code >= 64) << (code & 63)
        if min(left[-1], total[-1] - left[-1]) < effort.min_leaf - 1e-6 or (singly and code == OTHER_BIN):
            continue
        if sample.styles[column] == IN_ORDER and code == MISSING_BIN:  # the first turn ended with this cut
            continue
        left_weight, left_mass, left_loss = _figures(sample, left, left, 0.0)
        _, right_mass, right_loss = _figures(sample, total, left, -1.0)
        gain = max(mass - left_mass - right_mass, 0.0)
        if gain < effort.min_gain * weight - tolerance:
            continue
        if left_loss + right_loss < least - tolerance:
            least = left_loss + right_loss
            scratch.stump[0], scratch.stump[1], scratch.stump[2] = column, low, high
        share = left_weight / weight
        zone = first_zone + (i % effort.n_zones if singly else int(share * (effort.n_zones - 1e-9)))
        if gain > scratch.gains[zone] + tolerance:
            scratch.gains[zone] = gain
            scratch.shares[zone] = share
            scratch.pool[zone, 0], scratch.pool[zone, 1], scratch.pool[zone, 2] = column, low, high
    return least


@helper
def _examine(
    sample: SearchedRows, effort: Effort, scratch: _Scratch, rows: Array, may_split: bool
) -> tuple[float, float]:
    """Fill the pool. Returns the node's loss as a leaf, and that of its best stump (infinite if none)."""
    histogram = scratch.histogram
    total = scratch.total
    for k in range(len(total)):
        total[k] = 0.0
    squares = 0.0
    for row in rows:
        _add_row(sample, row, total, 1.0)
        if len(sample.target):
            squares += sample.weights[row] * sample.target[row] ** 2
    weight, _, loss = _figures(sample, total, total, 0.0)
    loss = loss + squares
    least = np.inf
    if not may_split or loss <= max(effort.leaf_price, 1e-10 * weight) or total[-1] < effort.min_split - 1e-6:
        return loss, least
    for zone in range(len(scratch.gains)):
        scratch.gains[zone] = -1.0
    for column in range(len(sample.bins)):
        bins = sample.bins[column]
        for row in rows:
            _add_row(sample, row, histogram[bins[row]], 1.0)
        for turn in range(_LINE_UPS):
            size = _line_up(sample, scratch, column, turn)
            if size < 2:
                break
            least = _scan(sample, effort, scratch, column, turn, size, least)
        for k in range(len(total)):
            histogram[MISSING_BIN, k] = 0.0
        for code in range(sample.n_bins[column]):
            for k in range(len(total)):
                histogram[code, k] = 0.0
    return loss, least + squares


@helper
def _pick(effort: Effort, scratch: _Scratch, cuts: Array) -> int:
    """Take the pool's best and most different cuts, as many as fit. Returns how many."""
    gains = scratch.gains
    per_column = _LINE_UPS * effort.n_zones
    for n_cuts in range(len(cuts)):
        best = 0
        for zone in range(len(gains)):
            best = zone if gains[zone] > gains[best] + 1e-9 else best
        if gains[best] < 0.0:
            return n_cuts
        _copy(scratch.pool[best:], cuts[n_cuts:], 1)
        first = best - best % per_column
        for zone in range(first, first + per_column):
            is_near = zone == best or abs(scratch.shares[zone] - scratch.shares[best]) < effort.min_gap
            gains[zone] = -1.0 if is_near or gains[zone] < 0.0 else gains[zone] * _REPEAT_DISCOUNT
    return len(cuts)


@inlined
def _copy(source: Array, out: Array, n_cuts: int) -> None:
    for i in range(n_cuts):
        for word in range(3):
            out[i, word] = source[i, word]


@helper
def _partition(sample: SearchedRows, cut: Array, rows: Array) -> int:
    """Put the rows that go left first, and return how many they are."""
    bins = sample.bins[cut[0]]
    n_left = 0
    for i in range(len(rows)):
        row = rows[i]
        rows[i], rows[n_left] = rows[n_left], row
        n_left += cut[1 + (bins[row] >> 6)] >> (bins[row] & 63) & 1
    return n_left


@helper
def _combine(
    cut: Array, losses: Array, trees: Array, out_losses: Array, out_trees: Array, budget: int
) -> None:
    """Share each number of leaves between the two sides, whose results are in `losses` and `trees`."""
    for left in range(1, budget):
        for right in range(1, budget - left + 1 if losses[0, left] < np.inf else 0):
            loss = losses[0, left] + losses[1, right]
            if loss < out_losses[left + right] * (1.0 - 1e-10) - 1e-10:
                out_losses[left + right] = loss
                tree = out_trees[left + right]
                tree[0, 0], tree[0, 1], tree[0, 2] = cut[0], cut[1], cut[2]
                _copy(trees[0, left], tree[1:], 2 * left - 1)
                _copy(trees[1, right], tree[2 * left :], 2 * right - 1)


def make_scratch(sample: SearchedRows, effort: Effort) -> _Scratch:
    n_zones = len(sample.bins) * _LINE_UPS * effort.n_zones
    width = sample.n_sums + 1
    return _Scratch(
        histogram=np.zeros((MISSING_BIN + 1, width)),
        total=np.empty(width),
        left=np.empty(width),
        line=np.empty(MISSING_BIN + 2, np.int64),
        ranks=np.empty(MISSING_BIN + 2),
        pool=np.empty((n_zones, 3), np.int64),
        gains=np.full(n_zones, -1.0),
        shares=np.zeros(n_zones),
        stump=np.empty(3, np.int64),
    )


@kernel
def first_cuts(sample: SearchedRows, effort: Effort, scratch: _Scratch, rows: Array, cuts: Array) -> int:
    """Fill `cuts` with those worth trying at the root, by gain, and return how many there are."""
    _examine(sample, effort, scratch, rows, True)
    return _pick(effort, scratch, cuts)


@kernel
def search(
    sample: SearchedRows,
    effort: Effort,
    scratch: _Scratch,
    rows: Array,
    root_cut: Array,
    losses: Array,
    trees: Array,
    cancelled: Array,
) -> None:
    """Find the best tree of each size that starts with `root_cut`, or is a leaf or a stump.

    `losses` is (depths, 2, sizes) and `trees` (depths, 2, sizes, nodes, 3), filled with -1. They hold the
    results for both sides at each depth of the path being tried, and end with the root's at [0, 0].
    """
    n_depths = len(effort.widths) + 1
    max_leaves = losses.shape[2] - 1
    cuts = np.empty((n_depths, effort.widths.max(), 3), np.int64)
    # By depth: the node's rows, where its cut divides them, its side, its cuts, and the steps it has taken.
    start, end, middle, side, n_cuts, steps = np.empty((6, n_depths), np.int64)
    depth = 0
    start[0] = 0
    end[0] = len(rows)
    side[0] = 0
    steps[0] = -1
    while depth >= 0 and not cancelled[0]:
        own_losses = losses[depth, side[depth]]
        own_trees = trees[depth, side[depth]]
        own_rows = rows[start[depth] : end[depth]]
        budget = max_leaves - depth
        if steps[depth] < 0:
            steps[depth] = n_cuts[depth] = 0
            leaf, stump = _examine(sample, effort, scratch, own_rows, budget > 1 and depth + 1 < n_depths)
            for size in range(len(own_losses)):
                own_losses[size] = leaf if size == 1 else stump if size == 2 else np.inf
            if stump < np.inf:
                own_trees[2, 0, 0], own_trees[2, 0, 1] = scratch.stump[0], scratch.stump[1]
                own_trees[2, 0, 2] = scratch.stump[2]
            if stump < np.inf and budget > 2 and depth + 2 < n_depths:
                if depth == 0:
                    _copy(root_cut, cuts[0], 1)
                    n_cuts[0] = 1
                elif effort.widths[depth] > 1 or depth < 3 or leaf - stump >= effort.leaf_price:
                    n_cuts[depth] = _pick(effort, scratch, cuts[depth, : effort.widths[depth]])
        # Each cut takes three steps: solve the left side, solve the right side, combine them.
        turn, step = divmod(steps[depth], 3)
        steps[depth] += 1
        if turn == n_cuts[depth]:
            depth -= 1
        elif step == 2:
            _combine(cuts[depth, turn], losses[depth + 1], trees[depth + 1], own_losses, own_trees, budget)
        else:
            if step == 0:
                middle[depth] = start[depth] + _partition(sample, cuts[depth, turn], own_rows)
            start[depth + 1] = middle[depth] if step else start[depth]
            end[depth + 1] = end[depth] if step else middle[depth]
            depth += 1
            side[depth] = step
            steps[depth] = -1


@kernel
def sweep(sample: SearchedRows, leaves: Array, sums: Array, min_leaf: float, losses: Array) -> None:
    """Move the sample's first rows across a cut one by one, and note the change in loss after each.

    `leaves` is (2, rows): each row's leaf before and after. `sums` is (leaves, sums + 1), all 0. The change
    is infinite while a leaf has too few rows.
    """
    for row in range(leaves.shape[1]):
        _add_row(sample, row, sums[leaves[0, row]], 1.0)
    change = 0.0
    n_small = 0
    for leaf in range(len(sums)):
        n_small += sums[leaf, -1] < min_leaf - 1e-6
    for row in range(len(losses)):
        for turn in range(2):
            own = sums[leaves[turn, row]]
            change -= _figures(sample, own, own, 0.0)[2]
            n_small -= own[-1] < min_leaf - 1e-6
            _add_row(sample, row, own, 2.0 * turn - 1.0)
            change += _figures(sample, own, own, 0.0)[2]
            n_small += own[-1] < min_leaf - 1e-6
        losses[row] = np.inf if n_small else change
