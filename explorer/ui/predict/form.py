"""The form for one case: a field for each column that the tree uses."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from explorer.base.wording import shorten
from explorer.data.schema import Column
from explorer.table.values import label_of
from explorer.ui.shell import Page
from explorer.ui.text import plain
from explorer.ui.widgets import bound

FIELDS_IN_VIEW = 6
_UNKNOWN = "unknown"


@dataclass
class CaseState:
    row: int | None = 1
    own: dict[tuple[str, str], Any] = field(default_factory=dict)  # by the column's name and kind
    paths: object = None  # the view and the leaves for which the tree was last unfolded


class Entries:
    """What the form holds: a row of the table, with the visitor's own values laid over it."""

    def __init__(self, page: Page) -> None:
        self.frame = page.study.table.frame if page.study else None
        self.state = page.state(CaseState)
        if self.frame is None or (self.state.row or 0) > len(self.frame):
            self.state.row = None

    def fill(self, row: int | None) -> None:
        self.state.row = row
        self.state.own = {}

    def get(self, column: Column) -> Any:
        """A number, or text for a label or a date; None is unknown."""
        if (column.name, column.kind) in self.state.own:
            return self.state.own[column.name, column.kind]
        cell = self.cell(column.name)
        if cell is None or column.kind == "categorical":
            return cell
        if column.kind == "date":
            return label_of(cell.floor("s"))
        return float(cell) if math.isfinite(cell) else None

    def set(self, column: Column, value: Any) -> None:
        self.state.own[column.name, column.kind] = value

    def cell(self, name: str) -> Any:
        if self.frame is None or self.state.row is None:
            return None
        cell = self.frame[name].iloc[self.state.row - 1]
        return None if pd.isna(cell) else cell


def case_form(entries: Entries, columns: list[Column]) -> None:
    for start in range(0, min(len(columns), 2 * FIELDS_IN_VIEW), FIELDS_IN_VIEW):
        _line(entries, columns[start : start + FIELDS_IN_VIEW], min(max(len(columns), 4), FIELDS_IN_VIEW))
    if rest := {column.name: column for column in columns[2 * FIELDS_IN_VIEW :]}:
        left, right, _ = st.columns([2, 1, 3])
        name = left.selectbox(f"{len(rest):,} more, further down the tree", list(rest))
        with right:
            _field(entries, rest[name])


def row_picker(entries: Entries) -> None:
    if entries.frame is not None:
        n_rows = len(entries.frame)
        hint = f"A row of your table, from 1 to {n_rows:,}."
        widget = partial(st.number_input, value=None, min_value=1, max_value=n_rows, help=hint, width=150)
        bound(widget, "Fill from row", entries.state.row, entries.fill, "case row")
    st.button("Clear all", on_click=entries.fill, args=(None,))


def _line(entries: Entries, columns: list[Column], n_slots: int) -> None:
    for slot, column in zip(st.columns(n_slots, vertical_alignment="bottom"), columns, strict=False):
        with slot:
            _field(entries, column, 66 / n_slots)


def _field(entries: Entries, column: Column, label_width: float = 11) -> None:
    value, unit = entries.get(column), column.format.unit
    name = f"{column.name} ({unit})" if unit else column.name
    label, widget = shorten(name, label_width), _widget(column, value)
    hint = plain(name) if label != name else None
    if column.kind == "date":
        hint = f"{plain(name)}: a date such as 2024-04-03, with a time if you like."
    bound(
        widget,
        plain(label),
        value,
        partial(entries.set, column),
        f"case {column.kind} {column.name}",
        help=hint,
    )


def _widget(column: Column, value: Any) -> Callable[..., Any]:
    """Each starts empty, which is what lets a visitor empty it again."""
    if column.kind == "categorical":
        options = dict.fromkeys([*column.labels, *([] if value is None else [value])])
        return partial(st.selectbox, options=list(options), index=None, placeholder=_UNKNOWN)
    if column.kind == "date":
        return partial(st.text_input, value=None, placeholder=_UNKNOWN)
    return partial(st.number_input, value=None, step=1.0, format="%.15g", placeholder=_UNKNOWN)
