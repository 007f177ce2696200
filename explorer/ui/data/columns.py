"""A row for each column, where its kind and its use can be changed; and the first rows of the table."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st

from explorer.base.wording import count, shorten, text_width
from explorer.learn.prune.grouping import MANY_CATEGORIES
from explorer.table import Table
from explorer.ui.data.bins import uncut_columns
from explorer.ui.data.choices import HELP, KINDS
from explorer.ui.data.controls import Controls
from explorer.ui.data.findings import Findings
from explorer.ui.shell import Page
from explorer.ui.state.workspace import Workspace

PREVIEW_ROWS, PREVIEW_CELLS = 1_000, 100_000
_ROW_HEIGHT, _ROWS_IN_VIEW = 32, 14
_FULL_BAR = 0.05  # at the least, so that the best of some useless columns does not look strong
_KIND_NAMED = {name: kind for kind, name in KINDS.items()}


def columns_tab(workspace: Workspace, page: Page | None, findings: Findings) -> None:
    frame = _frame(workspace, findings, page)
    key = _editor_key(workspace, frame)
    grouping = page.study.division.column if page and page.study else None
    st.data_editor(
        frame,
        key=key,
        on_change=lambda: _apply(workspace, grouping, frame, st.session_state[key]["edited_rows"]),
        hide_index=True,
        disabled=[name for name in frame if name not in ("Use", "Kind")],
        column_config=_looks(workspace, findings),
        row_height=_ROW_HEIGHT,
        height=37 + _ROW_HEIGHT * min(len(frame), _ROWS_IN_VIEW),
        placeholder="",
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(
            "Untick a column to ignore it. Double-click a kind to change it. Exports keep every column."
        )
        others = frozenset(name for name, kind in workspace.table.kinds.items() if kind != "identifier") - {
            workspace.target
        }
        if workspace.ignore:
            st.button("Use all", type="tertiary", on_click=workspace.use_columns, args=(workspace.ignore,))
        if others - workspace.ignore:
            st.button("Ignore all", type="tertiary", on_click=workspace.ignore_columns, args=(others,))


def _frame(workspace: Workspace, findings: Findings, page: Page | None) -> pd.DataFrame:
    kinds, profiles = workspace.table.kinds, findings.profiles.values()
    notes = dict.fromkeys(uncut_columns(page.learned) if page else (), "no cut found")
    notes |= {
        name: "many labels"
        for name, profile in findings.profiles.items()
        if kinds[name] == "categorical" and profile.distinct > MANY_CATEGORIES
    }
    notes |= {name: "one value" for name, profile in findings.profiles.items() if profile.distinct == 1}
    notes |= dict.fromkeys(workspace.ignore, "ignored")
    notes |= {name: "left out" for name, kind in kinds.items() if kind == "identifier"}
    if page and page.study:
        notes |= dict.fromkeys(workspace.holdout.left_out(page.study.division), "groups rows")
    notes[workspace.target] = "target"
    return pd.DataFrame(
        {
            "Use": [notes.get(name) not in ("ignored", "left out", "groups rows") for name in kinds],
            "Column": list(kinds),
            "Kind": [KINDS[kind] for kind in kinds.values()],
            "Note": [notes.get(name, "") for name in kinds],
            "Missing": [100 * profile.missing for profile in profiles],
            "Distinct": [profile.distinct for profile in profiles],
            "Distribution": [list(profile.bars) for profile in profiles],
            "Gain": [findings.gains.get(name, float("nan")) for name in kinds],
            "Values": [shorten(profile.summary, 13) for profile in profiles],
        }
    )


def _looks(workspace: Workspace, findings: Findings) -> dict[str, Any]:
    config, regression = st.column_config, workspace.is_regression
    name_width = round(13 * max(map(text_width, workspace.table.kinds))) + 16
    measure = (
        "the share of the target's variance" if regression else "the bits of uncertainty about the target"
    )
    return {
        "Use": config.CheckboxColumn(width=60, help="Whether the tree may split on it."),
        "Column": config.TextColumn(width=min(max(name_width, 100), 360)),
        "Kind": config.SelectboxColumn(
            options=list(_KIND_NAMED), required=True, width=88, help=HELP["kinds"]
        ),
        "Note": config.TextColumn(
            width=86, help="Identifiers and free text are left out until you tick them."
        ),
        "Missing": config.NumberColumn(format="%.3g%%", width=72, help="The share of rows with no value."),
        "Distinct": config.NumberColumn(
            format="localized", width=74, help="How many different values it has."
        ),
        "Distribution": config.BarChartColumn(
            y_min=0, width=96, help="Rows from the lowest value to the highest, or by the commonest labels."
        ),
        "Values": config.TextColumn(width=160, help="The range, or the commonest labels."),
        "Gain": config.ProgressColumn(
            format="%.3f",
            min_value=0.0,
            max_value=max([_FULL_BAR, *findings.gains.values()]),
            width=115,
            help=f"On the training rows, {measure} that its best split in two removes. "
            "Many labels raise it by chance.",
        ),
    }


def _editor_key(workspace: Workspace, frame: pd.DataFrame) -> str:
    """The editor lays its edits over the frame. It is replaced only once they disagree, which loses its
    scroll position: after a refused kind, a fix, or another table."""
    state = st.session_state
    key = f"columns {workspace.work.title} {state.setdefault('column editors', 0)}"
    if key in state and _differences(frame, state[key]["edited_rows"]):
        state["column editors"] += 1
        return _editor_key(workspace, frame)
    return key


def _differences(frame: pd.DataFrame, edits: Mapping[int, Mapping[str, Any]]) -> list[tuple[str, str, Any]]:
    return [
        (frame.at[row, "Column"], field, value)
        for row, cells in edits.items()
        for field, value in cells.items()
        if row < len(frame) and frame.at[row, field] != value
    ]


def _apply(
    workspace: Workspace, grouping: str | None, frame: pd.DataFrame, edits: Mapping[int, Mapping[str, Any]]
) -> None:
    kinds = {}
    for name, field, value in _differences(frame, edits):
        if field == "Kind":
            kinds[name] = _KIND_NAMED.get(value, workspace.table.kinds[name])
        elif name != workspace.target:
            (workspace.use_columns if value else workspace.ignore_columns)([name])
            if value and name == grouping:
                workspace.change(f"Use “{name}”", holdout=replace(workspace.holdout, keep_column=True))
            if value and workspace.table.kinds[name] == "identifier":
                kinds[name] = _kind_to_use(workspace.table.frame[name])
    if kinds:
        Controls.of(workspace, "columns").change(
            "kinds", None, workspace.reading.options.get("kinds", {}) | kinds
        )


def _kind_to_use(identifiers: pd.Series) -> str:
    """Codes with leading zeros, or too long for a number, stay text."""
    return "numeric" if identifiers.dropna().str.fullmatch(r"0|[1-9]\d{0,14}").all() else "categorical"


def preview_tab(table: Table) -> None:
    head = table.frame.head(min(PREVIEW_ROWS, PREVIEW_CELLS // len(table.kinds)))
    # As plain text, since a Categorical would send all its labels. Numbered, since "_index" is reserved.
    shown = head.astype({name: "str" for name, kind in table.kinds.items() if kind == "categorical"})
    for name, form in table.formats.items():
        if form.time_format:
            shown[name] = head[name].map(form.number_text, na_action="ignore")
    looks = {str(position): _preview_look(shown[name]) for position, name in enumerate(table.kinds)}
    shown = shown.set_axis(list(looks), axis="columns").set_axis(range(1, len(head) + 1))
    st.dataframe(shown, column_config=looks, placeholder="", row_height=_ROW_HEIGHT)
    whole = "All" if len(head) == len(table.frame) else "The first"
    st.caption(f"{whole} {count(len(head), 'row')}, as they were read. An empty cell is a missing value.")


def _preview_look(cells: pd.Series) -> Any:
    if cells.dtype.kind == "M" and cells.dt.normalize().equals(cells):
        return st.column_config.DateColumn(cells.name, format="YYYY-MM-DD")
    if cells.dtype.kind == "f":
        return st.column_config.NumberColumn(cells.name, format="%.15g")  # "plain" shows 3800 as 3799.99…
    return st.column_config.Column(cells.name)
