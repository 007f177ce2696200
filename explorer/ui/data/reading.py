"""Every reading option, for a table or for a file that was refused; and pasting a table."""

from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

from explorer.table import Table
from explorer.table.glimpse import glimpse
from explorer.table.options import for_column
from explorer.ui.data.controls import Controls
from explorer.ui.data.state import DataState
from explorer.ui.state.files import FILE_OPTIONS, Reading, Upload
from explorer.ui.state.workspace import Workspace
from explorer.ui.text import plain
from explorer.ui.widgets import remembered

_FORMATS = {
    None: ("decimal", "date_order", "keep_case"),
    "numeric": ("kinds", "decimal"),
    "date": ("kinds", "date_order"),
    "categorical": ("kinds", "keep_case"),
    "identifier": ("kinds",),
}
_RARE_FLAGS = ("keep_index", "skip_hidden", "fill_across")
_MOST_ORDERED_LABELS = 100
_ALL = ""  # no column has an empty name


def reading_tab(workspace: Workspace) -> None:
    controls = Controls.of(workspace, "reading")
    table = workspace.table
    file_controls(controls, table)
    # The rarer options are shown where a notice points to them, and stay in reach once they are set.
    pointed_to = {notice.control for notice in table.notices} | workspace.reading.options.keys()
    flags = ["keep_totals", "keep_notes"] if table.options.header_row is not None else []
    with st.container(horizontal=True, gap="medium"):
        for name in flags + [name for name in _RARE_FLAGS if name in pointed_to]:
            controls.show(name)
    _column_controls(workspace, controls)
    if choices := workspace.reading.options.keys() - {"sheet"}:
        st.button(
            "Forget these choices", on_click=controls.submit, args=(controls.reading.without(*choices),)
        )


def file_controls(controls: Controls, table: Table) -> None:
    names = [name for name in FILE_OPTIONS if getattr(table.options, name, None) is not None]
    _side_by_side(controls, names + ["header_levels"] * bool(table.options.header_row))


def _side_by_side(controls: Controls, names: Sequence[str]) -> None:
    for pane, name in zip(st.columns(4), names, strict=False):
        with pane:
            controls.show(name)


def _column_controls(workspace: Workspace, controls: Controls) -> None:
    first, *panes = st.columns(4, vertical_alignment="bottom")
    with first:
        chosen = remembered(
            st.selectbox,
            "Format of",
            workspace.state(DataState),
            "format_of",
            options=[_ALL, *workspace.table.kinds],
            format_func=lambda name: name or "All columns",
        )
    column = chosen or None
    names = list(_FORMATS[workspace.table.kinds.get(chosen)])
    form = workspace.table.formats.get(chosen)
    if form and form.time_format:
        names = ["kinds", "time_format"]
    # A format that fits badly makes labels of a column, and must stay in reach.
    given = [
        name for name in ("decimal", "date_order") if for_column(workspace.reading.options.get(name), chosen)
    ]
    names += [name for name in given if name not in names]
    for pane, name in zip(panes, names, strict=False):
        with pane:
            controls.show(name, column)
    controls.show("missing", column)
    if form is None or 0 < len(form.labels) <= _MOST_ORDERED_LABELS:
        controls.show("order", column)
    if form and (changes := form.changes()):
        st.caption(plain(changes[:600]))


def refused_file(workspace: Workspace) -> None:
    """Under the shell's message about a file, the controls that might get it read."""
    if workspace.refused is None or workspace.opened or workspace.refused.reading.source.is_saved_work:
        return
    reading = workspace.refused.reading
    same_layout = all(
        reading.options.get(name) == workspace.reading.options.get(name) for name in FILE_OPTIONS
    )
    if reading.source != workspace.reading.source or not same_layout:
        another_way(replace(Controls.of(workspace, "refused"), reading=reading, table=None))


def another_way(controls: Controls) -> None:
    reading = controls.reading
    seen = glimpse(reading.source.content, reading.options.get("encoding"))
    if not seen.controls:
        return
    with st.container(border=True):
        st.markdown(f"**Read {plain(reading.source.name)} another way**")
        _side_by_side(replace(controls, sheets=seen.sheets), seen.controls)
        if seen.lines:
            st.code("\n".join(seen.lines), language=None, line_numbers=True)


def paste_tab(workspace: Workspace) -> None:
    def load() -> None:
        content = st.session_state["pasted"].encode(errors="replace")
        workspace.open(Reading(Upload("Pasted text", content)))

    with st.form("paste", border=False):
        st.text_area(
            "Copy cells from a spreadsheet, with their header, and paste them here", key="pasted", height=220
        )
        st.form_submit_button("Load the pasted table", type="primary", on_click=load)
