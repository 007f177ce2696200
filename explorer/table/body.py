"""Splitting delimited text into cells, once its separator and width are known."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as arrow_csv

from explorer.base.errors import InputError
from explorer.base.threads import map_threads
from explorer.base.wording import quoted
from explorer.table.cells import SPACES, all_blank, any_true
from explorer.table.header import Row
from explorer.table.limits import MAX_BYTES, check_shape
from explorer.table.numbers import LONG_NUMBER
from explorer.table.separator import SPACE
from explorer.table.table import Notice
from explorer.table.tidy import TOTAL, is_note

WHITE_SPACE = re.compile("[\t\u00a0\u3000]")
BATCH_CELLS = 500_000
COUNTED_AT_ONCE = 2**21  # bytes, which stay in the processor's cache

csv.field_size_limit(MAX_BYTES)


@dataclass(frozen=True)
class Body:
    """The text under the header."""

    data: memoryview
    first_line: int
    separator: str
    # Cells in the header, and in most lines. They differ where only one side ends with a separator.
    named_width: int
    width: int
    # Columns to try as numbers straight away, which saves holding their text.
    fractions: frozenset[int]
    # Leave out lines without a separator, so that a blank row is always a record of unknown values.
    skip_empty_lines: bool


def text_lines(data: memoryview) -> Iterator[str]:
    return io.TextIOWrapper(pa.BufferReader(data), encoding="utf-8", errors="ignore", newline="")


def numbered_rows(
    lines: Iterable[str], separator: str, first_line: int, strict: bool
) -> Iterator[tuple[int, Row]]:
    """Each row, with the number of the line on which it starts."""
    if separator == SPACE:
        lines = (WHITE_SPACE.sub(SPACE, line).strip() + "\n" for line in lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    number = first_line
    try:
        for row in reader:
            yield number, row
            number = first_line + reader.line_num
    except csv.Error as error:
        raise InputError(
            f"Line {number} has a quotation mark (\") that isn't closed at the end of its cell. "
            "Close or remove it, and load the file again."
        ) from error


def _strict_records(body: Body) -> Iterator[tuple[int, Row]]:
    return numbered_rows(text_lines(body.data), body.separator, body.first_line, strict=True)


def read_body(body: Body) -> tuple[list[pa.ChunkedArray], list[Notice]]:
    lines, quotes = _count_lines(body.data), _count(body.data, b'"')
    check_shape(lines, body.width)
    columns = _read_columns(body, lines, quotes)
    return columns, _swallowed_rows(columns, body) if quotes and len(columns[0]) < lines else []


def _swallowed_rows(columns: Sequence[pa.ChunkedArray], body: Body) -> list[Notice]:
    """Two lone quotation marks, such as ditto marks, make one valid cell of the rows between them."""
    for texts in (column for column in columns if column.type == pa.string() and body.width > 1):
        breaks, separators = pc.count_substring(texts, "\n"), pc.count_substring(texts, body.separator)
        like_rows = pc.and_(pc.greater(breaks, 0), pc.equal(separators, pc.multiply(breaks, body.width - 1)))
        if len(found := texts.filter(like_rows)):
            cell = found[0].as_py()
            text = (
                f"A cell in quotation marks runs over {len(cell.splitlines()):,} lines that look like rows: "
                f'{quoted([" ".join(cell.split())])}. If they are, remove the marks (") from the file.'
            )
            return [Notice(text)]
    return []


def _read_columns(body: Body, lines: int, quotes: int) -> list[pa.ChunkedArray]:
    # pyarrow knows neither runs of spaces nor a space before an opening quote.
    if body.separator == SPACE or (quotes and _count(body.data, f'{body.separator} "'.encode())):
        return _read_line_by_line(body)
    columns = _read_even_lines(body, quotes > 0)
    if body.fractions and not (columns and all(map_threads(_are_ordinary, columns, lines))):
        columns = _read_even_lines(replace(body, fractions=frozenset()), quotes > 0)
    if not columns or not all(map(all_blank, columns[body.named_width :])):
        return _read_line_by_line(body)
    if quotes and (len(columns[0]) != lines or quotes % 2):
        # pyarrow lets a stray quote swallow the lines after it; the strict reader refuses that.
        for _ in _strict_records(body):
            pass
    return columns[: body.named_width]


def _are_ordinary(numbers: pa.ChunkedArray) -> bool:
    """pyarrow also reads words such as “nan” as numbers, and rounds long codes."""
    return numbers.type == pa.string() or not any_true(pc.invert(pc.less(pc.abs(numbers), LONG_NUMBER)))


def _count(data: memoryview, text: bytes) -> int:
    """Several times as fast as bytes.count."""
    codes, positions = np.asarray(data), len(data) - len(text) + 1

    def count_from(start: int) -> int:
        end = min(start + COUNTED_AT_ONCE, positions)
        found = (codes[start + shift : end + shift] == code for shift, code in enumerate(text))
        return int(np.count_nonzero(reduce(np.logical_and, found)))

    return sum(map_threads(count_from, range(0, positions, COUNTED_AT_ONCE), COUNTED_AT_ONCE))


def _count_lines(data: memoryview) -> int:
    ends = _count(data, b"\n") or _count(data, b"\r")
    return ends + (data[-1:] not in (b"\n", b"\r"))


def _read_even_lines(body: Body, has_quotes: bool) -> list[pa.ChunkedArray] | None:
    """None if a line has another width, or a cell among the fractions is no number."""
    types = {str(i): pa.float64() if i in body.fractions else pa.string() for i in range(body.width)}
    # Each block makes an array for each column, so wide tables need large blocks.
    reading = arrow_csv.ReadOptions(column_names=list(types), block_size=max(2**22, 2**13 * body.width))
    parsing = arrow_csv.ParseOptions(
        delimiter=body.separator,
        quote_char='"' if has_quotes else False,
        newlines_in_values=has_quotes,
        ignore_empty_lines=body.skip_empty_lines,
    )
    converting = arrow_csv.ConvertOptions(
        column_types=types, null_values=[""], strings_can_be_null=True, check_utf8=False
    )
    try:
        return list(arrow_csv.read_csv(pa.BufferReader(body.data), reading, parsing, converting).columns)
    except pa.ArrowInvalid:
        return None


def _read_line_by_line(body: Body) -> list[pa.ChunkedArray]:
    rows = _checked_rows(body)
    chunks: list[list[pa.Array]] = [[] for _ in range(body.named_width)]
    while batch := list(islice(rows, BATCH_CELLS // body.named_width)):
        for column, cells in zip(chunks, zip(*batch, strict=True), strict=True):
            column.append(pa.array([cell or None for cell in cells], pa.string()))
    return [pa.chunked_array(column, pa.string()) for column in chunks]


def _checked_rows(body: Body) -> Iterator[Row]:
    """Rows as wide as the header. Only blank lines, and notes under the table, may be narrower."""
    width = body.named_width
    note: tuple[int, Row] | None = None
    after_gap = False
    for number, row in _strict_records(body):
        blank = not "".join(row).strip(SPACES)
        if blank and body.skip_empty_lines and len(row) < 2:
            after_gap = True
            continue
        if blank:
            row = []
        elif len(row) in (width, body.width) and not "".join(row[width:]).strip(SPACES):
            if note:
                raise _broken_line(*note, width)
        elif len(row) < width and _is_footer(row, after_gap or note is not None):
            note = note or (number, row)
            if after_gap and body.skip_empty_lines:
                yield [""] * width  # the gap that marks it as a note
        else:
            raise _broken_line(number, row, width)
        after_gap = blank
        yield row if len(row) == width else [*row, *[""] * width][:width]


def _is_footer(row: Row, after_gap: bool) -> bool:
    first = row[0].strip(SPACES)
    return bool(TOTAL.fullmatch(first)) or is_note(first, after_gap and len(row) == 1)


def _broken_line(number: int, row: Row, width: int) -> InputError:
    advice = (
        "Put quotes around any cell that holds the separator" if len(row) > width else "Complete the line"
    )
    cells = "1 cell" if len(row) == 1 else f"{len(row)} cells"
    return InputError(
        f"Line {number} has {cells} where the table has {width}. "
        f"{advice}, or choose another separator or header row."
    )
