"""Whole-tree passes: renumbering, and sums up and down the branches."""

import numpy as np

from explorer.base.arrays import Array
from explorer.kernels.compile import kernel


@kernel
def compact(
    nodes: Array, keys: Array, stop: Array, out: Array, out_keys: Array, source: Array
) -> tuple[int, int]:
    """Copy what can be reached from the root, level by level, making a leaf wherever `stop` is set.

    `source` gets each copy's old number. Returns the number of nodes and of keys.
    """
    source[0] = 0
    out[0] = nodes[0]
    out[0].parent = -1
    n_nodes = 1
    n_keys = done = 0
    while done < n_nodes:
        node = out[done]
        if stop[source[done]]:
            node.column = node.other = -1
            node.n_children = node.n_keys = 0
            node.ordered = node.by_hand = False
            node.stop = stop[source[done]]
        for i in range(node.n_keys):
            out_keys[n_keys + i] = keys[node.first_key + i]
        for i in range(node.n_children):
            source[n_nodes + i] = node.first_child + i
            out[n_nodes + i] = nodes[node.first_child + i]
            out[n_nodes + i].parent = done
            out[n_nodes + i].depth = node.depth + 1
        node.first_key = n_keys
        node.first_child = n_nodes
        n_keys += node.n_keys
        n_nodes += node.n_children
        done += 1
    return n_nodes, n_keys


@kernel
def add_upwards(nodes: Array, amounts: Array) -> None:
    """Add each node's row of `amounts` to all its ancestors' rows."""
    for number in range(len(nodes) - 1, 0, -1):
        for k in range(amounts.shape[1]):
            amounts[nodes[number].parent, k] += amounts[number, k]


@kernel
def least_downwards(nodes: Array, amounts: Array) -> None:
    """Lower each node's amount to the least on its path from the root."""
    for number in range(1, len(nodes)):
        amounts[number] = np.minimum(amounts[number], amounts[nodes[number].parent])


@kernel
def depth_first(nodes: Array, sizes: Array, places: Array) -> None:
    """Number the nodes in preorder, given how many each one's subtree has."""
    for number in range(len(nodes)):
        place = places[number] + 1
        for child in range(nodes[number].first_child, nodes[number].first_child + nodes[number].n_children):
            places[child] = place
            place += int(sizes[child])


@kernel
def narrow_gaps(
    nodes: Array, parents: Array, splits: Array, values: Array, leaves: Array, below: Array, above: Array
) -> None:
    """Move `below` and `above` in to the nearest of a column's `values` on each side of the cuts of `splits`.

    `leaves` are those that the values' rows reach.
    """
    extremes = np.empty((len(nodes), 2), np.float64)
    for number in range(len(nodes)):
        extremes[number, 0], extremes[number, 1] = np.inf, -np.inf
    for i in range(len(values)):
        if values[i] == values[i]:
            extremes[leaves[i], 0] = min(extremes[leaves[i], 0], values[i])
            extremes[leaves[i], 1] = max(extremes[leaves[i], 1], values[i])
    for number in range(len(nodes) - 1, 0, -1):
        extremes[parents[number], 0] = min(extremes[parents[number], 0], extremes[number, 0])
        extremes[parents[number], 1] = max(extremes[parents[number], 1], extremes[number, 1])
    for number in splits:
        node = nodes[number]
        least, most = np.inf, -np.inf
        for left in range(node.n_keys):  # from both ends, so as to reach across empty bands
            right = node.n_keys - 1 - left
            most = max(most, extremes[node.first_child + left, 1])
            least = min(least, extremes[node.first_child + right + 1, 0])
            below[node.first_key + left] = max(below[node.first_key + left], most)
            above[node.first_key + right] = min(above[node.first_key + right], least)
