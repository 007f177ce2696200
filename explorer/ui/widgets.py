"""Widgets whose value lives in the workspace, and figures shown in the app's way."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import plotly.graph_objects as go
import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from explorer.ui.state.files import Reading, Upload
from explorer.ui.state.workspace import Workspace
from explorer.ui.text import plain

TABLE_KEY = "table"
_JUST_CHANGED = "just changed"
_TABLE_SEEN = "table seen"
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
    state = st.session_state
    table = _table_mark()

    def changed() -> None:
        if key != TABLE_KEY and state.get(_TABLE_SEEN, table) != table:
            return  # the value is the last table's; see `mark_table`
        state[_JUST_CHANGED] = key
        store(state[key])

    # Sending a widget the value that it has just reported would undo a second key press made since.
    if state.get(_JUST_CHANGED) == key and key in state and state[key] == value:
        del state[_JUST_CHANGED]
    else:
        state[key] = value
    widget(label, key=key, on_change=changed, **options)


def mark_table() -> None:
    """A hidden box, by which the browser says which table's controls it has received.

    Every click sends all the widgets' values. One made just after a change of table sends the old table's,
    which Streamlit takes for changes.
    """
    st.session_state[_TABLE_SEEN] = _table_mark()
    st.text_input("Table seen", key=_TABLE_SEEN)


def _table_mark() -> str:
    return str(hash(st.session_state["workspace"].work.title))


def remembered(
    widget: Callable[..., Any], label: str, state: Any, field: str, default: Any = None, **options: Any
) -> Any:
    """A widget that keeps its value in a field of a page's state; see `Workspace.state`.

    `default` stands in while the field is None, or holds what is no longer an option.
    """
    value = getattr(state, field)
    if "options" in options and not isinstance(value, list) and value not in options["options"]:
        value = None if default is not None else next(iter(options["options"]))
    value = default if value is None else value
    bound(widget, label, value, partial(setattr, state, field), f"{type(state).__name__}.{field}", **options)
    return value


def typed(key: str) -> Any:
    """In a button's callback: what the box with this key holds now, even if Enter was not pressed.

    A value passed in the button's `args` is the one from before the typing.
    """
    return st.session_state[key]


@dataclass(frozen=True)
class Tab:
    key: str  # what `Workspace.tabs` holds while it is open
    label: str
    show: Callable[..., None]


@contextmanager
def open_tab(workspace: Workspace, name: str, tabs: Sequence[Tab]) -> Iterator[Tab]:
    """A row of tabs, of which only the open one is filled: `with open_tab(...) as tab: tab.show(page)`."""
    keys = [tab.key for tab in tabs]
    labels = [tab.label for tab in tabs]
    position = keys.index(workspace.tabs[name]) if workspace.tabs.get(name) in keys else 0
    widget_key = f"{name} tab"

    def store() -> None:
        workspace.tabs[name] = keys[labels.index(st.session_state[widget_key])]

    st.session_state[widget_key] = labels[position]
    with st.tabs(labels, key=widget_key, on_change=store)[position]:
        yield tabs[position]


def show(figure: go.Figure, key: str) -> None:
    st.plotly_chart(figure, theme=None, key=key, config=PLOT_CONFIG)


def uploader(label: str, key: str, receive: Callable[[Reading], object], **options: Any) -> None:
    """Hands each file to `receive` and empties itself, ready for the next."""
    turn = st.session_state.setdefault(f"{key} turn", 0)

    def hand_over() -> None:
        if file := st.session_state[f"{key} {turn}"]:
            receive(Reading(Upload(file.name, file.getvalue())))
            st.session_state[f"{key} turn"] += 1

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
