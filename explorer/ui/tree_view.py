"""A tree on a page: it can be clicked, unfolded and focused."""

import html
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from weakref import ref

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from explorer.base.arrays import Array
from explorer.base.wording import shorten
from explorer.draw.folding import Folding
from explorer.draw.look import Layout, Look, Marks
from explorer.draw.picture import fitting_view, make_picture
from explorer.draw.shapes import Picture
from explorer.draw.tree import card_selector, tree_figure
from explorer.model import FittedTree
from explorer.tree.tree import Tree
from explorer.ui.bookmark import Bookmark
from explorer.ui.shell import Page
from explorer.ui.widgets import PLOT_CONFIG
from explorer.ui.window import page_width

HEIGHT = 430  # pixels, in a window of 1366 by 768
MAIN = "main"  # the key of the Tree page's view


@dataclass
class ViewChoices:
    """For every table."""

    layout: Layout = "auto"
    counts: bool = False
    scale: float = 1.0


@dataclass(eq=False)
class TreeView:
    """What a visitor has unfolded and selected. Both outlast a change of the tree, as far as they can."""

    key: str
    model: ref[FittedTree]  # weak, so that a page which is no longer open keeps no old table alive
    look: Look
    folding: Folding = field(default_factory=Folding)
    selected: int = 0
    picture: Picture | None = None
    version: int = 0  # rises with each new picture
    contents: int = 0  # a digest of the tree, since an equal one is made anew after a return to its table
    fitted_to: Hashable = None
    clicked: int = 0  # what Plotly takes to be selected
    drawn: tuple[Hashable, go.Figure] | None = None
    _selection: Bookmark = field(default_factory=Bookmark)
    _focus: Bookmark = field(default_factory=Bookmark)

    def select(self, node: int) -> None:
        """It is unfolded to, if need be."""
        if model := self.model():
            if node not in self.folding.graph(model.tree):
                self.folding = self.folding.reveal(model.tree, node)
            self.selected = node
            self.bookmark(model.tree)

    def focus(self, root: int) -> None:
        if model := self.model():
            self.folding = fitting_view(model, self.look, root)
            self.select(root)

    def refold(self, folding: Folding) -> None:
        self.folding = folding

    def bookmark(self, tree: Tree) -> None:
        self._selection.move_to(tree, self.selected)
        self._focus.move_to(tree, self.folding.root)

    def open_on(self, tree: Tree, opening: Folding) -> None:
        """The selection stays only if it is in view."""
        selected = self._selection.find_in(tree)
        self.folding = opening
        self.selected = selected if selected in opening.graph(tree) else opening.root

    def refit(self, model: FittedTree, first: Array | None) -> None:
        tree = model.tree
        self.selected = self._selection.find_in(tree)
        root = self._focus.find_in(tree)
        if tree.is_leaf[root]:
            root = self._focus.node = max(int(tree.parents[root]), 0)
        if first is None and self.selected:
            first = np.isin(np.arange(len(tree)), tree.path(self.selected)[:-1])
        self.folding = fitting_view(model, self.look, root, first)
        self.select(self.selected)


@dataclass
class TreeViews:
    """For one table and target."""

    by_key: dict[str, TreeView] = field(default_factory=dict)
    rate_of: str | None = None  # a class


def chosen_look(page: Page, width: float | None = None, height: float = HEIGHT) -> Look:
    choices = page.workspace.preference(ViewChoices)
    labels = page.model.schema.labels
    label = page.state(TreeViews).rate_of
    rate_of = labels.index(label) if label in labels else None
    return Look(choices.layout, rate_of, choices.counts, choices.scale, width or page_width(), height)


def tree_view(
    page: Page,
    model: FittedTree,
    key: str,
    look: Look,
    first: Array | None = None,
    opening: Folding | None = None,
) -> TreeView:
    """The view named `key` (letters and hyphens).

    A new tree opens on what fits in the look's room, the nodes that `first` marks before others;
    or on `opening`, if that is given.
    """
    view = page.state(TreeViews).by_key.setdefault(key, TreeView(key, ref(model), look))
    view.model = ref(model)
    view.look = look
    view.contents = hash((model.tree.split_columns.tobytes(), model.tree.rows.tobytes()))
    fitted_to = (view.contents, look, opening, first is not None and hash(first.tobytes()))
    if view.fitted_to == fitted_to:
        view.bookmark(model.tree)
    elif opening:
        view.open_on(model.tree, opening)
    else:
        view.refit(model, first)
    view.fitted_to = fitted_to
    return view


def on_screen(page: Page, model: FittedTree) -> tuple[Look, Folding]:
    """How the Tree page shows its tree."""
    known = page.state(TreeViews).by_key.get(MAIN)
    room = known.look if known else Look()
    view = tree_view(page, model, MAIN, chosen_look(page, room.width, room.height))
    return view.look, view.folding


def show_tree(
    page: Page, model: FittedTree, view: TreeView, marks: Marks | None = None, legend: bool = True
) -> None:
    """At its own size in pixels; one that is wider than the page scrolls."""
    picture, figure = _drawn(page, model, view, marks)
    if legend:
        show_legend(picture)
    chart = f"tree {view.key} {view.version}"
    st.html(f"<style>{_style(view, picture, figure.layout.width)}</style>")
    with st.container(key=f"scroll-{view.key}"):
        st.plotly_chart(
            figure,
            width=figure.layout.width,
            theme=None,
            key=chart,
            config=PLOT_CONFIG,
            selection_mode="points",
            on_select=lambda: _clicked(view, chart),
        )


def _drawn(page: Page, model: FittedTree, view: TreeView, marks: Marks | None) -> tuple[Picture, go.Figure]:
    """The figure stays the same for as long as the picture does, since the browser redraws a new one."""
    inputs = (ref(model), view.folding, view.look, page.dark, marks and object())
    if view.picture is None or view.drawn is None or view.drawn[0] != inputs:
        picture = make_picture(model, view.folding, view.look, page.colours, page.theme, marks)
        if view.drawn is None or picture != view.picture:
            view.version += 1
            view.clicked = view.selected
            view.drawn = (inputs, tree_figure(picture))
        view.picture = picture
        view.drawn = (inputs, view.drawn[1])
    return view.picture, view.drawn[1]


def _style(view: TreeView, picture: Picture, width: int) -> str:
    """A ring around the selected card. As a style, it follows `view.selected` with no change of figure."""
    frame = f".st-key-scroll-{view.key}"
    rules = f"{frame} > div {{ min-width: {width}px }}"
    # Only the Tree page has panels about the root; elsewhere it means that nothing is selected.
    if (view.selected or view.key == MAIN) and (card := picture.card_of(view.selected)):
        bar = f"{frame} {card_selector(picture, card)}"
        ring = f"stroke: {picture.theme.ink} !important; stroke-opacity: 1 !important"
        rules += f"{bar} {{ {ring}; stroke-width: {3 if picture.layout == 'tree' else 1.5}px !important }}"
    return rules


def show_legend(picture: Picture | None) -> None:
    if picture:
        show_colours(picture.legend, picture.caption)


def show_caption(picture: Picture | None) -> None:
    """For a tree alone. With two classes its leaves' labels are the key."""
    if picture:
        show_colours(picture.legend if len(picture.legend) > 2 else [], picture.caption)


def show_colours(colours: Iterable[tuple[str, str]], caption: str = "") -> None:
    """Labels and their colours, in a line."""
    items = [f"<span>{html.escape(caption)}</span>"] * bool(caption) + [
        f'<span><i style="background:{colour}"></i>{html.escape(shorten(label, 30))}</span>'
        for label, colour in colours
    ]
    st.html(f'<div class="legend">{"".join(items)}</div>')


def _clicked(view: TreeView, chart: str) -> None:
    points = st.session_state[chart]["selection"]["points"]
    if not points:  # Plotly takes a second click on a card to mean that nothing is selected
        view.select(view.clicked)
        return
    clicked = points[-1]["customdata"]
    kind, node = clicked.values() if isinstance(clicked, dict) else clicked
    if kind == "more":
        view.folding = view.folding.widen(node)
        return
    if kind == "tag":
        view.folding = view.folding.unfold(node)
    view.clicked = node
    view.select(node)
