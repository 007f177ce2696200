"""Read a file, find the table in it and type its columns."""

from explorer.table.conform import conform
from explorer.table.formats import ColumnFormat, Kind
from explorer.table.identifiers import is_named_identifier
from explorer.table.options import NO_HEADER
from explorer.table.read import FILE_SUFFIXES, read_cells, read_table
from explorer.table.table import FileOptions, Notice, Suggestion, Table, as_table

__all__ = [
    "FILE_SUFFIXES",
    "NO_HEADER",
    "ColumnFormat",
    "FileOptions",
    "Kind",
    "Notice",
    "Suggestion",
    "Table",
    "as_table",
    "conform",
    "is_named_identifier",
    "read_cells",
    "read_table",
]
