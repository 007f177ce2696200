"""The array type that annotations use, and copying arrays of records."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def copied(records: Array) -> Array:
    """As plain bytes, which is faster than NumPy's copy of one field at a time."""
    return records.view(np.uint8).copy().view(records.dtype)
