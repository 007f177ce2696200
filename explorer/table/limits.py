"""The largest tables that are read. Each limit is checked before the memory for it is taken."""

from explorer.base.errors import InputError

MAX_BYTES = 2_000_000_000
MAX_ROWS = 30_000_000
MAX_COLUMNS = 10_000
MAX_CELLS = 250_000_000
MAX_UNPACKED_WORKBOOK = 1_000_000_000
MAX_UNPACKED_PARQUET = 4_000_000_000
# A sheet, or an ARFF, SPSS, Stata or SAS file, passes through Python objects, at several times the memory.
MAX_OBJECT_CELLS = 50_000_000


def check_size(size: int, limit: int = MAX_BYTES, what: str = "The file") -> None:
    if size > limit:
        raise InputError(
            f"{what} is larger than the limit of {limit / 1e9:g} GB. Save fewer rows or columns."
        )


def check_repeats(size: int, limit: int) -> None:
    """A small file can store one long text once, and use it in any number of cells."""
    check_size(size, limit, "The unpacked text, with its repeated values written out,")


def check_shape(rows: int, columns: int, max_cells: int = MAX_CELLS) -> None:
    for count, limit, unit in (
        (columns, MAX_COLUMNS, "columns"),
        (rows, MAX_ROWS, "rows"),
        (rows * columns, max_cells, "cells"),
    ):
        if count > limit:
            raise InputError(
                f"The table has {count:,} {unit}, and the limit is {limit:,}. Save fewer rows or columns."
            )
