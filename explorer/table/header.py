"""Where the table starts among a file's first rows, and which rows name its columns."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, zip_longest

from explorer.base.errors import InputError
from explorer.base.wording import quoted
from explorer.table.cells import SPACES
from explorer.table.options import NO_HEADER, Options
from explorer.table.separator import Row
from explorer.table.shapes import count_filled, count_recurring, names_values, shape_of, values_in_place
from explorer.table.table import Notice

HEAD_ROWS = 200
YEARS = range(1800, 2101)


@dataclass(frozen=True)
class Header:
    names: Row | None  # as written, where there is one level; None without a header
    number: int  # of its last row, as the user counts; NO_HEADER without one
    first_data_row: int  # an index among the rows that were given
    notices: list[Notice]
    reading: dict[str, int]  # the options that settle it, besides `header_row`


def find_header(
    head: Sequence[Row], numbers: Sequence[int], options: Options, spread: Sequence[Row] | None = None
) -> Header:
    """`numbers` are the rows' numbers as the user sees them in an editor or a spreadsheet.

    `spread` is `head` with each cell that is merged over several columns written in all of them.
    """
    spread = spread or head
    rows = _stripped(head)
    spread_rows = _stripped(spread)
    index, is_header = _first_row(rows, numbers, options)
    if not is_header:
        notices = _title_notices(rows[:index], numbers[index])
        if options.header_row is None:
            text = (
                f"Row {numbers[index]} looks like data, not a header, so the columns were named by position."
            )
            notices.append(Notice(text, control="header_row"))
        return Header(None, NO_HEADER, index, notices, {"first_row": numbers[index]})
    first, last = _header_rows(rows, spread_rows, index, options)
    names = spread[last] if first == last else _joined(spread_rows[first : last + 1])
    notices = [] if options.header_row else _title_notices(rows[:first], numbers[first])
    if first < last and options.header_levels is None:
        example = max(names, key=len)
        text = (
            f"Rows {numbers[first]} to {numbers[last]} together name the columns, as in {quoted([example])}."
        )
        notices.append(Notice(text, control="header_levels"))
    return Header(names, numbers[last], last + 1, notices, {"header_levels": last - first + 1})


def usual_width(rows: Sequence[Row]) -> int:
    widths = Counter(len(row) for row in rows if any(cell.strip(SPACES) for cell in row))
    # Titles and notes of one cell can outnumber the rows of a short table.
    return max(widths, key=lambda width: (width > 1, widths[width]), default=0)


def _stripped(rows: Sequence[Row]) -> list[Row]:
    return [[cell.strip(SPACES) for cell in row] for row in rows]


def _title_notices(above: Sequence[Row], number: int) -> list[Notice]:
    titles = [" ".join(filter(None, row)) for row in above if any(row)]
    text = f"The table starts at row {number}. The text above it was left out: {quoted(titles)}."
    return [Notice(text, control="header_row")] if titles else []


def _first_row(rows: Sequence[Row], numbers: Sequence[int], options: Options) -> tuple[int, bool]:
    """The index of the table's first full row, and whether it is a header."""
    if not any(map(any, rows)):
        raise InputError("The file is empty. Choose one with a header and rows of data.")
    if options.header_row:
        if options.header_row not in numbers or not any(rows[numbers.index(options.header_row)]):
            raise InputError(f"Row {options.header_row} is empty or past the end. Choose another header row.")
        return numbers.index(options.header_row), True
    if options.header_row == NO_HEADER and options.first_row:
        if options.first_row not in numbers:
            raise InputError(f"Row {options.first_row} isn't among the first rows. Choose another first row.")
        return numbers.index(options.first_row), False
    known = [len(options.formats.keys() & set(row)) for row in rows]
    if options.header_row != NO_HEADER and any(known):
        return known.index(max(known)), True
    index = _first_table_row(rows)
    below = rows[index + 1 :]
    if options.header_row is None and (_is_header(rows[index], below) or _has_lower_level(rows, rows, index)):
        return index, True
    while options.every_record and index and len(rows[index - 1]) == len(rows[index]):
        index -= 1  # a first record of mostly gaps is not a title
    return index, False


def _first_table_row(rows: Sequence[Row]) -> int:
    width = usual_width(rows)
    used = max(count_filled(row) for row in rows if len(row) == width)
    first = next(index for index, row in enumerate(rows) if _could_start(row, used))
    full = [i for i, row in enumerate(rows[:30]) if count_filled(row) == used and abs(len(row) - width) <= 1]
    # Report lines and group headings can be nearly as wide as the table: look for a clearer header below.
    after_gap = [index for index in full if 0 < index < 12 and not any(rows[index - 1])]
    for index in after_gap[:1] + full[:1]:
        if _is_clear_header(rows[index], rows[index + 1 :]):
            return index
    if full and abs(len(rows[first]) - width) > 0 and _is_header(rows[full[0]], rows[full[0] + 1 :]):
        return full[0]
    return first


def _could_start(row: Row, used: int) -> bool:
    filled = count_filled(row)
    # pandas leaves the name of the first column blank, and a row of data can be mostly gaps.
    unnamed_index = filled == 1 and len(row) == 2 and not row[0]
    numbers = sum(shape_of(cell) == "number" for cell in row)
    return 2 * filled > used or unnamed_index or numbers > 1


def _is_clear_header(row: Row, below: Sequence[Row]) -> bool:
    return names_values(row, below) and not values_in_place(row, below)


def _is_header(row: Row, below: Sequence[Row]) -> bool:
    if names_values(row, below):
        return True
    if values := values_in_place(row, below):
        return _counts_up(values) or _are_years(values, below)
    if not any(map(any, below)):
        return not any(shape_of(cell) == "number" for cell in row)
    return 2 * count_recurring(row, below) <= count_filled(row)


def _whole_numbers(cells: Sequence[str]) -> list[int]:
    return [int(cell) for cell in cells if cell.isdecimal() and len(cell) < 5]


def _counts_up(values: Sequence[str]) -> bool:
    """0, 1, 2 and so on are column names."""
    return len(values) > 2 and _whole_numbers(values) == list(range(len(values)))


def _are_years(values: Sequence[str], below: Sequence[Row]) -> bool:
    """Evenly spaced years are column names. So are years in order, above numbers that aren't years."""
    years = [number for number in _whole_numbers(values) if number in YEARS]
    steps = {after - before for before, after in pairwise(years)}
    if len(years) < len(values) or not steps or min(steps) * max(steps) <= 0:
        return False
    cells = [cell for row in below[:30] for cell in row if shape_of(cell) == "number"]
    n_years = sum(number in YEARS for number in _whole_numbers(cells))
    return len(steps) == 1 or 2 * n_years < len(cells)


def _header_rows(rows: Sequence[Row], spread: Sequence[Row], index: int, options: Options) -> tuple[int, int]:
    """The first and last row of a header that includes row `index`."""
    may_go_down = not options.header_row and options.header_levels != 1
    last = index + (may_go_down and _has_lower_level(rows, spread, index))
    if options.header_levels:
        return max(0, last + 1 - options.header_levels), last
    first = last
    while first and _groups(rows[first - 1], spread[first - 1], spread[first]):
        first -= 1
    known = options.formats.keys()
    if len(known & set(rows[last])) > len(known & set(_joined(spread[first : last + 1]))):
        return last, last  # training used the lower names alone
    return first, last


def _has_lower_level(rows: Sequence[Row], spread: Sequence[Row], index: int) -> bool:
    if index + 1 == len(rows) or not _groups(rows[index], spread[index], spread[index + 1]):
        return False
    return _is_clear_header(rows[index + 1], rows[index + 2 :])


def _groups(upper: Row, spread_upper: Row, lower: Row) -> bool:
    """Whether `upper` holds headings that each stand over several of the columns named in `lower`."""
    if upper != spread_upper:
        return True
    # Without merged cells, the sign is names that repeat under each heading.
    counts = Counter(lower)
    pairs = [pair for pair in zip(_carried(upper), lower, strict=False) if pair[1] and counts[pair[1]] > 1]
    headings = {heading for heading, _ in pairs}
    return "" not in headings and len(headings) < len(pairs) == len(set(pairs))


def _carried(row: Row) -> list[str]:
    """Each blank cell takes the text to its left."""
    carried: list[str] = []
    for cell in row:
        carried.append(cell or (carried[-1] if carried else ""))
    return carried


def _joined(levels: Sequence[Row]) -> list[str]:
    *uppers, lower = levels
    counts = Counter(lower)
    names = []
    written = zip_longest(*uppers, lower, fillvalue="")
    carried = zip_longest(*map(_carried, uppers), lower, fillvalue="")
    for name, own, with_left in zip(lower, written, carried, strict=False):
        parts = with_left if name and counts[name] > 1 else own
        names.append(" ".join(dict.fromkeys(filter(None, parts))))
    return names
