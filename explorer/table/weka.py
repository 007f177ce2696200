"""Weka's ARFF files, dense and sparse, split into words by Weka's rules. Declared types are kept."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

import pyarrow as pa

from explorer.base.errors import InputError
from explorer.table.cells import Cells, RawColumn
from explorer.table.formats import DateOrder
from explorer.table.limits import MAX_OBJECT_CELLS, check_shape
from explorer.table.table import Notice

ARFF_START = re.compile(rb"(?:\s|%[^\r\n]*+)*+@relation\s", re.IGNORECASE)
# Commas and blanks both part words. Nothing here backtracks, so a line takes time by its length.
WORD = re.compile(r"""'(?:[^'\\]|\\.)*+'?|"(?:[^"\\]|\\.)*+"?|%.*|[{}]|[^ \t,{}%'"][^ \t,{}%]*+""")
EMPTY_VALUE = re.compile(r"(^|,)(?=[ \t]*+(?:,|$))")
ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
NUMERIC_TYPES = ("numeric", "real", "integer")
WEIGHT_NAME = "instance weight"


class BadLine(Exception):
    """Its text completes the sentence “Line 9 …”."""


@dataclass
class Attribute:
    name: str
    type: str  # numeric, nominal, string or date
    labels: dict[str, str] = field(default_factory=dict)  # each to itself, so that cells share one text
    date_pattern: str = ""
    cells: list[float | str | None] = field(default_factory=list)

    def value(self, word: str | None) -> float | str | None:
        """None stands for a word that a sparse line leaves out: zero, or the first label."""
        if word is None:
            return 0.0 if self.type == "numeric" else next(iter(self.labels), None)
        if word == "?":
            return None
        text = _unquoted(word)
        if self.type == "numeric":
            return _number(text)
        if self.type == "nominal" and text not in self.labels:
            raise BadLine("has a label that its attribute doesn't declare")
        return self.labels.get(text, text)


def read_arff(data: bytes) -> Cells:
    """`data` is UTF-8."""
    lines = re.split(r"\r\n?|\n", str(data, "utf-8"))
    attributes: list[Attribute] = []
    weights: list[float] = []
    in_data = False
    for number, line, words in _filled_lines(lines):
        try:
            if in_data:
                weights.append(_add_row(attributes, line, words))
            elif words[0].lower() == "@attribute":
                attributes.append(_attribute(words[1:]))
            elif words[0].lower() == "@data":
                check_shape(len(lines) - number, len(attributes), MAX_OBJECT_CELLS)
                in_data = True
            elif words[0].lower() != "@relation":
                raise BadLine("isn't valid ARFF")
        except BadLine as cause:
            raise InputError(f"Line {number} {cause}. Correct it and load the file again.") from None
    cells = Cells([_column(attribute) for attribute in attributes])
    if set(weights) - {1.0}:
        # Weights often follow the class, so as a predictor they would give it away.
        cells.columns.append(RawColumn(WEIGHT_NAME, pa.chunked_array([weights]), "identifier", decimal="."))
        text = f"The rows' weights are in “{WEIGHT_NAME}”. To weigh the rows by it, first make it a number."
        cells.notices.append(Notice(text, WEIGHT_NAME, "kinds"))
    return cells


def _words(line: str) -> list[str]:
    words = WORD.findall(line)
    return words[:-1] if words and words[-1].startswith("%") else words


def _filled_lines(lines: list[str]) -> Iterator[tuple[int, str, list[str]]]:
    return ((number, line, words) for number, line in enumerate(lines, start=1) if (words := _words(line)))


def _unquoted(word: str) -> str:
    if word[0] not in "'\"":
        return word
    if len(word) < 2 or word[-1] != word[0]:
        raise BadLine("has a quotation mark that isn't closed")
    return re.sub(r"\\(.)", lambda escape: ESCAPES.get(escape[1], escape[1]), word[1:-1])


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise BadLine("has text where its attribute declares a number") from None


def _attribute(words: list[str]) -> Attribute:
    if len(words) < 2:
        raise BadLine("lacks an attribute's name or type")
    name = _unquoted(words[0])
    declared = words[1].lower()
    if declared == "{" and "}" in words:
        labels = map(_unquoted, words[2 : words.index("}")])
        return Attribute(name, "nominal", {label: label for label in labels})
    if declared in NUMERIC_TYPES:
        return Attribute(name, "numeric")
    if declared in ("string", "date"):
        return Attribute(name, declared, date_pattern="".join(words[2:]))
    raise BadLine("declares a type other than numeric, nominal, string or date")


def _add_row(attributes: list[Attribute], line: str, words: list[str]) -> float:
    """Returns the row's weight, which follows its values in braces."""
    weight = 1.0
    if len(words) > 3 and (words[-3], words[-1]) == ("{", "}"):
        weight = _number(words[-2])
        words = words[:-3]
    row: list[str | None] = [*words]
    if words[0] == "{":
        row = _sparse_row(words, len(attributes))
    elif len(words) < len(attributes):
        row = [*_words(EMPTY_VALUE.sub(r"\1?", line))]  # other programs write nothing for a gap
    if len(row) != len(attributes):
        raise BadLine("doesn't have one value for each attribute")
    for attribute, word in zip(attributes, row, strict=True):
        attribute.cells.append(attribute.value(word))
    return weight


def _sparse_row(words: list[str], width: int) -> list[str | None]:
    row: list[str | None] = [None] * width
    if words[-1] != "}" or len(words) % 2:
        raise BadLine("isn't a list of positions and values in braces")
    for index, word in zip(words[1:-1:2], words[2:-1:2], strict=True):
        if not (re.fullmatch("[0-9]{1,9}", index) and int(index) < width):
            raise BadLine("has a position that no attribute has")
        row[int(index)] = word
    return row


def _column(attribute: Attribute) -> RawColumn:
    if attribute.type == "numeric":
        return RawColumn(attribute.name, pa.chunked_array([attribute.cells], pa.float64()), decimal=".")
    texts = pa.chunked_array([attribute.cells], pa.string())
    if attribute.type == "date" and attribute.date_pattern and "M" not in attribute.date_pattern:
        return RawColumn(attribute.name, texts)  # a year or a time of day alone is a number
    if attribute.type == "date":
        return RawColumn(attribute.name, texts, "date", date_order=_date_order(attribute.date_pattern))
    return RawColumn(attribute.name, texts, "categorical" if attribute.type == "nominal" else "text")


def _date_order(pattern: str) -> DateOrder:
    """From a Java pattern, such as dd/MM/yyyy."""
    first = re.search("[dMy]", pattern)
    orders: dict[str, DateOrder] = {"d": "dmy", "M": "mdy", "y": "ymd"}
    return orders[first[0] if first else "y"]
