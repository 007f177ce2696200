"""Guessing which column of a new table is to be predicted."""

import re
from collections.abc import Collection

import pandas as pd

from explorer.table import Table

_NAMED_TARGET = re.compile(r"target|class|label|outcome|y|species|类别|标签", re.IGNORECASE)
# Words for things that happen, which are outcomes if the column has two values.
_EVENT = re.compile(
    r"(?<![a-z])(attrition|churn(ed)?|surviv(ed|al)|default(ed)?|fraud|exited|left|died|death|diagnosis|"
    r"approved|converted|purchased|subscribed|respon(se|ded)|readmitted|cancell?ed|outcome|target|label)"
    r"(?![a-z])|流失|违约|离职"
)
_ROWS_LOOKED_AT = 10_000
_MANY_GAPS = 0.25
_NEARLY_ALL = 0.98


def likely_target(table: Table, apart_from: Collection[str] = ()) -> str:
    """A column named like a target; or an event with two classes; or else the last with few gaps."""
    head = table.frame.head(_ROWS_LOOKED_AT)
    usable = [
        name
        for name, kind in table.kinds.items()
        if kind in ("numeric", "categorical") and name not in apart_from and head[name].nunique() > 1
    ]
    if not usable:
        return list(table.kinds)[-1]
    for is_likely in (
        # "Class" can also be a passenger's or a pupil's, so an event goes before it.
        lambda name: _is_named_target(name, usable) and name.lower() != "class",
        lambda name: _is_named_target(name, usable) and name == usable[-1],
        lambda name: _EVENT.search(_words(name)) and head[name].nunique() == 2,
        lambda name: _is_named_target(name, usable),
        lambda name: _has_few_gaps(head[name]) and not _is_mostly_one_amount(head[name]),
        lambda name: _has_few_gaps(head[name]),
    ):
        if likely := next(filter(is_likely, reversed(usable)), None):
            return likely
    return usable[-1]


def _has_few_gaps(cells: pd.Series) -> bool:
    """Rows without a target are left out."""
    return bool(cells.isna().mean() < _MANY_GAPS)


def _is_mostly_one_amount(cells: pd.Series) -> bool:
    """Such as fees that are nearly always 0, which give a tree of one leaf. A rare class is no such case."""
    shares = cells.value_counts(normalize=True)
    return cells.dtype.kind in "if" and len(shares) > 2 and bool(shares.iloc[0] > _NEARLY_ALL)


def _is_named_target(name: str, names: list[str]) -> bool:
    # Beside "x", "y" is a coordinate.
    return bool(_NAMED_TARGET.fullmatch(name)) and not (name.lower() == "y" and {"x", "X"} & set(names))


def _words(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()
