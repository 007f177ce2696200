"""The view in which a given part of a tree is whole: what pruning kept, or the paths of one case."""

from dataclasses import replace

import numpy as np

from explorer.base.arrays import Array
from explorer.draw.folding import Folding, whole_tree
from explorer.draw.look import Layout, Look
from explorer.draw.picture import fits
from explorer.model import FittedTree

_MOST_NODES = 80  # no screen holds more, so it is not tried


def view_of_part(
    model: FittedTree, look: Look, part: Array, scrolls: bool = False
) -> tuple[Layout, Folding] | None:
    """`part` marks nodes, with their ancestors. None if it fits the look's room in no layout, nor `scrolls`.

    The rest of the tree is shown too if all of it fits, and is otherwise folded at the part's edge.
    """
    tree = model.tree
    nodes = np.flatnonzero(part)
    own = Folding(opened=frozenset(tree.parents[nodes[1:]].tolist()), pinned=frozenset(nodes.tolist()))
    foldings = [whole_tree(tree)] * (len(tree) <= _MOST_NODES) + [own] * (len(nodes) <= _MOST_NODES)
    layouts: list[Layout] = ["auto", "outline"] if look.layout == "auto" else [look.layout]
    for layout in layouts:
        for folding in foldings:
            if fits(model, folding, replace(look, layout=layout)):
                return layout, folding
    return ("outline", own) if scrolls and len(nodes) <= _MOST_NODES else None
