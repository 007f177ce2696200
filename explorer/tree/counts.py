"""How a tree's counts by node and class are stored, and their impurity.

With hundreds of classes, most nodes of a grown tree hold only a few of them. Such counts are kept as a
SciPy sparse array, which indexing and `sum` treat as they do a dense one.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from explorer.base.arrays import Array

StoredCounts = Any  # an Array, or a scipy.sparse.csr_array

MANY_CLASSES = 32
_DENSE_UP_TO = 2**20  # cells


def is_dense(counts: StoredCounts) -> bool:
    return isinstance(counts, np.ndarray)


def dense(counts: StoredCounts) -> Array:
    return counts if is_dense(counts) else counts.toarray()


def packed(counts: Array) -> StoredCounts:
    """A copy, which is sparse if there are many classes."""
    if counts.shape[1] <= MANY_CLASSES:
        return counts.copy()
    from scipy.sparse import csr_array  # slow to import

    cells = np.flatnonzero(counts > 0)  # several times as fast as SciPy's own conversion
    return csr_array((counts.take(cells), np.divmod(cells, counts.shape[1])), counts.shape)


def taken(counts: StoredCounts, nodes: Array) -> StoredCounts:
    """The counts of `nodes`, dense again if they are few."""
    if is_dense(counts):
        return counts.take(nodes, axis=0)
    return counts[nodes] if len(nodes) * counts.shape[1] > _DENSE_UP_TO else dense(counts[nodes])


def stacked(pieces: Sequence[StoredCounts]) -> StoredCounts:
    if all(map(is_dense, pieces)):
        return np.concatenate(pieces)
    from scipy.sparse import csr_array, vstack  # slow to import

    return vstack([csr_array(piece) for piece in pieces], format="csr")


def sparse_shares(counts: StoredCounts, class_weight: Array) -> StoredCounts:
    """Each class's share of its node's weight."""
    shares = counts.copy()
    shares.data *= class_weight[shares.indices]
    shares.data /= np.repeat(shares.sum(axis=1), np.diff(shares.indptr))
    return shares


def masses(counts: StoredCounts, class_weight: Array, criterion: str) -> Array:
    """Each node's weight times its impurity."""
    if is_dense(counts):
        weighted = counts * class_weight
        return impurity(weighted, criterion) * weighted.sum(axis=1)
    terms = sparse_shares(counts, class_weight)
    terms.data = _impurity_terms(terms.data, criterion)
    return terms.sum(axis=1) * (counts @ class_weight)


def impurity(weights: Array, criterion: str) -> Array:
    """The criterion's Gini index or entropy in bits, along the last axis; 0 if empty."""
    totals = weights.sum(axis=-1, keepdims=True)
    return _impurity_terms(weights / np.where(totals > 0, totals, 1.0), criterion).sum(axis=-1)


def _impurity_terms(shares: Array, criterion: str) -> Array:
    if criterion == "gini":
        return shares * (1.0 - shares)
    if criterion in ("gain", "gain_ratio"):
        return shares * np.log2(1.0 / np.where(shares > 1e-300, shares, 1.0))
    raise ValueError(f"the criterion {criterion!r} has no impurity of classes")
