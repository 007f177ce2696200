"""From a table and what was chosen about its rows and columns to encoded training and test rows."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from explorer.base.arrays import Array
from explorer.base.errors import InputError
from explorer.data.amounts import Role, row_amounts
from explorer.data.division import Division
from explorer.data.encode import describe_target, target_cells
from explorer.data.roles import Roles
from explorer.data.units import Units, units_of
from explorer.evaluate.holdout import Holdout
from explorer.table import Table
from explorer.table.combine import stack


@dataclass(frozen=True, eq=False)
class Sides:
    """Which rows go where."""

    training: Units
    test: Units
    validation: Array  # rows of the table
    divided: Units  # the main table's training and test rows together
    is_test: Array  # for each of those


def with_test_file(table: Table, test_table: Table, unused: Collection[str], roles: Roles) -> Table:
    """The rows of both. The test file needs only the columns in use; without a count, its rows count once."""
    absent = dict.fromkeys(unused) | {name: 1 for name in (roles.frequency, roles.weights) if name}
    filled = {name: value for name, value in absent.items() if name not in test_table.kinds}
    return stack(table, replace(test_table, frame=test_table.frame.assign(**filled)))


def amounts(table: Table, roles: Roles, role: Role, rows: Array) -> Array | None:
    name = getattr(roles, role)
    return None if name is None else row_amounts(table, name, role, rows)


def rows_in_use(table: Table, target: str, roles: Roles, n_own: int) -> Array:
    """Those that have a target, are not left out, and count for more than 0."""
    has_target = target_cells(table, target).notna().to_numpy()
    rows = np.flatnonzero(has_target & ~roles.leaves_out(table, n_own))
    if has_target.any() and not len(rows):
        raise InputError("Every row is left out. Bring some back on the Data page.")
    for role in ("frequency", "weights"):
        if (found := amounts(table, roles, role, rows)) is not None:
            if len(rows) and not found.any():
                raise InputError(
                    f"“{getattr(roles, role)}” is 0 in every row, so none counts. Pick another column."
                )
            rows = rows[found > 0]
    return rows


def with_target_in(table: Table, target: str, rows: Array) -> Table:
    """With the target blank in every other row, so that a class which only those have is no class."""
    cells = table.frame[target]
    if len(rows) == cells.count():
        return table
    in_use = np.zeros(len(cells), dtype=bool)
    in_use[rows] = True
    return replace(table, frame=table.frame.assign(**{target: cells.where(in_use)}))


def sides_of(
    table: Table,
    target: str,
    task: str,
    rows: Array,
    n_own: int,
    holdout: Holdout,
    roles: Roles,
    division: Division,
) -> Sides:
    """Rows from `n_own` on came from a second file. `division` is by row of the first."""
    own, from_file = rows[rows < n_own], rows[rows >= n_own]
    validates = roles.validation.mask(table)[own] if roles.validation else np.zeros(len(own), dtype=bool)
    if roles.validation and not validates.any():
        raise InputError(
            f"No row is marked for validation by “{roles.validation.column}”. Choose another value."
        )
    free = own[~validates]
    units = units_of(free, amounts(table, roles, "frequency", free), division, holdout.seed)

    def strata() -> Array | None:
        described = describe_target(table, target, task)
        return (
            None if described.regression else described.encode_target(table)[units.numbers].astype(np.int64)
        )

    is_test = holdout.test_mask(units, strata)
    training = units.take(np.flatnonzero(~is_test))
    if len(training.numbers) < 2:
        raise InputError("Fewer than two rows are left to learn from. Lower the test share.")
    test = units.take(np.flatnonzero(is_test))
    if len(from_file):
        test = Units(from_file, amounts(table, roles, "frequency", from_file), Division())
    return Sides(training, test, own[validates], units, is_test)


def clocks(table: Table, column: str, rows: Array) -> list[str]:
    """`column`, and the dates and numbers that rise in step with it, such as the same date as a number."""
    cells = table.frame.take(rows)
    cells = cells[cells[column].notna()].sort_values(column, kind="stable")
    n_times = cells[column].nunique()
    return [
        name
        for name, kind in table.kinds.items()
        if kind in ("date", "numeric")
        and cells[name].is_monotonic_increasing
        and cells[name].nunique() == n_times
    ]
