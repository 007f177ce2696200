"""One line on how the test rows were chosen, where that is not what a person would assume."""

import streamlit as st

from explorer.base.wording import count, percent, shorten
from explorer.evaluate.study import Study
from explorer.ui.state.workspace import Workspace
from explorer.ui.text import plain


def division_note(workspace: Workspace, study: Study) -> None:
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


def _line(text: str) -> None:
    st.markdown(f":material/info: {plain(text)}", width="content")
