"""Excel workbooks, xlsx and xls."""

import io
import re
import zipfile
from collections.abc import Sequence
from typing import IO, Any

import pyarrow as pa
from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from explorer.base.errors import InputError
from explorer.base.wording import quoted
from explorer.table.cells import Cells, RawColumn, refusing_damage
from explorer.table.header import HEAD_ROWS, NUMBER, find_start
from explorer.table.limits import MAX_OBJECT_CELLS, MAX_UNPACKED_WORKBOOK, check_shape, check_size
from explorer.table.numbers import DecimalHint, parse_numbers
from explorer.table.options import Options
from explorer.table.table import FileOptions, Notice
from explorer.table.tidy import tidy
from explorer.table.values import label_of

XLSX_START = b"PK\x03\x04"
XLS_START = b"\xd0\xcf\x11\xe0"
# The address of a cell with content; one that only has a style closes at once, with "/>".
FILLED_CELL = re.compile(rb"""[<:]c\s(?:[^<>]*?\s)?r=["']([A-Za-z]+)(\d+)["'][^<>/]*>""")


def read_workbook(data: bytes, options: Options) -> Cells:
    with refusing_damage("workbook"):
        book, names = open_workbook(data)
        sheet, notices = _choose_sheet(book, names, options.sheet)
        if not sheet.height:
            raise InputError(f"The sheet “{sheet.name}” is empty. Choose another sheet or file.")
        check_shape(sheet.height, sheet.width, MAX_OBJECT_CELLS)
        rows: list[list[Any]] = sheet.to_python(preserve_errors=True)
        notices += _fill_merged_cells(rows, sheet)
    top = (sheet.start or (0, 0))[0] + 1
    head = [list(map(_text, row)) for row in rows[: HEAD_ROWS + (options.header_row or 0)]]
    start = find_start(head, range(top, top + len(head)), options)
    header = head[start.row] if start.is_header else [""] * sheet.width
    body = rows[start.row + start.is_header :]
    columns = [_column(name, [row[index] for row in body]) for index, name in enumerate(header)]
    found = FileOptions(header_row=top + start.row if start.is_header else 0, sheet=sheet.name)
    return tidy(Cells(columns, found, notices + start.notices, tuple(names)), options)


def open_workbook(data: bytes) -> tuple[CalamineWorkbook, list[str]]:
    """The workbook, and the names of its sheets."""
    with refusing_damage("workbook"):
        if data.startswith(XLSX_START):
            _check_archive(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        return book, [sheet.name for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]


def _check_archive(data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise InputError(
                "This is a zip archive but not an xlsx workbook. Unpack it, or save it as xlsx or CSV."
            )
        parts = archive.infolist()
        check_size(sum(part.file_size for part in parts), MAX_UNPACKED_WORKBOOK, "The unpacked workbook")
        for part in parts:
            if part.filename.endswith(".xml"):
                with archive.open(part) as xml:
                    _check_extent(xml)


def _check_extent(xml: IO[bytes]) -> None:
    """calamine allocates a sheet's whole rectangle, so one far-off cell could take all memory."""
    height = width = 0
    overlap = b""
    while block := xml.read(2**22):
        if addresses := FILLED_CELL.findall(overlap + block):
            letters, numbers = zip(*addresses, strict=True)
            width = max(width, *map(_column_number, set(letters)))
            height = max(height, *map(int, set(numbers)))
            check_shape(height, width, MAX_OBJECT_CELLS)
        overlap = block[-200:]


def _column_number(letters: bytes) -> int:
    return sum(
        (letter - ord("A") + 1) * 26**position for position, letter in enumerate(letters.upper()[::-1][:9])
    )


def _choose_sheet(
    book: CalamineWorkbook, names: Sequence[str], wanted: str | int | None
) -> tuple[CalamineSheet, list[Notice]]:
    if wanted is not None:
        name = dict(enumerate(names)).get(wanted) if isinstance(wanted, int) else wanted
        if name is None or name not in names:
            raise InputError(f"The workbook has no sheet “{wanted}”. Choose one of {quoted(names, 10)}.")
        return book.get_sheet_by_name(name, load_merged_cells=True), []
    visible = {sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible}
    best, best_rank, filled = None, (False, -1), []
    for name in names:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        size = sheet.height * sheet.width
        filled += [name] if size else []
        if (rank := (size > 0 and name in visible, size)) > best_rank:
            best, best_rank = sheet, rank
    if best is None:
        raise InputError("The workbook has no sheet of cells. Choose another file.")
    others = [name for name in filled if name != best.name]
    text = f"The largest sheet, “{best.name}”, was opened. The workbook also has {quoted(others)}."
    return best, [Notice(text, control="sheet")] if others else []


def _fill_merged_cells(rows: list[list[Any]], sheet: CalamineSheet) -> list[Notice]:
    """A label merged down over several rows belongs to each, though only the first holds it."""
    top, left = sheet.start or (0, 0)
    filled = False
    for (first, column), (last, last_column) in sheet.merged_cell_ranges or []:
        inside = 0 <= first - top < len(rows) and 0 <= column - left < len(rows[0])
        if inside and column == last_column:
            for row in rows[first - top + 1 : last - top + 1]:
                row[column - left] = rows[first - top][column - left]
                filled = True
    return (
        [Notice("Cells merged over several rows gave their value to each of those rows.")] if filled else []
    )


def _text(cell: Any) -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, bool):
        return str(cell).upper()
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
