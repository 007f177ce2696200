"""The tab that scores a whole file."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import PurePath
from typing import TypeVar

import streamlit as st

from explorer.base.errors import InputError
from explorer.base.wording import quoted
from explorer.export.scored_file import Scored, score_file
from explorer.table import Table
from explorer.ui.data.controls import Controls
from explorer.ui.data.reading import another_way, file_controls
from explorer.ui.export.downloads import download
from explorer.ui.segments.drift import drift_panel
from explorer.ui.shell import Page
from explorer.ui.state.files import Reading
from explorer.ui.text import plain
from explorer.ui.waiting import wait_for
from explorer.ui.widgets import lead, uploader

Result = TypeVar("Result")

_SHOWN_ROWS = 500
_SHOWN_COLUMNS = 50
_LEADING_CLASSES = 4  # the probabilities of more would push the file's own cells out of sight
_QUICK_CELLS = 20_000  # a workbook with no more is made before it is asked for


@dataclass
class ScoringState:
    reading: Reading | None = None
    workbook_for: tuple[int, int] | None = None  # the model and file for which one was asked


def file_tab(page: Page) -> None:
    state = page.state(ScoringState)
    _uploader(page)
    if (reading := state.reading) is None:
        return
    controls = Controls(reading, None, partial(setattr, state, "reading"), "scoring")
    try:
        scored = _kept(page, "Scoring the file", reading, lambda: _score(page, reading))
    except InputError as error:
        st.error(plain(f"{reading.source.name} was not scored. {error}"))
        another_way(controls)
        return
    _results(page, reading, scored)
    if scored.outcome is not None and not _is_own_table(page, reading, scored):
        drift_panel(page, scored.values)
    _reading_options(replace(controls, table=scored.table, sheets=scored.table.sheets), scored.table)


def _kept(page: Page, label: str, reading: Reading, make: Callable[[], Result]) -> Result:
    """These results are as large as the file, so only the latest scores and workbook are remembered."""
    memory = page.workspace.cache(label, 1)
    key = (page.model, reading)
    return wait_for(label, lambda: memory.get(key, make), tuple(map(id, key)))


def _score(page: Page, reading: Reading) -> Scored:
    return score_file(page.model, reading.source.content, **reading.options)


def _is_own_table(page: Page, reading: Reading, scored: Scored) -> bool:
    work = page.work
    is_same = (reading.source.content, scored.table.options.sheet) == (
        work.reading.source.content,
        work.sheet,
    )
    return is_same and (page.study is not None or page.workspace.shows_recount)


def _uploader(page: Page) -> None:
    names = [column.name for column in page.model.schema.inputs(page.model.used_columns)]
    needs = f", with these columns in any order: {quoted(names, 8)}" if names else ""
    uploader(
        plain(f"A table to predict for{needs}."),
        "to score",
        partial(setattr, page.state(ScoringState), "reading"),
    )


def _results(page: Page, reading: Reading, scored: Scored) -> None:
    lead(scored.summary(reading.source.name))
    if scored.outcome is not None and _is_own_table(page, reading, scored):
        st.caption("The tree learned from this table, so expect a larger error on new rows.")
    if notes := [*map(str, scored.unseen), *scored.notices]:
        st.warning("  \n".join(map(plain, notes[:12])) + "  \n…" * (len(notes) > 12))
    name = f"{PurePath(reading.source.name).stem}-predictions"
    with st.container(horizontal=True, vertical_alignment="center"):
        download("Download CSV", scored.to_csv, f"{name}.csv", True)
        _workbook(page, reading, scored, f"{name}.xlsx")
        if len(scored.cells) > _SHOWN_ROWS:
            st.caption(f"The first {_SHOWN_ROWS} rows are shown. The downloads have them all.")
    _preview(scored)


def _preview(scored: Scored) -> None:
    """The answers come first, where they show without scrolling."""
    *answers, rule = scored.added.columns
    late = list(scored.probabilities) if len(scored.probabilities) > _LEADING_CLASSES else []
    order = [
        *(name for name in answers if name not in late),
        *scored.cells.columns[:_SHOWN_COLUMNS],
        *late,
        rule,
    ]
    preview = scored.frame.head(_SHOWN_ROWS)[order].astype({rule: "str"})
    config = {name: st.column_config.NumberColumn(format="percent") for name in scored.probabilities}
    st.dataframe(preview, hide_index=True, column_config=config)


def _workbook(page: Page, reading: Reading, scored: Scored, name: str) -> None:
    """A large workbook is slow to write, so it waits to be asked for."""
    state = page.state(ScoringState)
    request = (id(page.model), id(reading))
    if scored.frame.size > _QUICK_CELLS and state.workbook_for != request:
        st.button("Prepare xlsx", on_click=setattr, args=(state, "workbook_for", request))
        return
    try:
        download("Download xlsx", _kept(page, "Writing the workbook", reading, scored.to_xlsx), name)
    except InputError as error:
        st.warning(plain(error))


def _reading_options(controls: Controls, table: Table) -> None:
    with st.expander("Read the file another way"):
        file_controls(controls, table)
        for pane, name in zip(st.columns(4), ("decimal", "date_order", "keep_totals"), strict=False):
            with pane:
                controls.show(name)
