"""The form for one case: a field for each column that the tree uses."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from explorer.base.wording import text_width
from explorer.data.schema import Column
from explorer.data.values import display_name
from explorer.table.formats import TIME_FORMAT_NAMES
from explorer.table.values import label_of
from explorer.ui.shell import Page
from explorer.ui.text import plain
from explorer.ui.widgets import bound, remembered

FORM_WIDTH = 340  # pixels
_HALF_WIDTH = 162
_FONT_SIZE = 14
_FIELD_ICONS = 80  # the pixels of a field that are not for its text
_MOST_FIELDS = 16
_UNKNOWN = "unknown"


@dataclass
class CaseState:
    row: int | None = 1
    own: dict[tuple[str, str], Any] = field(default_factory=dict)  # by the column's name and kind
    further_column: str | None = None  # the one in view, of those beyond `_MOST_FIELDS`


class Entries:
    """What the form holds: a row of the table, with the visitor's own values laid over it."""

    def __init__(self, page: Page) -> None:
        self.frame = page.source.table.frame if page.source else None
        self.state = page.state(CaseState)
        if self.frame is None or (self.state.row or 0) > len(self.frame):
            self.state.row = None

    def fill(self, row: int | None) -> None:
        self.state.row = row
        self.state.own = {}

    def get(self, column: Column) -> Any:
        """A number, or text for a label, a date or a time; None is unknown."""
        if (column.name, column.kind) in self.state.own:
            return self.state.own[column.name, column.kind]
        cell = self.cell(column.name)
        if cell is None or column.kind == "categorical":
            return cell
        if column.kind == "date":
            return label_of(cell.floor("s"))
        if not math.isfinite(cell):
            return None
        return column.format.number_text(cell) if column.format.time_format else float(cell)

    def set(self, column: Column, value: Any) -> None:
        self.state.own[column.name, column.kind] = value

    def cell(self, name: str) -> Any:
        if self.frame is None or self.state.row is None:
            return None
        cell = self.frame[name].iloc[self.state.row - 1]
        return None if pd.isna(cell) else cell


def case_form(entries: Entries, columns: list[Column]) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        _row_picker(entries)
    with st.container(key="fields"):
        for position, column in enumerate(columns[:_MOST_FIELDS]):
            _field(entries, column, position)
    if rest := {column.name: column for column in columns[_MOST_FIELDS:]}:
        name = remembered(
            st.selectbox,
            f"{len(rest):,} more, further down the tree",
            entries.state,
            "further_column",
            options=list(rest),
            format_func=lambda name: display_name(rest[name]),
        )
        _field(entries, rest[name], _MOST_FIELDS)


def _row_picker(entries: Entries) -> None:
    if entries.frame is not None:
        n_rows = len(entries.frame)
        hint = f"A row of your table, from 1 to {n_rows:,}."
        widget = partial(st.number_input, value=None, min_value=1, max_value=n_rows, width=_HALF_WIDTH)
        bound(widget, "Fill from row", entries.state.row, entries.fill, "case row", help=hint)
    st.button("Clear all", on_click=entries.fill, args=(None,))


def _field(entries: Entries, column: Column, position: int) -> None:
    """Half the form's width if every value fits that, and otherwise all of it."""
    value = entries.get(column)
    name = display_name(column)
    unit = "" if column.format.time_format else column.format.unit
    text = f"{value:.15g}" if isinstance(value, float) else value or ""
    is_short = max(map(_width_of_field, [text, *column.labels])) <= _HALF_WIDTH
    with st.container(key=f"{'half' if is_short else 'whole'}-field-{position}", gap="xxsmall"):
        bound(
            _widget(column, value),
            plain(f"{name} ({unit})" if unit else name),
            value,
            partial(entries.set, column),
            f"case {column.kind} {column.name}",
            placeholder=_UNKNOWN,
        )
        if _width_of_field(text) > FORM_WIDTH:
            st.caption(plain(text))


def _width_of_field(text: str) -> float:
    return _FIELD_ICONS + _FONT_SIZE * text_width(text)


def _widget(column: Column, value: Any) -> Callable[..., Any]:
    """Each starts empty, which is what lets a visitor empty it again."""
    if column.kind == "categorical":
        options = dict.fromkeys([*column.labels, *([] if value is None else [value])])
        return partial(st.selectbox, options=list(options), index=None)
    if column.kind == "date":
        return partial(st.text_input, value=None, help="A date such as 2024-04-03, with a time if you like.")
    if time_format := column.format.time_format:
        hint = f"A time such as 09:30, in {TIME_FORMAT_NAMES[time_format]}."
        return partial(st.text_input, value=None, help=hint)
    return partial(st.number_input, value=None, step=1.0, format="%.15g")
