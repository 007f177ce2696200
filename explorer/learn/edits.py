"""Replaying hand edits on a grown tree."""

from collections.abc import Sequence

import numpy as np

from explorer.base.arrays import Array
from explorer.kernels.records import BY_HAND
from explorer.learn.grower import grow, node_rows
from explorer.learn.plan import Plan
from explorer.tree.edit import Edit, in_force
from explorer.tree.routing import rows_at
from explorer.tree.split import Split, split_at
from explorer.tree.tree import Tree, graft


def apply_edits(tree: Tree, plan: Plan, edits: Sequence[Edit]) -> Tree:
    """The tree with each edit made and what lies below it regrown."""
    for edit in in_force(edits):
        node = 0
        for split, branch in edit.path:
            if tree.is_leaf[node] or split_at(tree, node).test != split.test:
                tree = _force(tree, plan, node, split)
            if tree.is_leaf[node]:  # no training row comes this way any more
                break
            node = tree.children(node)[branch]
        else:
            if isinstance(edit.action, Split):
                tree = _force(tree, plan, node, edit.action)
            else:
                tree = tree.cut(np.where(np.arange(len(tree)) == node, BY_HAND, 0)).as_grown()
    return tree


def _force(tree: Tree, plan: Plan, node: int, split: Split) -> Tree:
    """Nodes are numbered level by level, so `node` and all before it keep their numbers."""
    rows, fractions = rows_at(tree, node, plan.data.values, plan.rows)
    if len(rows) == 0:
        return tree
    below = grow(plan, node_rows(plan, rows, fractions, int(tree.nodes["depth"][node])), forced=split)
    below.nodes["by_hand"][0] = True
    return graft([tree, below], [(0, node)]).as_grown()


def protected_nodes(tree: Tree) -> Array:
    """Hand-made splits and leaves and their ancestors, which pruning must leave."""
    by_hand = tree.nodes["by_hand"] | (tree.nodes["stop"] == BY_HAND)
    return tree.sum_upwards(by_hand) > 0 if by_hand.any() else by_hand
