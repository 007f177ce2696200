"""The first rows of the table, where single rows can be left out."""

from typing import Any

import pandas as pd
import streamlit as st

from explorer.base.wording import count
from explorer.table import Table
from explorer.ui.state.workspace import Workspace

PREVIEW_ROWS = 1_000
PREVIEW_CELLS = 100_000
ROW_HEIGHT = 32


def preview_tab(workspace: Workspace) -> None:
    table = workspace.table
    picked = set(workspace.roles.picked_out)
    shown, looks = _first_rows(table)
    if (left_out := workspace.left_out[: len(shown)]).any():
        shown.insert(0, "note", ["left out" if is_out else "" for is_out in left_out])
        looks["note"] = st.column_config.TextColumn("Note", width=70, pinned=True)
    chosen = st.dataframe(
        shown,
        column_config=looks,
        placeholder="",
        row_height=ROW_HEIGHT,
        key=f"preview {hash((workspace.reading, workspace.roles))}",  # another key clears the selection
        on_select="rerun",
        selection_mode="multi-row",
    )
    rows = set(chosen["selection"]["rows"])
    with st.container(horizontal=True, vertical_alignment="center"):
        whole = "All" if len(shown) == len(table.frame) else "The first"
        st.caption(
            f"{whole} {count(len(shown), 'row')}, as they were read. An empty cell is a missing value. "
            "Tick rows to leave them out."
        )
        for action, changed, after in (
            ("Leave out", rows - picked, picked | rows),
            ("Bring back", rows & picked, picked - rows),
        ):
            if changed:
                label = f"{action} {count(len(changed), 'row')}"
                st.button(
                    label,
                    on_click=workspace.set_roles,
                    args=(label,),
                    kwargs={"picked_out": tuple(sorted(after))},
                )


def _first_rows(table: Table) -> tuple[pd.DataFrame, dict[str, Any]]:
    head = table.frame.head(min(PREVIEW_ROWS, PREVIEW_CELLS // len(table.kinds)))
    # As plain text, since a Categorical would send all its labels. Numbered, since "_index" is reserved.
    shown = head.astype({name: "str" for name, kind in table.kinds.items() if kind == "categorical"})
    for name, form in table.formats.items():
        if form.time_format:
            shown[name] = head[name].map(form.number_text, na_action="ignore")
    looks = {str(position): _look(shown[name]) for position, name in enumerate(table.kinds)}
    return shown.set_axis(list(looks), axis="columns").set_axis(range(1, len(head) + 1)), looks


def _look(cells: pd.Series) -> Any:
    if cells.dtype.kind == "M" and cells.dt.normalize().equals(cells):
        return st.column_config.DateColumn(cells.name, format="YYYY-MM-DD")
    if cells.dtype.kind in "fi":
        return st.column_config.NumberColumn(cells.name, format="%.15g")  # "plain" shows 3800 as 3799.99…
    return st.column_config.Column(cells.name)
