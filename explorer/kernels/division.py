"""Passing a node's sorted lists on to its children. Nothing is ever sorted again."""

import numpy as np

from explorer.base.arrays import Array
from explorer.kernels.compile import helper, inlined
from explorer.kernels.entries import row_of
from explorer.kernels.impurity import weight_of
from explorer.kernels.records import ONE_CUT, Accumulators, NodeView, Problem, Record
from explorer.kernels.routing import branch_of
from explorer.kernels.scratch import Scratch

# How `_split_list` finds an entry's side.
_BY_POSITION, _BY_RANK, _BIT_BY_ROW = range(3)


@inlined
def _branch_or(missing_branch: int, node: Record, keys: Array, value: float) -> np.uint64:
    branch = branch_of(node, keys, value)
    return np.uint64(missing_branch if branch < 0 else branch)


@inlined
def _count_branches(
    accumulators: Accumulators, members: Array, taken: Array, sizes: Array, weights: Array
) -> None:
    for b in range(len(sizes)):
        sizes[b] = 0
        weights[b] = 0.0
        if len(sizes) <= 3:  # then a pass for each, with vector instructions, is quicker than one for all
            size = 0
            for i in range(len(taken)):
                size += taken[i] == b
            sizes[b] = size
    for i in range(len(taken) if len(sizes) > 3 else 0):
        sizes[taken[i]] += 1
    if accumulators.rules.weighted:
        for i in range(len(taken)):
            weights[taken[i]] += weight_of(accumulators, members[i])
    else:
        for b in range(len(sizes)):
            weights[b] = sizes[b]


@inlined
def _route_levels(
    problem: Problem, node: Record, keys: Array, column: Record, missing_branch: int, out: Array
) -> None:
    """The branch of each distinct value of a few-valued column."""
    for rank in range(column.n_values):
        out[rank] = _branch_or(missing_branch, node, keys, problem.levels[column.first_level + rank])


@inlined
def _share_missing(rules: Record, missing_branch: int, shares: Array) -> int:
    """Turn the branches' weights into their shares of a missing value. Returns the one that takes all, or -1.

    If a side is to be learned and the search saw no missing value, that is the largest branch.
    """
    known = 0.0
    largest = 0
    for b in range(len(shares)):
        known += shares[b]
        largest = b if shares[b] > shares[largest] else largest
    side = -1
    if rules.learned or known == 0.0:
        side = missing_branch if missing_branch >= 0 else largest
    for b in range(len(shares)):
        shares[b] = 1.0 * (b == side) if side >= 0 else shares[b] / known
    return side


@helper
def _assign_branches(
    problem: Problem,
    accumulators: Accumulators,
    node: Record,
    keys: Array,
    column: Record,
    members: Array,
    missing_branch: int,
    level_branches: Array,
    taken: Array,
    sizes: Array,
    shares: Array,
) -> None:
    """Fill in the branch `taken` by each member, and each branch's size and share of missing values.

    Rows that go down every branch get the branch after the last.
    """
    n_children = node.n_children
    if 0 < column.n_values < len(members):
        _route_levels(problem, node, keys, column, n_children, level_branches)
        ranks = problem.ranks[column.source]
        for i in range(len(members)):
            taken[i] = level_branches[ranks[np.uint64(row_of(members[i]))]]
    else:
        values = problem.values[column.source]
        for i in range(len(members)):
            taken[i] = _branch_or(n_children, node, keys, values[np.uint64(row_of(members[i]))])
    _count_branches(accumulators, members, taken, sizes[: n_children + 1], shares)
    side = _share_missing(accumulators.rules, missing_branch, shares[:n_children])
    if side >= 0 and sizes[n_children] > 0:
        sizes[side] += sizes[n_children]
        sizes[n_children] = 0
        for i in range(len(taken)):
            taken[i] = side if taken[i] == n_children else taken[i]


@inlined
def _split_list(entries: Array, kind: int, sides: Array, ranks: Array, spare: Array) -> int:
    """Put the entries of side 0 first, keeping the order on each side, and return how many they are."""
    left = right = np.uint64(0)
    for i in range(len(entries)):
        entry = entries[i]
        row = row_of(entry)
        if kind == _BIT_BY_ROW:
            side = np.uint64(sides[row >> 6] >> (row & 63) & 1)
        else:
            side = np.uint64(sides[ranks[np.uint64(row)]] if kind == _BY_RANK else sides[i])
        # Writing to both sides and advancing one avoids a jump that no processor could predict.
        entries[left] = spare[right] = entry
        left += np.uint64(1) - side
        right += side
    for j in range(right):
        entries[left + j] = spare[j]
    return int(np.int64(left))


@inlined
def _split_by_level(
    problem: Problem,
    node: Record,
    keys: Array,
    column: Record,
    members: Array,
    missing_branch: int,
    level_branches: Array,
    spare: Array,
) -> int:
    """Reorder the members for a few-valued column's two branches, and return how many take the first."""
    _route_levels(problem, node, keys, column, missing_branch, level_branches)
    return _split_list(members, _BY_RANK, level_branches, problem.ranks[column.source], spare)


@inlined
def _split_members(members: Array, taken: Array, spare: Array) -> None:
    """Reorder them by the branch `taken`, 0 or 1."""
    _split_list(members, _BY_POSITION, taken, taken, spare)


@helper
def _split_lists(
    lists: Array, start: int, end: int, guide: Array, n_left: int, sides: Array, spare: Array
) -> None:
    """Reorder each list's segment so that the rows of `guide[:n_left]` come first."""
    # At one bit a row, the sides of millions of rows stay in the processor's cache.
    for i in range(len(guide) if len(lists) else 0):
        word, bit = row_of(guide[i]) >> 6, row_of(guide[i]) & 63
        sides[word] = sides[word] & ~(1 << bit) | np.int64(i >= n_left) << bit
    for i in range(len(lists)):
        _split_list(lists[i, start:end], _BIT_BY_ROW, sides, sides, spare)


@helper
def _partition(
    lists: Array,
    start: int,
    end: int,
    taken: Array,
    branch: Array,
    sizes: Array,
    cursors: Array,
    spare: Array,
) -> None:
    """Reorder each list's segment into branches of the given `sizes`, keeping the order within a branch.

    The last list is that of the members, which `taken` stands beside. `branch` is working memory, by row.
    """
    for i, entry in enumerate(lists[-1, start:end]):
        branch[row_of(entry)] = taken[i]
    for i in range(len(lists)):
        entries = lists[i, start:end]
        offset = 0
        for b in range(len(sizes)):
            cursors[b] = offset
            offset += sizes[b]
        for entry in entries:
            b = branch[row_of(entry)]
            spare[cursors[b]] = entry
            cursors[b] += np.uint64(1)
        for j in range(len(entries)):
            entries[j] = spare[j]


@inlined
def divide(
    problem: Problem,
    scratch: Scratch,
    rows: NodeView,
    node: Record,
    keys: Array,
    column: Record,
    side: int,
    position: int,
    last_level: bool,
    row_counts: Array,
) -> None:
    """Reorder a node's rows by branch, and fill in `scratch.sizes` and `scratch.shares`.

    `side` and `position` are what the search found; a forced split has the position -1. Children that
    cannot be split need only members.
    """
    accumulators, _, _, taken, branch, sides, spare, sizes, shares, cursors = scratch
    start, end = rows.start, rows.end
    lists = rows.block[len(rows.block) - 1 if last_level else 0 :]
    guide = members = lists[-1, start:end]
    taken = taken[: len(members)]
    # The two usual cases need not look up each row's value. Without weights, no row goes both ways.
    usual = node.n_children == 2 and position >= 0 and not accumulators.rules.weighted
    at_position = usual and column.slot >= rows.n_counted and column.style in ONE_CUT and side != 0
    if at_position or (usual and 0 < column.n_values < len(members)):
        if at_position:
            guide = rows.block[column.slot - rows.n_counted, start:end]
            sizes[0] = position + 1
        else:
            sizes[0] = _split_by_level(problem, node, keys, column, members, max(side, 0), cursors, spare)
        sizes[1], sizes[2] = len(members) - sizes[0], 0
        shares[0], shares[1] = sizes[0], sizes[1]
        _share_missing(accumulators.rules, side, shares[:2])
    else:
        _assign_branches(
            problem, accumulators, node, keys, column, members, side, cursors, taken, sizes, shares
        )
        if node.n_children == 2 and sizes[2] == 0:
            _split_members(members, taken, spare)
    if node.n_children == 2 and sizes[2] == 0:
        _split_lists(lists[: len(lists) - 1 + at_position], start, end, guide, sizes[0], sides, spare)
    else:
        _partition(lists, start, end, taken, branch, sizes[: node.n_children + 1], cursors, spare)
    if accumulators.rules.weighted:
        for i in range(rows.start, rows.end):
            row_counts[i] = accumulators.row_counts[row_of(rows.block[-1, i])]


@helper
def merge(first: Array, second: Array, out: Array) -> None:
    """Merge two sorted lists; quickest if the second is the shorter."""
    i = n = np.uint64(0)
    one = np.uint64(1)  # unsigned indices need no check for a negative value
    end = np.uint64(len(first))
    for entry in second:
        while i < end and first[i] < entry:
            out[n] = first[i]
            i += one
            n += one
        out[n] = entry
        n += one
    while i < end:
        out[n] = first[i]
        i += one
        n += one
