"""The Tree page's controls for the lookahead search and for rounding the cuts."""

import streamlit as st

from explorer.data.values import display_names
from explorer.explain.lookahead import against_cart, rounding_sentence
from explorer.learn.learned import LearnedTree
from explorer.learn.lookahead.learner import LookedAhead
from explorer.ui.shell import Page
from explorer.ui.text import plain


def lookahead_note(page: Page) -> None:
    """Only for a searched tree without edits: how it does beside CART."""
    study = page.study
    if study is not None and page.model.settings.searches and not page.model.edits:
        st.caption(plain(page.prepare("Comparing with CART", (), lambda: against_cart(study, page.learned))))


def greedy_alternative_button(page: Page, node: int) -> None:
    """Only where the search passed over the tallest bar."""
    if page.study is None or not page.model.settings.searches or page.model.tree.is_leaf[node]:
        return
    reason = page.prepare("Trying the greedy split", node, lambda: page.learned.reason_at(node))
    if isinstance(reason, LookedAhead):
        column = reason.greedy.column
        name = display_names(page.model.schema)[column]
        st.button(
            plain(f"Try the greedy split on “{name}”"),
            on_click=page.edit,
            args=(f"Split on “{name}”", lambda tree: tree.split(node, column)),
            help="Take the tallest bar here, and search again below it. Undo brings this split back.",
        )


def round_cuts_button(page: Page) -> None:
    """Only for a tree with thresholds."""
    model = page.model
    if page.study is not None and any(column.kind == "numeric" for column in model.used_columns):
        st.button(
            "Round the cuts",
            disabled=_was_just_rounded(page),
            on_click=page.edit,
            args=("Round the cuts", LearnedTree.round_cuts),
            help="Move thresholds to round numbers, such as 2,469 to 2,500, where the tree hardly suffers.",
        )


def rounding_note(page: Page) -> str:
    """After rounding, what it cost; otherwise empty."""
    study = page.study
    if study is None or not _was_just_rounded(page):
        return ""
    model = page.learned
    return page.prepare("Measuring", (), lambda: rounding_sentence(study, model.undo(), model))


def _was_just_rounded(page: Page) -> bool:
    return bool(page.model.edits) and page.model.edits[-1].action == "round"
