"""Leave out the rows and columns that aren't data, and give each column a name of its own."""

import math
import re
import unicodedata
from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.base.threads import map_threads
from explorer.base.wording import quoted
from explorer.table.cells import SPACES, Cells, all_blank, any_true, is_blank
from explorer.table.distinct import as_text
from explorer.table.header import NUMBER, is_units_row
from explorer.table.numbers import DecimalHint, parse_numbers
from explorer.table.options import Options
from explorer.table.table import Notice
from explorer.table.values import label_of

TOTAL = re.compile(
    r"((grand |sub-?)?totals?|sum|average|mean|summe|gesamt(summe)?|insgesamt|total général|totale"
    r"|totaal|suma|razem|итого|всего|[合总總小共]\s*[计計]|汇总|平均值?)\s*[:：]?",
    re.IGNORECASE,
)
NOTE = re.compile(
    r"#\s|```|\(\d+ rows?\b|(source|notes?|quelle|[备備]?[注註]|(数据)?来源|说明|制表人?)\s*[:：]"
    r"|(generated|exported) ",
    re.IGNORECASE,
)
FOOTER_ROWS = 20
ROWS_AT_ONCE = 2**18


def tidy(cells: Cells, options: Options) -> Cells:
    """For a text file or a sheet, whose columns are text or fractions."""
    _drop_empty_columns(cells)
    if not cells.columns:
        return cells
    blank = _rows_where(cells, lambda texts, _: is_blank(texts))
    _drop_footer(cells, blank, options)
    # In a table of one column, a blank line is a missing value.
    if len(cells.columns) > 1:
        if not options.every_record:
            _drop_rows(cells, blank[blank < _height(cells)])
        if cells.options.header_row and not options.keep_notes:
            _drop_repeated_headers(cells)
            _drop_units_row(cells)
    return cells


def name_columns(cells: Cells) -> None:
    """Names that were unique stay as they are."""
    names = [" ".join(unicodedata.normalize("NFC", c.name.strip(SPACES)).split()) for c in cells.columns]
    taken, seen = set(names), set()
    for position, (column, name) in enumerate(zip(cells.columns, names, strict=True), start=1):
        column.name, column.unnamed = name, not name and bool(cells.options.header_row)
        if not name or name in seen:
            column.name = _free_name(name or f"column {position}", taken)
            taken.add(column.name)
            if name or column.unnamed:
                cause = f"repeats the name “{name}”" if name else "has no name"
                text = f"Column {position} {cause}, and is now called “{column.name}”."
                cells.notices.append(Notice(text, column.name))
        seen.add(name)


def _free_name(name: str, taken: set[str]) -> str:
    candidate, copy = name, 1
    while candidate in taken:
        copy += 1
        candidate = f"{name} ({copy})"
    return candidate


def _drop_empty_columns(cells: Cells) -> None:
    cells.columns = [c for c in cells.columns if c.name.strip(SPACES) or not all_blank(c.values)]


def _rows(cells: Cells, start: int, stop: int) -> list[list[str]]:
    columns = [column.values[start:stop].to_pylist() for column in cells.columns]
    rows = zip(*columns, strict=True)
    return [["" if cell is None else label_of(cell).strip(SPACES) for cell in row] for row in rows]


def _height(cells: Cells) -> int:
    return len(cells.columns[0].values)


def _drop_rows(cells: Cells, rows: np.ndarray) -> None:
    if len(rows):
        keep = np.ones(_height(cells), dtype=bool)
        keep[rows] = False
        for column in cells.columns:
            column.values = column.values.filter(keep)


def _rows_where(cells: Cells, holds: Callable[[pa.ChunkedArray, str], pa.ChunkedArray]) -> np.ndarray:
    """The rows in which `holds`, given a column's cells and name, is true of every cell."""

    first, *others = cells.columns

    def rows_from(start: int) -> np.ndarray:
        rows = start + np.flatnonzero(holds(first.values[start : start + ROWS_AT_ONCE], first.name))
        for column in others:
            if len(rows):
                rows = rows[np.asarray(holds(column.values.take(rows), column.name))]
        return rows

    starts = range(0, max(1, _height(cells)), ROWS_AT_ONCE)
    return np.concatenate(map_threads(rows_from, starts, ROWS_AT_ONCE))


def _drop_repeated_headers(cells: Cells) -> None:
    """Files that were joined end to end repeat their header."""
    if any(column.values.type != pa.string() for column in cells.columns):
        return  # its name would have kept that column from reading as numbers
    rows = _rows_where(cells, lambda texts, name: pc.equal(texts, name).fill_null(not name))
    if len(rows):
        _drop_rows(cells, rows)
        text = f"Rows that repeat the header were left out: {len(rows):,} in all."
        cells.notices.append(Notice(text, control="keep_notes"))


def _drop_units_row(cells: Cells) -> None:
    rows = _rows(cells, 0, 30)
    if rows and is_units_row(rows[0], rows[1:]):
        _drop_rows(cells, np.array([0]))
        units = quoted([cell for cell in rows[0] if cell])
        text = f"The row under the header ({units}) looks like units, not data, and was left out."
        cells.notices.append(Notice(text, control="keep_notes"))


def _drop_footer(cells: Cells, blank_rows: np.ndarray, options: Options) -> None:
    """Works upward from the end, through blank rows, notes and totals."""
    tail = np.arange(max(0, _height(cells) - len(blank_rows) - 2 * FOOTER_ROWS), _height(cells))
    filled = np.setdiff1d(tail, blank_rows, assume_unique=True)
    end = len(filled)
    while end > max(1, len(filled) - FOOTER_ROWS) and len(cells.columns) > 1:
        index = int(filled[end - 1])
        row = _rows(cells, index, index + 1)[0]
        label = next(filter(TOTAL.match, row), None) or next(filter(None, row))
        stands_apart = _follows_gap(filled[:end]) and not any(row[1:])
        if not options.keep_notes and not all(row) and is_note(row[0], stands_apart):
            text = f"The note under the table ({quoted([label])}) was left out."
            cells.notices.append(Notice(text, control="keep_notes"))
        elif not options.keep_totals and _is_total(cells, index, row):
            text = f"The last row ({quoted([label])}) looks like a row of totals, and was left out."
            cells.notices.append(Notice(text, control="keep_totals"))
        else:
            break
        end -= 1
    if end == len(filled) and options.every_record:
        return
    for column in cells.columns:
        column.values = column.values[: int(filled[end - 1]) + 1 if end else 0]


def _follows_gap(filled: np.ndarray) -> bool:
    """Whether the last row belongs to a run of at most five rows that a blank row sets apart."""
    last = filled[-6:]
    return bool(last[-1] - last[0] >= len(last))


def is_note(first_cell: str, stands_apart: bool) -> bool:
    """`stands_apart`: the cell is alone in its row, and below a blank row."""
    is_phrase = " " in first_cell or len(first_cell) > 12
    is_remark = is_phrase and not NUMBER.fullmatch(first_cell) and not TOTAL.fullmatch(first_cell)
    return bool(NOTE.match(first_cell)) or (stands_apart and is_remark)


def _is_total(cells: Cells, index: int, row: list[str]) -> bool:
    words = [position for position, cell in enumerate(row) if cell and not NUMBER.fullmatch(cell)]
    if not words:
        # With no label, only the gaps and the sums tell.
        return not all(row) and index >= 5 and _adds_up(cells, index, row)
    label, above = row[words[0]], cells.columns[words[0]].values[:index]
    if not TOTAL.match(label):
        return False
    if TOTAL.fullmatch(label) and not any_true(pc.equal(pc.utf8_lower(above), label.lower())):
        return True
    return _adds_up(cells, index, row)


def _adds_up(cells: Cells, index: int, row: list[str]) -> bool:
    columns = [column for column, cell in zip(cells.columns, row, strict=True) if NUMBER.fullmatch(cell)]
    for column in columns:
        texts = pc.utf8_trim(as_text(column.values[: index + 1]), SPACES).combine_chunks()
        values = parse_numbers(texts, DecimalHint(), None).values
        parts = values[:-1][np.isfinite(values[:-1])]
        with np.errstate(over="ignore", invalid="ignore"):
            if np.count_nonzero(parts) < 2 or not math.isclose(parts.sum(), values[-1], rel_tol=1e-4):
                return False
    return bool(columns)
