"""Moving a searched tree's thresholds to their best places among all the rows and all their values."""

from dataclasses import replace

import numpy as np

from explorer.base.arrays import Array
from explorer.base.threads import current_job
from explorer.kernels.sizes.search import sweep
from explorer.learn.edits import subtree
from explorer.learn.lookahead.sample import threshold_between, unbinned
from explorer.learn.plan import Plan
from explorer.tree.recount import recounted
from explorer.tree.routing import in_batches
from explorer.tree.tree import Tree

MOST_ROUNDS = 3
MOST_MOVED = 20_000  # rows on either side of a threshold that it may pass


def settled(tree: Tree, plan: Plan, rows: Array) -> Tree:
    """Each threshold in turn takes the place with the least loss, while the other splits stay."""
    tree = replace(tree, keys=tree.keys.copy())
    nodes = [node for node in np.flatnonzero(~tree.is_leaf).tolist() if _is_free(tree, node, plan)]
    leaves = _leaves_of(tree, 0, plan, rows)
    for _ in range(MOST_ROUNDS):
        moved = [_settle(tree, node, plan, rows, leaves) for node in nodes]
        if not any(moved):
            break
    return recounted(tree, plan.data.values, plan.data.target, rows, plan.data.frequency, plan.weights)


def _is_free(tree: Tree, node: int, plan: Plan) -> bool:
    view = tree.node(node)
    is_threshold = len(view.cuts) == 1 and bool(np.isfinite(view.cuts[0]))
    return is_threshold and not view.is_edited and view.column_index not in plan.bins


def _leaves_of(tree: Tree, node: int, plan: Plan, rows: Array) -> Array:
    """The leaf that each row reaches from `node`."""
    if tree.is_leaf[node]:
        return np.full(len(rows), node)
    below = subtree(tree, node)
    batches = [below.origins[arrivals.leaves] for _, arrivals in in_batches(below, plan.data.values, rows)]
    return np.concatenate([np.empty(0, np.int64), *batches])


def _settle(tree: Tree, node: int, plan: Plan, rows: Array, leaves: Array) -> bool:
    """Changes the tree's threshold and the rows' `leaves` in place. Returns whether any row moved."""
    current_job().check()
    view = tree.node(node)
    own_nodes = subtree(tree, node).origins
    here = np.flatnonzero(np.isin(leaves, own_nodes))
    values = plan.data.values[view.column_index].take(rows[here])
    movable, n_left = _nearest(values, view.cuts[0])
    # The sweep starts with all movable rows on the right, and takes them to the left one by one.
    is_fixed = np.ones(len(here), bool)
    is_fixed[movable] = False
    order = np.concatenate([here[movable], here[is_fixed]])
    left, right = tree.children(node)
    ends = np.tile(leaves[order], (2, 1))
    ends[0, :n_left] = _leaves_of(tree, right, plan, rows[order[:n_left]])
    ends[1, n_left : len(movable)] = _leaves_of(tree, left, plan, rows[order[n_left : len(movable)]])
    own_leaves = own_nodes[tree.is_leaf[own_nodes]]  # ascending
    sample = unbinned(plan, rows[order])[0]
    sums = np.zeros((len(own_leaves), sample.n_sums + 1))
    losses = np.empty(len(movable) - 1)
    sweep(sample, own_leaves.searchsorted(ends), sums, float(plan.settings.min_samples_leaf), losses)
    values = values[movable]
    losses[values[:-1] == values[1:]] = np.inf
    if not 0 < n_left < len(movable) or losses.min() == np.inf:
        return False
    best = int(np.argmax(losses <= losses.min() + 1e-10 * sample.weights.sum()))
    if losses[n_left - 1] <= losses[best] + 1e-10 * sample.weights.sum():
        best = n_left - 1
    tree.keys_of(node)["value"] = threshold_between(plan, view.column_index, values[best], values[best + 1])
    leaves[order] = np.where(np.arange(len(order)) <= best, ends[1], ends[0])
    return best != n_left - 1


def _nearest(values: Array, threshold: float) -> tuple[Array, int]:
    """The positions of the known values near a threshold, ascending, and how many of them are left of it."""
    left, right = values[values <= threshold], values[values > threshold]
    low = np.partition(left, -MOST_MOVED)[-MOST_MOVED] if len(left) > MOST_MOVED else -np.inf
    high = np.partition(right, MOST_MOVED)[MOST_MOVED] if len(right) > MOST_MOVED else np.inf
    positions = np.flatnonzero((low <= values) & (values <= high))
    return positions[values[positions].argsort()], int((left >= low).sum())
