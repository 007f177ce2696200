"""The segments: what they hold, their table, and one segment's name and rows."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from explorer.base.wording import text_width
from explorer.draw.gains import gains_picture
from explorer.evaluate.node_rows import segment_rows
from explorer.evaluate.segments import Segments, class_code, segments_of
from explorer.explain.conditions import whole_rule
from explorer.explain.segments import (
    FEW_MARK,
    FEW_NOTE,
    figures,
    holding_sentence,
    interval_texts,
    lead_sentence,
    segment_texts,
    shortened_note,
    value_name,
    value_texts,
    weights_note,
)
from explorer.explain.short_cuts import worded_tree
from explorer.export.segment_sheet import segments_xlsx
from explorer.export.sheets import to_csv
from explorer.export.svg import svg_of
from explorer.tree.edit import Path, path_to
from explorer.ui.export.downloads import download, file_name
from explorer.ui.shell import Page
from explorer.ui.text import plain
from explorer.ui.widgets import bound, remembered
from explorer.ui.window import page_width

_OWN_CLASS = ""  # no label is empty
_MOST_SHOWN = 500
_FORMATS = {"count": "%,.0f", "percent": "%.1f%%", "ratio": "%.1f×", "amount": "localized"}
# The figures that fit a laptop's screen. The workbook has them all.
_FOR_CLASSES = ("rows", "share", "rate", "interval", "lift", "share_of_positives", "cumulative_gain")
_FOR_NUMBERS = ("rows", "share", "mean", "interval", "median", "spread", "lift")
# Headings do not wrap here, and the rule needs the room. Each one's help says it in full.
_SHORT_HEADINGS = {
    "share": "Share",
    "rate": "Rate",
    "share_of_positives": "Of cases",
    "cumulative_gain": "So far",
}
_LOWEST_WRAPPING_ROW = 66  # Streamlit wraps text only in rows taller than 64 pixels
_MOST_LINES = 12  # every row is as tall as the longest rule; “Whole rule” has any that is longer still
_FONT_SIZE = 14
_NARROWEST_RULE = 240
_BUTTON_WIDTH = 44
# A button in a table cannot download, so it has the page's own button pressed.
_PRESS = "<script>/* {} */ document.querySelector('.st-key-{} button').click()</script>"


@dataclass
class SegmentsState:
    rate_of: str | None = None  # a class's label
    on_test_rows: bool = False
    picked: Path | None = None  # a path outlasts the node numbers
    n_downloads: int = 0  # asked for in the table
    is_download_due: bool = False


def page_segments(page: Page) -> Segments:
    """With the rate of the class that the Segments panel shows."""
    labels = page.model.schema.labels
    chosen = page.state(SegmentsState).rate_of
    rate_of = labels.index(chosen) if chosen in labels else None
    return page.prepare(
        "Counting the segments", rate_of, lambda: segments_of(page.model, page.study, rate_of)
    )


def segments_panel(page: Page, on_pick: Callable[[int], object] | None = None) -> None:
    """`on_pick` is called with a leaf when its row is picked."""
    segments = page_segments(page)
    state = page.state(SegmentsState)
    words, chart = st.columns([3, 2], gap="medium")
    with words:
        st.markdown(f"**{plain(lead_sentence(segments))}** {plain(holding_sentence(segments))}")
        _options(page, segments)
    if segments.has_gains and len(page.model.tree) > 1:
        chart.image(svg_of(gains_picture(segments, page.theme, 400, 205)))
    table = segments.test_table if state.on_test_rows and segments.test_table is not None else segments.table
    shown = page.remember(
        ("segment table", segments, table is segments.table), lambda: _shown(segments, table)
    )
    leaf = _table(page, segments, shown, on_pick)
    with words:
        _one_segment(page, leaf)


def _options(page: Page, segments: Segments) -> None:
    state = page.state(SegmentsState)
    with st.container(horizontal=True, vertical_alignment="center"):
        download("Download (xlsx)", lambda: segments_xlsx(segments), file_name(page, "-segments.xlsx"))
        if segments.test_table is not None:
            remembered(st.toggle, "On test rows", state, "on_test_rows")
        if not page.model.schema.regression:
            _class_picker(page)


def _class_picker(page: Page) -> None:
    """Where no class is of special interest, the first choice is each segment's own."""
    labels = page.model.schema.labels
    default = class_code(page.model)
    names = {label: f"Rate of {label}" for label in labels}
    if default is None:
        names = {_OWN_CLASS: "Rate of the predicted class"} | names
    look = {"width": 240, "label_visibility": "collapsed", "format_func": names.get, "options": list(names)}
    usual = _OWN_CLASS if default is None else labels[default]
    remembered(st.selectbox, "Rate of", page.state(SegmentsState), "rate_of", usual, **look)


def _shown(segments: Segments, table: pd.DataFrame) -> pd.DataFrame:
    """The table's columns, by leaf. Of very many segments, the largest."""
    model = segments.model
    known = figures(segments)
    on_test_rows = table is segments.test_table
    table = table.loc[segments.largest(_MOST_SHOWN)]
    shown = pd.DataFrame({"rule": segment_texts(model, table.index)}, table.index)
    if not (model.schema.regression or model.has_two_classes):
        shown["prediction"] = [model.schema.labels[code] for code in model.node_predictions[table.index]]
    for key in _FOR_NUMBERS if model.schema.regression else _FOR_CLASSES:
        if key == "interval":
            marks = np.where(table["few_rows"] & table["low"].notna(), FEW_MARK, "")
            shown[key] = np.char.add(interval_texts(segments, table), marks)
        elif key in table and table[key].notna().any():
            values = table[key] * (100 if known[key].style == "percent" else 1)
            shown[key] = values.map(_rounded) if known[key].style == "amount" else values
    if segments.test_table is not None and not on_test_rows:
        shown["on_test_rows"] = value_texts(segments, segments.test_table.loc[table.index])
    return shown


def _rounded(amount: float) -> float:
    return round(amount, 0) if abs(amount) >= 1_000 else float(f"{amount:.4g}")


def _table(
    page: Page, segments: Segments, shown: pd.DataFrame, on_pick: Callable[[int], object] | None
) -> int:
    """Returns the picked leaf; by default the first."""
    state = page.state(SegmentsState)
    key = f"segments {id(segments)} {state.n_downloads}"  # a new key moves the tick
    leaves = shown.index.tolist()
    has_rows = page.source is not None
    columns = _columns(segments, shown, _BUTTON_WIDTH * has_rows)

    def pick_row(row: int) -> None:
        state.picked = path_to(page.model.tree, leaves[row])
        if on_pick:
            on_pick(leaves[row])

    def pick() -> None:
        for row in st.session_state[key]["selection"]["rows"]:
            pick_row(row)

    def ask_for_rows() -> None:
        pick_row(st.session_state[f"{key} download"]["row"])
        state.n_downloads += 1
        state.is_download_due = True

    if has_rows:
        shown = shown.assign(download=":material/download:")
        columns["download"] = st.column_config.ButtonColumn(
            "CSV",
            width=_BUTTON_WIDTH,
            help="Download the segment's rows.",
            type="tertiary",
            on_click=ask_for_rows,
            key=f"{key} download",
        )

    picked = page.remember(
        ("picked segment", segments, state.picked), lambda: _position(page, leaves, state.picked)
    )
    lines = math.ceil(
        max(map(text_width, shown["rule"])) * 0.95 * _FONT_SIZE / (columns["rule"]["width"] - 20)
    )
    row_height = 35 if lines == 1 else max(12 + 20 * min(lines, _MOST_LINES), _LOWEST_WRAPPING_ROW)
    st.dataframe(
        shown,
        height=min(38 + row_height * len(shown), 560),
        hide_index=True,
        column_config=columns,
        row_height=row_height,
        placeholder="–",
        key=key,
        on_select=pick,
        selection_mode="single-row-required",
        selection_default={"selection": {"rows": [picked]}},
    )
    hint = "Tick a segment to name it. Point at a heading for its meaning."
    is_marked = shown.filter(["interval", "on_test_rows"]).map(lambda text: FEW_MARK in text).any(axis=None)
    notes = [shortened_note(segments, len(shown)), weights_note(page.model), hint, FEW_NOTE * bool(is_marked)]
    st.caption(plain(" ".join(notes)))
    return leaves[picked]


def _position(page: Page, leaves: list[int], path: Path | None) -> int:
    tree = page.model.tree
    alike = (row for row, leaf in enumerate(leaves) if path and tree.depths[leaf] == len(path))
    return next((row for row in alike if path_to(tree, leaves[row]) == path), 0)


def _columns(segments: Segments, shown: pd.DataFrame, taken: int) -> dict[str, Any]:
    """The rule gets the width that the figures leave."""
    known = figures(segments)
    text = st.column_config.TextColumn
    number = st.column_config.NumberColumn
    columns: dict[str, Any] = {
        key: number(
            _SHORT_HEADINGS.get(key, figure.heading),
            format=_FORMATS[figure.style],
            help=plain(figure.meaning),
        )
        for key, figure in known.items()
    } | {
        "prediction": text("Predicts"),
        "interval": text("95% interval", help="Where the figure would probably lie, given endless rows."),
        "on_test_rows": text(
            "On test rows", help=plain(known[value_name(segments)].heading), alignment="right"
        ),
    }
    for key in shown.columns[1:]:
        cells = shown[key] if shown[key].dtype.kind != "f" else [f"{shown[key].abs().max():,.1f}"]
        widest = max(map(text_width, [columns[key]["label"], *cells]))
        columns[key]["width"] = math.ceil(0.92 * _FONT_SIZE * widest) + 24
    room = page_width() - 48 - taken - sum(columns[key]["width"] for key in shown.columns[1:])
    return columns | {"rule": text("Segment", width=max(room, _NARROWEST_RULE))}


def _one_segment(page: Page, leaf: int) -> None:
    model = page.model
    study = page.source
    state = page.state(SegmentsState)

    def rename(name: str) -> None:
        page.workspace.set_names("Name a segment", model.names.with_segment(model.tree, leaf, name))

    with st.container(horizontal=True, vertical_alignment="center"):
        look = {"placeholder": "Name the ticked segment", "label_visibility": "collapsed", "max_chars": 60}
        name = model.segment_names.get(leaf, "")
        bound(st.text_input, "Segment name", name, rename, f"segment name {leaf}", **look)
        if study is not None:
            rows = lambda: to_csv(segment_rows(model, study, leaf))  # noqa: E731
            # Keyed by the leaf, so that no button left from another segment can be pressed.
            with st.container(key=(button := f"segment-rows-{leaf}"), width="content"):
                download("Download its rows", rows, file_name(page, f"-segment-{leaf}.csv"))
        with st.popover("Whole rule", type="tertiary"):
            st.text(whole_rule(worded_tree(model), leaf))
    if study is not None and state.is_download_due:
        state.is_download_due = False
        st.html(_PRESS.format(state.n_downloads, button), unsafe_allow_javascript=True)
