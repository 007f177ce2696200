"""Sending rows down a tree. Growth, pruning, prediction and the node panel all route through here."""

import numpy as np

from explorer.base.arrays import Array
from explorer.kernels.compile import helper, inlined, kernel
from explorer.kernels.records import Record

_BATCH = 256


@inlined
def branch_of(node: Record, keys: Array, value: float) -> int:
    """The branch that `value` takes at `node`, or -1 if it counts as missing."""
    if value != value:
        return -1
    first = np.uint32(node.first_key)
    if node.n_keys == 1:
        key = keys[first]
        return int(value > key.value) if node.ordered else key.branch if value == key.value else node.other
    # Binary search for the first key that is not below the value, with no jump that depends on it.
    low = 0
    n_left = node.n_keys
    while n_left:
        half = n_left >> 1
        low += (n_left - half) * (keys[np.uint32(first + low + half)].value < value)
        n_left = half
    if node.ordered:
        return low
    return keys[first + low].branch if low < node.n_keys and keys[first + low].value == value else node.other


@helper
def _descend_batch(
    nodes: Array, keys: Array, values: Array, rows: Array, reached: Array, moving: Array
) -> None:
    """The rows go down together, a level at a time, so that their waits for memory overlap."""
    for i in range(len(rows)):
        reached[i] = 0
        moving[i] = i
    n_moving = np.uint64(len(rows))
    while n_moving:
        for j in range(n_moving):
            i = moving[j]
            node = nodes[reached[i]]
            branch = branch_of(node, keys, values[np.uint32(max(node.column, 0)), np.uint64(rows[i])])
            goes_on = (branch >= 0) & (node.column >= 0)
            reached[i] = node.first_child + branch if goes_on else reached[i]
            moving[j] = i if goes_on else _BATCH
        # In a loop of its own, since a write to a place that is not yet known would hold up those reads.
        kept = np.uint64(0)
        for i in moving[:n_moving]:
            moving[kept] = i
            kept += np.uint64(i != _BATCH)
        n_moving = kept


@kernel
def descend(nodes: Array, keys: Array, values: Array, rows: Array, reached: Array) -> None:
    """Take each of `rows` of `values` (columns, rows) as far as a leaf or a missing value."""
    moving = np.empty(_BATCH, np.uint32)
    for start in range(0, len(rows), _BATCH):
        _descend_batch(nodes, keys, values, rows[start : start + _BATCH], reached[start:], moving)


@kernel
def route(
    nodes: Array,
    keys: Array,
    values: Array,
    rows: Array,
    reached: Array,
    positions: Array,
    leaves: Array,
    fractions: Array,
) -> tuple[int, int]:
    """Send `rows` on from where `descend` left them. Returns how many rows went, and arrivals.

    An arrival is a position in `rows`, a leaf, and the fraction of the row that got there. A row with a
    missing value can arrive several times, so routing stops when the outputs have no room for every node.
    """
    waiting, waiting_fractions = np.empty(len(nodes), np.int64), np.empty(len(nodes), np.float64)
    n_arrivals = 0
    for position in range(len(rows)):
        if n_arrivals + len(nodes) > len(positions):
            return position, n_arrivals
        waiting[0], waiting_fractions[0] = reached[position], 1.0
        n_waiting = 1
        while n_waiting:
            n_waiting -= 1
            at, fraction = waiting[n_waiting], waiting_fractions[n_waiting]
            node = nodes[at]
            if node.column < 0:
                positions[n_arrivals], leaves[n_arrivals], fractions[n_arrivals] = position, at, fraction
                n_arrivals += 1
                continue
            branch = branch_of(node, keys, values[node.column, rows[position]])
            for b in range(max(branch, 0), branch + 1 if branch >= 0 else node.n_children):
                share = 1.0 if branch >= 0 else nodes[node.first_child + b].share
                if share > 0.0:
                    waiting[n_waiting], waiting_fractions[n_waiting] = node.first_child + b, fraction * share
                    n_waiting += 1
    return len(rows), n_arrivals


@kernel
def first_largest(rows: Array, tie: float, out: Array) -> None:
    """The first index in each row that is within `tie` of its largest. NumPy is slow along short rows."""
    for i in range(len(rows)):
        largest = rows[i, 0]
        for k in range(1, rows.shape[1]):
            largest = max(largest, rows[i, k])
        first = 0
        for k in range(rows.shape[1] - 1, -1, -1):
            first = k if rows[i, k] >= largest - tie else first
        out[i] = first
