"""Parquet files, whose columns keep the types that they were saved with."""

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import types

from explorer.table.cells import Cells, RawColumn, refusing_damage
from explorer.table.limits import MAX_UNPACKED_PARQUET, check_shape, check_size
from explorer.table.values import as_seconds, label_of, widened

PARQUET_START = b"PAR1"


def read_parquet(data: memoryview) -> Cells:
    import pyarrow.parquet  # Slow to import.

    with refusing_damage("Parquet file"):
        file = pyarrow.parquet.ParquetFile(pa.BufferReader(data))
        groups = [file.metadata.row_group(index) for index in range(file.num_row_groups)]
        check_shape(sum(group.num_rows for group in groups), file.metadata.num_columns)
        check_size(sum(group.total_byte_size for group in groups), MAX_UNPACKED_PARQUET, "The unpacked file")
        table = file.read()
        table.validate(full=True)
        return Cells([_column(*pair) for pair in zip(table.column_names, table.columns, strict=True)])


def _column(name: str, values: pa.ChunkedArray) -> RawColumn:
    stored = values.type
    if types.is_dictionary(stored):
        return RawColumn(name, _as_text(values.cast(stored.value_type)), "categorical")
    if stored in (pa.float16(), pa.float32()):
        return RawColumn(
            name, pa.chunked_array([pa.array(widened(values.to_numpy()), from_pandas=True)]), decimal="."
        )
    if types.is_floating(stored):
        return RawColumn(name, values.cast(pa.float64()), decimal=".")
    if types.is_integer(stored) and stored != pa.uint64():
        return RawColumn(name, values.cast(pa.int64()), decimal=".")
    if types.is_decimal(stored) or types.is_integer(stored):
        # Through text, a decimal becomes the same float64 as in a CSV file.
        return RawColumn(name, values.cast(pa.string()), decimal=".")
    if types.is_timestamp(stored) or types.is_date(stored):
        clock = pc.local_timestamp(values) if getattr(stored, "tz", None) else values
        return RawColumn(name, clock.cast(pa.timestamp("us"), safe=False), "date")
    if types.is_duration(stored):
        return RawColumn(name, pa.chunked_array([pa.array(as_seconds(values.to_pandas()))]), decimal=".")
    return RawColumn(name, _as_text(values), "text")


def _as_text(values: pa.ChunkedArray) -> pa.ChunkedArray:
    if types.is_boolean(values.type):
        return pc.if_else(values, "True", "False")
    if types.is_string(values.type) or types.is_large_string(values.type):
        return values.cast(pa.string())
    cells = (
        cell.decode(errors="backslashreplace") if isinstance(cell, bytes) else cell
        for cell in values.to_pylist()
    )
    return pa.chunked_array([[None if cell is None else label_of(cell) for cell in cells]], pa.string())
