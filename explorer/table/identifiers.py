"""Columns that name rows, or hold free text, and so would only let a tree learn rows by heart."""

import re

import numpy as np

ID_NAME = re.compile(r"(^|[^a-z])(id|uuid|guid)$|^id[ _]|[编編序学學工单單账帳卡][号號]$")
JOINED_ID_NAME = re.compile(
    r"(case|user|order|customer|client|patient|person|subject|student)id", re.IGNORECASE
)
# These also end the names of quantities: "price index", "Reynolds number".
COUNTER_NAME = re.compile(
    r"(^|[^a-z])(no|nr|num|number|key|index|idx|row|rownames|serial|code)\.?$"
    r"|^[#№]$|^(row|user|order|customer)id$|^unnamed: 0$|^__index_level"
)
# What R and pandas write for the numbers of rows, which have gaps once a table has been filtered.
ROW_NAME = re.compile(r"rownames|unnamed: 0|__index_level_0__")
# Below this, a table's labels can all differ by chance.
FEW_LABELS = 20
MANY_LABELS = 10_000


def _words(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()


def is_named_identifier(name: str) -> bool:
    """Whether the name alone says so, as patient_id, customerID and 编号 do."""
    return bool(ID_NAME.search(_words(name)) or JOINED_ID_NAME.fullmatch(name))


def numbers_identify(name: str, values: np.ndarray, unnamed: bool) -> bool:
    """Distinct values alone don't make an identifier: the name must say so too."""
    named_id = ID_NAME.search(_words(name))
    if not (named_id or unnamed or COUNTER_NAME.search(_words(name))):
        return False
    values = values[np.isfinite(values)]
    if len(values) < 3 or (values != np.rint(values)).any():
        return False
    values.sort()  # np.unique hashes whole numbers, which takes 50 times as long where all differ
    distinct = 1 + int(np.count_nonzero(values[1:] != values[:-1]))
    if named_id:
        return distinct == len(values) or distinct > FEW_LABELS
    low, high = int(values[0]), int(values[-1])
    counts_rows = (
        high - low == len(values) - 1 or (low <= 1 and unnamed) or bool(ROW_NAME.fullmatch(name.lower()))
    )
    is_long_serial = low >= 10_000 and len(str(low)) == len(str(high))
    return distinct == len(values) and (counts_rows or is_long_serial)


def texts_identify(name: str, distinct: int, rows: int, unnamed: bool = False) -> bool:
    """`rows` counts the cells that aren't missing."""
    if distinct == rows > 2 and (unnamed or ID_NAME.search(_words(name))):
        return True
    return distinct > MANY_LABELS or (distinct >= FEW_LABELS and distinct > 0.7 * rows)
