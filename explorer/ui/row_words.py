"""The roles of rows and columns, in words."""

import pandas as pd

from explorer.base.wording import quoted, shorten
from explorer.data.roles import RowCondition
from explorer.table import Table
from explorer.ui.state.role_guess import RoleGuess

ROLE_ACTIONS = {"frequency": "Use it as a count", "weights": "Use it as weights"}


def row_condition_text(condition: RowCondition, table: Table) -> str:
    """As in: Department is “Sales”; age is from 18 to 30, or missing."""
    low, high = (_bound_text(bound, condition.column, table) for bound in (condition.low, condition.high))
    tests = (
        [f"one of {quoted(condition.labels)}" if len(condition.labels) > 1 else quoted(condition.labels)]
        if condition.labels
        else []
    )
    if low and high:
        tests.append(low if low == high else f"from {low} to {high}")
    elif low or high:
        tests.append(f"{low} or above" if low else f"up to {high}")
    return f"{shorten(condition.column, 20)} is {', or '.join(tests + ['missing'] * condition.missing)}"


def _bound_text(bound: float | None, column: str, table: Table) -> str:
    if bound is None:
        return ""
    form = table.formats.get(column)
    if form and form.kind == "date":
        return str(pd.Timestamp(bound, unit="s").date())
    return form.number_text(bound) if form else f"{bound:g}"


def role_guess_text(guess: RoleGuess) -> str:
    meaning = "how many cases each row stands for" if guess.role == "frequency" else "a survey weight"
    return f"“{guess.column}” may be {meaning}. If so, it should weigh the rows, and not be split on."
