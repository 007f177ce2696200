"""A line for each default about rows or columns that a person would not assume, with its way out."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import streamlit as st

from explorer.base.wording import count, percent, quoted, shorten
from explorer.evaluate.study import Study
from explorer.ui.state.role_guess import MOST_BRANCHES
from explorer.ui.state.workspace import Workspace
from explorer.ui.text import plain


class _Note(NamedTuple):
    text: str
    action: str = ""
    act: Callable[[], None] | None = None


def default_notes(workspace: Workspace, study: Study) -> int:
    """Returns how many there are."""
    holdout = workspace.holdout
    column = shorten(str(study.division.column), 20)
    notes: list[_Note] = []
    if holdout.method == "file" and workspace.work.test_file is None:
        notes.append(
            _Note(
                f"There is no test file yet, so errors are {study.test_name}. Give it under Data, Test rows."
            )
        )
    elif study.missed_share:
        notes.append(
            _Note(
                f"Many rows share one “{column}”, so the latest are {study.test.count:,} of "
                f"{count(study.n_rows, 'row')}, not the {percent(holdout.share_of(study.n_rows))} asked for."
            )
        )
    if study.grouped_by_default:
        action = "Treat rows as unrelated"
        ungroup = partial(workspace.change, action, holdout=holdout.ungrouped())
        notes.append(
            _Note(f"Rows with the same “{column}” are kept together, for a fair test.", action, ungroup)
        )
    if crowded := sorted(workspace.work.too_crowded):
        text = f"Left out, with over {MOST_BRANCHES} labels that would each get a branch: {quoted(crowded)}."
        notes.append(_Note(text, "Use anyway", partial(workspace.use_columns, crowded)))
    with st.container(key="default-notes", gap=None):
        for note in notes:
            with st.container(horizontal=True, vertical_alignment="center", gap="small"):
                st.markdown(f":material/info: {plain(note.text)}", width="content")
                if note.act:
                    st.button(note.action, type="tertiary", on_click=note.act)
    return len(notes)
