"""The segments: what they hold, their table, and one segment's name and rows."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import pandas as pd
import streamlit as st

from explorer.base.wording import text_width
from explorer.draw.gains import gains_picture
from explorer.evaluate.segments import Segments, segment_rows, segments_of
from explorer.explain.conditions import rule_text, whole_rule
from explorer.explain.segments import (
    FEW_MARK,
    FEW_NOTE,
    figures,
    holding_sentence,
    interval_texts,
    lead_sentence,
    value_name,
)
from explorer.export.segment_sheet import segments_xlsx
from explorer.export.sheets import to_csv
from explorer.export.svg import svg_of
from explorer.tree.conditions import path_conditions
from explorer.ui.export.downloads import download, file_name
from explorer.ui.shell import Page
from explorer.ui.text import plain
from explorer.ui.widgets import bound, remembered

_MOST_SHOWN = 500
_RULE_WIDTH = 330
_FORMATS = {"count": "%,.0f", "percent": "%.1f%%", "ratio": "%.1f×", "amount": "localized"}
# The interval and the running share of rows would push the table off a laptop's screen as columns of numbers.
_LEFT_OFF = ("low", "high", "cumulative_share")


@dataclass
class SegmentsState:
    rate_of: str | None = None  # a class's label
    on_test_rows: bool = False
    picked_rule: str | None = None  # a rule outlasts the node numbers


def page_segments(page: Page) -> Segments:
    """With the rate of the class that the Segments panel shows."""
    labels, chosen = page.model.schema.labels, page.state(SegmentsState).rate_of
    rate_of = labels.index(chosen) if chosen in labels else None
    return page.prepare(
        "Counting the segments", rate_of, lambda: segments_of(page.model, page.study, rate_of)
    )


def segments_panel(page: Page, on_pick: Callable[[int], object] | None = None) -> None:
    """`on_pick` is called with a leaf when its row is picked."""
    segments, state = page_segments(page), page.state(SegmentsState)
    words, chart = st.columns([3, 2], gap="medium")
    with words:
        st.markdown(f"**{plain(lead_sentence(segments))}** {plain(holding_sentence(segments))}")
        _options(page, segments)
    if segments.has_gains and len(page.model.tree) > 1:
        chart.image(svg_of(gains_picture(segments, page.theme, 400, 240)))
    table = segments.test_table if state.on_test_rows and segments.test_table is not None else segments.table
    shown = page.remember(
        ("segment table", segments, table is segments.table), lambda: _shown(segments, table)
    )
    leaf = _table(page, segments, shown, on_pick)
    with words:
        _one_segment(page, leaf)


def _options(page: Page, segments: Segments) -> None:
    state, labels = page.state(SegmentsState), list(page.model.schema.labels)
    with st.container(horizontal=True, vertical_alignment="center"):
        download("Download (xlsx)", lambda: segments_xlsx(segments), file_name(page, "-segments.xlsx"))
        if segments.test_table is not None:
            remembered(st.toggle, "On test rows", state, "on_test_rows")
        if not page.model.schema.regression:
            look = {"width": 190, "label_visibility": "collapsed", "format_func": "Rate of {}".format}
            remembered(
                st.selectbox, "Rate of", state, "rate_of", labels[segments.rate_of], options=labels, **look
            )


def _shown(segments: Segments, table: pd.DataFrame) -> pd.DataFrame:
    """The table's columns, by leaf. Of very many segments, the largest."""
    model, sizes = segments.model, segments.table["rows"]
    table = table[table.index.isin(sizes[sizes > 0].nlargest(_MOST_SHOWN).index)]
    shown = pd.DataFrame(index=table.index)
    if any(names := [model.segment_names.get(leaf, "") for leaf in table.index]):
        shown["name"] = names
    shown["rule"] = [rule_text(path_conditions(model.tree, leaf), most_labels=6) for leaf in table.index]
    if len(model.schema.classes) > 2:
        shown["prediction"] = [model.schema.labels[code] for code in model.node_predictions[table.index]]
    for key, figure in figures(segments).items():
        if key not in _LEFT_OFF and table[key].notna().any():
            shown[key] = table[key] * (100 if figure.style == "percent" else 1)
        elif key == "low":
            marks = table["few_rows"].map({True: FEW_MARK, False: ""})
            shown["interval"] = interval_texts(segments, table) + marks
    if segments.test_table is not None and table["rows"].equals(sizes[table.index]):
        shown["on_test_rows"] = segments.test_table[value_name(segments)] * (
            1 if model.schema.regression else 100
        )
    return shown


def _table(
    page: Page, segments: Segments, shown: pd.DataFrame, on_pick: Callable[[int], object] | None
) -> int:
    """Returns the picked leaf; by default the first."""
    state, key = page.state(SegmentsState), f"segments {id(segments)}"
    rules = shown["rule"].tolist()

    def pick() -> None:
        for row in st.session_state[key]["selection"]["rows"]:
            state.picked_rule = rules[row]
            if on_pick:
                on_pick(int(shown.index[row]))

    picked = rules.index(state.picked_rule) if state.picked_rule in rules else 0
    lines = math.ceil(max(map(text_width, rules)) * 14 / (_RULE_WIDTH - 30))
    row_height = 35 if lines == 1 else 16 + 20 * min(lines, 5)
    st.dataframe(
        shown,
        height=min(38 + row_height * len(shown), 560),
        hide_index=True,
        column_config=_columns(segments),
        row_height=row_height,
        placeholder="–",
        key=key,
        on_select=pick,
        selection_mode="single-row-required",
        selection_default={"selection": {"rows": [picked]}},
    )
    n_segments = int((segments.table["rows"] > 0).sum())
    some = f"These are the {len(shown):,} largest of {n_segments:,}. " * (len(shown) < n_segments)
    st.caption(plain(f"{some}Tick a segment to name it or download its rows. {FEW_NOTE}"))
    return int(shown.index[picked])


def _columns(segments: Segments) -> dict[str, Any]:
    known, text, number = figures(segments), st.column_config.TextColumn, st.column_config.NumberColumn
    main = known[value_name(segments)]
    return {
        key: number(figure.heading, format=_FORMATS[figure.style], help=plain(figure.meaning))
        for key, figure in known.items()
    } | {
        "name": text("Segment", width=110),
        "rule": text("Rule", width=_RULE_WIDTH),
        "prediction": text("Predicts"),
        "interval": text("95% interval", help="Where the figure would probably lie, given endless rows."),
        "on_test_rows": number("On test rows", format=_FORMATS[main.style], help=plain(main.heading)),
    }


def _one_segment(page: Page, leaf: int) -> None:
    model, study = page.model, page.study

    def rename(name: str) -> None:
        page.workspace.set_names("Name a segment", model.names.with_segment(model.tree, leaf, name))

    with st.container(border=True, gap="xsmall"):
        rule = whole_rule(model.tree, leaf)
        with st.container(height=80 if len(rule) > 400 else "content", border=False):
            st.caption(plain(f"Ticked: {rule}"))
        with st.container(horizontal=True, vertical_alignment="center"):
            look = {"placeholder": "Name this segment", "label_visibility": "collapsed", "max_chars": 60}
            name = model.segment_names.get(leaf, "")
            bound(st.text_input, "Segment name", name, rename, f"segment name {leaf}", **look)
            if study is not None:
                rows = lambda: to_csv(segment_rows(model, study, leaf))  # noqa: E731
                download("Download its rows", rows, file_name(page, f"-segment-{leaf}.csv"))
