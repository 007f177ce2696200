"""Leave out the rows and columns that aren't data, and give each column a name of its own."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.base.errors import InputError
from explorer.base.wording import quoted
from explorer.table.cells import SPACES, Cells, all_blank, is_blank
from explorer.table.missing import PLACEHOLDER
from explorer.table.notes import describe_columns, is_footnote, leading_notes
from explorer.table.options import Options
from explorer.table.separator import Row
from explorer.table.shapes import shape_of
from explorer.table.table import Notice
from explorer.table.totals import MOST_TOTALS, NEARBY_ROWS, count_totals

FOOTER_ROWS = 20


def tidy(cells: Cells, options: Options) -> Cells:
    """For a text file or a sheet, whose columns are all text."""
    for position, column in enumerate(cells.columns, start=1):
        column.position = position
    cells.columns = [c for c in cells.columns if c.name.strip(SPACES) or not all_blank(c.values)]
    if not cells.columns:
        return cells
    is_filled = np.ones(len(cells.columns[0].values), dtype=bool)
    is_filled[_rows_where(cells, lambda texts, _: is_blank(texts))] = False
    filled = np.flatnonzero(is_filled)
    notes = [] if options.keep_notes else _note_rows(cells, filled, options)
    data = np.delete(filled, np.isin(filled, notes))
    totals = [] if options.keep_totals else _total_rows(cells, filled, data, options)
    keep = _kept_blanks(is_filled, [*notes, *totals], len(cells.columns), options) | is_filled
    keep[[*notes, *totals]] = False
    first_kept = data[0] if len(data) else 0
    if leading := [row for row in notes if row < first_kept]:
        describe_columns(cells.columns, _texts(cells, leading), _texts(cells, data[:NEARBY_ROWS]))
    if not keep.all():
        for column in cells.columns:
            column.values = column.values.filter(keep)
    cells.reading |= {"note_rows": [row + 1 for row in notes], "total_rows": [row + 1 for row in totals]}
    return cells


def name_columns(cells: Cells) -> None:
    """Names that were unique stay as they are."""
    names = [" ".join(unicodedata.normalize("NFC", c.name.strip(SPACES)).split()) for c in cells.columns]
    counts = Counter(names)
    taken = set(names)
    seen = set()
    for position, (column, name) in enumerate(zip(cells.columns, names, strict=True), start=1):
        written = column.name if column.header is None else column.header
        column.header = None if name and written == name and counts[name] == 1 else written
        column.position = column.position or position
        column.name = name
        column.unnamed = not name and bool(cells.options.header_row)
        if not name or name in seen:
            column.name = _free_name(name or f"column {position}", taken)
            taken.add(column.name)
            if name or column.unnamed:
                cause = f"repeats the name “{name}”" if name else "has no name"
                text = f"Column {position} {cause}, and is now called “{column.name}”."
                cells.notices.append(Notice(text, column.name))
        seen.add(name)


def _free_name(name: str, taken: set[str]) -> str:
    candidate = name
    copy = 1
    while candidate in taken:
        copy += 1
        candidate = f"{name} ({copy})"
    return candidate


def _texts(cells: Cells, rows: Sequence[int] | np.ndarray) -> list[Row]:
    """Those rows, which are in rising order."""
    if not len(rows):
        return []
    # Taking from a whole column would first join its chunks.
    start = int(rows[0])
    offsets = pa.array(np.asarray(rows) - rows[0])
    columns = [column.values[start : int(rows[-1]) + 1].take(offsets).to_pylist() for column in cells.columns]
    return [[(cell or "").strip(SPACES) for cell in row] for row in zip(*columns, strict=True)]


def _rows_where(cells: Cells, holds: Callable[[pa.ChunkedArray, str], pa.ChunkedArray]) -> np.ndarray:
    """The rows in which `holds`, given a column's cells and name, is true of every cell."""
    first, *others = cells.columns
    rows = np.flatnonzero(holds(first.values, first.name))
    for column in others:
        if len(rows):
            rows = rows[np.asarray(holds(column.values.take(rows), column.name))]
    return rows


def _kept_blanks(is_filled: np.ndarray, left_out: list[int], width: int, options: Options) -> np.ndarray:
    """Blank rows are records of unknown values in a file to score, and in a table of one column."""
    keep = np.full(len(is_filled), options.every_record or width == 1)
    filled = np.flatnonzero(is_filled)
    if width == 1 or (len(filled) and filled[-1] in left_out):
        # They only end the file, or set its footer apart.
        keep[np.delete(filled, np.isin(filled, left_out)).max(initial=-1) + 1 :] = False
    return keep


def _given_rows(numbers: Sequence[int], filled: np.ndarray, option: str) -> list[int]:
    last = filled[-1] if len(filled) else -1
    if outside := [number for number in numbers if not -len(filled) <= number <= last + 1]:
        raise InputError(f"The table has no row {outside[0]}, which {option} names. Is it the same file?")
    return sorted({int(number - 1 if number > 0 else filled[number]) for number in numbers})


def _note_rows(cells: Cells, filled: np.ndarray, options: Options) -> list[int]:
    if options.note_rows is not None:
        return _given_rows(options.note_rows, filled, "note_rows")
    if len(cells.columns) == 1 or not len(filled):
        return []
    rows = _footnotes(cells, filled)
    if cells.options.header_row:
        repeats = _repeated_headers(cells)
        rows += repeats + _notes_under_header(cells, filled, {*rows, *repeats}, options)
    return sorted(set(rows))


def _repeated_headers(cells: Cells) -> list[int]:
    """Files that were joined end to end repeat their header."""
    rows = _rows_where(cells, lambda texts, name: pc.equal(texts, name).fill_null(not name))
    if len(rows):
        text = f"Rows that repeat the header were left out: {len(rows):,} in all."
        cells.notices.append(Notice(text, control="keep_notes"))
    return rows.tolist()


def _notes_under_header(cells: Cells, filled: np.ndarray, left_out: set[int], options: Options) -> list[int]:
    rows = [row for row in range(filled[:NEARBY_ROWS][-1] + 1) if row not in left_out]
    texts = _texts(cells, rows)
    found, content = leading_notes(texts)
    if (
        found
        and options.every_record
        and all(re.match(PLACEHOLDER, c) for c in texts[found[0]] if shape_of(c))
    ):
        return []  # a record of unknown values, written as dashes
    if found:
        examples = quoted([" ".join(cell.split()) for cell in texts[found[0]] if cell])
        text = (
            f"The row under the header ({examples}) looks like {content}, not data, and was left out."
            if len(found) == 1
            else f"The two rows under the header ({examples}) look like {content}, and were left out."
        )
        cells.notices.append(Notice(text, control="keep_notes"))
    return [rows[index] for index in found]


def _footnotes(cells: Cells, filled: np.ndarray) -> list[int]:
    """Works upward from the end."""
    found: list[int] = []
    for end in range(len(filled), max(1, len(filled) - FOOTER_ROWS), -1):
        (row,) = _texts(cells, filled[end - 1 : end])
        if all(row) or not is_footnote(row[0], _follows_gap(filled[:end]) and not any(row[1:])):
            break
        found.append(int(filled[end - 1]))
        cells.notices.append(
            Notice(f"The note under the table ({quoted(row[:1])}) was left out.", control="keep_notes")
        )
    return found


def _follows_gap(filled: np.ndarray) -> bool:
    """Whether the last row belongs to a run of at most five rows that a blank row sets apart."""
    last = filled[-6:]
    return bool(last[-1] - last[0] >= len(last))


def _total_rows(cells: Cells, filled: np.ndarray, data: np.ndarray, options: Options) -> list[int]:
    if options.total_rows is not None:
        return _given_rows(options.total_rows, filled, "total_rows")
    rows = data[-NEARBY_ROWS - MOST_TOTALS :]
    if len(cells.columns) == 1 or len(rows) < 3:
        return []
    tail = _texts(cells, rows)
    first = len(rows) - count_totals(cells, tail, rows)
    for row in tail[first:]:
        label = next((cell for cell in row if shape_of(cell) == "text"), None) or next(filter(None, row))
        text = f"The last row ({quoted([label])}) looks like a row of totals, and was left out."
        cells.notices.append(Notice(text, control="keep_totals"))
    return rows[first:].tolist()
