"""Columns of files that store types, such as Parquet and SPSS, as numbers, timestamps or text."""

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import types

from explorer.table.cells import RawColumn
from explorer.table.values import as_seconds, label_of, widened


def typed_column(name: str, values: pa.ChunkedArray) -> RawColumn:
    stored = values.type
    if types.is_dictionary(stored):
        column = RawColumn(name, _as_text(values.cast(stored.value_type)), "categorical")
        if stored.ordered and values.num_chunks:
            labels = values.unify_dictionaries().chunk(0).dictionary
            column.order = tuple(_as_text(pa.chunked_array([labels])).drop_null().to_pylist())
        return column
    if stored in (pa.float16(), pa.float32()):
        values = pa.chunked_array([pa.array(widened(values.to_numpy()), from_pandas=True)])
    if types.is_floating(stored):
        return RawColumn(name, values, decimal=".")
    if types.is_integer(stored) and stored != pa.uint64():
        return RawColumn(name, values.cast(pa.int64()), decimal=".")
    if types.is_decimal(stored) or types.is_integer(stored):
        # Through text, a decimal becomes the same float64 as in a CSV file.
        return RawColumn(name, values.cast(pa.string()), decimal=".")
    if types.is_timestamp(stored) or types.is_date(stored):
        clock = pc.local_timestamp(values) if getattr(stored, "tz", None) else values
        return RawColumn(name, clock.cast(pa.timestamp("us"), safe=False), "date")
    if types.is_duration(stored) or types.is_time(stored):
        seconds = pa.chunked_array([pa.array(as_seconds(values.to_pandas()))])
        return RawColumn(name, seconds, decimal=".", time_format="h:mm")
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
