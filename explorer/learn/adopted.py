"""A saved tree taken as the result of its settings and edits, whatever growing it again would give."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from explorer.base.arrays import Array
from explorer.learn.edits import Stages, with_origins
from explorer.learn.learner import grown_on
from explorer.learn.prune.pruned import Action
from explorer.learn.replay import Editor
from explorer.model import FittedTree
from explorer.tree.edit import Edit, to_replay
from explorer.tree.tree import Tree


@dataclass(frozen=True, eq=False)
class Adopted:
    model: FittedTree
    rows: Array  # those that it grew on

    def later_edits(self, edits: tuple[Edit, ...]) -> Sequence[Edit] | None:
        """The edits to make on top of the saved tree; None if some of its own were undone or handed back."""
        own = self.model.edits
        later = edits[len(self.model.edits) :]
        hand_backs = [edit for edit in later if edit.action == "automatic"]
        is_intact = edits[: len(own)] == own and to_replay([*own, *hand_backs]) == to_replay(own)
        return to_replay(later) if is_intact else None

    def stages(self, regrown: Stages, editor: Editor) -> Stages:
        """`regrown` if it shows the saved tree; otherwise that tree, with its pruned leaves grown out."""
        plan = editor.learner.plan
        shown = with_origins(
            replace(self.model.tree, schema=plan.data.schema), np.arange(len(self.model.tree))
        )
        if _same_splits(shown, regrown.shown):
            return regrown
        grown = shown if plan.settings.searches else grown_on(shown, plan, plan.rows)
        grown_nodes = np.flatnonzero(grown.origins >= 0)  # both trees are numbered level by level
        grown = with_origins(grown, np.arange(len(grown)))
        cuts = grown_nodes[shown.is_leaf & ~grown.is_leaf[grown_nodes]]
        decisions = editor.prune(grown).decisions
        decisions["action"] = Action.KEPT
        decisions["action"][grown_nodes[~shown.is_leaf]] = Action.GIVEN
        decisions["action"][cuts] = Action.CUT
        if self.model.settings.pruning == "none":
            loss = editor.loss(grown)
            decisions["action"][cuts] = Action.LIMITED
            decisions["without"] = loss
            decisions["within"] = grown.sum_upwards(loss * grown.is_leaf)
        return Stages(grown, with_origins(shown, grown_nodes), decisions)


def _same_splits(one: Tree, other: Tree) -> bool:
    fields = ["column", "n_children", "n_keys", "other"]
    return (
        np.array_equal(one.nodes[fields], other.nodes[fields])
        and np.array_equal(one.keys, other.keys)
        and np.allclose(one.shares[1:], other.shares[1:])
    )
