"""What a row's cells look like beside those under them, before any column has a kind."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice, zip_longest
from typing import Literal

from explorer.table.missing import USUAL_MARKERS
from explorer.table.separator import Row

Shape = Literal["number", "date", "text"]

NUMBER = re.compile(
    r"[-+−(]?(?:[A-Z]{0,2}[$€£¥￥₹] ?)?-?[.,]?\d[\d.,'\s]*(?:[eE][-+]?\d+)?\s?[万萬亿億]?[%€$£元]?\)?"
)
TIME = re.compile(r"-?\d+:\d\d(:\d\d)?(\.\d+)?( ?[AaPp][Mm])?")
DATE = re.compile(r"\d{1,4}[-/.年](?:\d{1,2}|[A-Za-z]{3})[-/.月]\d{1,4}(?!\d).*")


def shape_of(cell: str) -> Shape | None:
    if not cell or cell in USUAL_MARKERS:
        return None
    if DATE.fullmatch(cell):
        return "date"
    return "number" if NUMBER.fullmatch(cell) or TIME.fullmatch(cell) else "text"


def shapes(row: Row, below: Sequence[Row]) -> Iterator[tuple[Shape | None, Shape]]:
    """For each cell, its shape and that of most cells below it."""
    cached_shape = cache(shape_of)  # labels recur
    for cell, *under in islice(zip_longest(row, *below[:30], fillvalue=""), len(row)):
        found = list(filter(None, map(cached_shape, under)))
        usual = [shape for shape in set(found) if found.count(shape) >= 0.75 * len(found)]
        yield cached_shape(cell), usual[0] if usual else "text"


def count_filled(row: Row) -> int:
    return sum(map(bool, row))


def names_values(row: Row, below: Sequence[Row]) -> bool:
    """Whether some cell heads a column of numbers or dates without being one."""
    return any(shape and under not in ("text", shape) for shape, under in shapes(row, below))


def values_in_place(row: Row, below: Sequence[Row]) -> list[str]:
    """The numbers that stand above numbers, and the dates above dates."""
    pairs = zip(row, shapes(row, below), strict=True)
    return [cell for cell, (shape, under) in pairs if shape == under != "text"]


def count_recurring(row: Row, below: Sequence[Row]) -> int:
    """How many of the row's cells occur again in their column. Labels do, and names don't."""
    others = [other for other in below if other != row]
    return sum(cell in under for cell, *under in zip_longest(row, *others, fillvalue="") if cell)
