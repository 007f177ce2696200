"""A place in a tree that can be found again in another tree."""

from collections.abc import Hashable
from dataclasses import dataclass
from itertools import pairwise

from explorer.tree.conditions import branch_conditions
from explorer.tree.tree import Tree


@dataclass
class Bookmark:
    branches: tuple[Hashable, ...] = ()  # from the root down
    node: int = 0  # in the tree that it was last set or found in

    def move_to(self, tree: Tree, node: int) -> None:
        # An ancestor that stands in for the node does not replace it, so Undo finds the node again.
        if node != self.node:
            steps = pairwise(tree.path(node))
            self.branches = tuple(_branches(tree, parent)[child] for parent, child in steps)
            self.node = node

    def find_in(self, tree: Tree) -> int:
        """The node, or else the nearest of its ancestors that this tree has."""
        self.node = 0
        for wanted in self.branches:
            alike = [child for child, branch in _branches(tree, self.node).items() if branch == wanted]
            if not alike:
                break
            self.node = alike[0]
        return self.node


def _branches(tree: Tree, node: int) -> dict[int, Hashable]:
    """By child, the known values that go there. Algorithms differ in how they store the same split."""
    if tree.is_leaf[node]:
        return {}
    return {
        child: (condition.column.name, condition.low, condition.high, frozenset(condition.labels))
        for child, condition in zip(tree.children(node), branch_conditions(tree, node), strict=True)
    }
