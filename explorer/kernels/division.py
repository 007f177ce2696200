"""Passing a node's sorted lists on to its children. Nothing is ever sorted again."""

import numpy as np

from explorer.base.arrays import Array
from explorer.kernels.compile import helper, inlined
from explorer.kernels.entries import row_of
from explorer.kernels.impurity import weight_of
from explorer.kernels.records import Accumulators, Problem, Record
from explorer.kernels.routing import branch_of


@inlined
def _branch_or_last(node: Record, keys: Array, value: float) -> np.uint64:
    branch = branch_of(node, keys, value)
    return np.uint64(node.n_children if branch < 0 else branch)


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
    for i in range(len(taken) if accumulators.rules.weighted else 0):
        weights[taken[i]] += weight_of(accumulators, members[i])


@helper
def assign_branches(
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

    Rows that go down every branch get the branch after the last. If a side is to be learned and the
    search saw no missing value, the largest branch takes them.
    """
    n_children = node.n_children
    weighted = accumulators.rules.weighted
    if 0 < column.n_values < len(members):  # then each distinct value is routed once
        for rank in range(column.n_values):
            level_branches[rank] = _branch_or_last(node, keys, problem.levels[column.first_level + rank])
        ranks = problem.ranks[column.source]
        for i in range(len(members)):
            taken[i] = level_branches[ranks[np.uint64(row_of(members[i]))]]
    else:
        values = problem.values[column.source]
        for i in range(len(members)):
            taken[i] = _branch_or_last(node, keys, values[np.uint64(row_of(members[i]))])
    _count_branches(accumulators, members, taken, sizes[: n_children + 1], shares)
    known = 0.0
    largest = 0
    for b in range(n_children):
        shares[b] = shares[b] if weighted else sizes[b]
        known += shares[b]
        largest = b if shares[b] > shares[largest] else largest
    one_side = accumulators.rules.learned or known == 0.0
    side = missing_branch if missing_branch >= 0 else largest
    for b in range(n_children):
        shares[b] = 1.0 * (b == side) if one_side else shares[b] / known
    if one_side and sizes[n_children] > 0:
        sizes[side] += sizes[n_children]
        sizes[n_children] = 0
        for i in range(len(taken)):
            taken[i] = side if taken[i] == n_children else taken[i]


@inlined
def _split_list(entries: Array, sides: Array, by_row: bool, spare: Array) -> None:
    left = right = np.uint64(0)
    for i in range(len(entries)):
        entry = entries[i]
        row = row_of(entry)
        side = np.uint64(sides[row >> 6] >> (row & 63) & 1 if by_row else sides[i])
        # Writing to both sides and advancing one avoids a jump that no processor could predict.
        entries[left] = spare[right] = entry
        left += np.uint64(1) - side
        right += side
    for j in range(right):
        entries[left + j] = spare[j]


@helper
def partition_in_two(lists: Array, start: int, end: int, taken: Array, sides: Array, spare: Array) -> None:
    """Reorder each list's segment by branch, 0 or 1, keeping the order within a branch.

    The last list is that of the members, which `taken` stands beside.
    """
    members = lists[-1, start:end]
    # At one bit a row, the sides of millions of rows stay in the processor's cache.
    for i in range(len(members) if len(lists) > 1 else 0):
        word, bit = row_of(members[i]) >> 6, row_of(members[i]) & 63
        sides[word] = sides[word] & ~(1 << bit) | np.int64(taken[i]) << bit
    for i in range(len(lists) - 1):
        _split_list(lists[i, start:end], sides, True, spare)
    _split_list(members, taken, False, spare)


@helper
def partition(
    lists: Array,
    start: int,
    end: int,
    taken: Array,
    branch: Array,
    sizes: Array,
    cursors: Array,
    spare: Array,
) -> None:
    """As `partition_in_two`, for branches of the given `sizes`. `branch` is working memory, by row."""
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
