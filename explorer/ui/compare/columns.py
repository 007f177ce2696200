"""The columns that the contenders get. They all get the same ones, or the contest would not be fair."""

from collections.abc import Iterable
from contextlib import suppress

import streamlit as st

from explorer.base.errors import InputError
from explorer.base.wording import quoted
from explorer.evaluate.study import Study
from explorer.ui.shell import Page
from explorer.ui.state.role_guess import MOST_BRANCHES
from explorer.ui.state.work import Entry, Options
from explorer.ui.text import plain
from explorer.ui.waiting import wait_for


def too_crowded_for(page: Page, options: Options) -> frozenset[str]:
    """Of the columns of the page's study, those that the sidebar would leave out under these options."""
    names = (column.name for column in page.need_study().schema.columns)
    return page.workspace.work.choosing(options=options).too_crowded.intersection(names)


def shared_study(page: Page, entries: Iterable[Entry]) -> Study:
    """The page's study, less the columns that are too crowded for any one contender. The page names those."""
    study = page.need_study()
    workspace = page.workspace
    crowded = frozenset(name for entry in entries for name in too_crowded_for(page, entry.options))
    if not crowded:
        return study
    work = workspace.work.choosing(ignore=workspace.choices.ignore | crowded)

    def prepare() -> Study:
        with suppress(InputError):  # no other column is left to split on
            return work.study(workspace.table, workspace.test_table, study.given[1])
        return study

    studies = workspace.cache("contenders' study", 1)
    narrower = wait_for("Preparing the rows", lambda: studies.get(work.study_key, prepare), work.study_key)
    if narrower is not study:
        _note(page, crowded)
    return narrower


def _note(page: Page, crowded: frozenset[str]) -> None:
    workspace = page.workspace
    names = quoted(sorted(crowded), 3)
    with st.container(horizontal=True, vertical_alignment="center"):
        text = f"No contender gets {names}: some would give each of over {MOST_BRANCHES} labels a branch."
        st.markdown(f":material/info: {plain(text)}", width="content")
        st.button(
            "Use anyway",
            type="tertiary",
            on_click=lambda: workspace.choose(f"Use {names}", wanted=workspace.choices.wanted | crowded),
        )
