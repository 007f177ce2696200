"""The segments as a workbook, with real numbers in the formats that people expect."""

import io
import math
from typing import Any

import pandas as pd

from explorer.base.wording import text_width
from explorer.evaluate.segments import Segments
from explorer.explain.segments import (
    FEW_MARK,
    FEW_NOTE,
    figures,
    holding_sentence,
    lead_sentence,
    segments_frame,
    weights_note,
)
from explorer.export.sheets import XLSX_TEXT, write_cell

_NUMBER_FORMATS = {"count": "#,##0", "percent": "0.0%", "ratio": '0.0"×"', "amount": "#,##0.00##"}
_HEADING = {"bold": True, "text_wrap": True, "bottom": 1}
_HEADER_ROW = 4
_RULE_WIDTH = 60  # in digits
_LINE_HEIGHT = 15  # points


def segments_xlsx(segments: Segments) -> bytes:
    """A sheet of segments, and one more with their figures on the test rows."""
    import xlsxwriter  # slow to import

    file = io.BytesIO()
    frame = segments_frame(segments)
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        _sheet(book, "Segments", segments, frame, segments.table)
        if segments.test_table is not None:
            _sheet(book, "On test rows", segments, frame, segments.test_table)
    return file.getvalue()


def _sheet(book: Any, name: str, segments: Segments, frame: pd.DataFrame, table: pd.DataFrame) -> None:
    sheet = book.add_worksheet(name)
    shown = figures(segments)
    rules = frame["rule"].where(
        frame["rule"].str.len() <= XLSX_TEXT, frame["rule"].str[: XLSX_TEXT - 1] + "…"
    )
    words = {
        "Segment": (frame["name"], 20),
        "Rule": (rules, _RULE_WIDTH),
        "Predicts": (frame["prediction"], 12),
    }
    if segments.model.schema.regression:
        del words["Predicts"]
    columns: list[tuple[str, pd.Series, int, dict[str, Any]]] = [
        ("Leaf", table.index.to_series(), 6, {"align": "left"}),
        *((heading, cells, width, {"text_wrap": True}) for heading, (cells, width) in words.items()),
        *(
            (each.heading, table[key], 11, {"num_format": _NUMBER_FORMATS[each.style]})
            for key, each in shown.items()
        ),
        ("Few rows", table["few_rows"].map({True: FEW_MARK, False: ""}), 6, {"align": "center"}),
    ]
    for position, (heading, cells, width, style) in enumerate(columns):
        sheet.set_column(position, position, width, book.add_format(style | {"valign": "top"}))
        for row, cell in enumerate([heading, *cells.tolist()], _HEADER_ROW):
            write_cell(sheet, row, position, "" if pd.isna(cell) else cell)
    over_numbers = book.add_format(_HEADING | {"align": "right"})
    for position, each in enumerate(shown.values(), 1 + len(words)):
        sheet.write_string(_HEADER_ROW, position, each.heading, over_numbers)
    for row, rule in enumerate(rules, _HEADER_ROW + 1):  # not every spreadsheet fits rows to wrapped text
        sheet.set_row(row, _LINE_HEIGHT * min(math.ceil(2 * text_width(rule) / _RULE_WIDTH), 20))
    _top(book, sheet, segments)


def _top(book: Any, sheet: Any, segments: Segments) -> None:
    lines = [
        segments.model.title,
        f"{lead_sentence(segments)} {holding_sentence(segments)}".strip(),
        f"{weights_note(segments.model)} {FEW_NOTE}".lstrip(),
    ]
    for row, line in enumerate(lines):
        write_cell(sheet, row, 0, line)
    sheet.set_row(0, 24, book.add_format({"bold": True, "font_size": 14}))
    sheet.set_row(_HEADER_ROW, 2 * _LINE_HEIGHT, book.add_format(_HEADING))
    sheet.freeze_panes(_HEADER_ROW + 1, 0)
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)
