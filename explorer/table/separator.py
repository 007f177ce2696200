"""Which character separates the cells of a text file, and splitting lines at it."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence

from explorer.base.errors import InputError
from explorer.table.limits import MAX_BYTES

Row = Sequence[str]

# These two stand for runs: of any white space, and of tabs with the spaces around them.
SPACE = " "
TABS = "\t+"
SEPARATOR_NAMES = {
    ",": "commas",
    ";": "semicolons",
    "\t": "tabs",
    "|": "vertical bars",
    "，": "full-width commas",
    TABS: "runs of tabs",
}
# The unit separator, which no text holds: each line is one cell.
WHOLE_LINE = "\x1f"
# clevercsv's time grows quickly with its sample.
SAMPLE_CHARACTERS = 20_000
WHITE_SPACE = re.compile("[\t\u00a0\u3000]")

csv.field_size_limit(MAX_BYTES)


def is_separator(text: str) -> bool:
    return text == TABS or (len(text) == 1 and text not in '"\r\n\0')


def guess_separator(lines: Sequence[str]) -> str:
    import clevercsv  # slow to import, and a DataFrame needs none of it

    sample = "".join(line for line in lines if line.strip())[:SAMPLE_CHARACTERS].replace("\0", "")
    dialect = clevercsv.Detector().detect(sample, delimiters=[*",;\t|，", SPACE])
    return dialect.delimiter if dialect and dialect.delimiter else WHOLE_LINE


def lined_up_by_hand(lines: Sequence[str]) -> str | None:
    """Where single tabs give rows of many widths, the kind of run that gives them all one width."""
    for separator in ("\t", TABS, SPACE):
        widths = [len(row) for _, row in numbered_rows(lines, separator, 1, strict=False) if any(row)]
        # A title or a note is one cell, but so is a line whose gaps are all spaces.
        if len(set(widths[1:-1]) | set(widths) - {1}) == 1 and max(widths) > 1:
            return None if separator == "\t" else separator
    return None


def numbered_rows(
    lines: Iterable[str], separator: str, first_line: int, strict: bool
) -> Iterator[tuple[int, Row]]:
    """Each row, with the number of the line on which it starts."""
    if separator == SPACE:
        lines = (WHITE_SPACE.sub(SPACE, line).strip() + "\n" for line in lines)
    elif separator == TABS:
        lines = ("\t".join(filter(None, map(str.strip, line.split("\t")))) + "\n" for line in lines)
    reader = csv.reader(lines, delimiter=separator[0], skipinitialspace=True, strict=strict)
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
