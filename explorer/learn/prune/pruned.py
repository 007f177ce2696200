"""The result of pruning, and the bottom-up search that several rules share."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from explorer.base.arrays import Array
from explorer.kernels.pruning import cheapest_subtree
from explorer.kernels.records import CUT, DECISION, KEPT, PRUNED, RAISED
from explorer.learn.edits import protected_nodes
from explorer.tree.tree import Tree


class Action(IntEnum):
    """What became of a split of the grown tree."""

    KEPT = KEPT
    CUT = CUT  # by the pruning rule
    RAISED = RAISED  # its largest branch took its place
    LIMITED = RAISED + 1  # cut to meet `max_leaves`
    KEPT_FOR_EDIT = RAISED + 2  # the algorithm would not split so, but a hand edit lies below
    GIVEN = RAISED + 3  # part of a saved tree that growing again does not give


@dataclass(frozen=True, eq=False)
class Pruned:
    tree: Tree  # each node's `origin` is its number in the grown tree
    # By node of the grown tree: the "action", and the rule's figure "without" the split and "within" it.
    decisions: Array
    strength: float | None = None  # the alpha or minimum gain that was used


def unpruned(grown: Tree) -> Pruned:
    return Pruned(grown, np.zeros(len(grown), DECISION))


def carry_out(grown: Tree, decisions: Array, strength: float | None = None) -> Pruned:
    return Pruned(grown.cut(np.where(decisions["action"] == CUT, PRUNED, 0)), decisions, strength)


def cheapest(grown: Tree, cost: Array) -> Array:
    """Decisions that leave the smallest subtree with the least summed `cost` of its leaves."""
    decisions = np.zeros(len(grown), DECISION)
    cheapest_subtree(grown.nodes, cost, 1e-12 * float(cost[0]), protected_nodes(grown), decisions)
    return decisions
