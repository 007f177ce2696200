"""The tree alone and large, for a projector."""

import html
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

from explorer.draw.folding import whole_tree
from explorer.draw.look import Look
from explorer.draw.picture import fits
from explorer.explain.headline import headline
from explorer.ui.keys import on_keys
from explorer.ui.shell import Page
from explorer.ui.tree.growth import Growth
from explorer.ui.tree.state import Presenting, TreeState
from explorer.ui.tree_view import chosen_look, show_caption, show_tree, tree_view
from explorer.ui.window import window_height

_SCALES = (1.5, 1.35, 1.2, 1.1, 1.0)
_FOLDED_SCALE = 1.2
_AROUND_STEPS = 205  # pixels, for the sentence above and the errors below
_AROUND_TREE = 120
_MOST_NODES_WHOLE = 80
# Not in tree.css: there it would take `.stApp:has(…)`, which slows every change to every page.
_STYLE = """
div.stApp { background: var(--paper); color: var(--ink); }
.stApp :is([data-testid="stSidebar"], [data-testid="stHeader"], .st-key-undo) { display: none; }
.stApp [data-testid="stMainBlockContainer"] { padding-block: 0.8rem 0; }
div.stApp :is(.headline, .legend, .step-errors, button) { color: var(--ink); }
.stApp :is(.legend, .step-errors) { font-size: 1.15rem; line-height: 1.4; }
.stApp .legend { max-height: 3.3rem; overflow-y: auto; }
"""


def present(page: Page) -> None:
    """It opens on the finished tree. The right arrow starts it again from nothing."""
    presenting = page.workspace.preference(Presenting)
    state = page.state(TreeState)
    page = replace(page, dark=page.dark if presenting.dark is None else presenting.dark)
    st.html(f"<style>.stApp {{ --paper: {page.theme.paper}; --ink: {page.theme.ink} }}{_STYLE}</style>")
    growth = Growth.of(page, _enlarged(page, _AROUND_STEPS)) if page.study else None
    shown = growth if state.shows_steps else None

    def move(n_steps: int) -> None:
        if growth and state.shows_steps:
            state.shows_steps = growth.number + n_steps >= 0
            growth.move(n_steps)
        elif growth and n_steps > 0:
            state.shows_steps = True
            growth.go_to(0)

    def leave() -> None:
        presenting.on = state.shows_steps = False

    with st.container(horizontal=True, key="presenting", wrap=False, gap="xsmall"):
        finding, evidence = (shown.sentence, "") if shown else headline(page.model, page.study)
        if page.model.names.title and not shown:
            finding, evidence = page.model.title, f"· {finding}"
        st.html(f'<div class="headline"><b>{html.escape(finding)}</b> {html.escape(evidence)}</div>')
        _button("←", partial(move, -1), disabled=not shown)
        _button(
            "→" if shown else "Grow it →",
            partial(move, 1),
            not growth or bool(shown and shown.number == shown.last),
        )
        _button("Light" if page.dark else "Dark", partial(setattr, presenting, "dark", not page.dark))
        _button("Exit", leave)
    # A presenter's remote control sends the paging keys.
    moves = {"ArrowLeft": -1, "PageUp": -1, "ArrowRight": 1, "PageDown": 1}
    on_keys("present", {key: partial(move, n_steps) for key, n_steps in moves.items()} | {"Escape": leave})
    if shown:
        shown.show_picture()
        shown.show_errors()
    else:
        _finished_tree(page)


def _button(label: str, action: Callable[[], None], disabled: bool = False) -> None:
    st.button(label, type="tertiary", on_click=action, disabled=disabled)


def _finished_tree(page: Page) -> None:
    view = tree_view(page, page.model, "present", _enlarged(page, _AROUND_TREE))
    show_tree(page, page.model, view, legend=False)
    show_caption(view.picture)


def _enlarged(page: Page, around: int) -> Look:
    """At the largest scale at which the tree is whole, with `around` pixels of the height taken."""
    model = page.model
    look = chosen_look(page, height=window_height() - around)
    larger = [replace(look, scale=scale) for scale in _SCALES if len(model.tree) <= _MOST_NODES_WHOLE]
    whole = (each for each in larger if fits(model, whole_tree(model.tree), each))
    return page.remember(("enlarged", look), lambda: next(whole, replace(look, scale=_FOLDED_SCALE)))
