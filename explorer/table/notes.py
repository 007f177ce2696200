"""Rows that describe the table and aren't data: under its header, or at its foot."""

import re
from collections.abc import Sequence

from explorer.table.cells import RawColumn
from explorer.table.formats import Kind
from explorer.table.missing import USUAL_MARKERS
from explorer.table.separator import Row
from explorer.table.shapes import NUMBER, count_filled, count_recurring, shape_of, shapes
from explorer.table.totals import TOTAL

NOTE = re.compile(
    r"#\s|```|\(\d+ rows?\b|(source|notes?|quelle|[备備]?[注註]|(数据)?来源|说明|制表人?)\s*[:：]"
    r"|(generated|exported) ",
    re.IGNORECASE,
)
# A survey tool's own key for a question, such as {"ImportId": "QID1"}.
IMPORT_KEY = re.compile(r"""\{\s*["']\w+["']\s*:.*\}""")
QUESTION = re.compile(r"\w.*\w ?[?？]", re.DOTALL)
# Orange writes a row of types and a row of roles. A type may also be a list of the labels.
ORANGE_KINDS: dict[str, Kind | None] = {
    **dict.fromkeys(("c", "continuous", "t", "time", "")),
    **dict.fromkeys(("d", "discrete"), "categorical"),
    **dict.fromkeys(("s", "string", "text"), "identifier"),
}
ORANGE_UNUSED = {"m", "meta", "i", "ignore", "w", "weight"}
ORANGE_ROLES = {"c", "class", *ORANGE_UNUSED}


def is_footnote(first_cell: str, stands_apart: bool) -> bool:
    """`stands_apart`: the cell is alone in its row, and below a blank row."""
    is_phrase = " " in first_cell or len(first_cell) > 12
    is_remark = is_phrase and not NUMBER.fullmatch(first_cell) and not TOTAL.fullmatch(first_cell)
    return bool(NOTE.match(first_cell)) or (stands_apart and is_remark)


def leading_notes(rows: Sequence[Row]) -> tuple[list[int], str]:
    """Which of the first rows under the header aren't data, and what they hold instead."""
    if _is_orange(rows):
        return [0, 1], "types and roles"
    filled = [index for index, row in enumerate(rows) if any(row)]
    first, *below = [rows[index] for index in filled] or [[]]
    if not below:
        return [], ""
    if len(below) > 1 and _are_keys(below[0]) and not _are_keys(first) and not _are_keys(below[1]):
        return filled[:2], "questions and their keys"
    if _are_keys(first) and not _are_keys(below[0]):
        return filled[:1], "keys"
    if _are_questions(first, below):
        return filled[:1], "questions"
    return (filled[:1], "units") if _are_units(first, below) else ([], "")


def describe_columns(columns: Sequence[RawColumn], notes: Sequence[Row], below: Sequence[Row]) -> None:
    """Give the columns what the rows left out under the header say about them."""
    if len(notes) == 2 and _is_orange([*notes, *below]):
        for column, declared, roles in zip(columns, *notes, strict=True):
            is_unused = ORANGE_UNUSED & set(roles.split())
            column.declared = "identifier" if is_unused else ORANGE_KINDS.get(declared, "categorical")
            column.markers = USUAL_MARKERS
    elif notes and not _are_keys(first := notes[0]):
        are_phrases = 2 * sum(" " in cell for cell in first) > count_filled(first)
        if are_phrases or _are_keys(notes[-1]) or any(map(QUESTION.fullmatch, first)):
            for column, cell in zip(columns, first, strict=True):
                column.title = " ".join(cell.split()) if cell and cell != column.name else None


def _is_orange(rows: Sequence[Row]) -> bool:
    if len(rows) < 3:
        return False
    types, roles, *below = rows
    flags = [flag for cell in roles for flag in cell.split() if "=" not in flag]
    if not all(cell in ORANGE_KINDS or " " in cell for cell in types) or not ORANGE_ROLES.issuperset(flags):
        return False
    # In a table of single letters, "c" and "d" are labels that recur.
    return bool(ORANGE_KINDS.keys() & set(types) - {""}) and 2 * count_recurring(types, below) < len(types)


def _are_keys(row: Row) -> bool:
    return any(row) and all(IMPORT_KEY.fullmatch(cell) for cell in row if cell)


def _has_values(row: Row) -> bool:
    return any(shape_of(cell) in ("number", "date") for cell in row)


def _are_questions(row: Row, below: Sequence[Row]) -> bool:
    n_questions = sum(bool(QUESTION.fullmatch(cell)) for cell in row)
    if not n_questions or _has_values(row) or count_recurring(row, below):
        return False
    heads_numbers = ("text", "number") in shapes(row, below)
    more_questions = any(QUESTION.fullmatch(cell) for other in below for cell in other)
    return heads_numbers or (2 * n_questions >= count_filled(row) and not more_questions)


def _are_units(row: Row, below: Sequence[Row]) -> bool:
    """Such as kg, above columns of numbers."""
    if len(below) < 3 or _has_values(row):
        return False
    pairs = list(shapes(row, below))
    units = pairs.count(("text", "number"))
    labels = [cell for cell, pair in zip(row, pairs, strict=True) if pair == ("text", "text")]
    if any(label[0].isalnum() for label in labels):
        return units > 1 and not count_recurring(row, below)
    return units > 0
