"""Read a file of any supported type into a Table."""

import io
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from typing import Any, Literal

import pandas as pd

from explorer.base.errors import InputError
from explorer.base.wording import quoted
from explorer.table.archive import ZIP_START, unpacked
from explorer.table.cells import Cells
from explorer.table.delimited import read_delimited
from explorer.table.distinct import as_text
from explorer.table.formats import ColumnFormat
from explorer.table.missing import USUAL_MARKERS
from explorer.table.options import Options, given_options
from explorer.table.order import with_few_order_notices
from explorer.table.parquet import PARQUET_START, read_parquet
from explorer.table.readstat import is_readstat_file, read_readstat
from explorer.table.rules import type_columns
from explorer.table.source import Source, load_bytes, to_utf8
from explorer.table.table import Table
from explorer.table.tidy import name_columns
from explorer.table.weka import ARFF_START, read_arff
from explorer.table.workbook import XLS_START, read_workbook

# For a file picker. The content decides how a file is read, not its name.
FILE_SUFFIXES = (
    *("csv", "tsv", "tab", "txt", "data", "dat", "xlsx", "xls", "ods", "parquet", "arff"),
    *("sav", "zsav", "dta", "sas7bdat", "xpt", "gz", "zip"),
)


def read_table(source: Source, *, name: str | None = None, **options: Any) -> Table:
    """Read a table from a path, bytes or an open file.

    It may be CSV or other text, a workbook, Parquet, ARFF, SPSS, Stata or SAS, also in a gzip or zip file.
    An option left out is guessed, with a notice where the guess could be wrong. docs/reading.md has them:

    - Which cells: `encoding`, `separator`, `sheet`, `header_row` (from 1; 0 for none), `header_levels`,
      `first_row`, `keep_totals`, `keep_notes`, `total_rows`, `note_rows`, `keep_index`, `skip_hidden`,
      `fill_across`.
    - For all columns, or as {column: choice}: `decimal`, `date_order`, `time_format`, `missing`,
      `keep_case`, `order`; and `kinds`, only by column.
    - For a second file: `formats`, from another Table, and `every_record`, which keeps blank records.
    """
    given = given_options(options)
    with _refusing_what_does_not_fit():
        data, own_name = load_bytes(source)
        cells = _find_cells(data, _for_source(given, source))
        typed = {c.name: one for c, one in zip(cells.columns, type_columns(cells, given), strict=True)}
        frame = pd.DataFrame({column: one.values for column, one in typed.items()}, copy=False)
    formats = {column: one.format for column, one in typed.items()}
    notices = [*cells.notices, *(notice for one in typed.values() for notice in one.notices)]
    return Table(
        frame=frame,
        kinds={column: form.kind for column, form in formats.items()},
        notices=tuple(with_few_order_notices(notices)),
        formats=formats,
        options=cells.options,
        sheets=cells.sheets,
        name=str(name or own_name),
        reading=_file_choices(cells, given) | _column_choices(formats),
    )


def read_cells(source: Source, *, name: str | None = None, **options: Any) -> pd.DataFrame:
    """The rows and columns that `read_table` gives with these options, as the file's text; blanks are ""."""
    given = given_options(options)
    with _refusing_what_does_not_fit():
        cells = _find_cells(load_bytes(source)[0], _for_source(given, source))
        return pd.DataFrame(
            {c.name: pd.Series(as_text(c.values).fill_null(""), dtype="str") for c in cells.columns}
        )


def _file_choices(cells: Cells, given: Options) -> dict[str, Any]:
    found = {option: value for option, value in asdict(cells.options).items() if value is not None}
    kept = {
        option: True for option in ("keep_totals", "keep_notes", "every_record") if getattr(given, option)
    }
    return found | cells.reading | kept


def _column_choices(formats: Mapping[str, ColumnFormat]) -> dict[str, Any]:
    labelled = {name: form for name, form in formats.items() if form.kind == "categorical"}
    markers = {
        name: USUAL_MARKERS if form.markers is None else form.markers for name, form in formats.items()
    }
    marks = {
        option: {name: getattr(form, option) for name, form in formats.items() if getattr(form, option)}
        for option in ("decimal", "date_order", "time_format")
    }
    return marks | {
        "kinds": {name: form.kind for name, form in formats.items()},
        "missing": _for_all_if_alike(markers),
        "keep_case": {name: form.keep_case for name, form in labelled.items()},
        "order": {name: form.ordered and list(form.labels) for name, form in labelled.items()},
    }


def _for_all_if_alike(lists: Mapping[str, Sequence[str]]) -> list[str] | dict[str, list[str]]:
    first, *others = set(map(tuple, lists.values()))
    return {name: list(one) for name, one in lists.items()} if others else list(first)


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


def file_type(data: bytes) -> Literal["workbook", "parquet", "readstat", "text"]:
    """Of a file that is not packed."""
    start = data[:16]
    if start.startswith((ZIP_START, XLS_START)):
        return "workbook"
    if is_readstat_file(data):
        return "readstat"
    return "parquet" if start.startswith(PARQUET_START) and re.search(b"\0", data) else "text"


def _find_cells(data: bytes, options: Options) -> Cells:
    data = unpacked(data)
    if file_type(data) == "workbook":
        cells = read_workbook(data, options)
    elif file_type(data) == "parquet":
        cells = read_parquet(data, options)
    elif file_type(data) == "readstat":
        cells = read_readstat(data, options)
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
