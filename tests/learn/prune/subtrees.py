"""Every way of pruning a small tree, listed in full."""

from itertools import product

import numpy as np


def all_subtrees(tree, node=0):
    """Each as the tuple of its leaves."""
    if tree.is_leaf[node]:
        return [(node,)]
    below = product(*(all_subtrees(tree, child) for child in tree.children(node)))
    return [(node,), *(sum(parts, ()) for parts in below)]


def smallest_cheapest(tree, cost):
    """The leaves of the smallest subtree among those whose leaves cost least."""
    subtrees = all_subtrees(tree)
    totals = np.array([sum(cost[node] for node in leaves) for leaves in subtrees])
    return set(min((subtrees[i] for i in np.flatnonzero(totals < totals.min() + 1e-10)), key=len))


def leaves_of(tree):
    """A pruned tree's leaves, by their numbers in the grown tree."""
    return set(tree.nodes["origin"][tree.is_leaf].tolist())
