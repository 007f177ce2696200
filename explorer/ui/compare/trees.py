"""Several trees beside each other: where they part, and where one node's rows go in the others."""

import html
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import streamlit as st

from explorer.base.wording import count, error_name, error_text, number, percent, shorten
from explorer.draw.folding import Folding, whole_tree
from explorer.draw.look import Look, Marks
from explorer.draw.picture import fits
from explorer.evaluate.difference import parting_nodes, shares_from
from explorer.explain.comparison import lit_sentence, parting_sentence
from explorer.explain.short_cuts import worded_tree
from explorer.learn.learned import LearnedTree
from explorer.tree.tree import Tree
from explorer.ui.compare.contest import Contest
from explorer.ui.shell import Page
from explorer.ui.text import plain
from explorer.ui.tree_view import TreeView, chosen_look, show_legend, show_tree, tree_view
from explorer.ui.window import page_width, window_height

_ALWAYS_WHOLE = 20  # leaves; in a low window such a tree runs down the page, rather than fold
# In pixels.
_NARROWEST = 300
_GAP = 8
_FRAME = 10  # a panel's border and padding
_ABOVE_THE_TREES = 240
_FOR_REASONS = 160


@dataclass
class TreesState:
    selected: dict[str, int] = field(default_factory=dict)  # by view, as of the last run


def show_trees(
    contest: Contest, models: Mapping[str, LearnedTree], key: str, lit: Sequence[int] = ()
) -> None:
    """Each has the same room, so large trees show their tops in equal detail.

    `lit` gives a node of each tree to open on; the reasons for it then take some of the room above.
    """
    page = contest.page
    width = _panel_width(len(models))
    trees = [model.tree for model in models.values()]
    partings = contest.prepare(
        "Finding where they part",
        tuple(models.values()),
        lambda: parting_nodes(trees, contest.study.train.values),
    )
    height = window_height() - _ABOVE_THE_TREES - _FOR_REASONS * bool(lit)
    look = replace(chosen_look(page, width - _FRAME, height), layout="outline")
    small = [model for model in models.values() if model.n_leaves <= _ALWAYS_WHOLE]
    look = replace(look, compact=not all(fits(model, whole_tree(model.tree), look) for model in small))
    views = [
        _outline(page, model, f"{key}-{'abcd'[i]}", look, lit[i] if lit else 0)
        for i, model in enumerate(models.values())
    ]
    source = _last_clicked(page.state(TreesState), views)
    _sentence(contest, models, "" if lit else parting_sentence(models, partings), views, source)
    with st.container(horizontal=True, key="side-by-side"):
        for (name, model), view, parting in zip(models.items(), views, partings, strict=True):
            parted = _marked_lines(model.tree, view.folding, parting)
            marks = Marks(parted=parted)
            if source is not None:
                marks = _lit(contest, trees[source], views[source].selected, model.tree, parted)
            with st.container(width=width, key=f"panel-{view.key}", gap=None):
                _heading(contest, name, model)
                show_tree(page, model, view, marks, legend=False)
    show_legend(max((view.picture for view in views if view.picture), key=lambda one: len(one.legend)))


def _panel_width(n_trees: int) -> int:
    """As many in a row as fit, in rows of equal length."""
    most = max((page_width() + _GAP) // (_NARROWEST + _GAP), 1)
    in_a_row = math.ceil(n_trees / math.ceil(n_trees / most))
    return (page_width() + _GAP) // in_a_row - _GAP


def _outline(page: Page, model: LearnedTree, key: str, look: Look, node: int) -> TreeView:
    """Opened on the way to `node`."""
    tree = model.tree
    way = np.isin(np.arange(len(tree)), tree.path(node)) if node else None
    whole = whole_tree(tree) if tree.n_leaves <= _ALWAYS_WHOLE else None
    view = tree_view(page, model, key, look, first=way, opening=whole)
    if view.look.rate_of is None and model.has_two_classes:  # the same class in every tree
        view.look = replace(view.look, rate_of=page.model.positive)
    return view


def _marked_lines(tree: Tree, folding: Folding, parting: list[int]) -> list[int]:
    """The branches of each of the `parting` nodes or, where they are not shown, the nearest line above."""
    shown = folding.graph(tree)
    lines = []
    for node in parting:
        branches = [child for child in tree.children(node) if child in shown] if node in shown else []
        lines += branches or [above for above in tree.path(node) if above in shown][-1:]
    return lines


def _last_clicked(state: TreesState, views: list[TreeView]) -> int | None:
    """The position of the one view that keeps a selection, if any does."""
    chosen = [view for view in views if view.selected]
    fresh = [view for view in chosen if view.selected != state.selected.get(view.key)]
    source = next(iter(fresh + chosen), None)
    for view in views:
        if view is not source:
            view.select(0)
        state.selected[view.key] = view.selected
    return views.index(source) if source else None


def _sentence(
    contest: Contest,
    models: Mapping[str, LearnedTree],
    where: str,
    views: list[TreeView],
    source: int | None,
) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="about-the-trees"):
        if source is None:
            hint = " :gray[Click a line to follow its rows.]" * (len(models) > 1)
            st.markdown(plain(where) + hint, width="stretch")
        else:
            name, model = list(models.items())[source]
            st.markdown(
                plain(lit_sentence(name, worded_tree(model), views[source].selected)), width="stretch"
            )
            st.button("Clear", type="tertiary", on_click=views[source].select, args=(0,))
        if (code := views[0].look.rate_of) is not None:  # the legend can lie below the window
            st.caption(plain(f"Share of “{shorten(contest.study.schema.labels[code], 12)}”"), width="content")


def _lit(contest: Contest, source: Tree, node: int, tree: Tree, parted: list[int]) -> Marks:
    shares = contest.page.workspace.cache("lit rows", 8).get(
        (source, node, tree), lambda: shares_from(source, node, tree, contest.study.train.values)
    )

    def note(at: int) -> str:
        return f"{percent(shares[at])} of its rows are among the selected." if shares[at] > 0 else ""

    return Marks(faded=shares == 0, parted=parted, shares=shares, note=note)


def _heading(contest: Contest, name: str, model: LearnedTree) -> None:
    study = contest.study
    costs = contest.page.model.costs
    outcome = study.test_outcome(model)
    rows = "test" if len(study.test) else ""
    if costs is None:
        score = f"{error_name(outcome.regression, rows)} {error_text(outcome.error, outcome.regression)}"
    else:
        score = f"{rows} cost {number(outcome.cost(costs))}"
    figures = f"{count(model.n_leaves, 'leaf', 'leaves')} · {score}"
    st.html(f'<div class="panel-heading"><b>{html.escape(name)}</b><span>{html.escape(figures)}</span></div>')
