"""A tree on a page, opened on one part of it."""

from dataclasses import replace

from explorer.base.arrays import Array
from explorer.draw.opening import view_of_part
from explorer.model import FittedTree
from explorer.ui.shell import Page
from explorer.ui.tree_view import TreeView, chosen_look, tree_view


def part_view(
    page: Page, model: FittedTree, key: str, width: float, height: float, part: Array, scrolls: bool = False
) -> TreeView:
    """As `tree_view`. `part` marks nodes; if they are too many for the room, an outline shows their top.

    In a frame that `scrolls`, the outline has them all, unless they would take several screens.
    """
    look = chosen_look(page, width, height)
    opening = page.workspace.cache("openings", 8).get(
        (model, look, part.tobytes(), scrolls), lambda: view_of_part(model, look, part, scrolls)
    )
    layout, folding = opening or ("outline", None)
    splits = model.tree.children_sum(part) > 0
    return tree_view(page, model, key, replace(look, layout=layout), first=splits, opening=folding)


def reopen(view: TreeView) -> None:
    """Have the next run open the view afresh, from the root."""
    view.focus(0)
    view.fitted_to = None
