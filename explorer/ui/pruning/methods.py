"""Every pruning method on this table, side by side."""

from dataclasses import dataclass
from typing import Any

import streamlit as st

from explorer.base.threads import current_job
from explorer.base.wording import error_name, error_text, percent
from explorer.evaluate.pruning_effect import Figures, measure
from explorer.learn.learned import LearnedTree
from explorer.settings import choices
from explorer.ui.shell import Page
from explorer.ui.vocabulary import HELP, NAMES

_WIDTHS = [4, 1.5, 1.5, 2.5, 4.5, 2]


@dataclass(frozen=True)
class _Row:
    name: str
    method: str
    figures: Figures
    in_use: bool


def _changes(method: str, current: LearnedTree) -> dict[str, Any]:
    """Each method finds its own strength: another's would be on the wrong scale."""
    changes: dict[str, Any] = {"pruning": method, "alpha": None, "min_gain": None}
    if method == "none" and current.training.plan.ungrouped:  # the tree that the page calls "before"
        changes["max_grouped"] = current.max_grouped
    return changes


def _rows(page: Page, options: dict[str, Any]) -> list[_Row]:
    study, current, rows = page.need_study(), page.learned, []
    methods = choices("pruning", study.schema.regression)
    for done, method in enumerate(methods, 1):
        model, name = study.fit(options | _changes(method, current), current.edits), NAMES["pruning"][method]
        in_use = model.settings == current.settings
        rows.append(_Row(name, method, measure(study, model), in_use))
        if method == current.settings.pruning and not in_use:
            rows.append(_Row(f"{name}, as you set it", method, measure(study, current), True))
        current_job().progress = done / len(methods)
    return rows


def show_methods(page: Page) -> None:
    study, options = page.need_study(), dict(page.workspace.options)
    regression = study.schema.regression
    rows = page.prepare("Trying each method", None, lambda: _rows(page, options))
    test = f"{error_name(regression, study.test_name.capitalize())} (95% interval)"
    test += "; by class" * (rows[0].figures.by_class is not None)
    headings = ["Method", "Leaves", "Depth", error_name(regression, "Training"), test]
    for cell, heading in zip(st.columns(_WIDTHS), headings, strict=False):
        cell.markdown(f"**{heading}**")
    for row in rows:
        _show_row(page, row)
    st.caption(
        "Differences well inside the intervals may be chance. Picking a method by its measured error makes "
        "that error look a little too good; the Compare page tests the difference on many splits."
    )


def _show_row(page: Page, row: _Row) -> None:
    figures, regression = row.figures, page.model.schema.regression
    value, low, high = (error_text(error, regression) for error in figures.test)
    texts = [f"{figures.leaves:,}", f"{figures.depth:,}", error_text(figures.train.value, regression)]
    with st.container(key=f"method {row.name}"):
        name, *cells, action = st.columns(_WIDTHS, vertical_alignment="center")
    name.markdown(f"**{row.name}**" if row.in_use else row.name, help=HELP.get(f"pruning {row.method}"))
    by_class = "" if figures.by_class is None else f"; {percent(figures.by_class)}"
    for cell, text in zip(cells, [*texts, f"{value} :gray[({low} to {high})]{by_class}"], strict=True):
        cell.markdown(text)
    action.button(
        "In use" if row.in_use else "Use",
        key=f"use {row.name}",
        disabled=row.in_use,
        on_click=lambda: page.workspace.set_options(f"Use {row.name}", **_changes(row.method, page.learned)),
        width="stretch",
    )
