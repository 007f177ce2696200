"""Choosing the searched tree's size by cross-validation."""

from collections.abc import Sequence

import numpy as np

from explorer.base.arrays import Array
from explorer.data.dataset import Dataset
from explorer.learn.costs import Judge
from explorer.tree.tree import Tree

N_SIZE_FOLDS = 5
NEGLIGIBLE = 0.005  # of the error of one leaf: no reason for a larger tree

# For each fold: the trees of at most 1, 2, 3… leaves that were found without it, and its rows.
SizeChecks = Sequence[tuple[Sequence[Tree], Array]]


def choose_size(checks: SizeChecks, data: Dataset, judge: Judge) -> int:
    """The smallest whose loss on the held-out rows is not clearly above the least."""
    errors = np.array(
        [[judge.loss_on(tree, data, rows)[tree.is_leaf].sum() for tree in trees] for trees, rows in checks]
    )
    excess = errors - errors[:, [errors.sum(axis=0).argmin()]]  # paired by fold, which cancels most noise
    noise = excess.std(axis=0, ddof=1) * np.sqrt(len(checks)) if len(checks) > 1 else 0.0
    return 1 + int(np.argmax(excess.sum(axis=0) <= np.maximum(noise, NEGLIGIBLE * errors[:, 0].sum())))
