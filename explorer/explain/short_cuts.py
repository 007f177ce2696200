"""A tree's cuts as people read them."""

from dataclasses import replace
from weakref import WeakKeyDictionary

from explorer.base.arrays import Array
from explorer.learn.learned import LearnedTree
from explorer.learn.scores import NodeScores
from explorer.model import FittedTree
from explorer.tree.short_cuts import short_keys
from explorer.tree.tree import Tree

_KNOWN: WeakKeyDictionary[Tree, Tree] = WeakKeyDictionary()


def worded_tree(model: FittedTree) -> Tree:
    """The tree with its cuts shortened, for words only."""
    tree = model.tree
    if not isinstance(model, LearnedTree):
        return tree if model.short_keys is None else replace(tree, keys=model.short_keys)
    plan = model.training.plan
    return _worded(tree, plan.data.values, plan.rows)


def worded_stump(scores: NodeScores, column_index: int) -> Tree:
    """A column's best split at a node, with its cuts shortened likewise."""
    return _worded(scores.best_splits[column_index].stump, scores.plan.data.values, scores.members[0])


def _worded(tree: Tree, values: Array, rows: Array) -> Tree:
    if tree not in _KNOWN:
        _KNOWN[tree] = replace(tree, keys=short_keys(tree, values, rows))
    return _KNOWN[tree]
