"""Widgets whose value lives in the workspace, and figures shown in the app's way."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import plotly.graph_objects as go
import streamlit as st
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx

from explorer.ui.text import plain
from explorer.ui.workspace import Reading, Upload

PLOT_CONFIG = {"displayModeBar": False, "showSendToCloud": False}


def bound(
    widget: Callable[..., Any],
    label: str,
    value: Any,
    store: Callable[[Any], object],
    key: str,
    **options: Any,
) -> None:
    """Show `widget` with `value`, and call `store` with a new one before the next run.

    Streamlit forgets a widget's value on a page switch or a reload, so it is never the owner of one.
    """
    st.session_state[key] = value
    widget(label, key=key, on_change=lambda: store(st.session_state[key]), **options)


def remembered(
    widget: Callable[..., Any], label: str, state: dict[str, Any], key: str, default: Any, **options: Any
) -> Any:
    """A widget that keeps its value in `state[key]`. A value that is no longer an option gives way."""
    value = state.get(key, default)
    if "options" in options and not isinstance(value, list) and value not in options["options"]:
        value = default
    bound(widget, label, value, lambda new: state.update({key: new}), key, **options)
    return value


def open_tab(labels: Sequence[str], state: dict[str, Any], key: str) -> tuple[str, Any]:
    """Tabs of which only the open one is to be filled: its label and its container."""
    label = state[key] if state.get(key) in labels else labels[0]
    st.session_state[key] = label
    tabs = st.tabs(labels, key=key, on_change=lambda: state.update({key: st.session_state[key]}))
    return label, tabs[labels.index(label)]


def show(figure: go.Figure, key: str) -> None:
    st.plotly_chart(figure, theme=None, key=key, config=PLOT_CONFIG)


def uploader(label: str, key: str, receive: Callable[[Reading], object], **options: Any) -> None:
    """Hands each file to `receive` and empties itself, so that the server holds the file once."""
    turn = st.session_state.setdefault(f"{key} turn", 0)

    def hand_over() -> None:
        if file := st.session_state[f"{key} {turn}"]:
            receive(Reading(Upload(file.name, file.getvalue())))
            st.session_state[f"{key} turn"] += 1
            # Streamlit would keep every upload until the tab is closed.
            context = get_script_run_ctx()
            if context and isinstance(context.uploaded_file_mgr, MemoryUploadedFileManager):
                context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)

    st.file_uploader(label, key=f"{key} {turn}", on_change=hand_over, **options)


def release_old_widgets() -> None:
    """Call at the end of a run. Streamlit keeps every past widget's callback, which can hold a table."""
    context: Any = get_script_run_ctx()
    with suppress(AttributeError):  # it has no public way, so another release may differ
        known = context.session_state._state._new_widget_state.widget_metadata
        for gone in known.keys() - context.shared.widget_ids_this_run.snapshot():
            del known[gone]


def lead(sentence: str) -> None:
    """The plain sentence that a page opens with."""
    st.markdown(f"##### {plain(sentence)}", anchors=False, width="stretch")
