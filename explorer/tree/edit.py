"""Hand edits as data."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from explorer.base.errors import InputError
from explorer.tree.split import Split, split_at
from explorer.tree.tree import Tree

Path = tuple[tuple[Split, int], ...]  # each split from the root down, with the branch taken
EditAction = Split | Literal["leaf", "automatic", "round"]  # "round" is for the whole tree's cuts


@dataclass(frozen=True)
class Edit:
    """What to do at the end of a path. The path's splits are part of the edit, so it means the same
    rows whatever the settings become."""

    path: Path
    action: EditAction
    max_leaves: int | None = None  # the limit under which it was made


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
        kept = [old for old in kept if not _overrides(edit, old)]
        if edit.action != "automatic":
            kept.append(edit)
    return kept


def to_replay(edits: Sequence[Edit]) -> tuple[Edit, ...]:
    """The edits that were not handed back or at once overridden.

    One that was overridden later stays, since the edits between were made on the tree that it gave.
    """
    kept: list[Edit] = []
    for edit in edits:
        while kept and _overrides(edit, kept[-1]):
            kept.pop()
        if edit.action == "automatic":
            kept = [old for old in kept if not _overrides(edit, old)]
        else:
            kept.append(edit)
    return tuple(kept)


def around_limit(edits: Sequence[Edit], max_leaves: int | None) -> tuple[tuple[Edit, ...], tuple[Edit, ...]]:
    """The edits to make before the tree is cut down to `max_leaves`, and those to make after.

    One that was made under this limit acts on the limited tree, as the person saw it. Earlier ones come
    first, and the limit then finds the best subtree that keeps them. Only the cuts that are left are rounded.
    """
    n_before = max((i + 1 for i, edit in enumerate(edits) if edit.max_leaves != max_leaves), default=0)
    roundings = [edit for edit in edits[:n_before] if edit.action == "round"]
    before = tuple(edit for edit in edits[:n_before] if edit.action != "round")
    return before, (*roundings[:1], *edits[n_before:])


def _overrides(edit: Edit, old: Edit) -> bool:
    return edit.action != "round" and _steps(old.path[: len(edit.path)]) == _steps(edit.path)


def _steps(path: Path) -> list[tuple[str, int]]:
    """Without the thresholds, which rounding may have moved between two edits of one node."""
    return [(split.column, branch) for split, branch in path]
