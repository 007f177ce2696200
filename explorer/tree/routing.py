"""Where rows end up in a tree, and what it predicts for them."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from explorer.base.arrays import Array
from explorer.base.threads import current_job, map_threads
from explorer.kernels.records import PRUNED
from explorer.kernels.routing import descend, route
from explorer.tree.chains import with_chains_joined
from explorer.tree.counts import is_dense, sparse_shares
from explorer.tree.tree import Tree

_ARRIVALS_AT_ONCE = 2**16
_ROWS_A_THREAD = 2**14
_DEEP = 100  # levels; from here on, joining chains can save more steps than it takes


class Arrivals(NamedTuple):
    """One item for each leaf that a row reaches, in row order. A missing value can send a row to several."""

    positions: Array  # in the batch of rows
    leaves: Array
    fractions: Array


def in_batches(
    tree: Tree, values: Array, rows: Array | None = None, at_once: int = 0
) -> Iterator[tuple[Array, Arrivals]]:
    """Route `rows` (by default all) of `values`, which is shaped (columns, rows).

    Gives some of the rows at a time, with their arrivals, which the next batch overwrites. All at once
    they could fill the memory: a missing value at a 10,000-way split arrives 10,000 times. `at_once` asks
    for larger batches, of about that many arrivals.
    """
    rows = np.arange(values.shape[1]) if rows is None else rows
    room = len(tree) + min(max(_ARRIVALS_AT_ONCE, at_once), len(rows) * len(tree))
    found = np.empty(room, np.int64), np.empty(room, np.int64), np.empty(room)
    levels = tree.depth - int(tree.depths[0])
    is_deep = levels > _DEEP and len(rows) * levels > _DEEP * len(tree)
    nodes, keys = with_chains_joined(tree) if is_deep else (tree.nodes, tree.keys)
    reached = _descended(nodes, keys, values, rows)
    while len(rows):
        current_job().check()
        n_rows, n_arrivals = route(nodes, keys, values, rows, reached, *found)
        yield rows[:n_rows], Arrivals(*(array[:n_arrivals] for array in found))
        rows, reached = rows[n_rows:], reached[n_rows:]


def _descended(nodes: Array, keys: Array, values: Array, rows: Array) -> Array:
    reached = np.empty(len(rows), np.uint32)
    parts = [slice(start, start + _ROWS_A_THREAD) for start in range(0, len(rows), _ROWS_A_THREAD)]
    map_threads(lambda part: descend(nodes, keys, values, rows[part], reached[part]), parts, len(rows))
    return reached


def leaves_of(tree: Tree, case: Array) -> tuple[Array, Array]:
    """The leaves that one row, shaped (columns, 1), reaches, and its fraction in each."""
    _, (_, leaves, fractions) = next(in_batches(tree, case))
    return leaves, fractions


def outputs(tree: Tree, values: Array, rows: Array | None = None) -> Array:
    """(rows, classes) probabilities or (rows, 1) values, averaged over each row's leaves by weight."""
    found = np.empty((values.shape[1] if rows is None else len(rows), len(tree.class_weight)))
    start = 0
    for batch, (positions, leaves, fractions) in in_batches(tree, values, rows):
        out = found[start : start + len(batch)]
        start += len(batch)
        if len(positions) != len(batch):
            from scipy.sparse import csr_array  # slow to import

            firsts = positions.searchsorted(np.arange(len(batch) + 1))
            out[:] = csr_array((fractions, leaves, firsts), shape=(len(batch), len(tree))) @ tree.outputs
        elif is_dense(tree.stored_counts) or len(found) > len(tree):
            tree.outputs.take(leaves, axis=0, out=out, mode="clip")  # any other mode works on a copy
        else:  # with many classes, a row for every node would be larger than the answer
            out[:] = tree.outputs_at(leaves)
    return found


def only_leaves(tree: Tree, values: Array, rows: Array | None = None) -> Array:
    """The leaf that each row reaches whole, or -1 if it is shared among several."""
    found = [np.empty(0, np.int64)]
    for batch, (positions, leaves, _) in in_batches(tree, values, rows):
        found.append(np.empty(len(batch), np.int64))
        found[-1][positions] = leaves
        found[-1][positions[1:][positions[1:] == positions[:-1]]] = -1
    return np.concatenate(found)


def rows_at(tree: Tree, node: int, values: Array, rows: Array | None = None) -> tuple[Array, Array]:
    """Those of `rows` that reach `node`, and the fraction of each that does."""
    # Routing down the path alone keeps this quick in a large tree.
    stop = np.full(len(tree), PRUNED)
    path = tree.path(node)
    stop[path[:-1]] = 0
    stem = tree.cut(stop)
    end = 0
    for parent, child in pairwise(path):
        end = stem.children(end)[child - tree.children(parent).start]
    stem.nodes["share"][stem.is_leaf & (np.arange(len(stem)) != end)] = 0.0
    found = [np.empty(0, np.int64)]
    their_fractions = [np.empty(0)]
    for batch, (positions, leaves, fractions) in in_batches(stem, values, rows):
        found.append(batch[positions[leaves == end]])
        their_fractions.append(fractions[leaves == end])
    return np.concatenate(found), np.concatenate(their_fractions)


def tally(
    tree: Tree, values: Array, target: Array, rows: Array | None = None, weights: Array | None = None
) -> Array:
    """What reaches each node: (nodes, classes) rows, or for regression (nodes, 3) rows and the sum and the
    sum of squares of the target's distance from the root's mean.

    A row counts for its item in `weights`, which is indexed by row, like `target`.
    """
    sums = np.zeros((len(tree), 3 if tree.schema.regression else len(tree.class_weight)))
    for batch, (positions, leaves, fractions) in in_batches(tree, values, rows):
        truth = target[batch][positions]
        amounts = fractions if weights is None else fractions * weights[batch][positions]
        if tree.schema.regression:
            for power in range(3):
                np.add.at(sums[:, power], leaves, amounts * (truth - tree.nodes["mean"][0]) ** power)
        else:
            np.add.at(sums.reshape(-1), leaves * sums.shape[1] + truth.astype(np.int64), amounts)
    return tree.sum_upwards(sums)


def squared_errors(tree: Tree, tallied: Array) -> Array:
    """The squared error that each node would make, as a leaf, on the tallied rows.

    For classes it is that of the probabilities (the Brier score), with class weights.
    """
    if tree.schema.regression:
        shift = tree.nodes["mean"] - tree.nodes["mean"][0]
        return np.maximum(tallied[:, 2] - 2 * shift * tallied[:, 1] + shift**2 * tallied[:, 0], 0.0)
    shares = tree.outputs
    weights = tree.class_weight
    right = np.einsum("nc,nc,c->n", tallied, shares, weights)
    return (tallied @ weights) * (1.0 + np.einsum("nc,nc->n", shares, shares)) - 2.0 * right


def squared_errors_on(
    tree: Tree, values: Array, target: Array, rows: Array, weights: Array | None = None
) -> Array:
    """`squared_errors` of the `tally` of `rows`, in little memory even where the tree's counts are sparse."""
    if is_dense(tree.stored_counts):
        return squared_errors(tree, tally(tree, values, target, rows, weights))
    shares = sparse_shares(tree.stored_counts, tree.class_weight)[tree.nearest_with_rows]
    squares = (shares * shares).sum(axis=1)
    errors = np.zeros(len(tree))
    for batch, (positions, nodes, fractions) in in_batches(tree, values, rows):
        classes = target[batch][positions].astype(np.int64)
        amounts = (
            fractions * tree.class_weight[classes] * (1.0 if weights is None else weights[batch][positions])
        )
        while len(nodes):  # from each row's leaves up to the root
            np.add.at(errors, nodes, amounts * (1.0 + squares[nodes] - 2.0 * shares[nodes, classes]))
            below_root = nodes > 0
            nodes = tree.parents[nodes[below_root]]
            classes = classes[below_root]
            amounts = amounts[below_root]
    return errors


def mistakes(tallied: Array, predicted: Array) -> Array:
    """The rows that each node would get wrong, as a leaf that predicts the given class."""
    return tallied.sum(axis=1) - tallied[np.arange(len(tallied)), predicted]
