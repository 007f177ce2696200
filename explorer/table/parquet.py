"""Parquet files, whose columns keep the types that they were saved with."""

import re

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import types
from pyarrow.parquet import ColumnChunkMetaData, ParquetFile

from explorer.table.arrow_types import typed_column
from explorer.table.cells import Cells, refusing_damage
from explorer.table.limits import MAX_BYTES, MAX_UNPACKED_PARQUET, check_repeats, check_shape, check_size
from explorer.table.options import Options
from explorer.table.table import Notice

PARQUET_START = b"PAR1"
# pandas' name for an index that had none. An index with a name is a column like any other.
UNNAMED_INDEX = re.compile(r"__index_level_\d+__")
MEASURED_BYTES = 2**28  # the most text that is held at once while it is measured


def read_parquet(data: bytes, options: Options) -> Cells:
    with refusing_damage("Parquet file"):
        # In nanoseconds, the default, Spark's 9999-12-31 overflows.
        unit = "ns" if options.wrap_dates else "us"
        file = ParquetFile(pa.BufferReader(data), coerce_int96_timestamp_unit=unit)
        _check_limits(file, data)
        table = file.read()
        table.validate(full=True)
        columns = [typed_column(*pair) for pair in zip(table.column_names, table.columns, strict=True)]
    kept = [
        column
        for column in columns
        if options.keep_index or column.name in options.formats or not UNNAMED_INDEX.fullmatch(column.name)
    ]
    text = "The row numbers that pandas stored with the table were left out."
    notices = [Notice(text, control="keep_index")] if len(kept) < len(columns) else []
    reading = {
        "keep_index": any(UNNAMED_INDEX.fullmatch(column.name) for column in kept),
        "wrap_dates": bool(options.wrap_dates),
    }
    return Cells(kept, notices=notices, reading=reading)


def _check_limits(file: ParquetFile, data: bytes) -> None:
    groups = [file.metadata.row_group(index) for index in range(file.num_row_groups)]
    check_shape(sum(group.num_rows for group in groups), file.metadata.num_columns)
    check_size(sum(group.total_byte_size for group in groups), MAX_UNPACKED_PARQUET, "The unpacked file")
    size = 0
    for index in range(file.metadata.num_columns):
        chunks = [group.column(index) for group in groups]
        n_values = sum(chunk.num_values for chunk in chunks)  # more than the rows, in a column of lists
        check_shape(n_values, 1)
        column = file.schema.column(index)
        if column.physical_type == "FIXED_LEN_BYTE_ARRAY":
            size += n_values * column.length
        elif column.physical_type == "BYTE_ARRAY" and n_values:
            size += _text_size(data, chunks)
        check_repeats(size, MAX_BYTES)


def _text_size(data: bytes, chunks: list[ColumnChunkMetaData]) -> int:
    """A column's bytes once each repeat is written out, found without writing them out all at once."""
    path = chunks[0].path_in_schema
    encodings = {name for chunk in chunks for name in chunk.encodings}
    if "DELTA_BYTE_ARRAY" in encodings:  # each text may repeat the start of the one before
        file = ParquetFile(pa.BufferReader(data))
        batch_size = max(1, MEASURED_BYTES // max(1, *(chunk.total_uncompressed_size for chunk in chunks)))
        size = 0
        for batch in file.iter_batches(batch_size, columns=[path]):
            size += batch.nbytes
            check_repeats(size, MAX_BYTES)
        return size
    if "DELTA_LENGTH_BYTE_ARRAY" in encodings or not any(name.endswith("DICTIONARY") for name in encodings):
        return sum(chunk.total_uncompressed_size for chunk in chunks)
    file = ParquetFile(pa.BufferReader(data), read_dictionary=[path])
    return sum(
        _size_with_repeats(part) for batch in file.iter_batches(columns=[path]) for part in batch.columns
    )


def _size_with_repeats(values: pa.Array) -> int:
    if types.is_dictionary(values.type):
        return pc.sum(pc.binary_length(values.dictionary).take(values.indices)).as_py() or 0
    if types.is_struct(values.type):
        return sum(map(_size_with_repeats, values.flatten()))
    return _size_with_repeats(values.values) if types.is_nested(values.type) else values.nbytes
