"""The result of pruning, and the bottom-up search that several rules share."""

from dataclasses import dataclass

import numpy as np

from explorer.base.arrays import Array
from explorer.kernels.pruning import cheapest_subtree
from explorer.kernels.records import CUT, DECISION, PRUNED
from explorer.learn.edits import protected_nodes
from explorer.tree.tree import Tree


@dataclass(frozen=True, eq=False)
class Pruned:
    tree: Tree  # each node's `origin` is its number in the grown tree
    decisions: (
        Array  # by node of the grown tree: the action, and the rule's figure without and with its split
    )
    strength: float | None = None  # the alpha or minimum gain that was used


def unpruned(grown: Tree) -> Pruned:
    return Pruned(grown, np.zeros(len(grown), DECISION))


def carry_out(grown: Tree, decisions: Array, strength: float | None = None) -> Pruned:
    return Pruned(grown.cut(np.where(decisions["action"] == CUT, PRUNED, 0)), decisions, strength)


def cheapest(grown: Tree, cost: Array) -> Array:
    """Verdicts that leave the smallest subtree with the least summed `cost` of its leaves."""
    decisions = np.zeros(len(grown), DECISION)
    cheapest_subtree(grown.nodes, cost, 1e-12 * float(cost[0]), protected_nodes(grown), decisions)
    return decisions
