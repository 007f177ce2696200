"""The first rows of the table, where single rows can be left out."""

import streamlit as st

from explorer.base.wording import count
from explorer.ui.readable import readable
from explorer.ui.state.workspace import Workspace

PREVIEW_ROWS = 1_000
PREVIEW_CELLS = 100_000
ROW_HEIGHT = 32


def preview_tab(workspace: Workspace) -> None:
    table = workspace.table
    picked = set(workspace.roles.picked_out)
    shown, looks = readable(table.frame.head(min(PREVIEW_ROWS, PREVIEW_CELLS // len(table.kinds))), table)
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
