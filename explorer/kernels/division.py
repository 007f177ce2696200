"""Passing a node's sorted lists on to its children. Nothing is ever sorted again."""

import numpy as np

from explorer.base.arrays import Array
from explorer.kernels.compile import helper
from explorer.kernels.entries import row_of
from explorer.kernels.impurity import weight_of
from explorer.kernels.records import Accumulators, Record
from explorer.kernels.routing import branch_of


@helper
def assign_branches(
    accumulators: Accumulators,
    node: Record,
    keys: Array,
    values: Array,
    members: Array,
    missing_branch: int,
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
    for entry in members:
        row = row_of(entry)
        b = branch_of(node, keys, values[row])
        b = n_children if b < 0 else b
        branch[row] = b
        sizes[b] += 1
        if weighted:
            shares[b] += weight_of(accumulators, entry)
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
    for entry in lists[-1, start:end]:
        word, bit = row_of(entry) >> 6, row_of(entry) & 63
        sides[word] = sides[word] & ~(1 << bit) | np.int64(branch[row_of(entry)]) << bit
    for i in range(len(lists)):
        entries = lists[i, start:end]
        left = right = np.uint64(0)
        for entry in entries:
            # Writing to both sides and advancing one avoids a jump that no processor could predict.
            side = np.uint64(sides[row_of(entry) >> 6] >> (entry & 63) & 1)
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
