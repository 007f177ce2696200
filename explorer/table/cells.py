"""What every file type is read into: named columns whose text is not yet typed."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.base.errors import InputError
from explorer.table.formats import DateOrder, Kind, TimeFormat
from explorer.table.table import FileOptions, Notice

# Besides ordinary spaces: no-break, ideographic and zero-width ones, and the padding of old exports.
SPACES = " \t\r\n\u00a0\u202f\u2009\u3000\u200b\ufeff\x00\x1a"


@dataclass
class RawColumn:
    name: str
    # Text, with null for an empty cell. Files that store types also give numbers and timestamps.
    values: pa.ChunkedArray
    # What the file itself says about the column. "text" is anything but numbers.
    declared: Kind | Literal["text"] | None = None
    decimal: str | None = None
    date_order: DateOrder | None = None
    time_format: TimeFormat | None = None
    markers: tuple[str, ...] | None = None
    order: tuple[str, ...] = ()
    # {stored code: the value label that stands in `values`}
    codes: dict[str, str] = field(default_factory=dict)
    title: str | None = None
    # The heading as written, where the name doesn't say it, and the column's place in the file, from 1.
    header: str | None = None
    position: int | None = None
    unnamed: bool = False


@dataclass
class Cells:
    columns: list[RawColumn]
    options: FileOptions = field(default_factory=FileOptions)
    notices: list[Notice] = field(default_factory=list)
    sheets: Sequence[str] = ()
    # The choices that found these cells, besides `options`, as options of `read_table`.
    reading: dict[str, Any] = field(default_factory=dict)


def any_true(mask: pa.Array | pa.ChunkedArray) -> bool:
    return bool(pc.any(mask).as_py())


def cast_all(cells: pa.ChunkedArray, kind: pa.DataType) -> np.ndarray | None:
    """None unless every cell fits."""
    try:
        cells[:100].cast(kind)  # a cast goes on after a failure, and failing is slow
        chunks = cells.cast(kind).chunks or [pa.array([], kind)]
    except pa.ArrowInvalid:
        return None
    return np.concatenate([chunk.to_numpy(zero_copy_only=False) for chunk in chunks])


def is_blank(texts: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.equal(pc.utf8_trim(texts, SPACES), "").fill_null(True)


def all_blank(texts: pa.ChunkedArray) -> bool:
    # The first cells nearly always settle it.
    return not any(any_true(pc.invert(is_blank(part))) for part in (texts[:100], texts))


@contextmanager
def refusing_damage(what: str) -> Iterator[None]:
    """Parsers raise all sorts of errors on damaged bytes, and a Rust panic is not even an Exception."""
    try:
        yield
    except (InputError, MemoryError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:
        raise InputError(
            f"The {what} is damaged or protected by a password, and can't be read. "
            "Save it again, or save it as CSV."
        ) from error
