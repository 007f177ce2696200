"""Some of a table's rows, small enough to save."""

import base64
import zlib
from dataclasses import dataclass

import numpy as np

from explorer.base.arrays import Array
from explorer.base.errors import InputError


@dataclass(frozen=True)
class RowSet:
    n_rows: int  # in the table
    bits: str  # one for each row, packed, compressed with zlib and written in Base64

    @classmethod
    def of(cls, rows: Array, n_rows: int) -> "RowSet":
        mask = np.zeros(n_rows, dtype=bool)
        mask[rows] = True
        return cls(n_rows, base64.b64encode(zlib.compress(np.packbits(mask).tobytes())).decode())

    def mask(self) -> Array:
        try:
            packed = zlib.decompressobj().decompress(base64.b64decode(self.bits), self.n_rows // 8 + 1)
        except (ValueError, zlib.error):
            raise InputError("The saved choice of rows is damaged. Use another copy of the file.") from None
        return np.unpackbits(np.frombuffer(packed or b"\0", np.uint8), count=self.n_rows).astype(bool)
