"""Finding the table in CSV, TSV and space-separated text."""

import re
from collections.abc import Sequence
from itertools import islice, zip_longest

import pyarrow as pa

from explorer.base.errors import InputError
from explorer.table.body import Body, numbered_rows, read_body, text_lines
from explorer.table.cells import SPACES, Cells, RawColumn
from explorer.table.header import HEAD_ROWS, NUMBER, Row, find_start, usual_width
from explorer.table.limits import check_shape
from explorer.table.options import Options, is_separator
from explorer.table.separator import guess_separator
from explorer.table.table import FileOptions, Notice
from explorer.table.tidy import FOOTER_ROWS, tidy

EXCEL_SEPARATOR_LINE = re.compile(rb'"?sep=(.)"?[,;\t]*(?=[\r\n])', re.IGNORECASE)
MARKUP = re.compile(rb'\s*(<\?xml|<!doctype|<html|<table|%PDF|\[?\s*\{\s*"[^"\n]*"\s*:)', re.IGNORECASE)
HEAD_BYTES = 2_000_000
SAMPLE_ROWS = 30
PLAIN_NUMBER = re.compile(r"(-?[0-9]+(\.[0-9]+)?(e[-+]?[0-9]+)?)?", re.IGNORECASE)
# Not 1.234, whose point may mark thousands, nor 7.0, which may be an identifier.
CLEAR_FRACTION = re.compile(r"-?[0-9]+\.(?!0+$)([0-9]{1,2}|[0-9]{4,})")


def read_delimited(data: memoryview, options: Options) -> Cells:
    """`data` is UTF-8."""
    if MARKUP.match(data):
        raise InputError("This is an HTML, XML, JSON or PDF file, not a table. Save it as CSV or xlsx.")
    data, stated = _without_separator_line(data)
    lines = _head_lines(data, HEAD_ROWS + (options.header_row or 0))
    separator = options.separator or stated
    notices: list[Notice] = []
    if not separator:
        separator, notices = guess_separator(lines[max(0, (options.header_row or 0) - 1) :], options.formats)
    records = list(numbered_rows(lines, separator, first_line=1, strict=False))
    numbers, rows = [number for number, _ in records], [row for _, row in records]
    check_shape(1, usual_width(rows))
    start = find_start(rows, numbers, options)
    header = rows[start.row] if start.is_header else None
    first = start.row + start.is_header
    skipped = numbers[first] - 1 if first < len(numbers) else len(lines)
    if header and _has_row_names(header, rows[first:], lines[skipped - 1 : skipped + 1]):
        header = ["", *header]
    offset = len("".join(lines[:skipped]).encode())
    fractions = _fraction_columns(header, rows[first:], options)
    named_width, width = _widths(header, rows[first:])
    skip_empty_lines = options.every_record and width > 1
    body = Body(data[offset:], skipped + 1, separator, named_width, width, fractions, skip_empty_lines)
    names = [*(header or []), *[""] * body.width]
    texts, swallowed = read_body(body)
    columns = [RawColumn(name, values) for name, values in zip(names, texts, strict=False)]
    found = FileOptions(separator=separator, header_row=numbers[start.row] if start.is_header else 0)
    shows_point = any(values.type == pa.float64() for values in texts)
    return tidy(Cells(columns, found, notices + start.notices + swallowed, shows_point=shows_point), options)


def _without_separator_line(data: memoryview) -> tuple[memoryview, str | None]:
    """Excel's `sep=;` line is emptied, not removed, so that lines keep their numbers."""
    match = EXCEL_SEPARATOR_LINE.match(data)
    if match and is_separator(stated := match[1].decode("latin-1")):
        return data[match.end() :], stated
    return data, None


def _head_lines(data: memoryview, count: int) -> list[str]:
    lines = list(islice(text_lines(data[:HEAD_BYTES]), min(count, HEAD_BYTES)))
    is_cut = len(data) > HEAD_BYTES and len(lines) > 1
    return lines[:-1] if is_cut else lines


def _fraction_columns(header: Row | None, rows: Sequence[Row], options: Options) -> frozenset[int]:
    """The columns whose spelling can change nothing, provided that the rest of them are numbers too."""
    if options.as_written or options.kinds or options.formats or options.decimal or options.missing:
        return frozenset()
    sample = [row for row in rows if any(row)][:-FOOTER_ROWS][:SAMPLE_ROWS]  # totals are no part of a column
    named = {
        i for i, name in enumerate(header or ()) if name.strip(SPACES) and not NUMBER.fullmatch(name.strip())
    }
    return frozenset(
        index
        for index, cells in enumerate(zip_longest(*sample, fillvalue=""))
        if (header is None or index in named)
        and any(map(CLEAR_FRACTION.fullmatch, cells))
        and all(map(PLAIN_NUMBER.fullmatch, cells))
    )


def _has_row_names(header: Row, rows: Sequence[Row], first_lines: Sequence[str]) -> bool:
    """R's write.table starts each row with its name, under no heading. It quotes all names."""
    rows = [row for row in rows if row]
    is_shifted = {len(row) for row in rows} == {len(header) + 1} and any(row[-1] for row in rows)
    is_quoted = all(line.startswith('"') for line in first_lines)
    return is_shifted and is_quoted and len({row[0] for row in rows}) == len(rows)


def _widths(header: Row | None, rows: Sequence[Row]) -> tuple[int, int]:
    width = usual_width(rows)
    if header is None:
        return width, width
    ends_early = width < len(header) and not "".join(header[width:]).strip(SPACES)
    named = width if ends_early else len(header)
    ends_late = width > named and not any("".join(row[named:]).strip(SPACES) for row in rows[:3])
    return named, width if ends_late else named
