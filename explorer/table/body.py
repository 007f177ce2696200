"""Splitting delimited text into cells, once its separator and width are known."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as arrow_csv

from explorer.base.errors import InputError
from explorer.base.wording import quoted
from explorer.table.cells import SPACES, all_blank
from explorer.table.limits import check_shape
from explorer.table.notes import is_footnote
from explorer.table.separator import SPACE, TABS, Row, numbered_rows
from explorer.table.table import Notice
from explorer.table.totals import TOTAL

BATCH_CELLS = 500_000


@dataclass(frozen=True)
class Body:
    """The text under the header."""

    data: bytes  # of the whole file, since a slice would be a copy
    start: int
    first_line: int
    separator: str
    # Cells in the header, and in most lines. They differ where only one side ends with a separator.
    named_width: int
    width: int
    # Leave out lines without a separator, so that a blank row is always a record of unknown values.
    skip_empty_lines: bool

    @property
    def text(self) -> memoryview:
        return memoryview(self.data)[self.start :]

    def count(self, part: bytes) -> int:
        """Finding that there is none takes a fraction of the time of counting."""
        return self.data.count(part, self.start) if self.data.find(part, self.start) >= 0 else 0


def text_lines(data: bytes | memoryview) -> Iterator[str]:
    return io.TextIOWrapper(pa.BufferReader(data), encoding="utf-8", errors="ignore", newline="")


def _strict_records(body: Body) -> Iterator[tuple[int, Row]]:
    return numbered_rows(text_lines(body.text), body.separator, body.first_line, strict=True)


def read_body(body: Body) -> tuple[list[pa.ChunkedArray], list[Notice]]:
    lines = _count_lines(body)
    quotes = body.count(b'"')
    check_shape(lines, body.width)
    columns = _read_columns(body, lines, quotes)
    return columns, _swallowed_rows(columns, body) if quotes and len(columns[0]) < lines else []


def _swallowed_rows(columns: Sequence[pa.ChunkedArray], body: Body) -> list[Notice]:
    """Two lone quotation marks, such as ditto marks, make one valid cell of the rows between them."""
    for texts in columns if body.width > 1 else ():
        breaks = pc.count_substring(texts, "\n")
        separators = pc.count_substring(texts, body.separator)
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
    # pyarrow knows neither runs, nor separators of several bytes, nor a space before an opening quote.
    is_plain = body.separator not in (SPACE, TABS) and body.separator.isascii()
    if not is_plain or (quotes and body.count(f'{body.separator} "'.encode())):
        return _read_line_by_line(body)
    columns = _read_even_lines(body, quotes > 0)
    if not columns or not all(map(all_blank, columns[body.named_width :])):
        return _read_line_by_line(body)
    if quotes and (len(columns[0]) != lines or quotes % 2):
        # pyarrow lets a stray quote swallow the lines after it; the strict reader refuses that.
        for _ in _strict_records(body):
            pass
    return columns[: body.named_width]


def _count_lines(body: Body) -> int:
    ends = body.count(b"\n") or body.count(b"\r")
    return ends + (body.text[-1:] not in (b"\n", b"\r"))


def _read_even_lines(body: Body, has_quotes: bool) -> list[pa.ChunkedArray] | None:
    """None if a line has another width."""
    types = {str(index): pa.string() for index in range(body.width)}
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
        return list(arrow_csv.read_csv(pa.BufferReader(body.text), reading, parsing, converting).columns)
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
    return bool(TOTAL.fullmatch(first)) or is_footnote(first, after_gap and len(row) == 1)


def _broken_line(number: int, row: Row, width: int) -> InputError:
    advice = (
        "Put quotes around any cell that holds the separator" if len(row) > width else "Complete the line"
    )
    cells = "1 cell" if len(row) == 1 else f"{len(row)} cells"
    return InputError(
        f"Line {number} has {cells} where the table has {width}. "
        f"{advice}, or choose another separator or header row."
    )
