"""The rows in use, for the sidebar, which is drawn before there is a study."""

import numpy as np

from explorer.base.arrays import Array
from explorer.data.encode import has_target
from explorer.data.roles import Roles
from explorer.table import Table


def rows_with_target(table: Table, target: str, left_out: Array) -> Array:
    return np.flatnonzero(has_target(table, target) & ~left_out)


def count_cases(table: Table, test_table: Table | None, target: str, roles: Roles) -> int:
    """As `Study.n_rows`."""
    unused = roles.leaves_out(table, len(table.frame))
    if roles.validation:
        unused |= roles.validation.mask(table)
    n_cases = _cases(table, rows_with_target(table, target, unused), roles)
    if test_table:
        unused = np.zeros(len(test_table.frame), dtype=bool)
        for condition in roles.left_out:
            if condition.column in test_table.kinds:
                unused |= condition.mask(test_table)
        n_cases += _cases(test_table, rows_with_target(test_table, target, unused), roles)
    return n_cases


def _cases(table: Table, rows: Array, roles: Roles) -> int:
    if table.kinds.get(roles.frequency or "") != "numeric":  # a test file may lack it; a study refuses text
        return len(rows)
    counts = table.frame[roles.frequency].to_numpy()[rows]
    return round(counts[np.isfinite(counts)].sum())
