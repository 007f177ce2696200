"""`max_leaves`: the best subtree of at most that size."""

from dataclasses import replace

import numpy as np

from explorer.base.arrays import Array
from explorer.kernels.sizes.knapsack import best_subtree
from explorer.learn.edits import protected_nodes
from explorer.learn.prune.pruned import Action, Pruned
from explorer.tree.tree import Stop, Tree


def best_of_size(tree: Tree, cost: Array, max_leaves: int) -> Tree:
    """The subtree whose leaves have the least summed `cost`. Hand edits stay, even if they need more room."""
    protected = protected_nodes(tree) & ~tree.is_leaf
    needed = 1 + int((tree.children_sum(tree.widths) - 1)[protected].sum())
    if tree.n_leaves <= max(max_leaves, needed):
        return tree
    is_split = np.empty(len(tree), bool)
    best_subtree(tree.nodes, cost, protected, max(max_leaves, needed), 1e-12 * float(cost[0]), is_split)
    return tree.cut(np.where(is_split | tree.is_leaf, 0, Stop.PRUNED))


def limit_size(pruned: Pruned, cost: Array, max_leaves: int) -> Pruned:
    """`cost` is by node of the pruned tree. Each cut records it without and with the branches."""
    tree = pruned.tree
    limited = best_of_size(tree, cost, max_leaves)
    is_cut = ~tree.is_leaf & np.isin(tree.origins, limited.origins[limited.is_leaf])
    decisions = pruned.decisions.copy()
    cuts = tree.origins[is_cut]
    decisions["action"][cuts] = Action.LIMITED
    decisions["without"][cuts] = cost[is_cut]
    decisions["within"][cuts] = tree.sum_upwards(cost * tree.is_leaf)[is_cut]
    return replace(pruned, tree=limited, decisions=decisions)
