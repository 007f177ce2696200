"""Where the table starts among a file's first rows, and whether that row names the columns."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice, pairwise, zip_longest
from typing import NamedTuple

from explorer.base.errors import InputError
from explorer.base.wording import quoted
from explorer.table.cells import SPACES
from explorer.table.missing import USUAL_MARKERS
from explorer.table.options import NO_HEADER, Options
from explorer.table.table import Notice

Row = Sequence[str]

HEAD_ROWS = 200
NUMBER = re.compile(r"[-+−(]?(?:[A-Z]{0,2}[$€£¥￥₹] ?)?-?[.,]?\d[\d.,'\s]*(?:[eE][-+]?\d+)?\s?[%€$£元]?\)?")
DATE = re.compile(r"\d{1,4}[-/.年](?:\d{1,2}|[A-Za-z]{3})[-/.月]\d{1,4}(?!\d).*")


class FirstRow(NamedTuple):
    row: int
    is_header: bool
    notices: list[Notice]


def find_start(head: Sequence[Row], numbers: Sequence[int], options: Options) -> FirstRow:
    """`numbers` are the rows' numbers as the user sees them in an editor or a spreadsheet."""
    rows = [[cell.strip(SPACES) for cell in row] for row in head]
    if not any(map(any, rows)):
        raise InputError("The file is empty. Choose one with a header and rows of data.")
    if options.header_row:
        if options.header_row not in numbers or not any(rows[numbers.index(options.header_row)]):
            raise InputError(f"Row {options.header_row} is empty or past the end. Choose another header row.")
        return FirstRow(numbers.index(options.header_row), True, [])
    index = _row_of_known_names(rows, options)
    is_header = index is not None
    if index is None:
        index = _first_table_row(rows)
        is_header = options.header_row != NO_HEADER and _is_header(rows[index], rows[index + 1 :])
    while options.every_record and not is_header and index and len(rows[index - 1]) == len(rows[index]):
        index -= 1  # with no header, a first record of mostly gaps is not a title
    notices = []
    if titles := [" ".join(filter(None, row)) for row in rows[:index] if any(row)]:
        text = f"The table starts at row {numbers[index]}. The text above it was left out: {quoted(titles)}."
        notices.append(Notice(text, control="header_row"))
    if not is_header and options.header_row is None:
        text = f"Row {numbers[index]} looks like data, not a header, so the columns were named by position."
        notices.append(Notice(text, control="header_row"))
    return FirstRow(index, is_header, notices)


def usual_width(rows: Sequence[Row]) -> int:
    widths = Counter(len(row) for row in rows if any(cell.strip(SPACES) for cell in row))
    # Titles and notes of one cell can outnumber the rows of a short table.
    return max(widths, key=lambda width: (width > 1, widths[width]), default=0)


def is_units_row(row: Row, below: Sequence[Row]) -> bool:
    """Whether the row under the header holds units, such as kg, above columns of numbers."""
    if len(below) < 3 or any(_shape(cell) in ("number", "date") for cell in row):
        return False
    pairs = list(_shapes(row, below))
    units = sum(shape == "text" and under == "number" for shape, under in pairs)
    labels = [cell for cell, (shape, under) in zip(row, pairs, strict=True) if shape == under == "text"]
    if any(label[0].isalnum() for label in labels):
        return units > 1 and not _recurring(row, below)
    return units > 0


def _row_of_known_names(rows: Sequence[Row], options: Options) -> int | None:
    if options.header_row == NO_HEADER or not options.formats:
        return None
    matches = [len(options.formats.keys() & set(row)) for row in rows]
    return matches.index(max(matches)) if any(matches) else None


def _filled(row: Row) -> int:
    return sum(map(bool, row))


def _first_table_row(rows: Sequence[Row]) -> int:
    width = usual_width(rows)
    used = max(_filled(row) for row in rows if len(row) == width)
    first = next(index for index, row in enumerate(rows) if _could_start(row, used))
    full = [
        index for index, row in enumerate(rows[:30]) if _filled(row) == used and abs(len(row) - width) <= 1
    ]
    # Report lines and group headings can be nearly as wide as the table: look for a clearer header below.
    after_gap = [index for index in full if 0 < index < 12 and not any(rows[index - 1])]
    for index in after_gap[:1] + full[:1]:
        row, below = rows[index], rows[index + 1 :]
        if _names_values(row, below) and not _values_in_place(row, below):
            return index
    if full and abs(len(rows[first]) - width) > 0 and _is_header(rows[full[0]], rows[full[0] + 1 :]):
        return full[0]
    return first


def _could_start(row: Row, used: int) -> bool:
    filled = _filled(row)
    # pandas leaves the name of the first column blank, and a row of data can be mostly gaps.
    unnamed_index = filled == 1 and len(row) == 2 and not row[0]
    numbers = sum(_shape(cell) == "number" for cell in row)
    return 2 * filled > used or unnamed_index or numbers > 1


def _is_header(row: Row, below: Sequence[Row]) -> bool:
    if _names_values(row, below):
        return True
    if values := _values_in_place(row, below):
        return _counts_up(values)
    if not any(map(any, below)):
        return not any(_shape(cell) == "number" for cell in row)
    return 2 * _recurring(row, below) <= _filled(row)


def _shape(cell: str) -> str | None:
    if not cell or cell in USUAL_MARKERS:
        return None
    if DATE.fullmatch(cell):
        return "date"
    return "number" if NUMBER.fullmatch(cell) else "text"


def _shapes(row: Row, below: Sequence[Row]) -> Iterator[tuple[str | None, str]]:
    """For each cell, its shape and that of most cells below it."""
    shape_of = cache(_shape)  # labels recur
    for cell, *under in islice(zip_longest(row, *below[:30], fillvalue=""), len(row)):
        shapes = list(filter(None, map(shape_of, under)))
        usual = [shape for shape in set(shapes) if shapes.count(shape) >= 0.75 * len(shapes)]
        yield shape_of(cell), usual[0] if usual else "text"


def _names_values(row: Row, below: Sequence[Row]) -> bool:
    return any(shape and under not in ("text", shape) for shape, under in _shapes(row, below))


def _values_in_place(row: Row, below: Sequence[Row]) -> list[str]:
    pairs = zip(row, _shapes(row, below), strict=True)
    return [cell for cell, (shape, under) in pairs if shape == under != "text"]


def _counts_up(values: Sequence[str]) -> bool:
    """Years, or 0, 1, 2 and so on, are column names."""
    if not all(value.isdecimal() and len(value) < 5 for value in values):
        return False
    numbers = [int(value) for value in values]
    steps = {after - before for before, after in pairwise(numbers)}
    if all(1900 <= number <= 2100 for number in numbers):
        return len(steps) == 1 and steps != {0}
    return steps == {1} and numbers[0] == 0 and len(numbers) > 2


def _recurring(row: Row, below: Sequence[Row]) -> int:
    """How many of the row's cells occur again in their column. Labels do, and names don't."""
    others = [other for other in below if other != row]
    return sum(cell in under for cell, *under in zip_longest(row, *others, fillvalue="") if cell)
