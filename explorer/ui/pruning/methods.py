"""Every pruning method on this table, side by side."""

import html
from dataclasses import dataclass
from typing import Any

import streamlit as st

from explorer.base.threads import map_threads
from explorer.base.wording import count, error_name, error_text, percent
from explorer.evaluate.pruning_effect import Figures, measure
from explorer.learn.learned import LearnedTree
from explorer.settings import choices
from explorer.ui.shell import Page
from explorer.ui.vocabulary import HELP, NAMES

_WIDTHS = [4, 10, 2.6]


@dataclass(frozen=True)
class _Row:
    name: str
    method: str
    figures: Figures
    in_use: bool


def _changes(method: str, current: LearnedTree) -> dict[str, Any]:
    """Each method finds its own alpha: another's would be on the wrong scale."""
    changes: dict[str, Any] = {"pruning": method, "alpha": None}
    if method == "none" and current.training.plan.ungrouped:  # the tree that the page calls "before"
        changes["max_grouped"] = current.max_grouped
    return changes


def _rows(page: Page, options: dict[str, Any]) -> list[_Row]:
    study = page.need_study()
    current = page.learned

    def rows_of(method: str) -> list[_Row]:
        model = study.fit(options | _changes(method, current), current.edits)
        name = NAMES["pruning"][method]
        in_use = model.settings == current.settings
        rows = [_Row(name, method, measure(study, model), in_use)]
        if method == current.settings.pruning and not in_use:
            rows.append(_Row(f"{name}, as you set it", method, measure(study, current), True))
        return rows

    methods = choices("pruning", study.schema.regression)
    # The slowest starts first, and the others, which share their grown trees, follow each other beside it.
    order = sorted(methods, key=lambda method: method != "pessimistic")
    found = dict(
        zip(order, map_threads(rows_of, order, len(study.train), report=True, few=True), strict=True)
    )
    return [row for method in methods for row in found[method]]


def show_methods(page: Page) -> None:
    study = page.need_study()
    options = dict(page.workspace.options)
    rows = page.prepare("Trying each method", None, lambda: _rows(page, options))
    loss = "cost" if rows[0].figures.is_cost else error_name(study.schema.regression)
    test = f"{study.test_name.capitalize()} {loss} (95% interval)"
    test += "; by class" * (rows[0].figures.by_class is not None)
    headings = ["Leaves", "Depth", f"Training {loss}", test]
    with st.container(key="headings-of-methods"):
        name, figures, _ = st.columns(_WIDTHS)
    name.markdown("**Method**")
    figures.html(_cells(headings, [f"<b>{html.escape(heading)}</b>" for heading in headings]))
    for row in rows:
        _show_row(page, row, headings)
    limit = page.model.settings.max_leaves
    st.caption(
        (f"Each is held to {count(limit, 'leaf', 'leaves')}, as set on the Tree page. " if limit else "")
        + "Differences well inside the intervals may be chance. Picking a method by its measured error makes "
        "that error look a little too good; the Compare page tests the difference on many splits."
    )


def _show_row(page: Page, row: _Row, headings: list[str]) -> None:
    figures = row.figures
    is_amount = page.model.schema.regression or figures.is_cost
    value, low, high = (error_text(error, is_amount) for error in figures.test)
    by_class = "" if figures.by_class is None else f"; {percent(figures.by_class)}"
    texts = [
        f"{figures.leaves:,}",
        f"{figures.depth:,}",
        error_text(figures.train.value, is_amount),
        f"{value} <small>({low} to {high})</small>{by_class}",
    ]
    with st.container(key=f"method {row.name}"):
        name, cells, action = st.columns(_WIDTHS, vertical_alignment="center")
    name.markdown(f"**{row.name}**" if row.in_use else row.name, help=HELP.get(f"pruning {row.method}"))
    cells.html(_cells(headings, texts))
    action.button(
        "In use" if row.in_use else "Use",
        key=f"use {row.name}",
        disabled=row.in_use,
        on_click=lambda: page.workspace.set_options(f"Use {row.name}", **_changes(row.method, page.learned)),
        width="stretch",
    )


def _cells(headings: list[str], contents: list[str]) -> str:
    """Each carries its heading, which pruning.css shows where the window is too narrow for a table."""
    cells = (
        f'<span><span class="heading">{html.escape(heading)}: </span>{content}</span>'
        for heading, content in zip(headings, contents, strict=True)
    )
    return f'<div class="method-figures">{"".join(cells)}</div>'
