"""Crossing a chain of splits in one step.

A column with thousands of categories is split one category against the rest, and then the rest again, for
hundreds of levels. A row's category tells at once where it leaves such a chain.
"""

import numpy as np

from explorer.base.arrays import Array, copied
from explorer.kernels.records import KEY
from explorer.tree.tree import Tree

_REST = 1  # the branch


def with_chains_joined(tree: Tree) -> tuple[Array, Array]:
    """Nodes and keys for routing only: each chain's first node lists all the chain's categories.

    Its branches then count on from its first child to nodes far below. Missing values take its own two.
    """
    nodes = copied(tree.nodes)
    is_link = ~tree.is_leaf & ~nodes["ordered"] & (nodes["n_keys"] == 1) & (nodes["other"] == _REST)
    links = np.flatnonzero(is_link)
    own_keys = tree.keys[nodes["first_key"][links]]
    rests = nodes["first_child"][links] + _REST
    goes_on = is_link[rests] & (nodes["column"][rests] == nodes["column"][links])

    first_of = np.arange(len(tree))
    first_of[rests[goes_on]] = links[goes_on]
    for _ in range(tree.depth.bit_length()):  # each turn doubles the reach
        first_of[links] = first_of[first_of[links]]
    firsts = first_of[links]
    starts = nodes["first_child"][firsts]

    keys = np.empty(len(links), KEY)
    keys["value"] = own_keys["value"]
    keys["branch"] = nodes["first_child"][links] + own_keys["branch"] - starts
    order = np.lexsort((keys["value"], firsts))  # stable, so of equal categories the highest is found
    heads, first_keys, n_keys = np.unique(firsts[order], return_index=True, return_counts=True)
    nodes["first_key"][heads] = len(tree.keys) + first_keys
    nodes["n_keys"][heads] = n_keys
    nodes["other"][firsts[~goes_on]] = (rests - starts)[~goes_on]
    return nodes, np.concatenate([tree.keys, keys[order]], dtype=KEY)
