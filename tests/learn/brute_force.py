"""Every split of a node, tried one by one from the textbook formulas. It shares no code with the grower."""

from dataclasses import dataclass
from itertools import combinations, product

import numpy as np
import pandas as pd

from explorer.tree.split import split_at

EVERY_BRANCH = -1
CLOSE = 1e-6


def entropy(weights):
    shares = weights[weights > 0] / weights.sum()
    return float(-(shares * np.log2(shares)).sum())


def branches_of(split, cells):
    """The branch of each cell, or EVERY_BRANCH where it is missing."""
    if split.groups:
        known = {label: branch for branch, group in enumerate(split.groups) for label in group}
        branches = [known.get(cell, EVERY_BRANCH if split.other is None else split.other) for cell in cells]
    else:
        branches = [sum(cell > cut for cut in split.cuts) for cell in cells]
    return np.where(pd.isna(cells), EVERY_BRANCH, branches)


def parts_by_node(tree, frame, missing=None):
    """How much of each row reaches each node.

    With `missing`, these are the training rows, and shares follow from that rule; else from the tree.
    """
    parts = {0: np.ones(len(frame))}
    for node in np.flatnonzero(~tree.is_leaf):
        split, here = split_at(tree, node), parts[node]
        branches = branches_of(split, frame[split.column].to_numpy())
        for branch, child in enumerate(tree.children(node)):
            share = tree.nodes["share"][child]
            if missing == "fractional":
                share = here[branches == branch].sum() / here[branches != EVERY_BRANCH].sum()
            elif missing == "learned":
                share = branch == split.missing
            parts[child] = here * np.where(branches == EVERY_BRANCH, share, branches == branch)
    return parts


def row_weights(target, class_weight):
    """Scaled to a mean of 1."""
    if class_weight is None:
        return np.ones(len(target))
    given = 1 / target.value_counts() if class_weight == "balanced" else dict(class_weight)
    weights = np.array([given.get(label, 1.0) for label in target])
    return weights / weights.mean()


@dataclass
class BestSplit:
    """A column's best splits, which tie."""

    gain: float
    ties: list
    penalty: float
    limited: bool  # whether the leaf size ruled out a split that was as good


class Node:
    """The rows at a node, given as the part of each row of `frame` that is there."""

    def __init__(self, frame, parts, settings):
        self.settings, self.whole, self.present = settings, frame, parts > 0
        self.parts = parts[self.present]
        self.weights = self.parts * row_weights(frame["y"], settings.class_weight)[self.present]
        regression = settings.criterion == "variance"
        self.target = (frame["y"].to_numpy() if regression else pd.factorize(frame["y"], sort=True)[0])[
            self.present
        ]

    def cells(self, name):
        return self.whole[name].to_numpy()[self.present]

    def mass(self, rows=slice(None), criterion=None):
        """Weight times impurity."""
        criterion, weights, target = (
            criterion or self.settings.criterion,
            self.weights[rows],
            self.target[rows],
        )
        if criterion == "variance":
            return float(weights @ (target - weights @ target / weights.sum()) ** 2)
        counts = np.bincount(target, weights)
        return counts.sum() * (
            1 - (counts**2).sum() / counts.sum() ** 2 if criterion == "gini" else entropy(counts)
        )

    def gain(self, branches, criterion=None):
        after = sum(self.mass(branches == b, criterion) for b in set(branches.tolist()) - {EVERY_BRANCH})
        return (self.mass(branches != EVERY_BRANCH, criterion) - after) / self.weights.sum()

    def split_info(self, branches):
        return entropy(np.bincount(branches + 1, self.weights))

    def branches(self, split):
        branches = branches_of(split, self.cells(split.column))
        if self.settings.missing == "learned":
            branches[branches == EVERY_BRANCH] = split.missing
        return branches

    def best_split(self, name):
        """None if the column has no allowed split."""
        numeric = pd.api.types.is_numeric_dtype(self.whole[name])
        cells = self.cells(name)
        known = ~pd.isna(cells)
        tried = list(self._cuts(cells, known) if numeric else self._divisions(cells, known))
        gains = np.array([self.gain(branches) for branches in tried])
        allowed = np.array([self._allowed(branches, known, numeric) for branches in tried])
        if not allowed.any():
            return None
        best = gains[allowed].max()
        penalty = 0.0
        if numeric and self.settings.criterion == "gain_ratio":
            n_cuts = sum(
                ok and (branches[~known] != 0).all() and branches[known].any()
                for branches, ok in zip(tried, allowed, strict=True)
            )
            penalty = np.log2(max(n_cuts, 1)) / self.parts.sum()
        ties = [tried[i] for i in np.flatnonzero(allowed & (gains > best - CLOSE))]
        return BestSplit(best, ties, penalty, limited=(gains[~allowed] > best - CLOSE).any())

    def _cuts(self, cells, known):
        learned = self.settings.missing == "learned" and not known.all()
        for cut, side in product(np.unique(cells[known])[:-1], (0, 1) if learned else (EVERY_BRANCH,)):
            yield np.where(known, cells > cut, side)
        if learned and known.any():
            yield np.where(known, 0, 1)

    def _divisions(self, cells, known):
        codes, labels = pd.factorize(cells, sort=True)
        learned = self.settings.missing == "learned" and not known.all()
        if self.settings.categories == "multiway":
            for side in range(len(labels)) if learned else (EVERY_BRANCH,):
                yield np.where(known, codes, side)
            return
        n_groups = len(labels) + learned  # with a learned side, missing is one more category
        codes = np.where(known, codes, len(labels) if learned else EVERY_BRANCH)
        for size in range(1, n_groups if self.settings.categories == "subsets" else min(n_groups, 2)):
            for group in combinations(range(n_groups), size):
                yield np.where(codes == EVERY_BRANCH, EVERY_BRANCH, np.isin(codes, group))

    def _allowed(self, branches, known, numeric):
        least, c45 = self.settings.min_samples_leaf, self.settings.criterion == "gain_ratio"
        multiway = not numeric and self.settings.categories == "multiway"
        counted = known if multiway else branches != EVERY_BRANCH
        sizes = np.bincount(branches[counted], self.parts[counted])
        if numeric and c45:
            least = max(least, min(0.1 * sizes.sum() / self.whole["y"].nunique(), 25))
        needed = max(len(sizes), 2) if least > 1 and not c45 else 2
        return (sizes > least - CLOSE).sum() >= needed
