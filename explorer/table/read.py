"""Read a file of any supported type into a Table."""

import io
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, Literal

import pandas as pd

from explorer.base.errors import InputError
from explorer.base.wording import quoted
from explorer.table.cells import Cells
from explorer.table.delimited import read_delimited
from explorer.table.distinct import as_text
from explorer.table.formats import ColumnFormat, DateOrder, Kind
from explorer.table.options import Options
from explorer.table.parquet import PARQUET_START, read_parquet
from explorer.table.rules import type_columns
from explorer.table.source import Source, load_bytes, to_utf8
from explorer.table.table import Table
from explorer.table.tidy import name_columns
from explorer.table.weka import ARFF_START, read_arff
from explorer.table.workbook import XLS_START, XLSX_START, read_workbook


def read_table(
    source: Source,
    *,
    name: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    header_row: int | None = None,
    sheet: str | int | None = None,
    decimal: str | Mapping[str, str] | None = None,
    date_order: DateOrder | Mapping[str, DateOrder] | None = None,
    missing: Sequence[str] | Mapping[str, Sequence[str]] | None = None,
    keep_case: bool | Mapping[str, bool] = False,
    keep_totals: bool = False,
    keep_notes: bool = False,
    every_record: bool = False,
    kinds: Mapping[str, Kind] | None = None,
    formats: Mapping[str, ColumnFormat] | None = None,
) -> Table:
    """Read CSV or other text, xlsx, xls, Parquet or ARFF from a path, bytes or an open file.

    An option left out is guessed, with a notice where the guess could be wrong. `header_row` counts
    from 1, and 0 means no header. `decimal`, `date_order`, `missing` and `keep_case` take one choice
    for all columns or {column: choice}. `formats`, from another Table, types this file as that one was.
    """
    options = Options(
        encoding=encoding,
        separator=separator,
        header_row=header_row,
        sheet=sheet,
        decimal=decimal,
        date_order=date_order,
        missing=missing,
        keep_case=keep_case,
        keep_totals=keep_totals,
        keep_notes=keep_notes,
        every_record=every_record,
        kinds=kinds or {},
        formats=formats or {},
    )
    with _refusing_what_does_not_fit():
        data, own_name = load_bytes(source)
        cells = _find_cells(data, _for_source(options, source))
        typed = {c.name: one for c, one in zip(cells.columns, type_columns(cells, options), strict=True)}
    return Table(
        frame=pd.DataFrame({column: one.values for column, one in typed.items()}, copy=False),
        kinds={column: one.format.kind for column, one in typed.items()},
        notices=(*cells.notices, *(notice for one in typed.values() for notice in one.notices)),
        formats={column: one.format for column, one in typed.items()},
        options=cells.options,
        sheets=cells.sheets,
        name=name or own_name,
    )


def read_cells(source: Source, **options: Any) -> pd.DataFrame:
    """The rows and columns that `read_table` gives with these options, as the file's text; blanks are ""."""
    chosen = {key: value for key, value in options.items() if key != "name" and value is not None}
    given = Options(**chosen, as_written=True)
    with _refusing_what_does_not_fit():
        cells = _find_cells(load_bytes(source)[0], _for_source(given, source))
        return pd.DataFrame(
            {c.name: pd.Series(as_text(c.values).fill_null(""), dtype="str") for c in cells.columns}
        )


@contextmanager
def _refusing_what_does_not_fit() -> Iterator[None]:
    try:
        yield
    except MemoryError as error:
        raise InputError(
            "The table doesn't fit in this computer's memory. Save fewer rows or columns."
        ) from error


def _for_source(options: Options, source: Source) -> Options:
    """Text that arrives already decoded has no encoding to guess."""
    return replace(options, encoding="utf_8") if isinstance(source, io.TextIOBase) else options


def file_type(data: memoryview) -> Literal["workbook", "parquet", "text"]:
    start = bytes(data[:16])
    if start.startswith((XLSX_START, XLS_START)):
        return "workbook"
    return "parquet" if start.startswith(PARQUET_START) and re.search(b"\0", data) else "text"


def _find_cells(data: memoryview, options: Options) -> Cells:
    if file_type(data) == "workbook":
        cells = read_workbook(bytes(data), options)
    elif file_type(data) == "parquet":
        cells = read_parquet(data)
    else:
        text, encoding, notices = to_utf8(data, options.encoding)
        cells = read_arff(text) if ARFF_START.match(text) else read_delimited(text, options)
        cells.options = replace(cells.options, encoding=encoding)
        cells.notices[:0] = notices
    name_columns(cells)
    _check_is_table(cells, options)
    return cells


def _check_is_table(cells: Cells, options: Options) -> None:
    if not cells.columns or not len(cells.columns[0].values):
        raise InputError("The table has no data rows, only a header. Export it again with its rows.")
    if len(cells.columns) == 1 and not options.formats:
        advice = "choose the separator, or add a column" if cells.options.separator else "add a column"
        raise InputError(
            f"The table has only one column, {quoted([cells.columns[0].name])}. "
            f"A tree needs a target and something to predict it from: {advice}."
        )
