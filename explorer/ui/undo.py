"""The Undo and Redo buttons, which style.css places in the bar at the top of every page."""

import streamlit as st

from explorer.base.wording import shorten
from explorer.ui.state.history import History
from explorer.ui.text import plain


def undo_and_redo(history: History) -> None:
    """Undo is the rightmost, so that it stays under the pointer when Redo appears."""
    if history.undone:
        hint = plain(f"Redo: {history.undone[-1].label}")
        st.button("Redo", icon=":material/redo:", type="tertiary", on_click=history.redo, help=hint)
    last = history.done[-1].label if history.done else None
    st.button(
        plain(f"Undo: {shorten(last, 16)}") if last else "Undo",
        key="undo button",
        icon=":material/undo:",
        type="tertiary",
        disabled=last is None,
        on_click=history.undo,
    )
