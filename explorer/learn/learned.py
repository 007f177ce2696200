"""A fitted tree together with its training rows, which lets it be explained and edited."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from explorer.base.arrays import Array
from explorer.base.errors import InputError
from explorer.learn.hand import hand_split
from explorer.learn.learner import Given, Learner, Manual, Reason
from explorer.learn.plan import Plan
from explorer.learn.prune.pruned import Action
from explorer.learn.scores import NodeScores
from explorer.model import FittedTree
from explorer.settings import Settings
from explorer.tree.edit import Edit, EditAction, path_to
from explorer.tree.tree import Tree


@dataclass(frozen=True, eq=False)
class Training:
    """What is known only while the table is at hand."""

    learner: Learner
    grown: Tree  # before pruning, with the hand edits
    decisions: Array  # see `Pruned`
    refit: Callable[[Settings, Sequence[Edit]], "LearnedTree"]
    groups: Array | None  # by row of the plan's data, if a column groups the rows

    @property
    def plan(self) -> Plan:
        return self.learner.plan


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class LearnedTree(FittedTree):
    training: Training

    @cached_property
    def unpruned(self) -> "LearnedTree":
        """The tree as grown, hand edits included."""
        growth = self.training.plan.settings
        settings = replace(
            self.settings, pruning="none", min_gain=growth.min_gain, max_grouped=growth.max_grouped
        )
        if not settings.searches:  # a search is for one size, whereas other trees are cut down to it
            settings = replace(settings, max_leaves=None)
        grown = self.training.grown
        if self.names.columns:
            grown = replace(grown, schema=self.schema)
        return replace(self, tree=grown, settings=settings, strength=None)

    @property
    def bins(self) -> dict[str, list[float]]:
        """Each discretized column's cuts. A column with none cannot be split on."""
        return {
            self.schema.columns[column_index].name: edges.tolist()
            for column_index, edges in self.training.plan.bins.items()
        }

    def scores_at(self, node: int) -> NodeScores:
        return NodeScores(self.training.plan, self.tree, self.tree.check_node(node))

    def reason_at(self, node: int) -> Reason:
        """Why an inner node has its split."""
        if self.tree.node(node).is_edited:
            return Manual.EDITED
        match self.training.decisions["action"][self.tree.origins[node]]:
            case Action.KEPT_FOR_EDIT:
                return Manual.KEPT_FOR_EDIT
            case Action.GIVEN:
                return Given()
        return self.training.learner.reason(self.tree, node)

    def split(
        self, node: int, column: str, threshold: Any = None, groups: Sequence[Sequence[Any]] | None = None
    ) -> "LearnedTree":
        """A model with `node` split on `column`: at its best cut, at `threshold`, or into `groups` of labels.

        Labels in no group form one more branch. What lies below regrows.
        """
        split = hand_split(self.scores_at(node), column, threshold, groups)
        return self._with(node, split)

    def make_leaf(self, node: int) -> "LearnedTree":
        return self._with(node, "leaf")

    def hand_back(self, node: int) -> "LearnedTree":
        """A model without the edits at and below `node`."""
        return self._with(node, "automatic")

    def round_cuts(self) -> "LearnedTree":
        """A model with thresholds at round numbers, wherever the training loss hardly changes."""
        return self._with(0, "round")

    def undo(self) -> "LearnedTree":
        return self._refit(self.edits[:-1])

    def reset(self) -> "LearnedTree":
        return self._refit(())

    def _with(self, node: int, action: EditAction) -> "LearnedTree":
        edit = Edit(path_to(self.tree, self.tree.check_node(node)), action, self.settings.max_leaves)
        return self._refit((*self.edits, edit))

    def _refit(self, edits: Sequence[Edit]) -> "LearnedTree":
        return self.training.refit(self.settings, edits).named(self.names)


def with_rows(model: FittedTree) -> LearnedTree:
    """For whatever needs the training rows."""
    if not isinstance(model, LearnedTree):
        raise InputError("A saved tree holds no rows. Open it with its table to do this.")
    return model
