"""C4.5's pruning: errors estimated from the training rows alone, at an upper confidence limit."""

from dataclasses import replace
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from explorer.base.arrays import Array
from explorer.base.threads import current_job, map_threads
from explorer.kernels.raising import Draft, prune_pessimistically
from explorer.kernels.raising_whole_rows import ITEM, STATE, RowLists, prune_whole_rows
from explorer.kernels.records import DECISION
from explorer.learn.costs import keeping_weight
from explorer.learn.edits import protected_nodes
from explorer.learn.plan import Plan
from explorer.learn.prune.pruned import Pruned
from explorer.settings import Settings
from explorer.tree.decision import cost_matrix
from explorer.tree.routing import only_leaves
from explorer.tree.tree import Stop, Tree


class _Rows(NamedTuple):
    """The training rows, numbered afresh so that those of any branch lie together in memory."""

    values: Array  # (columns, rows); only the tree's columns are set
    classes: Array
    weights: Array
    leaves: Array  # see `only_leaves`


def pessimistic(grown: Tree, plan: Plan, settings: Settings) -> Pruned:
    whole_rows = not plan.shares_rows(grown.nodes) and not (grown.stops == Stop.EMPTY).any()
    attempt = _prune_whole_rows if whole_rows else _prune_any
    rows = _by_branch(grown, plan)
    room = 1  # how much working memory raising needs is not known in advance
    while True:
        decisions = np.zeros(len(grown), DECISION)
        draft = attempt(grown, plan, rows, settings, room, decisions)
        current_job().check()
        if draft is not None:
            draft.nodes["depth"][0] = grown.depths[0]  # a branch raised to the root brings its own
            tree = replace(grown, nodes=draft.nodes, stored_counts=draft.counts, keys=draft.keys, survey=None)
            tree = tree.cut()
            if whole_rows and draft.fractional:  # raising has moved rows, and shares follow them
                tree.shares[1:] = tree.rows[1:] / tree.rows[tree.parents[1:]]
            return Pruned(plan.with_real_rows(tree, plan.rows), decisions)
        room *= 4


def _by_branch(grown: Tree, plan: Plan) -> _Rows:
    data = plan.data
    leaves = only_leaves(grown, data.values, plan.rows)
    order = grown.depth_first_places()[leaves].argsort()
    rows = plan.rows[order]
    values = np.empty((len(data.values), len(rows)))
    # Any mode but "clip" works on a copy.
    map_threads(
        lambda i: data.values[i].take(rows, out=values[i], mode="clip"), grown.used_columns, len(rows)
    )
    return _Rows(values, data.classes[rows], plan.row_weights(rows), leaves[order])


def _prune_any(
    grown: Tree, plan: Plan, rows: _Rows, settings: Settings, room: int, decisions: Array
) -> Draft | None:
    n_codes = grown.schema.n_labels.max()
    size = room * (2 * max(len(grown), len(grown.keys)) + 4 * n_codes + 16)
    draft = _draft(grown, plan, rows, settings, size, size)
    numbers = np.arange(len(rows.leaves))
    protected = protected_nodes(grown)
    fitted = prune_pessimistically(
        draft, numbers, rows.weights, settings.subtree_raising, protected, np.empty(size), decisions
    )
    return draft if fitted else None


def _prune_whole_rows(
    grown: Tree, plan: Plan, rows: _Rows, settings: Settings, room: int, decisions: Array
) -> Draft | None:
    draft = _draft(grown, plan, rows, settings, len(grown), len(grown.keys))
    # A row is in the lighter child of at most log2(rows) nodes.
    items = np.empty(room * len(rows.leaves) * len(rows.leaves).bit_length(), ITEM)
    lists = RowLists(
        np.empty(len(grown), STATE),
        items,
        np.zeros(1, np.int64),
        rows.weights,
        np.empty(len(grown), np.int64),
        np.empty_like(draft.counts),
    )
    protected = protected_nodes(grown)
    fitted = prune_whole_rows(
        draft, lists, rows.leaves, settings.subtree_raising, protected, np.empty(len(grown)), decisions
    )
    return draft if fitted else None


def _draft(grown: Tree, plan: Plan, rows: _Rows, settings: Settings, n_nodes: int, n_keys: int) -> Draft:
    factors, severities = _stakes(plan, settings)
    return Draft(
        nodes=_padded(grown.nodes, n_nodes),
        counts=_padded(grown.weighted_counts, n_nodes),
        keys=_padded(grown.keys, n_keys),
        used=np.array([len(grown), len(grown.keys)]),
        values=rows.values,
        classes=rows.classes,
        class_weight=grown.class_weight * factors,
        severities=severities,
        slots=np.zeros(grown.schema.n_labels.max(), np.int64),
        fractional=settings.missing == "fractional",
        shares_rows=plan.shares_rows(grown.nodes),
        confidence=settings.confidence,
        z=NormalDist().inv_cdf(1 - settings.confidence),
        cancelled=current_job().cancelled,
    )


def _stakes(plan: Plan, settings: Settings) -> tuple[Array | float, Array]:
    """Under costs a row weighs as much as its worst error, and a lesser error counts in part.

    So errors are in proportion to their cost, and are still a share of the weight, as the limit needs.
    """
    matrix = cost_matrix(settings.costs, plan.data.schema.labels)
    if matrix is None:
        return 1.0, np.empty((0, 0))
    costs = matrix[:, plan.has_class]
    worst = costs.max(axis=1)
    return keeping_weight(plan, worst), np.ascontiguousarray(costs.T / np.where(worst > 0, worst, np.inf))


def _padded(array: Array, length: int) -> Array:
    padded = np.empty((length, *array.shape[1:]), array.dtype)
    padded[: len(array)] = array
    return padded
