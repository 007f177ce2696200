"""Which part of a tree is shown. The work depends on what is shown, not on the size of the tree."""

import heapq
from collections.abc import Callable
from dataclasses import dataclass, replace

import networkx as nx
import numpy as np

from explorer.base.arrays import Array
from explorer.tree.counts import impurity
from explorer.tree.tree import Tree

_MOST_REFUSED = 6  # nodes that did not fit, after which the room counts as full
BRANCHES_AT_ONCE = 6  # of a split with many; the smaller ones wait behind one "more" card


@dataclass(frozen=True)
class Folding:
    root: int = 0
    opened: frozenset[int] = frozenset()  # nodes whose children are shown
    widened: tuple[int, ...] = ()  # a node shows one more batch of branches each time it is listed
    pinned: frozenset[int] = frozenset()  # shown even if among the smaller branches

    def branches(self, tree: Tree, node: int) -> tuple[list[int], list[int]]:
        """The children of `node` that are shown, and those behind its "more" card.

        A branch with no rows is left out unless it is pinned, as it is in a whole tree.
        """
        children = np.array(
            [child for child in tree.children(node) if tree.rows[child] or child in self.pinned], int
        )
        room = BRANCHES_AT_ONCE * (1 + 2 * self.widened.count(node))
        if len(children) <= room + 1:
            return children.tolist(), []
        shown = np.isin(children, list(self.pinned))
        shown[np.argsort(-tree.rows[children], kind="stable")[:room]] = True
        return children[shown].tolist(), children[~shown].tolist()

    def graph(self, tree: Tree) -> nx.DiGraph:
        """The nodes that are shown. A node's "more" card is the node `~node`."""
        graph = nx.DiGraph()
        waiting = [self.root]
        graph.add_node(self.root)
        while waiting:
            node = waiting.pop()
            if node in self.opened and not tree.is_leaf[node]:
                shown, hidden = self.branches(tree, node)
                graph.add_edges_from((node, child) for child in [*shown, *([~node] if hidden else [])])
                waiting += shown
        return graph

    def hides_below(self, tree: Tree, node: int) -> bool:
        return node >= 0 and not tree.is_leaf[node] and node not in self.opened

    def unfold(self, node: int) -> "Folding":
        return replace(self, opened=self.opened | {node})

    def fold(self, node: int) -> "Folding":
        return replace(self, opened=self.opened - {node})

    def widen(self, node: int) -> "Folding":
        return replace(self, widened=(*self.widened, node))

    def reveal(self, tree: Tree, node: int, most_levels: int = 12) -> "Folding":
        """With `node` in view. If it is outside the focus or very far down, the focus moves."""
        path = tree.path(node)
        moved = 0 if len(path) <= most_levels else path[-3]
        root = self.root if self.root in path[-most_levels:] else moved
        return replace(self, root=root, opened=self.opened.union(path[:-1]), pinned=self.pinned.union(path))


def whole_tree(tree: Tree, root: int = 0) -> Folding:
    """Every node."""
    return Folding(
        root, frozenset(np.flatnonzero(~tree.is_leaf).tolist()), pinned=frozenset(range(len(tree)))
    )


def opening_view(
    tree: Tree, fits: Callable[[Folding], bool], root: int = 0, first: Array | None = None
) -> Folding:
    """The most informative part that `fits`, and at least the first split.

    Large, mixed nodes open first, and before them all those that `first` marks, highest mark first.
    """

    def urgency(node: int) -> tuple[int, float, int]:
        weighted = tree.counts[node] * tree.class_weight
        mass = tree.squared_errors[node] + impurity(weighted, "gini") * weighted.sum()
        return 0 if first is None else -int(first[node]), -float(mass), node

    folding = Folding(root)
    waiting = [urgency(root)]
    n_refused = 0
    while waiting and n_refused < _MOST_REFUSED:
        node = heapq.heappop(waiting)[2]
        if tree.is_leaf[node]:
            continue
        if node == root or fits(folding.unfold(node)):
            folding = folding.unfold(node)
            for child in folding.branches(tree, node)[0]:
                heapq.heappush(waiting, urgency(child))
        else:
            n_refused += 1
    return folding
