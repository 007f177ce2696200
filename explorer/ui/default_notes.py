"""A line for each default about rows or columns that a person would not assume, with its way out."""

import streamlit as st

from explorer.base.wording import count, percent, quoted, shorten
from explorer.evaluate.study import Study
from explorer.ui.state.role_guess import MOST_BRANCHES
from explorer.ui.state.workspace import Workspace
from explorer.ui.text import plain


def default_notes(workspace: Workspace, study: Study) -> None:
    holdout, column = workspace.holdout, shorten(str(study.division.column), 20)
    with st.container(horizontal=True, vertical_alignment="center", gap="small", key="division"):
        if holdout.method == "file" and workspace.work.test_file is None:
            _line(
                f"There is no test file yet, so errors are {study.test_name}. Give it under Data, Test rows."
            )
        elif study.missed_share:
            _line(
                f"Many rows share one “{column}”, so the latest are {len(study.test):,} of "
                f"{count(study.n_rows, 'row')}, not the {percent(holdout.share_of(study.n_rows))} asked for."
            )
        if study.grouped_by_default:
            _line(f"Rows with the same “{column}” are kept together, for a fair test.")
            label = "Treat rows as unrelated"
            st.button(
                label, type="tertiary", on_click=lambda: workspace.change(label, holdout=holdout.ungrouped())
            )
        if crowded := sorted(workspace.work.too_crowded):
            _line(
                f"Left out, with over {MOST_BRANCHES} labels that would each get a branch: {quoted(crowded)}."
            )
            st.button("Use anyway", type="tertiary", on_click=workspace.use_columns, args=(crowded,))


def _line(text: str) -> None:
    st.markdown(f":material/info: {plain(text)}", width="content")
