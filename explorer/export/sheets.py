"""Tables as CSV and xlsx, in which no cell of text can become a formula."""

import io
from collections.abc import Collection
from typing import Any

import pandas as pd

from explorer.base.errors import InputError
from explorer.base.threads import current_job

FORMULA_START = r"\s*[=+\-@]|[\t\r]"
# Digits and their marks, with at most a currency or per cent sign: nothing that a spreadsheet could run.
SIGNED_NUMBER = r" *[+-] ?[$€£¥]?[.,]?[0-9][0-9., ]*(?:[eE][+-]?[0-9]+)? ?[%€$£¥]? *"
# What Excel holds without dropping a leading zero or a 16th digit of a whole number.
PLAIN_NUMBER = r"-?(?:0|[1-9][0-9]{0,14})(?:\.[0-9]+)?(?:[eE][+-]?[0-9]{1,2})?"
XLSX_ROWS, XLSX_COLUMNS, XLSX_TEXT = 1_048_575, 16_384, 32_767


def to_csv(frame: pd.DataFrame, separator: str = ",", decimal: str = ".") -> bytes:
    """UTF-8 with the mark that Excel needs. Text that could run gets an apostrophe in front."""
    cells = {
        name: column if column.dtype.kind in "biuf" else _as_text(column) for name, column in frame.items()
    }
    header, file = _as_text(pd.Series(frame.columns)).tolist(), io.BytesIO()
    pd.DataFrame(cells, copy=False).to_csv(
        file,
        sep=separator,
        decimal=decimal,
        header=header,
        index=False,
        encoding="utf-8-sig",
        lineterminator="\r\n",
    )
    return file.getvalue()


def _as_text(column: pd.Series) -> pd.Series:
    if isinstance(column.dtype, pd.CategoricalDtype):  # a long rule is looked at, and held, only once
        labels = _as_text(pd.Series(column.cat.categories)).to_numpy(dtype=object)
        return pd.Series(labels[column.cat.codes], column.index, dtype=object).where(column.notna())
    texts = column.astype("str")
    could_run = texts.str.match(f"(?:{FORMULA_START})") & ~texts.str.fullmatch(SIGNED_NUMBER)
    return texts.mask(could_run, "'" + texts) if could_run.any() else texts


def to_xlsx(frame: pd.DataFrame, numbers: Collection[str] = ()) -> bytes:
    """Text is stored as text, but for plain numerals in the columns named in `numbers`."""
    import xlsxwriter  # slow to import

    if len(frame) > XLSX_ROWS or len(frame.columns) > XLSX_COLUMNS:
        raise InputError(f"A sheet holds {XLSX_ROWS:,} rows and {XLSX_COLUMNS:,} columns. Download the CSV.")
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        sheet.set_row(0, None, book.add_format({"bold": True}))
        sheet.set_column(0, len(frame.columns) - 1, 16)
        for position, (name, column) in enumerate(frame.items()):
            current_job().check()
            for row, cell in enumerate([name, *_cells(column, name in numbers)]):
                _write(sheet, row, position, cell)
    return file.getvalue()


def _cells(column: pd.Series, numerals_are_numbers: bool) -> list[Any]:
    cells = column.astype(object).where(column.notna(), "")
    if numerals_are_numbers and column.dtype == "str":
        plain = column.str.fullmatch(PLAIN_NUMBER)
        cells[plain] = cells[plain].map(float)
    return cells.tolist()


def _write(sheet: Any, row: int, position: int, cell: Any) -> None:
    if not isinstance(cell, str):
        sheet.write(row, position, cell)
    elif len(cell) > XLSX_TEXT:
        raise InputError(f"Row {row:,} has more than the {XLSX_TEXT:,} letters of a cell. Download the CSV.")
    elif cell.startswith("<r>") and cell.endswith("</r>"):  # xlsxwriter would pass this on as XML
        sheet.write_rich_string(row, position, cell[0], cell[1], cell[2:])
    elif cell:
        sheet.write_string(row, position, cell)
