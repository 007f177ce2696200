"""Dividing rows at random into those to learn from and those to check on."""

import warnings
from collections.abc import Iterator

import numpy as np

from explorer.base.arrays import Array
from explorer.base.errors import InputError

Partition = tuple[Array, Array]  # rows to learn from, rows held out

SMALL_TABLE = 30  # below this many rows, holding some out says less than it costs


def check_share(share: float) -> None:
    if not 0 < share < 1:
        raise InputError(f"The share of rows held out must be between 0 and 1, not {share}.")


def random_splits(
    rows: Array, share: float, seed: int, strata: Array | None = None, repeats: int = 1
) -> Iterator[Partition]:
    """Hold out `share` of `rows`, `repeats` times. `strata` gives every row's class, indexed by row."""
    from sklearn.model_selection import ShuffleSplit, StratifiedShuffleSplit  # slow to import

    check_share(share)
    if len(rows) < 2:
        raise InputError("At least two rows are needed to hold one out.")
    size = min(int(np.ceil(share * len(rows))), len(rows) - 1)
    splitter = ShuffleSplit
    labels = None
    alone = rows[:0]
    if strata is not None:
        counts = np.bincount(strata[rows])
        shared = counts[strata[rows]] > 1  # a class with one row is learned from, as it cannot be divided
        if 0 < (counts > 1).sum() <= min(size, shared.sum() - size):
            splitter = StratifiedShuffleSplit
            alone = rows[~shared]
            rows = rows[shared]
            labels = strata[rows]
    for learn, held in splitter(repeats, test_size=size, random_state=seed).split(rows, labels):
        yield np.sort(np.concatenate([rows[learn], alone])), np.sort(rows[held])


def random_folds(rows: Array, n_folds: int, seed: int, strata: Array | None = None) -> list[Partition]:
    """K-fold partitions of `rows`; with fewer rows than folds, each row is left out once."""
    from sklearn.model_selection import KFold, StratifiedKFold  # slow to import

    n_folds = min(n_folds, len(rows))
    if n_folds < 2:
        raise InputError("Cross-validation needs at least two folds and two rows.")
    labels = None if strata is None or np.bincount(strata[rows]).max() < n_folds else strata[rows]
    splitter = (KFold if labels is None else StratifiedKFold)(n_folds, shuffle=True, random_state=seed)
    return [(np.sort(rows[learn]), np.sort(rows[held])) for learn, held in splitter.split(rows, labels)]


# A class with fewer rows than there are folds is simply absent from some.
warnings.filterwarnings("ignore", message="The least populated class in y has only")
