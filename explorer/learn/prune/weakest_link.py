"""Charging a price, alpha, for each leaf: cost-complexity and entropy-loss pruning."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from explorer.base.arrays import Array
from explorer.data.encode import Dataset
from explorer.kernels.pruning import weakest_links
from explorer.kernels.records import CUT, PRUNED
from explorer.learn.costs import Judge
from explorer.learn.edits import protected_nodes
from explorer.learn.prune.pruned import Pruned, carry_out, cheapest
from explorer.tree.tree import Tree

_ROUNDING = 1e-9  # alphas within this share of each other are one


@dataclass(frozen=True, eq=False)
class PruningPath:
    """A grown tree's nested subtrees, from all of it at alpha 0 to the root alone.

    Alpha is as in scikit-learn: impurity, weighted by the share of all rows, for each leaf.
    """

    grown: Tree
    criterion: str
    judge: Judge = field(default_factory=Judge)

    @cached_property
    def risk(self) -> Array:
        return self.judge.training_loss(self.grown, self.criterion) / self.grown.rows[0]

    @cached_property
    def collapse(self) -> Array:
        """The alpha from which each node is no longer split."""
        alpha = np.empty(len(self.grown))
        weakest_links(self.grown.nodes, self.risk, protected_nodes(self.grown), alpha)
        return self.grown.least_downwards(alpha)

    @cached_property
    def steps(self) -> Array:
        """The lowest alpha of each subtree, ascending."""
        alphas = np.unique(np.append(self.collapse[np.isfinite(self.collapse)], 0.0))
        return alphas[np.append(alphas[1:] > alphas[:-1] * (1 + _ROUNDING), True)]

    @cached_property
    def alphas(self) -> Array:
        """A typical alpha for each subtree: the geometric middle of its range."""
        roots = np.sqrt(self.steps)
        return np.append(roots[:-1] * roots[1:], 2 * self.steps[-1])

    def sum_over_leaves(self, amounts: Array, alphas: Array) -> Array:
        """At each of the ascending `alphas`, the sum of `amounts` over the nodes that are then leaves."""
        first = np.searchsorted(alphas * (1 + _ROUNDING), self.collapse)
        beyond = first[self.grown.nodes["parent"]]
        beyond[0] = len(alphas)
        changes = np.bincount(first, amounts, len(alphas) + 1) - np.bincount(beyond, amounts, len(alphas) + 1)
        return changes.cumsum()[:-1]

    def _is_cut(self, alpha: float) -> Array:
        return ~self.grown.is_leaf & (self.collapse <= alpha * (1 + _ROUNDING))

    def tree_at(self, alpha: float) -> Tree:
        return self.grown.cut(np.where(self._is_cut(alpha), PRUNED, 0))

    def leaves_at(self, alpha: float) -> Array:
        """For each leaf of the grown tree, the node of that tree which takes its rows at `alpha`."""
        is_end = self.grown.is_leaf | self._is_cut(alpha)
        numbers = np.arange(len(self.grown))
        return self.grown.least_downwards(np.where(is_end, numbers, len(numbers))).astype(np.int64)

    def prune(self, alpha: float, unit: float = 1.0) -> Pruned:
        """The subtree at `alpha`, with the costs that were compared, in multiples of `unit`."""
        decisions = cheapest(self.grown, (self.risk + alpha * self.grown.nodes["width"]) * unit)
        decisions["action"] = CUT * self._is_cut(alpha)
        return carry_out(self.grown, decisions, alpha * unit)


Checks = Sequence[tuple[PruningPath, Array]]  # trees, each with rows that it did not learn from


def choose_alpha(pruning_path: PruningPath, checks: Checks, data: Dataset, smaller: bool) -> float:
    """The alpha with the least loss on the held-out rows.

    With `smaller`, the largest alpha within one standard error of that.
    """
    alphas = pruning_path.alphas
    loss = held_out_loss(checks, alphas, data)
    best = np.flatnonzero(loss <= loss.min() + 1e-12 * loss.max())[-1]
    if smaller:
        noise = sum_and_noise(row_errors(checks, alphas[best], data), checks, data)[1]
        best = max(best, *np.flatnonzero(loss <= loss[best] + noise))
    return float(alphas[best])


def held_out_loss(checks: Checks, alphas: Array, data: Dataset) -> Array:
    """The summed loss at each of the ascending `alphas`."""
    loss = np.zeros(len(alphas))
    for pruning_path, rows in checks:
        errors = pruning_path.judge.loss_on(pruning_path.grown, data, rows)
        loss += pruning_path.sum_over_leaves(errors, alphas)
    return loss


def row_errors(checks: Checks, alpha: float, data: Dataset) -> Array:
    """The loss of each held-out row."""
    return np.concatenate([path.judge.row_losses(path.tree_at(alpha), data, rows) for path, rows in checks])


def sum_and_noise(errors: Array, checks: Checks, data: Dataset) -> tuple[float, float]:
    """The weighted sum of an amount for each held-out row, and its standard error."""
    rows = np.concatenate([rows for _, rows in checks])
    counts = data.row_counts(rows)
    errors = errors if data.weights is None else errors * data.weights[rows]
    total = float(errors @ counts)
    return total, float(np.sqrt((errors - total / max(counts.sum(), 1.0)) ** 2 @ counts))
