"""A row for each column, where its kind and its use can be changed."""

from collections.abc import Collection, Mapping
from typing import Any

import pandas as pd
import streamlit as st

from explorer.base.wording import shorten, text_width
from explorer.evaluate.study import Study
from explorer.learn.prune.grouping import MANY_CATEGORIES
from explorer.ui.data.bins import uncut_columns
from explorer.ui.data.choices import HELP, KINDS
from explorer.ui.data.controls import Controls
from explorer.ui.data.findings import Findings
from explorer.ui.data.preview import ROW_HEIGHT
from explorer.ui.shell import Page
from explorer.ui.state.workspace import Workspace

_ROWS_IN_VIEW = 14
_FULL_BAR = 0.05  # at the least, so that the best of some useless columns does not look strong
_KIND_NAMED = {name: kind for kind, name in KINDS.items()}


def columns_tab(workspace: Workspace, page: Page | None, findings: Findings) -> None:
    set_aside = _set_aside(page.study) if page and page.study else {}
    frame = _frame(workspace, findings, uncut_columns(page.learned) if page else [], set_aside)
    key = _editor_key(workspace, frame)
    st.data_editor(
        frame,
        key=key,
        on_change=lambda: _apply(workspace, set_aside, frame, st.session_state[key]["edited_rows"]),
        hide_index=True,
        disabled=[name for name in frame if name not in ("Use", "Kind")],
        column_config=_looks(workspace, findings),
        row_height=ROW_HEIGHT,
        height=37 + ROW_HEIGHT * min(len(frame), _ROWS_IN_VIEW),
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


def _set_aside(study: Study) -> dict[str, str]:
    """The columns that the way of choosing test rows keeps from the tree, with a note for each."""
    grouping = dict.fromkeys(study.holdout.left_out(study.division), "groups rows")
    return grouping | dict.fromkeys(study.replaced_by_parts, "by its parts")


def _frame(
    workspace: Workspace, findings: Findings, uncut: list[str], set_aside: dict[str, str]
) -> pd.DataFrame:
    kinds = workspace.table.kinds
    profiles = findings.profiles.values()
    roles = workspace.roles
    notes = dict.fromkeys(uncut, "no cut found")
    notes |= {
        name: "many labels"
        for name, profile in findings.profiles.items()
        if kinds[name] == "categorical" and profile.distinct > MANY_CATEGORIES
    }
    notes |= {name: "one value" for name, profile in findings.profiles.items() if profile.distinct == 1}
    unused = dict.fromkeys(workspace.work.too_crowded, "many labels") | dict.fromkeys(
        workspace.ignore, "ignored"
    )
    unused |= {name: "left out" for name, kind in kinds.items() if kind == "identifier"} | set_aside
    in_roles = {
        "count": roles.frequency,
        "weights": roles.weights,
        "validation": roles.validation and roles.validation.column,
    }
    unused |= {name: note for note, name in in_roles.items() if name}
    unused.pop(workspace.target, None)
    notes |= unused | {workspace.target: "target"}
    return pd.DataFrame(
        {
            "Use": [name not in unused for name in kinds],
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
    config = st.column_config
    regression = workspace.is_regression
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
    workspace: Workspace,
    set_aside: Collection[str],
    frame: pd.DataFrame,
    edits: Mapping[int, Mapping[str, Any]],
) -> None:
    kinds = {}
    for name, field, value in _differences(frame, edits):
        if field == "Kind":
            kinds[name] = _KIND_NAMED.get(value, workspace.table.kinds[name])
        elif name != workspace.target:
            if value:
                workspace.use_columns([name], set_aside)
            else:
                workspace.ignore_columns([name])
            if value and workspace.table.kinds[name] == "identifier":
                kinds[name] = _kind_to_use(workspace.table.frame[name])
    if kinds:
        Controls.of(workspace, "columns").change(
            "kinds", None, workspace.reading.options.get("kinds", {}) | kinds
        )


def _kind_to_use(identifiers: pd.Series) -> str:
    """Codes with leading zeros, or too long for a number, stay text."""
    return "numeric" if identifiers.dropna().str.fullmatch(r"0|[1-9]\d{0,14}").all() else "categorical"
