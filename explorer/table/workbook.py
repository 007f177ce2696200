"""Workbooks: xlsx, xls and ods."""

import datetime
import io
from collections.abc import Mapping, Sequence
from typing import Any

import pyarrow as pa
from python_calamine import (
    CalamineSheet,
    CalamineWorkbook,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from explorer.base.errors import InputError
from explorer.base.wording import count, quoted
from explorer.table.archive import ZIP_START
from explorer.table.cells import Cells, RawColumn, refusing_damage
from explorer.table.formats import time_text
from explorer.table.header import HEAD_ROWS, find_header
from explorer.table.limits import MAX_OBJECT_CELLS, MAX_UNPACKED_WORKBOOK, check_repeats, check_shape
from explorer.table.numbers import DecimalHint, parse_numbers
from explorer.table.options import Options
from explorer.table.shapes import NUMBER
from explorer.table.sheet_scan import Range, SheetScan, scan_sheets
from explorer.table.table import FileOptions, Notice
from explorer.table.tidy import tidy
from explorer.table.values import label_of, seconds_of

XLS_START = b"\xd0\xcf\x11\xe0"

Grid = list[list[Any]]


def read_workbook(data: bytes, options: Options) -> Cells:
    with refusing_damage("workbook"):
        book, scans = open_workbook(data)
        sheet, notices = _choose_sheet(book, scans, options.sheet)
        if not sheet.height:
            raise InputError(f"The sheet “{sheet.name}” is empty. Choose another sheet or file.")
        check_shape(sheet.height, sheet.width, MAX_OBJECT_CELLS)
        rows: Grid = sheet.to_python(preserve_errors=True)
        scan = scans[sheet.name]
        top, left = sheet.start or (0, 0)
        ranges = sheet.merged_cell_ranges if scan.merged is None else scan.merged
        merged = _merged_within(rows, ranges, top, left)
    down = [r for r in merged if r[0][1] == r[1][1]]
    across = [r for r in merged if r[0][1] != r[1][1]]
    across = [r for r in across if options.fill_across and not _is_line_of_text(rows, r)]
    n_head = HEAD_ROWS + (options.header_row or 0)
    _fill(rows, down)
    head = _texts(rows[:n_head])
    _fill(rows, across)
    header = find_header(head, range(top + 1, top + 1 + len(head)), options, _texts(rows[:n_head]))
    notices += header.notices + _merge_notices(down, across, header.first_data_row)
    hidden = {row - top for row in scan.hidden_rows} & set(range(header.first_data_row, len(rows)))
    hidden = {index for index in hidden if any(cell != "" for cell in rows[index])}
    notices += _scan_notices(0 if options.skip_hidden else len(hidden), scan.n_uncalculated)
    kept = range(header.first_data_row, len(rows))
    body = [rows[index] for index in kept if not (options.skip_hidden and index in hidden)]
    names = header.names or [""] * sheet.width
    columns = [_column(name, [row[index] for row in body]) for index, name in enumerate(names)]
    reading = {
        **header.reading,
        "skip_hidden": bool(options.skip_hidden),
        "fill_across": bool(options.fill_across),
    }
    found = FileOptions(header_row=header.number, sheet=sheet.name)
    return tidy(Cells(columns, found, notices, tuple(scans), reading), options)


def open_workbook(data: bytes) -> tuple[CalamineWorkbook, dict[str, SheetScan]]:
    """The workbook, and its sheets of cells by name."""
    with refusing_damage("workbook"):
        scans = scan_sheets(data) if data.startswith(ZIP_START) else {}
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = [sheet.name for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        return book, {name: scans.get(name, SheetScan()) for name in names}


def _choose_sheet(
    book: CalamineWorkbook, scans: Mapping[str, SheetScan], wanted: str | int | None
) -> tuple[CalamineSheet, list[Notice]]:
    def load(name: str) -> CalamineSheet:
        return book.get_sheet_by_name(name, load_merged_cells=scans[name].merged is None)

    names = list(scans)
    if wanted is not None:
        name = wanted if isinstance(wanted, str) else dict(enumerate(names)).get(wanted)
        if name is None or name not in names:
            raise InputError(f"The workbook has no sheet “{wanted}”. Choose one of {quoted(names, 10)}.")
        return load(name), []
    visible = {sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible}
    best = None
    best_rank = (False, -1)
    filled = []
    for name in names:
        sheet = load(name)
        size = sheet.height * sheet.width
        filled += [name] if size else []
        if (rank := (size > 0 and name in visible, size)) > best_rank:
            best = sheet
            best_rank = rank
    if best is None:
        raise InputError("The workbook has no sheet of cells. Choose another file.")
    others = [name for name in filled if name != best.name]
    text = f"The largest sheet, “{best.name}”, was opened. The workbook also has {quoted(others)}."
    return best, [Notice(text, control="sheet")] if others else []


def _merged_within(rows: Grid, ranges: Sequence[Range], top: int, left: int) -> list[Range]:
    """The merged ranges that hold something, as positions in `rows`."""
    found = []
    n_cells = 0
    size = 0
    for (first_row, first_column), (last_row, last_column) in ranges:
        row, column = first_row - top, first_column - left
        if 0 <= row < len(rows) and 0 <= column < len(rows[0]) and rows[row][column] != "":
            end = min(last_row - top, len(rows) - 1), min(last_column - left, len(rows[0]) - 1)
            found.append(((row, column), end))
            area = max(0, end[0] - row + 1) * max(0, end[1] - column + 1)
            n_cells += area
            size += area * len(_text(rows[row][column]))
    check_repeats(size, MAX_UNPACKED_WORKBOOK)
    if n_cells > len(rows) * len(rows[0]):
        raise InputError("The sheet has merged cells that overlap. Unmerge them, or save it as CSV.")
    return found


def _is_line_of_text(rows: Grid, merged: Range) -> bool:
    """A title or a note is merged only to make room for it, and has its row to itself."""
    (row, column), _ = merged
    return column == 0 and all(cell == "" for cell in rows[row][1:])


def _fill(rows: Grid, merged: Sequence[Range]) -> None:
    """A merged cell's value belongs to each cell that it covers, though only the first holds it."""
    for (first_row, first), (last_row, last) in merged:
        for row in rows[first_row : last_row + 1]:
            row[first : last + 1] = [rows[first_row][first]] * (last + 1 - first)


def _merge_notices(down: Sequence[Range], across: Sequence[Range], first_data_row: int) -> list[Notice]:
    notices = []
    if any(last > max(first, first_data_row - 1) for (first, _), (last, _) in down):
        notices.append(Notice("Cells merged over several rows gave their value to each of those rows."))
    if any(last >= first_data_row for _, (last, _) in across):
        text = "Cells merged over several columns gave their value to each cell that they cover."
        notices.append(Notice(text, control="fill_across"))
    return notices


def _scan_notices(n_hidden: int, n_uncalculated: int) -> list[Notice]:
    notices = []
    if n_hidden:
        text = f"The table includes {count(n_hidden, 'row')} that the sheet hides or filters out."
        notices.append(Notice(text, control="skip_hidden"))
    if n_uncalculated:
        text = (
            f"The sheet has {count(n_uncalculated, 'formula')} never calculated, and read as blank or 0. "
            "Open the workbook in a spreadsheet program, and save it again."
        )
        notices.append(Notice(text))
    return notices


def _texts(rows: Grid) -> list[list[str]]:
    return [list(map(_text, row)) for row in rows]


def _text(cell: Any) -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, datetime.timedelta):
        return time_text(seconds_of(cell), "h:mm", with_seconds=True)
    # An error cell has its text, such as #DIV/0!, as its value.
    return label_of(getattr(cell, "value", cell))


def _column(name: str, cells: Sequence[Any]) -> RawColumn:
    mark = _decimal_mark(cells)
    texts = [
        _text(cell).replace(".", mark or ".") if isinstance(cell, float) else _text(cell) for cell in cells
    ]
    return RawColumn(name, pa.chunked_array([[text or None for text in texts]], pa.string()), decimal=mark)


def _decimal_mark(cells: Sequence[Any]) -> str | None:
    """Real number cells have no locale, so they are written with the mark of any numbers stored as text.

    The mark stays open only if no real cell depends on it.
    """
    typed = {cell.strip() for cell in cells if isinstance(cell, str) and ("," in cell or "." in cell)}
    if not (numbers := list(filter(NUMBER.fullmatch, typed))):
        return "."
    if not any(isinstance(cell, float) and not cell.is_integer() for cell in cells):
        return None
    return parse_numbers(pa.array(numbers), DecimalHint(), None).decimal or "."
