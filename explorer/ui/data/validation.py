"""Where the validation rows come from, and counting a finished tree on all rows."""

from dataclasses import replace

import streamlit as st

from explorer.base.wording import count
from explorer.evaluate.study import Study
from explorer.learn.prune.validation import BY_VALIDATION
from explorer.storage.exploration import with_grown_on
from explorer.storage.saved import Saved
from explorer.ui.data.row_condition import row_condition_form
from explorer.ui.data.second_file import second_file
from explorer.ui.data.state import DataState
from explorer.ui.row_words import row_condition_text
from explorer.ui.shell import Page
from explorer.ui.state.saved_work import exploration
from explorer.ui.state.workspace import Workspace
from explorer.ui.text import plain
from explorer.ui.widgets import bound

_SOURCES = {"random": "A random part", "column": "Marked by a column", "file": "A file"}


def validation_rows(workspace: Workspace, page: Page | None) -> None:
    state = workspace.state(DataState)
    work = workspace.work
    given = "file" if work.validation_file else "column" if work.roles.validation else None
    source = given or state.validation_source

    def choose(chosen: str) -> None:
        state.validation_source = chosen
        cleared = replace(work, validation_file=None, roles=replace(work.roles, validation=None))
        workspace.use("Change the validation rows", cleared)

    left, right = st.columns([2, 3], gap="large")
    with left:
        bound(
            st.selectbox,
            "Validation rows",
            source,
            choose,
            "validation source",
            options=list(_SOURCES),
            format_func=_SOURCES.get,
            help="The pruning methods “Validation stop” and “Reduced error” check the tree on these rows.",
        )
        if given and page and page.model.settings.pruning not in BY_VALIDATION:
            label = "Prune by reduced error"
            st.caption("The pruning method in use does not look at them.")
            st.button(
                label, on_click=lambda: workspace.set_options(label, pruning="reduced_error", alpha=None)
            )
    if source == "file":
        second_file(workspace, "validation_file", right)
    elif source == "column":
        with right:
            _by_column(workspace, page.study if page else None)


def _by_column(workspace: Workspace, study: Study | None) -> None:
    row_condition_form(
        workspace,
        "Validate on the rows where",
        "Use these",
        "validate_by",
        lambda condition: workspace.set_roles("Choose the validation rows", validation=condition),
    )
    if (condition := workspace.roles.validation) and study:
        rows = count(len(study.sides.validation), "row")
        st.caption(plain(f"Validating on {rows}, where {row_condition_text(condition, workspace.table)}."))


def recount_button(page: Page, study: Study) -> None:
    label = "Recount on all rows"

    def recount() -> None:
        if not page.workspace.opened:  # or else it is a second click
            explored = with_grown_on(exploration(page.workspace), page.model)
            page.workspace.show_recount(label, Saved(study.recounted(page.model), explored))

    st.button(
        label,
        on_click=recount,
        help="For a finished tree: keep its splits, and take its figures from the test rows too. "
        "No test error then remains.",
    )
