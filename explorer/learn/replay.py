"""Making a hand edit on the tree that is shown, so that nothing outside its own branch changes."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from explorer.base.arrays import Array
from explorer.kernels.records import DECISION
from explorer.learn.costs import Judge
from explorer.learn.edits import Stages, renumbered, stem, subtree
from explorer.learn.learner import BranchRows, Learner
from explorer.learn.prune.pruned import Action, Pruned
from explorer.learn.prune.size_limit import limit_size
from explorer.learn.rounding import with_round_cuts
from explorer.tree.decision import least_costs
from explorer.tree.edit import Edit
from explorer.tree.graft import graft
from explorer.tree.routing import rows_at
from explorer.tree.split import Split, split_at
from explorer.tree.tree import Stop, Tree


@dataclass(frozen=True, eq=False)
class Editor:
    learner: Learner
    prune: Callable[[Tree], Pruned]  # as the unedited tree was pruned, at the same strength
    max_leaves: int | None
    judge: Judge

    def loss(self, tree: Tree) -> Array:
        if self.judge.costs is not None:
            return least_costs(tree.weighted, self.judge.costs)
        return self.learner.loss(self.judge.weighed(tree))

    def limit(self, stages: Stages) -> Stages:
        if self.max_leaves is None:
            return stages
        pruned = Pruned(stages.shown, stages.decisions)
        limited = limit_size(pruned, self.loss(stages.shown), self.max_leaves)
        return Stages(stages.grown, limited.tree, limited.decisions)

    def apply(self, stages: Stages, edit: Edit, limited: bool) -> Stages:
        """With `limited`, a new branch gets only the leaves that the rest of the tree leaves free."""
        if edit.action == "round":
            return with_round_cuts(stages, self.learner.plan, self.judge)
        node = 0
        for split, branch in edit.path:
            if not _has_split(stages.shown, node, split):
                stages = self._split(stages, node, split, limited, by_hand=False)
            if stages.shown.is_leaf[node]:  # no training row comes this way any more
                return stages
            node = stages.shown.children(node)[branch]
        if isinstance(edit.action, Split):
            return self._split(stages, node, edit.action, limited, by_hand=True)
        below = subtree(stages.shown, node)
        leaf = below.cut(np.full(len(below), Stop.BY_HAND)).as_grown()
        return stages.with_branch(node, Stages(leaf, leaf, np.zeros(1, DECISION)))

    def _split(self, stages: Stages, node: int, split: Split, limited: bool, by_hand: bool) -> Stages:
        """Nodes are numbered level by level, so `node` and all before it keep their numbers."""
        shown = stages.shown
        if shown.rows[node] == 0:
            return stages
        budget = None
        if self.max_leaves is not None:
            outside = shown.n_leaves - int(shown.leaves_below[node])
            budget = max(self.max_leaves - outside, int(shown.leaves_below[node]))
        below = None if by_hand else _as_grown_before(stages, node, split)
        if below is None:
            plan = self.learner.plan
            rows, fractions = rows_at(shown, node, plan.data.values, plan.rows)
            below = self.learner.grow_below(
                BranchRows(rows, fractions, int(shown.depths[node])), split, budget
            )
        branch = self._pruned_in_place(shown, node, below, budget if limited else None)
        if not by_hand:
            branch.grown.nodes["by_hand"][0] = branch.shown.nodes["by_hand"][0] = False
            branch.decisions["action"][0] = Action.KEPT_FOR_EDIT
        edited = stages.with_branch(node, branch)
        if np.allclose(branch.shown.counts[0], shown.counts[node]):
            return edited
        # Pessimistic pruning shares out missing values afresh, where rounded cuts kept the earlier shares.
        return replace(edited, shown=self.learner.plan.recounted(edited.shown))

    def _pruned_in_place(self, shown: Tree, node: int, below: Tree, max_leaves: int | None) -> Stages:
        """The branch is pruned at the end of its path, where the rule finds its rows and the root's size."""
        path_only, end = stem(shown, node)
        whole = graft([path_only, below], [(0, end)]).as_grown()
        whole.nodes["by_hand"][end] = True
        pruned = self.prune(whole)
        branch = Pruned(subtree(pruned.tree, end), pruned.decisions)
        if max_leaves is not None:
            branch = limit_size(branch, self.loss(branch.tree), max_leaves)
        return renumbered(subtree(whole, end), branch.tree, branch.decisions)


def _has_split(tree: Tree, node: int, split: Split) -> bool:
    return not tree.is_leaf[node] and split_at(tree, node).test == split.test


def _as_grown_before(stages: Stages, node: int, split: Split) -> Tree | None:
    """The branch that pruning took from a node, if it began with this split."""
    grown_node, raised = stages.node_in_grown(node)
    is_same = raised is None and _has_split(stages.grown, grown_node, split)
    return subtree(stages.grown, grown_node) if is_same else None
