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
    branch: Array,
    sizes: Array,
    shares: Array,
) -> None:
    """Fill in each row's `branch`, and each branch's number of entries and share of missing values.

    Rows that go down every branch get the branch after the last. If a side is to be learned and the
    search saw no missing value, the largest branch takes them.
    """
    n_children = node.n_children
    weighted = accumulators.rules.weighted
    for b in range(n_children + 1):
        sizes[b] = 0
        shares[b] = 0.0
    values = problem.values[column.source]
    ranks = problem.ranks[column.source]
    by_level = 0 < column.n_values < len(members)  # then each distinct value is routed once
    for rank in range(column.n_values if by_level else 0):
        level_branches[rank] = _branch_or_last(node, keys, problem.levels[column.first_level + rank])
    for entry in members:
        row = row_of(entry)
        taken = level_branches[ranks[row]] if by_level else _branch_or_last(node, keys, values[row])
        branch[row] = taken
        sizes[taken] += 1
        if weighted:
            shares[taken] += weight_of(accumulators, entry)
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
        for entry in members:
            if branch[row_of(entry)] == n_children:
                branch[row_of(entry)] = side


@helper
def partition_in_two(lists: Array, start: int, end: int, branch: Array, sides: Array, spare: Array) -> None:
    """Reorder each list's segment by branch, 0 or 1, keeping the order within a branch."""
    # At one bit a row, the sides of millions of rows stay in the processor's cache.
    for entry in lists[-1, start : end if len(lists) > 1 else start]:
        word, bit = row_of(entry) >> 6, row_of(entry) & 63
        sides[word] = sides[word] & ~(1 << bit) | np.int64(branch[row_of(entry)]) << bit
    for i in range(len(lists)):
        entries = lists[i, start:end]
        left = right = np.uint64(0)
        for entry in entries:
            row = row_of(entry)
            side = np.uint64(sides[row >> 6] >> (row & 63) & 1) if len(lists) > 1 else np.uint64(branch[row])
            # Writing to both sides and advancing one avoids a jump that no processor could predict.
            entries[left] = spare[right] = entry
            left += np.uint64(1) - side
            right += side
        for j in range(right):
            entries[left + j] = spare[j]


@helper
def partition(
    lists: Array, start: int, end: int, branch: Array, sizes: Array, cursors: Array, spare: Array
) -> None:
    """As `partition_in_two`, for branches of the given `sizes`."""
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
