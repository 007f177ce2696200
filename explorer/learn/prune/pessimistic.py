"""C4.5's pruning: errors estimated from the training rows alone, at an upper confidence limit."""

from dataclasses import replace
from statistics import NormalDist

import numpy as np

from explorer.base.arrays import Array
from explorer.base.threads import current_job
from explorer.kernels.raising import Draft, prune_pessimistically
from explorer.kernels.raising_whole_rows import ITEM, STATE, RowLists, prune_whole_rows
from explorer.kernels.records import DECISION
from explorer.learn.costs import keeping_weight
from explorer.learn.edits import protected_nodes
from explorer.learn.plan import Plan
from explorer.learn.prune.pruned import Pruned
from explorer.settings import Settings
from explorer.tree.decision import cost_matrix
from explorer.tree.routing import in_batches
from explorer.tree.tree import Stop, Tree


def pessimistic(grown: Tree, plan: Plan, settings: Settings) -> Pruned:
    whole_rows = settings.missing == "learned" and not (grown.stops == Stop.EMPTY).any()
    attempt = _prune_whole_rows if whole_rows else _prune_any
    room = 1  # how much working memory raising needs is not known in advance
    while True:
        decisions = np.zeros(len(grown), DECISION)
        draft = attempt(grown, plan, settings, room, decisions)
        current_job().check()
        if draft is not None:
            draft.nodes["depth"][0] = grown.depths[0]  # a branch raised to the root brings its own
            tree = replace(grown, nodes=draft.nodes, stored_counts=draft.counts, keys=draft.keys, survey=None)
            return Pruned(plan.with_real_rows(tree.cut(), plan.rows), decisions)
        room *= 4


def _prune_any(grown: Tree, plan: Plan, settings: Settings, room: int, decisions: Array) -> Draft | None:
    n_codes = max(len(column.labels) for column in grown.schema.columns)
    size = room * (2 * max(len(grown), len(grown.keys)) + 4 * n_codes + 16)
    draft = _draft(grown, plan, settings, size, size)
    weights = plan.row_weights(plan.rows)
    protected = protected_nodes(grown)
    fitted = prune_pessimistically(
        draft, plan.rows, weights, settings.subtree_raising, protected, np.empty(size), decisions
    )
    return draft if fitted else None


def _prune_whole_rows(
    grown: Tree, plan: Plan, settings: Settings, room: int, decisions: Array
) -> Draft | None:
    draft = _draft(grown, plan, settings, len(grown), len(grown.keys))
    leaves = np.concatenate([found.leaves.copy() for _, found in in_batches(grown, draft.values, plan.rows)])
    weights = np.zeros(len(plan.data))
    weights[plan.rows] = plan.row_weights(plan.rows)
    # A row is in the lighter child of at most log2(rows) nodes.
    items = np.empty(room * len(leaves) * len(leaves).bit_length(), ITEM)
    lists = RowLists(
        np.empty(len(grown), STATE),
        items,
        np.zeros(1, np.int64),
        weights,
        np.empty(len(grown), np.int64),
        np.empty_like(draft.counts),
    )
    protected = protected_nodes(grown)
    fitted = prune_whole_rows(
        draft, lists, plan.rows, leaves, settings.subtree_raising, protected, np.empty(len(grown)), decisions
    )
    return draft if fitted else None


def _draft(grown: Tree, plan: Plan, settings: Settings, n_nodes: int, n_keys: int) -> Draft:
    factors, severities = _stakes(plan, settings)
    return Draft(
        nodes=_padded(grown.nodes, n_nodes),
        counts=_padded(grown.weighted_counts, n_nodes),
        keys=_padded(grown.keys, n_keys),
        used=np.array([len(grown), len(grown.keys)]),
        values=plan.data.values,
        classes=plan.data.classes,
        class_weight=grown.class_weight * factors,
        severities=severities,
        slots=np.zeros(max(len(column.labels) for column in grown.schema.columns), np.int64),
        fractional=settings.missing == "fractional",
        shares_rows=plan.shares_rows,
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
