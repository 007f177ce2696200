"""Merging sibling leaves while that costs little purity."""

import numpy as np

from explorer.kernels.records import CUT, DECISION
from explorer.learn.costs import Judge
from explorer.learn.edits import protected_nodes
from explorer.learn.prune.pruned import Pruned, carry_out
from explorer.settings import Settings
from explorer.tree.tree import Tree

DEFAULT_SHARE = 0.1  # of the root's impurity, when no minimum gain is set


def merge_leaves(grown: Tree, settings: Settings, judge: Judge) -> Pruned:
    mass = judge.training_loss(grown, settings.criterion)
    weighed = judge.weighed(grown) if judge.costs is None else grown
    weight = np.maximum(weighed.weighted.sum(axis=1), 1e-300)
    decisions = np.zeros(len(grown), DECISION)
    decisions["without"], decisions["within"] = mass / weight, grown.children_sum(mass) / weight
    min_gain = DEFAULT_SHARE * decisions["without"][0] if settings.min_gain is None else settings.min_gain
    # Leaves merge from the bottom up, so a split goes only if every split below it goes too.
    holds = ~grown.is_leaf & (decisions["without"] - decisions["within"] >= min_gain) | protected_nodes(grown)
    decisions["action"][~grown.is_leaf & (grown.sum_upwards(holds) == 0)] = CUT
    return carry_out(grown, decisions, float(min_gain))
