"""What the trainer asks of a learner, and the greedy learner behind ID3, C4.5 and CART."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Protocol

import numpy as np

from explorer.base.arrays import Array
from explorer.data.encode import Dataset
from explorer.learn.grower import grow, node_rows
from explorer.learn.plan import Plan, make_plan
from explorer.settings import Settings
from explorer.tree.graft import graft
from explorer.tree.routing import rows_at
from explorer.tree.split import Split
from explorer.tree.tree import Stop, Tree


class Reason:
    """Why a node has its split, as data. Each learner has its own kinds, which `explain` puts in words."""


class Manual(Reason, Enum):
    EDITED = auto()
    KEPT_FOR_EDIT = auto()  # nobody touched it, but the way to an edit leads through it


@dataclass(frozen=True)
class BestScore(Reason):
    """Of the columns that could be chosen, its own has the best score at this node."""


@dataclass(frozen=True)
class Given(Reason):
    """It came with a tree that another release or another program grew."""


@dataclass(frozen=True, eq=False)
class BranchRows:
    """The training rows at a node."""

    rows: Array
    fractions: Array  # the part of each row that is here
    depth: int


class Learner(Protocol):
    """Grows trees on one set of rows with one set of settings. Pruning and edits are the trainer's work.

    `max_leaves` is a hint: the trainer cuts a larger tree down to it.
    """

    plan: Plan

    def grow(self, max_leaves: int | None) -> Tree:
        """It is asked again after each change of pruning or size, so it remembers its work."""

    def grow_below(self, branch: BranchRows, split: Split, max_leaves: int | None) -> Tree:
        """A tree for some of the rows, whose root has the given split."""

    def loss(self, tree: Tree) -> Array:
        """What each node would cost as a leaf. `max_leaves` keeps the subtree with the least."""

    def reason(self, tree: Tree, node: int) -> Reason:
        """For a split that it made."""


class Greedy:
    """Takes the split with the best score at each node, until a limit or purity stops it."""

    def __init__(self, data: Dataset, rows: Array, settings: Settings) -> None:
        self.plan, start = make_plan(data, rows, settings)
        self._tree = grow(self.plan, start)

    def grow(self, max_leaves: int | None) -> Tree:
        return self._tree

    def grow_below(self, branch: BranchRows, split: Split, max_leaves: int | None) -> Tree:
        return grow(self.plan, node_rows(self.plan, branch.rows, branch.fractions, branch.depth), split)

    def loss(self, tree: Tree) -> Array:
        return tree.mass(self.plan.settings.criterion)

    def reason(self, tree: Tree, node: int) -> Reason:
        return BestScore()


def grown_on(tree: Tree, plan: Plan, rows: Array) -> Tree:
    """A tree of `rows` with each pruned leaf grown on greedily. The new nodes have the origin -1."""
    leaves = np.flatnonzero(tree.stops == Stop.PRUNED).tolist()
    branches = []
    for leaf in leaves:
        members = rows_at(tree, leaf, plan.data.values, rows)
        branch = grow(plan, node_rows(plan, *members, int(tree.depths[leaf])))
        branch.origins[:] = -1
        branch.origins[0] = tree.origins[leaf]
        branches.append(branch)
    return graft([tree, *branches], [(0, leaf) for leaf in leaves])
