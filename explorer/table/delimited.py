"""Finding the table in CSV, TSV and space-separated text."""

import csv
import re
from collections.abc import Sequence
from itertools import islice

from explorer.base.errors import InputError
from explorer.table.body import Body, read_body, text_lines
from explorer.table.cells import SPACES, Cells, RawColumn
from explorer.table.header import HEAD_ROWS, find_header, usual_width
from explorer.table.limits import check_shape
from explorer.table.options import Options
from explorer.table.separator import (
    SPACE,
    TABS,
    WHOLE_LINE,
    Row,
    guess_separator,
    is_separator,
    lined_up_by_hand,
    numbered_rows,
)
from explorer.table.table import FileOptions, Notice
from explorer.table.tidy import tidy

EXCEL_SEPARATOR_LINE = re.compile(rb'"?sep=(.)"?[,;\t]*(?=[\r\n])', re.IGNORECASE)
MARKUP = re.compile(rb'\s*(<\?xml|<!doctype|<html|<table|%PDF|\[?\s*\{\s*"[^"\n]*"\s*:)', re.IGNORECASE)
HEAD_BYTES = 2_000_000


def read_delimited(data: bytes, options: Options) -> Cells:
    """`data` is UTF-8."""
    if MARKUP.match(data):
        raise InputError("This is an HTML, XML, JSON or PDF file, not a table. Save it as CSV or xlsx.")
    data, stated = _without_separator_line(data)
    lines = _head_lines(data, HEAD_ROWS + (options.header_row or 0))
    given = options.separator or stated
    separator, notices = (given, []) if given else _separator(lines, options)
    records = list(numbered_rows(lines, separator, first_line=1, strict=False))
    numbers = [number for number, _ in records]
    rows = [row for _, row in records]
    check_shape(1, usual_width(rows))
    header = find_header(rows, numbers, options)
    first = header.first_data_row
    names = header.names
    skipped = numbers[first] - 1 if first < len(numbers) else len(lines)
    written = _as_written(lines[header.number - 1 : skipped], separator, names) if names else []
    if names and _has_row_names(names, rows[first:], lines[skipped - 1 : skipped + 1]):
        names = ["", *names]
        written = ["", *written]
    offset = len("".join(lines[:skipped]).encode())
    named_width, width = _widths(names, rows[first:])
    skip_empty_lines = options.every_record and width > 1
    texts, swallowed = read_body(
        Body(data, offset, skipped + 1, separator, named_width, width, skip_empty_lines)
    )
    blanks = [""] * width
    columns = [
        RawColumn(name, values, header=heading)
        for values, name, heading in zip(texts, names or blanks, written or blanks, strict=False)
    ]
    found = FileOptions(separator=separator, header_row=header.number)
    notices += header.notices + swallowed
    return tidy(Cells(columns, found, notices, reading=dict(header.reading)), options)


def _separator(lines: Sequence[str], options: Options) -> tuple[str, list[Notice]]:
    lines = lines[max(0, (options.header_row or 0) - 1) :]
    first = next(filter(None, map(str.strip, lines)), None)
    if first is None or first.strip('"') in options.formats:
        return WHOLE_LINE, []  # nothing to separate: the whole header is one name from training
    separator = guess_separator(lines)
    if separator == "\t" and (runs := lined_up_by_hand(lines)):
        gaps = "tabs" if runs == TABS else "tabs and spaces"
        text = f"The lines have different numbers of tabs, so each run of {gaps} was taken as one separator."
        return runs, [Notice(text, control="separator")]
    return separator, []


def _as_written(lines: Sequence[str], separator: str, names: Row) -> Row:
    """The header's cells with their leading spaces, as other programs will read them."""
    if separator in (SPACE, TABS):
        return names
    cells = next(csv.reader(lines, delimiter=separator), [])
    return cells if len(cells) == len(names) else names


def _without_separator_line(data: bytes) -> tuple[bytes, str | None]:
    """Excel's `sep=;` line is emptied, not removed, so that lines keep their numbers."""
    match = EXCEL_SEPARATOR_LINE.match(data)
    if match and match[1].isascii() and is_separator(stated := match[1].decode()):
        return data[match.end() :], stated
    return data, None


def _head_lines(data: bytes, count: int) -> list[str]:
    lines = list(islice(text_lines(data[:HEAD_BYTES]), min(count, HEAD_BYTES)))
    is_cut = len(data) > HEAD_BYTES and len(lines) > 1
    return lines[:-1] if is_cut else lines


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
