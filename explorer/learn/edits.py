"""Exchanging one branch of a tree, both as it was grown and as it is shown."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from explorer.base.arrays import Array, copied
from explorer.tree.graft import graft
from explorer.tree.tree import Stop, Tree


@dataclass(frozen=True, eq=False)
class Stages:
    """A tree before and after pruning."""

    grown: Tree
    shown: Tree  # each node's `origin` is its number in the grown tree
    decisions: Array  # see `Pruned`

    def with_branch(self, node: int, branch: "Stages") -> "Stages":
        """With `branch` in the place of a shown node."""
        grown_node, raised = self.node_in_grown(node)
        if raised is not None:  # the grown tree has no node with these rows, so it takes the raised branch
            settled = subtree(self.shown, raised).as_grown()
            as_shown = Stages(settled, settled, self.decisions[subtree(self.shown, raised).origins])
            return self.with_branch(raised, as_shown).with_branch(node, branch)
        offset = len(self.grown)
        grown = graft(
            [self.grown, with_origins(branch.grown, branch.grown.origins + offset)], [(0, grown_node)]
        )
        shown = graft([self.shown, with_origins(branch.shown, branch.shown.origins + offset)], [(0, node)])
        return renumbered(grown, shown, np.concatenate([self.decisions, branch.decisions]))

    def node_in_grown(self, node: int) -> tuple[int, int | None]:
        """The grown node that has its rows, and None; or those of a raised ancestor, and that ancestor."""
        grown_node = 0
        for parent, child in pairwise(self.shown.path(node)):
            if self.shown.origins[parent] != grown_node:
                return grown_node, parent
            grown_node = self.grown.children(grown_node)[self.shown.children(parent).index(child)]
        return grown_node, None


def renumbered(grown: Tree, shown: Tree, decisions: Array) -> Stages:
    """From two trees whose origins are positions in `decisions`."""
    numbers = np.zeros(len(decisions), np.int64)
    numbers[grown.origins] = np.arange(len(grown))
    return Stages(
        with_origins(grown, np.arange(len(grown))),
        with_origins(shown, numbers[shown.origins]),
        decisions[grown.origins],
    )


def subtree(tree: Tree, node: int) -> Tree:
    """A copy of `node` and all below it, with their origins and depths."""
    order = np.arange(len(tree))
    order[0] = node  # `cut` keeps only what the first node leads to
    return replace(tree.with_counts_of(order), nodes=tree.nodes[order]).cut()


def stem(tree: Tree, node: int) -> tuple[Tree, int]:
    """The splits on the way to `node` alone, and its number among what is left."""
    stop = np.full(len(tree), Stop.PRUNED)
    stop[tree.path(node)[:-1]] = 0
    path_only = with_origins(tree, np.arange(len(tree))).cut(stop)
    return path_only, int(np.argmax(path_only.origins == node))


def protected_nodes(tree: Tree) -> Array:
    """Hand-made splits and leaves and their ancestors, which pruning must leave."""
    by_hand = tree.nodes["by_hand"] | (tree.stops == Stop.BY_HAND)
    return tree.sum_upwards(by_hand) > 0 if by_hand.any() else by_hand


def with_origins(tree: Tree, origins: Array) -> Tree:
    nodes = copied(tree.nodes)
    nodes["origin"] = origins
    return replace(tree, nodes=nodes)
