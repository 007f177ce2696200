"""A tree on a page: it can be clicked, unfolded and focused."""

import html
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from weakref import ref

import plotly.graph_objects as go
import streamlit as st

from explorer.base.arrays import Array
from explorer.base.wording import shorten
from explorer.draw.folding import Folding
from explorer.draw.picture import Marks, Picture, fitting_view, make_picture
from explorer.draw.tree import tree_figure
from explorer.model import FittedTree
from explorer.tree.tree import Tree
from explorer.ui.shell import Page
from explorer.ui.window import USUAL_WIDTH, page_width

HEIGHT = 440  # pixels, in a 1440 by 900 window
SQUEEZED = 11 / 12  # as far as a tree may shrink to fit, with its text still legible; then it scrolls
_CONFIG = {
    "displaylogo": False,
    "showSendToCloud": False,
    "modeBarButtons": [["zoomIn2d", "zoomOut2d", "resetScale2d", "toImage"]],
    "toImageButtonOptions": {"format": "png", "filename": "tree", "scale": 2},
}


@dataclass(eq=False)
class TreeView:
    """What a visitor has unfolded and selected in one tree."""

    key: str
    tree: ref[Tree]  # weak, so that a page which is no longer open keeps no old tree alive
    width: int
    height: int
    folding: Folding
    selected: int = 0
    drawn: tuple[Hashable, Picture, go.Figure] | None = None
    version: int = 0  # raised to draw the figure anew, with the selection as it is here

    def select(self, tree: Tree, node: int) -> None:
        """From anywhere but a click on its card."""
        self.selected, self.folding = node, self.folding.reveal(tree, node)
        self.version += 1

    def focus(self, tree: Tree, root: int, sideways: bool | None = None) -> None:
        sideways = self.folding.sideways if sideways is None else sideways
        self.folding, self.selected = fitting_view(tree, self.width, self.height, root, sideways), root

    def refold(self, folding: Folding) -> None:
        self.folding = folding


@dataclass
class TreeViews:
    by_key: dict[str, TreeView] = field(default_factory=dict)


def tree_view(
    page: Page,
    tree: Tree,
    key: str,
    width: int = USUAL_WIDTH,
    height: int = HEIGHT,
    first: Array | None = None,
) -> TreeView:
    """The view named `key` (letters and hyphens), begun afresh if the tree is another one.

    It opens on what fits in `width` by `height` pixels, the nodes that `first` marks before others. The
    width is scaled to the visitor's window.
    """
    width = width * page_width() // USUAL_WIDTH
    old = page.state(TreeViews).by_key.get(key)
    if old and old.tree() is tree:
        if old.width != width:
            old.width, selected = width, old.selected
            old.folding = fitting_view(tree, width, height, old.folding.root, old.folding.sideways, first)
            old.select(tree, selected)
        return old
    folding = fitting_view(tree, width, height, sideways=bool(old and old.folding.sideways), first=first)
    view = TreeView(key, ref(tree), width, height, folding, version=old.version + 1 if old else 0)
    page.state(TreeViews).by_key[key] = view
    return view


def show_tree(
    page: Page,
    model: FittedTree,
    view: TreeView,
    marks: Marks | None = None,
    marks_key: Hashable = None,
    rate_of: int | str | None = "auto",
    legend: bool = True,
) -> None:
    """Draw `model`'s tree. `marks_key` must change whenever `marks` do."""
    rate = model.rare_class if isinstance(rate_of, str) else rate_of
    looks = (view.folding, view.version, marks_key, rate, page.dark, model.settings)
    if view.drawn is None or view.drawn[0] != looks:
        picture = make_picture(
            model, view.folding, page.colours, page.theme, room=view.width, rate_of=rate, marks=marks
        )
        view.version += 1
        looks = (view.folding, view.version, *looks[2:])
        view.drawn = (looks, picture, tree_figure(picture, view.selected or None))
    _, picture, figure = view.drawn
    if legend:
        show_legend(picture.legend)
    chart = f"tree {view.key} {view.version}"
    least = round(picture.width * SQUEEZED)
    st.html(f"<style>.st-key-scroll-{view.key} > div {{ min-width: {least}px }}</style>")
    with st.container(key=f"scroll-{view.key}"):
        st.plotly_chart(
            figure,
            theme=None,
            key=chart,
            config=_CONFIG,
            selection_mode="points",
            on_select=lambda: _clicked(view, chart),
        )


def show_legend(legend: Iterable[tuple[str, str]]) -> None:
    items = (
        f'<span><i style="background:{colour}"></i>{html.escape(shorten(label, 30))}</span>'
        for label, colour in legend
    )
    st.html(f'<div class="legend">{"".join(items)}</div>')


def _clicked(view: TreeView, chart: str) -> None:
    """A click on a card must leave the figure as it is, or the zoom would be lost."""
    points = st.session_state[chart]["selection"]["points"]
    if not points:  # a second click on the selected card
        view.selected = view.folding.root
        return
    clicked = points[-1]["customdata"]
    part, node = clicked.values() if isinstance(clicked, dict) else clicked
    if part == "tag":
        view.selected, view.folding = node, view.folding.unfold(node)
    elif node < 0:
        view.folding = view.folding.widen(~node)
    else:
        view.selected = node
