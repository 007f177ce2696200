"""Columns that name rows, or hold free text, and so would only let a tree learn rows by heart."""

import re

import numpy as np

from explorer.table.cells import RawColumn

ID_NAME = re.compile(r"(^|[^a-z])(id|uuid|guid)$|^id[ _]|[编編序学學工单單账帳卡][号號]$")
# These also end the names of quantities: "price index", "Reynolds number".
COUNTER_NAME = re.compile(
    r"(^|[^a-z])(no|nr|num|number|key|index|idx|row|rownames|serial|code)\.?$"
    r"|^[#№]$|^(row|user|order|customer)id$|^unnamed: 0$|^__index_level"
)
# Below this, a table's labels can all differ by chance.
FEW_LABELS = 20
MANY_LABELS = 10_000


def _words(column: RawColumn) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", column.name).lower()


def numbers_identify(column: RawColumn, values: np.ndarray) -> bool:
    """Distinct values alone don't make an identifier: the name must say so too."""
    named_id = ID_NAME.search(_words(column))
    if not (named_id or column.unnamed or COUNTER_NAME.search(_words(column))):
        return False
    values = values[np.isfinite(values)]
    if len(values) < 3 or (values != np.rint(values)).any():
        return False
    values.sort()  # np.unique hashes whole numbers, which takes 50 times as long where all differ
    distinct = 1 + int(np.count_nonzero(values[1:] != values[:-1]))
    if named_id:
        return distinct == len(values) or distinct > FEW_LABELS
    low, high = int(values[0]), int(values[-1])
    counts_rows = high - low == len(values) - 1 or (low <= 1 and column.unnamed)
    is_long_serial = low >= 10_000 and len(str(low)) == len(str(high))
    return distinct == len(values) and (counts_rows or is_long_serial)


def texts_identify(column: RawColumn, distinct: int, rows: int) -> bool:
    """`rows` counts the cells that aren't missing."""
    if distinct == rows > 2 and (column.unnamed or ID_NAME.search(_words(column))):
        return True
    return distinct > MANY_LABELS or (distinct >= FEW_LABELS and distinct > 0.7 * rows)
