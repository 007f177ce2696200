"""Pruning and editing a tree that another program grew."""

from explorer.base.arrays import Array
from explorer.base.errors import InputError
from explorer.data.dataset import Dataset
from explorer.learn.learner import Given, Greedy, Learner, Reason
from explorer.learn.plan import make_plan
from explorer.learn.prune.validation import BY_VALIDATION, Validation
from explorer.learn.trainer import Trainer
from explorer.settings import Settings
from explorer.tree.tree import Tree


class Imported(Greedy):
    """A learner whose tree is given. Below a hand split it grows greedily."""

    def __init__(self, tree: Tree, data: Dataset, rows: Array, settings: Settings) -> None:
        self.plan = make_plan(data, rows, settings)[0]
        self._tree = tree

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
