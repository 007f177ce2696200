"""Pruning and editing a tree that another program grew."""

from explorer.base.arrays import Array
from explorer.base.errors import InputError
from explorer.data.dataset import Dataset
from explorer.learn.grower import grow, node_rows
from explorer.learn.learner import Branch, Given, Learner, Reason
from explorer.learn.plan import make_plan
from explorer.learn.prune.validation import BY_VALIDATION, Validation
from explorer.learn.trainer import Trainer
from explorer.settings import Settings
from explorer.tree.split import Split
from explorer.tree.tree import Tree


class Imported:
    """A learner whose tree is given. Below a hand split it grows greedily."""

    def __init__(self, tree: Tree, data: Dataset, rows: Array, settings: Settings) -> None:
        self.plan = make_plan(data, rows, settings)[0]
        self._tree = tree

    def grow(self, max_leaves: int | None) -> Tree:
        return self._tree

    def grow_below(self, branch: Branch, split: Split, max_leaves: int | None) -> Tree:
        return grow(self.plan, node_rows(self.plan, branch.rows, branch.fractions, branch.depth), split)

    def loss(self, tree: Tree) -> Array:
        return tree.mass(self.plan.settings.criterion)

    def reason(self, tree: Tree, node: int) -> Reason:
        return Given()


class ImportedTrainer(Trainer):
    """Starts from `tree`, whose counts are those of `data`, whatever the settings of growth."""

    def __init__(self, tree: Tree, data: Dataset, validation: Validation | None) -> None:
        super().__init__(data, validation=validation)
        self._tree = tree

    def _learner(self, settings: Settings) -> tuple[Learner, Validation | None]:
        if settings.pruning in BY_VALIDATION and self._validation is None:
            raise InputError(
                f"The tree has seen all its rows, so {settings.pruning} needs others as validation=."
            )
        return Imported(self._tree, self.data, self.rows, settings.for_growth()), self._validation
