"""C4.5's pruning: errors estimated from the training rows alone, at an upper confidence limit."""

from dataclasses import replace
from statistics import NormalDist

import numpy as np

from explorer.base.arrays import Array
from explorer.base.threads import current_job
from explorer.kernels.raising import Draft, prune_pessimistically
from explorer.kernels.records import DECISION
from explorer.learn.edits import protected_nodes
from explorer.learn.plan import Plan
from explorer.learn.prune.pruned import Pruned
from explorer.settings import Settings
from explorer.tree.tree import Tree


def pessimistic(grown: Tree, plan: Plan, settings: Settings) -> Pruned:
    data = plan.data
    protected = protected_nodes(grown)
    n_codes = max(len(column.labels) for column in data.schema.columns)
    room = 2 * max(len(grown), len(grown.keys)) + 4 * n_codes + 16
    while True:  # raising copies subtrees, and how many is not known in advance
        draft = Draft(
            nodes=_padded(grown.nodes, room),
            counts=_padded(grown.weighted_counts, room),
            keys=_padded(grown.keys, room),
            used=np.array([len(grown), len(grown.keys)]),
            values=data.values,
            classes=data.classes,
            class_weight=grown.class_weight,
            slots=np.zeros(n_codes, np.int64),
            fractional=settings.missing == "fractional",
            shares_rows=plan.shares_rows,
            confidence=settings.confidence,
            z=NormalDist().inv_cdf(1 - settings.confidence),
            cancelled=current_job().cancelled,
        )
        decisions = np.zeros(len(grown), DECISION)
        weights = plan.row_weights(plan.rows)
        fitted = prune_pessimistically(
            draft, plan.rows, weights, settings.subtree_raising, protected, np.empty(room), decisions
        )
        current_job().check()
        if fitted:
            tree = replace(
                grown, nodes=draft.nodes, stored_counts=draft.counts, keys=draft.keys, survey=None
            ).cut()
            return Pruned(plan.with_real_rows(tree, plan.rows), decisions)
        room *= 4


def _padded(array: Array, length: int) -> Array:
    padded = np.empty((length, *array.shape[1:]), array.dtype)
    padded[: len(array)] = array
    return padded
