"""People's own title for the work, and their labels for its columns."""

from functools import partial

import streamlit as st

from explorer.data.schema import Column
from explorer.data.values import display_name
from explorer.tree.names import Names
from explorer.ui.shell import Page
from explorer.ui.text import plain
from explorer.ui.widgets import bound

_MOST_COLUMNS = 30
_ACROSS = 3


def own_words_panel(page: Page) -> None:
    model = page.model
    names = page.model.names
    st.caption(
        "Your words show on every page and in pictures, reports and slides, and are saved with the tree. "
        "SQL and Python keep the real names. Segments are named in their own table."
    )

    def retitle(title: str) -> None:
        page.workspace.set_names("Change the title", _current(page).with_title(title))

    bound(st.text_input, "Title", names.title, retitle, "own title", placeholder=model.title, max_chars=120)
    in_tree = [model.schema.target, *model.tree.columns_from_the_top[:_MOST_COLUMNS]]
    labelled = [column for column in model.schema.columns if column.name in dict(names.columns)]
    columns = list({column.name: column for column in in_tree + labelled}.values())
    others = {column.name: column for column in model.schema.columns if column not in columns}
    for start in range(0, len(columns), _ACROSS):
        for pane, column in zip(st.columns(_ACROSS), columns[start:], strict=False):
            with pane:
                _label_box(page, column)
    if others:
        chooser, box, _ = st.columns(_ACROSS)
        if name := chooser.selectbox("Another column", list(others), index=None):
            with box:
                _label_box(page, others[name])


def _label_box(page: Page, column: Column) -> None:
    def relabel(label: str) -> None:
        page.workspace.set_names("Relabel a column", _current(page).with_column(column.name, label))

    box = partial(st.text_input, placeholder=display_name(column), max_chars=200)
    bound(
        box,
        plain(column.name),
        dict(page.model.names.columns).get(column.name, ""),
        relabel,
        f"label {column.name}",
    )


def _current(page: Page) -> Names:
    """As they are now: several boxes can change between two runs."""
    workspace = page.workspace
    return workspace.opened.model.names if workspace.opened else workspace.choices.names
