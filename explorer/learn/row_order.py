"""Rows in an order that their cells decide, so that sorting a table changes no fold and no sample."""

from itertools import chain

import numpy as np

from explorer.base.arrays import Array
from explorer.data.dataset import Dataset


def by_content(data: Dataset, rows: Array) -> Array:
    target = data.target[rows] if data.schema.regression else _own_codes(data.target[rows]) + 1
    columns = (
        _own_codes(values.take(rows)) if column.labels else values.take(rows)
        for column, values in zip(data.schema.columns[:64], data.values, strict=False)
    )
    digest = np.zeros(len(rows), np.uint64)
    for cells in chain([target], columns):
        digest += np.where(cells == cells, cells + 0.0, np.inf).view(np.uint64)
        digest ^= digest >> 29
        digest *= 0x9E3779B97F4A7C15
    return rows[np.argsort(digest)]


def _own_codes(codes: Array) -> Array:
    """Numbered again without the labels that only other rows have, which must not change the order."""
    known = ~np.isnan(codes)
    whole = codes[known].astype(np.int64)
    codes[known] = (np.bincount(whole) > 0).cumsum()[whole] - 1
    return codes
