"""Joining subtrees into one tree."""

from dataclasses import replace

import numpy as np

from explorer.kernels.records import KEY, NODE
from explorer.tree.counts import stacked
from explorer.tree.tree import Tree


def graft(subtrees: list[Tree], joints: list[tuple[int, int]]) -> Tree:
    """One tree from many: the root of `subtrees[i + 1]` replaces `joints[i]`, which is (subtree, node)."""
    if not joints:
        return subtrees[0].cut()
    sizes = [len(subtree) for subtree in subtrees]
    starts = np.cumsum([0, *sizes])
    key_starts = np.cumsum([0] + [len(subtree.keys) for subtree in subtrees])
    # As plain bytes, records are copied whole and not field by field.
    nodes = np.concatenate([subtree.nodes.view(np.uint8) for subtree in subtrees]).view(NODE)
    keys = np.concatenate([subtree.keys.view(np.uint8) for subtree in subtrees]).view(KEY)
    nodes["first_child"] += np.repeat(starts[:-1], sizes)
    nodes["first_key"] += np.repeat(key_starts[:-1], sizes)
    replaced = [starts[subtree] + node for subtree, node in joints]
    shares = nodes["share"][replaced]
    nodes[replaced] = nodes[starts[1:-1]]
    nodes["share"][replaced] = shares
    counts = stacked([subtree.stored_counts for subtree in subtrees])
    surveys = [subtree.survey for subtree in subtrees if subtree.survey is not None]
    joined = replace(
        subtrees[0],
        nodes=nodes,
        stored_counts=counts,
        keys=keys,
        survey=stacked(surveys) if surveys else None,
    )
    source = np.arange(len(nodes))
    source[replaced] = starts[1:-1]
    return joined.with_counts_of(source).cut()
