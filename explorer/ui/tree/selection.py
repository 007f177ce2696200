"""The selected node, and the controls that move around the tree."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import partial

import networkx as nx
import streamlit as st

from explorer.base.wording import shorten
from explorer.data.values import display_names
from explorer.draw.folding import whole_tree
from explorer.draw.picture import fits
from explorer.explain.conditions import condition_text, whole_rule
from explorer.explain.node import describe_node
from explorer.explain.short_cuts import worded_tree
from explorer.learn.scores import NodeScores
from explorer.tree.conditions import own_conditions
from explorer.tree.tree import Tree
from explorer.ui.shell import Page
from explorer.ui.text import plain
from explorer.ui.tree.state import TreeState
from explorer.ui.tree_view import MAIN, TreeView, chosen_look, tree_view
from explorer.ui.waiting import wait_for
from explorer.ui.widgets import bound, remembered
from explorer.ui.window import page_width, window_height

_ALL_LISTED = 200  # a larger tree lists the nodes in view and those just below
_MOST_STEPS_NAMED = 4
_AROUND_THE_TREE = 338  # pixels, for the headline above and the bars below
_CAUTION = 48
_NOTE = 34
_BESIDE_THE_SENTENCE = 300


@dataclass(frozen=True, eq=False)
class Selection:
    page: Page
    view: TreeView

    @property
    def node(self) -> int:
        return self.view.selected

    @property
    def tree(self) -> Tree:
        return self.page.model.tree

    @property
    def identity(self) -> Hashable:
        """The same for as long as the same node of an equal tree is selected."""
        return self.view.contents, self.node

    def scores(self) -> NodeScores:
        """With every column's best split worked out."""
        model = self.page.learned
        node = self.node
        scores = self.page.remember(("scores", node), lambda: model.scores_at(node))
        wait_for("Scoring the columns", lambda: scores.table, (id(model), node))
        return scores

    def set_column(self, name: str) -> None:
        """The column that the node's panels are about."""
        state = self.page.state(TreeState)
        state.column = name
        state.column_for = self.identity

    def pick_column(self, label: str = "Column", width: int = 300) -> int:
        """A select box that starts on the node's own column whenever another node is selected."""
        names = [column.name for column in self.tree.schema.columns]
        state = self.page.state(TreeState)
        if state.column_for != self.identity:
            self.set_column(names[max(self.tree.split_columns[self.node], 0)])
        options = {"options": names, "format_func": display_names(self.tree.schema).get, "width": width}
        return names.index(remembered(st.selectbox, label, state, "column", names[0], **options))

    def key_actions(self) -> dict[str, Callable[[], None]]:
        """The arrows follow the picture."""
        moves: list[Callable[[], None]] = [self._ascend, self._descend]
        moves += [partial(self._move_along, step) for step in (-1, 1)]
        ways = ("Left", "Right", "Up", "Down") if self._is_outline else ("Up", "Down", "Left", "Right")
        actions = {f"Arrow{way}": move for way, move in zip(ways, moves, strict=True)}
        return actions | {"Enter": self.fold_or_unfold}

    @property
    def _is_outline(self) -> bool:
        return self.view.picture is not None and self.view.picture.layout == "outline"

    def _ascend(self) -> None:
        if self.node != self.view.folding.root:
            self.view.select(int(self.tree.parents[self.node]))

    def _descend(self) -> None:
        if children := self.tree.children(self.node):
            self.view.select(children[0])

    def _move_along(self, step: int) -> None:
        """To the next line of an outline, or else the next node of the same depth."""
        folding = self.view.folding
        depths = self.tree.depths
        shown = (node for node in nx.dfs_preorder_nodes(folding.graph(self.tree), folding.root) if node >= 0)
        line = [node for node in shown if self._is_outline or depths[node] == depths[self.node]]
        self.view.select(line[min(max(line.index(self.node) + step, 0), len(line) - 1)])

    def fold_or_unfold(self) -> None:
        folding = self.view.folding
        self.view.refold(
            folding.fold(self.node) if self.node in folding.opened else folding.unfold(self.node)
        )


def tree_height() -> int:
    return min(max(window_height() - _AROUND_THE_TREE, 400), 680)


def select(page: Page, n_cautions: int) -> Selection:
    """Lines above the tree take their room from it, unless a tree that was whole would then be folded."""
    model = page.model
    height = tree_height()
    lower = height - _CAUTION * n_cautions - _NOTE * (bool(model.edits) or model.settings.searches)

    def is_whole(room: int) -> bool:
        look = chosen_look(page, height=room)
        return len(model.tree) < _ALL_LISTED and page.remember(
            ("fits", look), lambda: fits(model, whole_tree(model.tree), look)
        )

    if lower < height and (is_whole(lower) or not is_whole(height)):
        height = lower
    return Selection(page, tree_view(page, model, MAIN, chosen_look(page, height=height)))


def breadcrumb(selection: Selection) -> None:
    """The way back up, when a subtree has the focus."""
    tree = worded_tree(selection.page.model)
    view = selection.view
    above = tree.path(view.folding.root)[:-1]
    with st.container(horizontal=True, gap="xsmall", key="breadcrumb", width="content", wrap=False):
        for node in above if len(above) <= 6 else [0, *above[-5:]]:
            st.button(
                plain(f"{shorten(_step_text(tree, node), 16)} ›"),
                key=f"crumb {node}",
                type="tertiary",
                on_click=view.focus,
                args=(node,),
            )


def node_bar(selection: Selection) -> None:
    page = selection.page
    tree = selection.tree
    view = selection.view
    node = selection.node
    paths = page.remember(
        ("paths", len(tree) > _ALL_LISTED and view.folding), lambda: _paths(worded_tree(page.model), view)
    )
    room = max(page_width() - _BESIDE_THE_SENTENCE, 500) / 14
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="node-bar"):
        st.markdown(
            plain(describe_node(page.model, node, page.study, room)),
            help=plain(f"The whole rule: {whole_rule(worded_tree(page.model), node)}")
            if tree.depths[node] > 1
            else None,
            width="stretch",
        )
        bound(
            st.selectbox,
            "Node",
            None,
            lambda picked: view.select(node if picked is None else picked),
            f"node {view.contents}",  # another tree has other paths under the same numbers
            options=list(paths),
            index=None,
            placeholder="Go to a node",
            format_func=paths.get,
            label_visibility="collapsed",
            width=140,
        )
        is_leaf = bool(tree.is_leaf[node])
        is_open = node in view.folding.opened
        refolded = view.folding.fold(node) if is_open else view.folding.unfold(node)
        st.button(
            "Fold" if is_open or is_leaf else "Unfold",
            disabled=is_leaf,
            on_click=view.refold,
            args=(refolded,),
        )
        st.button(
            "Focus",
            disabled=is_leaf or node == view.folding.root,
            on_click=view.focus,
            args=(node,),
            help="Show only what lies below this node.",
        )


def _paths(tree: Tree, view: TreeView) -> dict[int, str]:
    listed = (
        set(range(len(tree)))
        if len(tree) <= _ALL_LISTED
        else {node for node in view.folding.graph(tree) if node >= 0}
    )
    listed.update(*(tree.children(node)[:_ALL_LISTED] for node in listed))
    paths = sorted(tree.path(node) for node in listed)
    conditions = own_conditions(tree, {step for path in paths for step in path[-_MOST_STEPS_NAMED:]})

    def label(path: list[int]) -> str:
        steps = [condition_text(conditions[step], most_labels=3) for step in path[1:][-_MOST_STEPS_NAMED:]]
        left_out = ["…"] * (len(path) > _MOST_STEPS_NAMED + 1)
        return f"{' › '.join(left_out + steps) or 'All rows'} (node {path[-1]})"

    return {path[-1]: label(path) for path in paths}


def _step_text(tree: Tree, node: int) -> str:
    return condition_text(own_conditions(tree, [node])[node], most_labels=2) if node else "All rows"
