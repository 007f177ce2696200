"""Choosing the searched tree's size by cross-validation."""

from collections.abc import Sequence

import numpy as np

from explorer.base.arrays import Array
from explorer.data.dataset import Dataset
from explorer.learn.costs import as_judged
from explorer.tree.routing import squared_errors, tally
from explorer.tree.tree import Tree

N_SIZE_FOLDS = 5
NEGLIGIBLE = 0.005  # of the error of one leaf: no reason for a larger tree

# For each fold: the trees of at most 1, 2, 3… leaves that were found without it, and its rows.
SizeChecks = Sequence[tuple[Sequence[Tree], Array]]


def choose_size(checks: SizeChecks, data: Dataset, cost_factors: Array | None) -> int:
    """The smallest whose squared error on the held-out rows is not clearly above the least."""
    errors = np.array(
        [
            [_squared_error(as_judged(tree, cost_factors), data, rows) for tree in trees]
            for trees, rows in checks
        ]
    )
    excess = errors - errors[:, [errors.sum(axis=0).argmin()]]  # paired by fold, which cancels most noise
    noise = excess.std(axis=0, ddof=1) * np.sqrt(len(checks)) if len(checks) > 1 else 0.0
    return 1 + int(np.argmax(excess.sum(axis=0) <= np.maximum(noise, NEGLIGIBLE * errors[:, 0].sum())))


def _squared_error(tree: Tree, data: Dataset, rows: Array) -> float:
    tallied = tally(tree, data.values, data.target, rows, data.row_weights)
    return float(squared_errors(tree, tallied)[tree.is_leaf].sum())
