"""Hand edits, and replaying them on a grown tree."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import numpy as np

from explorer.base.arrays import Array
from explorer.base.errors import InputError
from explorer.kernels.records import BY_HAND
from explorer.learn.grower import grow, node_rows
from explorer.learn.plan import Plan
from explorer.tree.routing import rows_at
from explorer.tree.split import Split, split_at
from explorer.tree.tree import Tree, graft

Path = tuple[tuple[Split, int], ...]  # each split from the root down, with the branch taken


@dataclass(frozen=True)
class Edit:
    """What to do at the end of a path. The path's splits are part of the edit, so it means the same
    rows whatever the settings become."""

    path: Path
    action: Split | Literal["leaf", "automatic"]


def checked_edits(edits: object) -> tuple[Edit, ...]:
    if not isinstance(edits, Sequence) or not all(isinstance(edit, Edit) for edit in edits):
        raise InputError("edits must be another model's edits, as in edits=model.edits.")
    return tuple(edits)


def path_to(tree: Tree, node: int) -> Path:
    steps = pairwise(tree.path(node))
    return tuple((split_at(tree, parent), child - tree.children(parent).start) for parent, child in steps)


def in_force(edits: Sequence[Edit]) -> list[Edit]:
    """The edits that no later one overrides; an edit overrides all at or below its node."""
    kept: list[Edit] = []
    for edit in edits:
        kept = [old for old in kept if _steps(old.path[: len(edit.path)]) != _steps(edit.path)]
        if edit.action != "automatic":
            kept.append(edit)
    return kept


def _steps(path: Path) -> list[tuple[Split, int]]:
    return [(split.test, branch) for split, branch in path]


def apply_edits(tree: Tree, plan: Plan, edits: Sequence[Edit]) -> Tree:
    """The tree with each edit made and what lies below it regrown."""
    for edit in in_force(edits):
        node = 0
        for split, branch in edit.path:
            if tree.is_leaf[node] or split_at(tree, node).test != split.test:
                tree = _force(tree, plan, node, split)
            if tree.is_leaf[node]:  # no training row comes this way any more
                break
            node = tree.children(node)[branch]
        else:
            if isinstance(edit.action, Split):
                tree = _force(tree, plan, node, edit.action)
            else:
                tree = tree.cut(np.where(np.arange(len(tree)) == node, BY_HAND, 0)).as_grown()
    return tree


def _force(tree: Tree, plan: Plan, node: int, split: Split) -> Tree:
    """Nodes are numbered level by level, so `node` and all before it keep their numbers."""
    rows, fractions = rows_at(tree, node, plan.data.values, plan.rows)
    if len(rows) == 0:
        return tree
    below = grow(plan, node_rows(plan, rows, fractions, int(tree.nodes["depth"][node])), forced=split)
    below.nodes["by_hand"][0] = True
    return graft([tree, below], [(0, node)]).as_grown()


def protected_nodes(tree: Tree) -> Array:
    """Hand-made splits and leaves and their ancestors, which pruning must leave."""
    by_hand = tree.nodes["by_hand"] | (tree.nodes["stop"] == BY_HAND)
    return tree.sum_upwards(by_hand) > 0 if by_hand.any() else by_hand
