"""From a table and what was chosen about its rows and columns to encoded training and test rows."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from explorer.base.arrays import Array
from explorer.base.errors import InputError
from explorer.data.amounts import Role, row_amounts
from explorer.data.division import Division
from explorer.data.encode import describe_target, has_target, task_of
from explorer.data.roles import Roles
from explorer.data.units import Units, units_of
from explorer.evaluate.holdout import Holdout
from explorer.table import Table
from explorer.table.combine import stack
from explorer.table.conform import require_columns


@dataclass(frozen=True, eq=False)
class UsableRows:
    """Those that have a target, are not left out, and count for more than 0."""

    table: Table  # with the target blank in every other row, so that a class which only those have is none
    target: str
    task: str
    roles: Roles
    own: Array  # of the main table
    from_file: Array  # of a second file of test rows

    def frequency(self, rows: Array) -> Array | None:
        return amounts(self.table, self.roles, "frequency", rows)

    def strata(self, rows: Array) -> Array | None:
        schema = describe_target(self.table, self.target, self.task)
        return None if schema.regression else schema.encode_target(self.table)[rows].astype(np.int64)

    def validates(self) -> Array:
        """Whether each of `own` is marked as a validation row."""
        condition = self.roles.validation
        if condition is None:
            return np.zeros(len(self.own), dtype=bool)
        marked = condition.mask(self.table)[self.own]
        if not marked.any():
            raise InputError(
                f"No row is marked for validation by “{condition.column}”. Choose another value."
            )
        return marked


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
    needed = [name for name, kind in table.kinds.items() if kind != "identifier" and name not in absent]
    require_columns("test file", test_table.kinds, needed)
    return stack(table, replace(test_table, frame=test_table.frame.assign(**filled)))


def amounts(table: Table, roles: Roles, role: Role, rows: Array) -> Array | None:
    name = getattr(roles, role)
    return None if name is None else row_amounts(table, name, role, rows)


def usable_rows(table: Table, target: str, task: str, roles: Roles, n_own: int) -> UsableRows:
    """Rows from `n_own` on came from a second file. They are test rows, and have no say in the task."""
    rows = _counting_rows(table, target, roles, n_own)
    own = rows[: rows.searchsorted(n_own)]
    if not len(own):
        raise InputError("Every row is left out. Bring some back on the Data page.")
    from_file = rows[len(own) :]
    table = _with_target_in(table, target, rows)
    without_file = _with_target_in(table, target, own) if len(from_file) else table
    task = task_of(without_file, target, task, roles.frequency)
    return UsableRows(table, target, task, roles, own, from_file)


def _counting_rows(table: Table, target: str, roles: Roles, n_own: int) -> Array:
    is_known = has_target(table, target)
    if not is_known[:n_own].any():
        raise InputError(f"No rows have a value for “{target}”. Pick another target.")
    rows = np.flatnonzero(is_known & ~roles.leaves_out(table, n_own))
    for role in ("frequency", "weights"):
        if (found := amounts(table, roles, role, rows)) is not None:
            if len(rows) and not found.any():
                raise InputError(
                    f"“{getattr(roles, role)}” is 0 in every row, so none counts. Pick another column."
                )
            rows = rows[found > 0]
    return rows


def _with_target_in(table: Table, target: str, rows: Array) -> Table:
    if len(rows) == len(table.frame):
        return table
    cells = table.frame[target]
    in_use = np.zeros(len(cells), dtype=bool)
    in_use[rows] = True
    return replace(table, frame=table.frame.assign(**{target: cells.where(in_use)}))


def sides_of(usable: UsableRows, holdout: Holdout, division: Division) -> Sides:
    """`division` is by row of the main table."""
    validates = usable.validates()
    free = usable.own[~validates] if validates.any() else usable.own
    units = units_of(free, usable.frequency(free), division, holdout.seed)
    is_test = holdout.test_mask(units, lambda: usable.strata(units.numbers))
    training = units.where(~is_test)
    if len(training.numbers) < 2:
        raise InputError("Fewer than two rows are left to learn from. Use more rows, or set fewer aside.")
    test = units.where(is_test)
    if len(usable.from_file):
        test = Units(usable.from_file, usable.frequency(usable.from_file), Division())
    return Sides(training, test, usable.own[validates], units, is_test)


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
