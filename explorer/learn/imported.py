"""Pruning and editing a tree that another program grew."""

from dataclasses import dataclass, replace

from explorer.base.arrays import Array
from explorer.data.dataset import Dataset
from explorer.learn.learner import Given, Greedy, Reason
from explorer.learn.plan import make_plan
from explorer.settings import Settings
from explorer.tree.tree import Tree


@dataclass(frozen=True, eq=False)
class ImportedTree:
    """It stands in for the tree that `settings` would grow, however that is then pruned."""

    tree: Tree
    settings: Settings

    def stands_for(self, settings: Settings) -> bool:
        own, other = (replace(one, max_grouped=None).for_growth() for one in (self.settings, settings))
        return own == other


class Imported(Greedy):
    """A learner whose tree is given. Below a hand split it grows greedily."""

    def __init__(self, tree: Tree, data: Dataset, rows: Array, settings: Settings) -> None:
        self.plan = make_plan(data, rows, settings)[0]
        self._tree = replace(tree, schema=data.schema)

    def reason(self, tree: Tree, node: int) -> Reason:
        return Given()
