"""What every file type is read into: named columns whose text is not yet typed."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.base.errors import InputError
from explorer.table.formats import DateOrder, Kind
from explorer.table.table import FileOptions, Notice

# Besides ordinary spaces: no-break, ideographic and zero-width ones, and the padding of old exports.
SPACES = " \t\r\n\u00a0\u202f\u2009\u3000\u200b\ufeff\x00\x1a"


@dataclass
class RawColumn:
    name: str
    # Text, with null for an empty cell. Plain fractions may be numbers already; Parquet and ARFF
    # also give whole numbers and timestamps.
    values: pa.ChunkedArray
    # What the file itself says about the column. "text" is anything but numbers.
    declared: Kind | Literal["text"] | None = None
    decimal: str | None = None
    date_order: DateOrder | None = None
    unnamed: bool = False


@dataclass
class Cells:
    columns: list[RawColumn]
    options: FileOptions = field(default_factory=FileOptions)
    notices: list[Notice] = field(default_factory=list)
    sheets: Sequence[str] = ()
    # A column that is no longer text had the point as its decimal mark.
    shows_point: bool = False


def any_true(mask: pa.Array | pa.ChunkedArray) -> bool:
    return bool(pc.any(mask).as_py())


def cast_all(cells: pa.ChunkedArray, kind: pa.DataType) -> np.ndarray | None:
    """None unless every cell fits."""
    try:
        cells[:100].cast(kind)  # a cast goes on after a failure, and failing is slow
        cast = cells.cast(kind)
    except pa.ArrowInvalid:
        return None
    values = cast.to_numpy()
    if values.flags.writeable or not len(values):
        return values
    # The same memory, but writable, which saves copying it into the frame.
    return np.frombuffer(cast.chunk(0).buffers()[1], values.dtype, len(values), 8 * cast.chunk(0).offset)


def is_blank(texts: pa.ChunkedArray) -> pa.ChunkedArray:
    if texts.type != pa.string():
        return texts.is_null()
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
