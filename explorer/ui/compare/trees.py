"""Several trees beside each other, under one legend."""

from itertools import takewhile

import streamlit as st

from explorer.draw.folding import BRANCHES_AT_ONCE, Folding
from explorer.draw.picture import LEAST_PITCH, Marks
from explorer.learn.learned import LearnedTree
from explorer.tree.tree import Tree
from explorer.ui.compare.contest import Contest
from explorer.ui.text import plain
from explorer.ui.tree_view import SQUEEZED, TreeView, show_legend, show_tree, tree_view
from explorer.ui.window import USUAL_WIDTH, page_width

_HEIGHT = 350
_FRAME = 6  # pixels of border and gap around a tree


def show_trees(contest: Contest, models: dict[str, LearnedTree], key: str, lit: tuple[int, ...] = ()) -> None:
    """`lit` gives a node of each tree to show the way to."""
    trees = [model.tree for model in models.values()]
    views = [
        tree_view(contest.page, tree, f"{key}-{'abcd'[i]}", width, _HEIGHT)
        for i, (tree, width) in enumerate(zip(trees, _widths(trees), strict=True))
    ]
    marks = [_light(views[i], trees[i], node) for i, node in enumerate(lit)]
    # Before the charts: one that is first drawn in a narrow column stays small when the column widens.
    st.html(f"<style>{''.join(map(_column_style, views, trees))}</style>")
    for i, (pane, name) in enumerate(zip(st.columns(len(trees), gap="xxsmall"), models, strict=True)):
        with pane.container(key=f"column-{views[i].key}"):
            st.markdown(f"**{plain(name)}**", text_alignment="center")
            show_tree(contest.page, models[name], views[i], marks[i] if lit else None, lit, legend=False)
    pictures = [view.drawn[1] for view in views if view.drawn]
    legend = sorted({item for picture in pictures for item in picture.legend})
    show_legend(legend)


def _widths(trees: list[Tree]) -> list[int]:
    """Each gets what its first split needs, and a share of the rest. Four trees take two rows."""
    if len(trees) == 4:
        return _widths(trees[:2]) + _widths(trees[2:])
    needs = [LEAST_PITCH * min(max(len(tree.children(0)), 2), BRANCHES_AT_ONCE + 1) for tree in trees]
    spare = (page_width() - _FRAME * len(trees)) / SQUEEZED - sum(needs)
    # If they cannot share a row, each takes half of one.
    widths = [
        need + spare / len(trees) if spare >= 0 else max(need, page_width() / 2 - _FRAME) for need in needs
    ]
    return [int(width * USUAL_WIDTH / page_width()) for width in widths] if len(trees) > 1 else [USUAL_WIDTH]


def _light(view: TreeView, tree: Tree, node: int) -> Marks:
    path = tree.path(node)
    if view.folding.pinned != set(path):
        # Up to two levels above the node, unless a split with many branches would push it out of sight.
        shown = [node, *takewhile(lambda above: len(tree.children(above)) <= 3, path[-2:-4:-1])]
        view.refold(Folding(shown[-1], frozenset(shown), pinned=frozenset(path)))
    return Marks(lit=path)


def _column_style(view: TreeView, tree: Tree) -> str:
    """A tree that does not fit beside the others moves below them, rather than being cut off."""
    across = 1 + max(position for position, _ in view.folding.positions(tree).values())
    width = max(view.width, across * LEAST_PITCH)
    return (
        f'[data-testid="stColumn"]:has(.st-key-column-{view.key}) '
        f"{{ flex: {width:.0f} 1 {width * SQUEEZED:.0f}px; min-width: 0; "
        "border: 1px solid #8884; border-radius: 8px; padding: 6px 0 }"
    )
