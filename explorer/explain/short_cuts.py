"""A tree's cuts as people read them."""

from dataclasses import replace
from weakref import WeakKeyDictionary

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
    if tree not in _KNOWN:
        plan = model.training.plan
        _KNOWN[tree] = replace(tree, keys=short_keys(tree, plan.data.values, plan.rows))
    return _KNOWN[tree]


def worded_stump(scores: NodeScores, column_index: int) -> Tree:
    """A column's best split at a node, with its cuts shortened likewise."""
    stump = scores.best_splits[column_index].stump
    if stump not in _KNOWN:
        _KNOWN[stump] = replace(stump, keys=short_keys(stump, scores.plan.data.values, scores.members[0]))
    return _KNOWN[stump]
