"""The two searches behind every pruning rule."""

import numpy as np

from explorer.base.arrays import Array
from explorer.kernels.compile import inlined, kernel
from explorer.kernels.records import CUT


@kernel
def cheapest_subtree(nodes: Array, cost: Array, slack: float, protected: Array, decisions: Array) -> None:
    """Bottom-up, cut each node whose `cost` as a leaf is at most `slack` above that of its leaves."""
    for number in range(len(nodes) - 1, -1, -1):
        node = nodes[number]
        decision = decisions[number]
        decision.without = cost[number]
        decision.within = cost[number] if node.column < 0 else 0.0
        for child in range(node.first_child, node.first_child + node.n_children):
            is_leaf = nodes[child].column < 0 or decisions[child].action == CUT
            decision.within += cost[child] if is_leaf else decisions[child].within
        if node.column >= 0 and not protected[number] and decision.without <= decision.within + slack:
            decision.action = CUT


@inlined
def _meld(first: int, second: int, alpha: Array, links: Array) -> int:
    """Join two skew heaps that have the largest alpha on top; -1 is the empty heap."""
    top = last = -1
    while first >= 0 or second >= 0:
        if first < 0 or (second >= 0 and alpha[second] > alpha[first]):
            first, second = second, first
        if last < 0:
            top = first
        else:
            links[last, 0] = first
        if second < 0:
            break
        last = first
        first = links[last, 1]
        links[last, 1] = links[last, 0]
    return top


@kernel
def weakest_links(nodes: Array, risk: Array, protected: Array, alpha: Array) -> None:
    """The price of a leaf at which each inner node is better off as one, ancestors aside.

    A node's alpha is the risk it saves per leaf it adds, counting just those splits below that outlast
    it. Each subtree keeps its splits in a heap by alpha, so one pass upwards finds them all.
    """
    n = len(nodes)
    saved, added = np.empty(n, np.float64), np.empty(n, np.float64)
    heaps = np.empty(n, np.int64)  # the top of each subtree's heap
    links = np.empty((n, 2), np.int64)  # each node's two children within a heap
    for number in range(n - 1, -1, -1):
        node = nodes[number]
        heap = -1
        heaps[number] = links[number, 0] = links[number, 1] = -1
        if node.column < 0 or protected[number]:
            alpha[number] = 0.0 if node.column < 0 else np.inf
            continue
        saved[number] = risk[number]
        added[number] = -1.0
        for child in range(node.first_child, node.first_child + node.n_children):
            saved[number] -= risk[child]
            added[number] += nodes[child].width
            heap = _meld(heap, heaps[child], alpha, links)
        while heap >= 0 and alpha[heap] > saved[number] / added[number]:
            saved[number] += saved[heap]
            added[number] += added[heap]
            heap = _meld(links[heap, 0], links[heap, 1], alpha, links)
        alpha[number] = max(saved[number] / added[number], 0.0)
        heaps[number] = number
        links[number, 0] = heap
