"""The Undo and Redo buttons, which style.css places in the bar at the top of every page."""

import streamlit as st

from explorer.base.wording import shorten
from explorer.ui.state.workspace import Workspace
from explorer.ui.text import plain
from explorer.ui.window import page_width

_ROOM_FOR_WORDS = 720  # pixels of page; with less, the step's name would cover the links to the pages


def undo_and_redo(workspace: Workspace) -> None:
    """Undo is the rightmost, so that it stays under the pointer when Redo appears."""
    history = workspace.history
    has_room = page_width() >= _ROOM_FOR_WORDS
    if history.undone:
        st.button(
            "Redo" if has_room else "",
            key="redo button",
            icon=":material/redo:",
            type="tertiary",
            on_click=history.redo,
            help=plain(f"Redo: {history.undone[-1].label}"),
        )
    whole = f"Undo: {history.done[-1].label}" if history.done else "Undo"
    label = shorten(whole, 17) if has_room else "Undo"
    st.button(
        plain(label),
        key="undo button",
        icon=":material/undo:",
        type="tertiary",
        disabled=not history.done,
        on_click=workspace.undo,
        help=plain(whole) if label != whole else None,
    )
