"""The best subtree of each size, by sharing a budget of leaves among each node's children."""

import numpy as np

from explorer.base.arrays import Array
from explorer.kernels.compile import kernel


@kernel
def best_subtree(
    nodes: Array, cost: Array, protected: Array, max_leaves: int, tolerance: float, is_split: Array
) -> None:
    """Mark the splits of the subtree of at most `max_leaves` whose leaves have the least summed `cost`.

    The smallest wins among those within `tolerance`. The `protected` splits must fit, and always stay.
    """
    # For each node, the least cost by number of leaves; and for each number of leaves that it and its
    # elder siblings have together, how many are its own.
    least = [np.empty(0, np.float64) for _ in range(len(nodes))]
    own_leaves = [np.empty(0, np.int32) for _ in range(len(nodes))]
    for number in range(len(nodes) - 1, -1, -1):
        node = nodes[number]
        together = np.empty(node.width + 1 if node.column < 0 else 1, np.float64)
        together[:] = np.inf if node.column < 0 else 0.0
        for child in range(node.first_child, node.first_child + node.n_children):
            size = min(len(together) + len(least[child]) - 1, max_leaves + 1)
            joined = np.empty(size, np.float64)
            own = np.empty(size, np.int32)
            joined[:] = np.inf
            for own_size, own_cost in enumerate(least[child]):
                for others in range(min(len(together), size - own_size) if own_cost < np.inf else 0):
                    if together[others] + own_cost < joined[others + own_size]:
                        joined[others + own_size] = together[others] + own_cost
                        own[others + own_size] = own_size
            together = joined
            own_leaves[child] = own
            least[child] = np.empty(0, np.float64)
        if node.column < 0 or not protected[number]:
            together[node.width] = cost[number]
        least[number] = together

    leaves = np.empty(len(nodes), np.int64)
    leaves[:] = 0
    for size in range(1, len(least[0])):
        if least[0][size] < least[0][leaves[0]] - tolerance:
            leaves[0] = size
    for number in range(len(nodes)):
        node = nodes[number]
        left = leaves[number]
        is_split[number] = node.column >= 0 and left > 1
        if is_split[number]:
            for child in range(node.first_child + node.n_children - 1, node.first_child - 1, -1):
                leaves[child] = own_leaves[child][left]
                left -= leaves[child]
