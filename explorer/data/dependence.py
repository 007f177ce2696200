"""Which rows of a table belong together: those of one customer, say, or of one day."""

import re

import pandas as pd

from explorer.base.errors import InputError
from explorer.data.division import Division
from explorer.table import Table, is_named_identifier

MANY_GROUPS = 20  # up to this many, such as five stores, the values are categories to learn about
_MOST_DISTINCT = 0.95  # of the rows; a few doubled records make no groups
_MOST_BLANK = 0.1  # blanks are never tested, so many would make the test rows unlike the rest
_PERSON = re.compile(
    r"cust|client|patient|user|person|subject|participant|respondent|employee|member|student|account"
    r"|household|客户|用户|患者",
    re.IGNORECASE,
)


def by_groups(table: Table, column: str) -> Division:
    if column not in table.kinds:
        raise InputError(f"The table has no column named “{column}” to group the rows by.")
    codes, names = pd.factorize(table.frame[column], sort=True)
    if len(names) < 2:
        raise InputError(f"“{column}” needs two groups for one to be set aside. Choose another column.")
    return Division("groups", column, codes)


def by_time(table: Table, column: str) -> Division:
    if column not in table.kinds:
        raise InputError(f"The table has no column named “{column}” to order the rows by.")
    codes, times = pd.factorize(table.frame[column], sort=True)
    if table.kinds[column] not in ("date", "numeric") or len(times) < 2:
        raise InputError(f"“{column}” needs two different dates or numbers to put the rows in order.")
    return Division("time", column, codes)


def by_default(table: Table, target: str) -> Division:
    """By groups where a column named like an identifier repeats over many values; otherwise at random.

    Of several, one that names people comes first, and then the one with the most values.
    """
    distinct = {}
    for name, kind in table.kinds.items():
        if name != target and kind != "date" and is_named_identifier(name):
            cells = table.frame[name]
            n_values = cells.nunique()
            n_known = cells.count()
            if MANY_GROUPS < n_values <= _MOST_DISTINCT * n_known and n_known >= (1 - _MOST_BLANK) * len(
                cells
            ):
                distinct[name] = n_values
    if not distinct:
        return Division()
    return by_groups(table, max(distinct, key=lambda name: (bool(_PERSON.search(name)), distinct[name])))
