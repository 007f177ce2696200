"""The selected node, and the controls that move around the tree."""

from collections.abc import Callable
from dataclasses import dataclass

import streamlit as st

from explorer.base.arrays import Array
from explorer.base.wording import shorten
from explorer.explain.conditions import condition_text
from explorer.explain.node import node_sentence, tree_sentence
from explorer.learn.scores import NodeScores
from explorer.tree.conditions import own_conditions
from explorer.tree.tree import Tree
from explorer.ui.shell import Page
from explorer.ui.text import plain
from explorer.ui.tree.state import TreeState
from explorer.ui.tree_view import MAIN, TreeView, tree_view
from explorer.ui.waiting import wait_for
from explorer.ui.widgets import bound, lead, remembered

_ALL_LISTED = 200  # a larger tree lists the nodes in view and those just below
_MOST_STEPS_NAMED = 4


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
    def test_tally(self) -> Array | None:
        study = self.page.study
        return study.test_tally(self.page.model) if study else None

    def scores(self) -> NodeScores:
        """With every column's offer worked out."""
        model, node = self.page.learned, self.node
        scores = self.page.remember(("scores", node), lambda: model.scores_at(node))
        wait_for("Scoring the columns", lambda: scores.table, (id(model), node))
        return scores

    def pick_column(self, label: str = "Column", width: int = 300) -> int:
        """A select box that starts on the node's own column whenever another node is selected."""
        names = [column.name for column in self.tree.schema.columns]
        state, at = self.page.state(TreeState), (self.view.fitted_to, self.node)
        if state.column_for != at:
            state.column_for = at
            state.column = names[max(self.tree.split_columns[self.node], 0)]
        return names.index(
            remembered(st.selectbox, label, state, "column", names[0], options=names, width=width)
        )


Panel = Callable[[Selection], None]


def select(page: Page) -> Selection:
    return Selection(page, tree_view(page, page.model, MAIN))


def headline(selection: Selection) -> None:
    lead(tree_sentence(selection.page.model, selection.page.study))


def breadcrumb(selection: Selection) -> None:
    """The way back up, when a subtree has the focus."""
    tree, view = selection.tree, selection.view
    above = tree.path(view.folding.root)[:-1]
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="center", key="breadcrumb"):
        for node in above if len(above) <= 6 else [0, *above[-5:]]:
            st.button(
                plain(f"{shorten(_step_text(tree, node), 16)} ›"),
                key=f"crumb {node}",
                type="tertiary",
                on_click=view.focus,
                args=(node,),
            )


def node_bar(selection: Selection) -> None:
    page, tree, view, node = selection.page, selection.tree, selection.view, selection.node
    paths = page.remember(("paths", len(tree) > _ALL_LISTED and view.folding), lambda: _paths(tree, view))
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.markdown(plain(node_sentence(page.model, node, selection.test_tally)), width="stretch")
        bound(
            st.selectbox,
            "Node",
            node,
            view.select,
            f"node {view.version}",  # another tree has other paths under the same numbers
            options=list(paths) if node in paths else [node, *paths],
            format_func=lambda listed: paths.get(listed) or f"Node {listed}",
            label_visibility="collapsed",
            width=270,
        )
        is_leaf, is_open = bool(tree.is_leaf[node]), node in view.folding.opened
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
