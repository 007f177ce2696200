"""What calamine doesn't tell about xlsx and ods sheets, and the limits to check before it reads them."""

import io
import posixpath
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.etree import ElementTree
from xml.parsers import expat

import numpy as np

from explorer.table.archive import BLOCK_BYTES, XLSX_PART
from explorer.table.limits import (
    MAX_OBJECT_CELLS,
    MAX_UNPACKED_WORKBOOK,
    check_repeats,
    check_shape,
    check_size,
)

# ((first row, first column), (last row, last column)), counted from 0
Range = tuple[tuple[int, int], tuple[int, int]]

# The address of a cell with content; one that only has a style closes at once, with "/>".
FILLED_CELL = re.compile(rb"""[<:]c\s(?:[^<>]*?\s)?r=["']([A-Za-z]+)(\d+)["'][^<>/]*>""")
SHARED_TEXT = re.compile(rb"""t=["']s["'][^<>]*+>\s*+<(?:\w+:)?v>\s*+(\d{1,10})""")
HIDDEN_ROW = re.compile(rb"""[<:]row\s(?=[^<>]*\bhidden=["'][1t])[^<>]*?\br=["'](\d+)""")
# A formula's stored result, if it has one. One that gives text may rightly give an empty one.
FORMULA = re.compile(rb"""<c\s([^<>]*+)>\s*+<f\b[^<>]*+>(?:[^<>]*+</f>)?\s*+(?:<v>([^<]*+))?""")


@dataclass
class SheetScan:
    hidden_rows: list[int] = field(default_factory=list)  # counted from 0
    n_uncalculated: int = 0
    merged: list[Range] | None = None  # None where calamine knows them


def scan_sheets(data: bytes) -> dict[str, SheetScan]:
    """By the sheets' names. Refuses a workbook that would not fit in memory."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        size = sum(part.file_size for part in archive.infolist())
        check_size(size, MAX_UNPACKED_WORKBOOK, "The unpacked workbook")
        if XLSX_PART in archive.namelist():
            return _scan_xlsx(archive)
        scanner = _OdsScanner()
        parser = expat.ParserCreate(namespace_separator=" ")
        parser.StartElementHandler = scanner.start
        parser.EndElementHandler = scanner.end
        parser.CharacterDataHandler = scanner.text
        with archive.open("content.xml") as xml:
            parser.ParseFile(xml)
        return scanner.sheets


def _scan_xlsx(archive: zipfile.ZipFile) -> dict[str, SheetScan]:
    book = archive.read(XLSX_PART)
    # Some libraries store 0 for every formula, and ask Excel to calculate on opening.
    zeros_stand_in = b"fullCalcOnLoad" in book
    text_sizes = _shared_text_sizes(archive)
    scans = {}
    size = 0
    for part in filter(lambda name: name.endswith(".xml"), archive.namelist()):
        scans[part] = SheetScan()
        height = width = n_formulas = n_zeros = 0
        for block in _blocks(archive, part):
            # calamine allocates a sheet's whole rectangle, and a copy of a shared text for each cell.
            height, width = map(max, (height, width), _extent(block))
            check_shape(height, width, MAX_OBJECT_CELLS)
            size += int(text_sizes.take(list(map(int, SHARED_TEXT.findall(block))), mode="clip").sum())
            check_repeats(size, MAX_UNPACKED_WORKBOOK)
            if b"hidden=" in block:
                scans[part].hidden_rows += [int(number) - 1 for number in HIDDEN_ROW.findall(block)]
            formulas = FORMULA.findall(block) if b"<f" in block else []
            results = [result for tag, result in formulas if result or b'"str"' not in tag]
            scans[part].n_uncalculated += results.count(b"")
            n_formulas += len(results)
            n_zeros += results.count(b"0")
        if zeros_stand_in and n_zeros == n_formulas:
            scans[part].n_uncalculated = n_zeros
    return {name: scans[part] for name, part in _sheet_parts(archive, book).items() if part in scans}


def _blocks(archive: zipfile.ZipFile, part: str) -> Iterator[bytes]:
    """Cut after a row, so that no cell is in two blocks."""
    rest = b""
    with archive.open(part) as xml:
        while block := xml.read(BLOCK_BYTES):
            head, end, tail = block.rpartition(b"row>")
            if not end:
                head = block
                tail = b""
            yield rest + head + end
            rest = tail
    yield rest


def _extent(block: bytes) -> tuple[int, int]:
    addresses = FILLED_CELL.findall(block)
    height = max(map(int, {number for _, number in addresses}), default=0)
    return height, max(map(_column_number, {letters for letters, _ in addresses}), default=0)


def _column_number(letters: bytes) -> int:
    return sum(
        (letter - ord("A") + 1) * 26**position for position, letter in enumerate(letters.upper()[::-1][:9])
    )


def _shared_text_sizes(archive: zipfile.ZipFile) -> np.ndarray:
    """In bytes of XML, which is a little more than the text. The last is for any position past the end."""
    sizes = []
    for part in archive.namelist():
        if part.lower().endswith("sharedstrings.xml"):
            sizes += [len(item) for item in re.split(rb"<(?:\w+:)?si[\s/>]", archive.read(part))[1:]]
    return np.array([*sizes, 0])


def _sheet_parts(archive: zipfile.ZipFile, book: bytes) -> dict[str, str]:
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): posixpath.join("xl", link.get("Target", "")).lstrip("/") for link in links}
    return {
        sheet.get("name", ""): targets.get(value, "")
        for sheet in ElementTree.fromstring(book).iterfind(".//{*}sheet")
        for key, value in sheet.items()
        if key.endswith("}id")
    }


class _OdsScanner:
    """An ods file writes a run of equal cells or rows once, with a count."""

    def __init__(self) -> None:
        self.sheets: dict[str, SheetScan] = {}
        self.sheet = SheetScan()
        self.row = self.column = self.width = self.size = 0
        self.repeats: dict[str, int] = defaultdict(lambda: 1)
        self.is_hidden = False

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        tag = _local(tag)
        attributes = {_local(name): value for name, value in attributes.items()}
        if tag == "table":
            self.sheet = self.sheets[attributes.get("name", "")] = SheetScan(merged=[])
            self.row = self.width = 0
        elif tag == "table-row":
            self.column = 0
            self.repeats["rows"] = int(attributes.get("number-rows-repeated", 1))
            self.is_hidden = attributes.get("visibility") in ("collapse", "filter")
        elif tag.endswith("table-cell"):
            self._cell(attributes)
        elif tag == "s":  # a run of spaces
            self._count(int(attributes.get("c", 1)))

    def _cell(self, attributes: dict[str, str]) -> None:
        self.repeats["columns"] = int(attributes.get("number-columns-repeated", 1))
        rows, columns = (int(attributes.get(f"number-{name}-spanned", 1)) for name in ("rows", "columns"))
        if rows * columns > 1 and self.sheet.merged is not None:
            self.sheet.merged.append(
                ((self.row, self.column), (self.row + rows - 1, self.column + columns - 1))
            )
        self.column += self.repeats["columns"]
        if "value-type" not in attributes:
            self.sheet.n_uncalculated += "formula" in attributes
            return
        self.width = max(self.width, self.column)
        check_shape(self.row + self.repeats["rows"], self.width, MAX_OBJECT_CELLS)
        self._count(len(attributes.get("string-value", "")))
        if self.is_hidden:
            self.sheet.hidden_rows += range(self.row, self.row + self.repeats["rows"])
            self.is_hidden = False

    def end(self, tag: str) -> None:
        if _local(tag) == "table-row":
            self.row += self.repeats["rows"]
        elif tag.endswith("table-cell"):
            self.repeats["columns"] = 0  # what lies between cells is no cell's text

    def text(self, text: str) -> None:
        self._count(len(text))

    def _count(self, size: int) -> None:
        self.size += size * self.repeats["rows"] * self.repeats["columns"]
        check_repeats(self.size, MAX_UNPACKED_WORKBOOK)


def _local(name: str) -> str:
    return name.rpartition(" ")[2]
