"""Tables as CSV and xlsx, in which no cell of text can become a formula."""

import io
from collections.abc import Collection
from datetime import datetime, time, timedelta
from typing import Any

import pandas as pd

from explorer.base.errors import InputError
from explorer.base.threads import current_job

FORMULA_START = r"\s*[=+\-@]|[\t\r]"
# Digits and their marks, with at most a currency or per cent sign: nothing that a spreadsheet could run.
SIGNED_NUMBER = r" *[+-] ?[$€£¥]?[.,]?[0-9][0-9., ]*(?:[eE][+-]?[0-9]+)? ?[%€$£¥]? *"
# What Excel holds without dropping a leading zero or a 16th digit of a whole number.
PLAIN_NUMBER = r"-?(?:0|[1-9][0-9]{0,14})(?:\.[0-9]+)?(?:[eE][+-]?[0-9]{1,2})?"
# How real dates and times read as text. Excel has no date before 1900.
ISO_DATE = r"(?:19|[2-9][0-9])[0-9]{2}-[0-9]{2}-[0-9]{2}(?:[ T][0-9]{2}:[0-9]{2}(?::[0-9]{2}(?:\.[0-9]+)?)?)?"
FULL_TIME = r"[0-9]{1,6}:[0-5][0-9]:[0-5][0-9](?:\.[0-9]+)?"
XLSX_ROWS = 1_048_575
XLSX_COLUMNS = 16_384
XLSX_TEXT = 32_767
_NUMBER_FORMATS = {"date": "yyyy-mm-dd", "moment": "yyyy-mm-dd hh:mm:ss", "time": "[h]:mm:ss"}


def to_csv(frame: pd.DataFrame, separator: str = ",", decimal: str = ".") -> bytes:
    """UTF-8 with the mark that Excel needs. Text that could run gets an apostrophe in front."""
    cells = {
        name: column if column.dtype.kind in "biuf" else _as_text(column) for name, column in frame.items()
    }
    header = _as_text(pd.Series(frame.columns)).tolist()
    file = io.BytesIO()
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


def to_xlsx(
    frame: pd.DataFrame,
    numbers: Collection[str] = (),
    dates: Collection[str] = (),
    times: Collection[str] = (),
    booleans: Collection[str] = (),
) -> bytes:
    """Text stays text, but for plain numerals, ISO dates, h:mm:ss and TRUE or FALSE in those columns."""
    import xlsxwriter  # slow to import

    if len(frame) > XLSX_ROWS or len(frame.columns) > XLSX_COLUMNS:
        raise InputError(f"A sheet holds {XLSX_ROWS:,} rows and {XLSX_COLUMNS:,} columns. Download the CSV.")
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        sheet.set_row(0, None, book.add_format({"bold": True}))
        sheet.set_column(0, len(frame.columns) - 1, 18)
        formats = {kind: book.add_format({"num_format": code}) for kind, code in _NUMBER_FORMATS.items()}
        for position, (name, column) in enumerate(frame.items()):
            current_job().check()
            cells = _cells(column, name in numbers, name in dates, name in times, name in booleans)
            for row, cell in enumerate([name, *cells]):
                write_cell(sheet, row, position, cell, formats)
    return file.getvalue()


def _cells(column: pd.Series, numbers: bool, dates: bool, times: bool, booleans: bool) -> list[Any]:
    cells = column.astype(object).where(column.notna(), "")
    if column.dtype != "str":
        return cells.tolist()
    # Other spellings are words, unless the column has nothing else.
    truth = "(?i)true|false" if column.str.fullmatch("(?i)true|false|").all() else "TRUE|FALSE"
    conversions = [
        (numbers, PLAIN_NUMBER, float),
        (dates, ISO_DATE, _date),
        (times, FULL_TIME, _duration),
        (booleans, truth, lambda text: text.lower() == "true"),
    ]
    values = cells.to_numpy(copy=True)
    for wanted, pattern, convert in conversions:
        if wanted:
            fits = column.str.fullmatch(pattern).to_numpy(dtype=bool)
            values[fits] = [convert(text) for text in values[fits]]
    return values.tolist()


def _date(text: str) -> datetime | str:
    try:
        return datetime.fromisoformat(text)
    except ValueError:  # such as the 30th of February
        return text


def _duration(text: str) -> timedelta:
    hours, minutes, seconds = map(float, text.split(":"))
    return timedelta(hours=hours, minutes=minutes, seconds=seconds)


def write_cell(sheet: Any, row: int, position: int, cell: Any, formats: dict[str, Any] | None = None) -> None:
    """Text is never a formula. Dates and times need `formats`."""
    if formats and isinstance(cell, datetime):
        sheet.write_datetime(row, position, cell, formats["date" if cell.time() == time() else "moment"])
    elif formats and isinstance(cell, timedelta):
        sheet.write_number(row, position, cell / timedelta(days=1), formats["time"])
    elif not isinstance(cell, str):
        sheet.write(row, position, cell)
    elif len(cell) > XLSX_TEXT:
        raise InputError(f"Row {row:,} has more than the {XLSX_TEXT:,} letters of a cell. Download the CSV.")
    elif cell.startswith("<r>") and cell.endswith("</r>"):  # xlsxwriter would pass this on as XML
        sheet.write_rich_string(row, position, cell[0], cell[1], cell[2:])
    elif cell:
        sheet.write_string(row, position, cell)
