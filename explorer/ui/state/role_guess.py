"""Columns that look like a count of rows or a survey weight, and those too crowded for a branch a label."""

import re
from dataclasses import dataclass

from explorer.data.amounts import Role
from explorer.table import Table

MOST_BRANCHES = 200

_COUNT_NAME = re.compile(r"freq(uency)?|counts?|n|cases|频数|人数", re.IGNORECASE)
_WEIGHT_NAME = re.compile(
    r"((sampl(e|ing)|survey|final|design|case|p)[ _.]?)?weights?|"
    r"(.*[ _.]|final|per|hh)?wt|wt[ _.].*|.*wgt.*|权重",
    re.IGNORECASE,
)
# Beside one of these, a plain "weight" is in kilograms.
_SIZE_NAME = re.compile(r"height|length|bmi", re.IGNORECASE)


@dataclass(frozen=True)
class RoleGuess:
    column: str
    role: Role


def role_guesses(table: Table) -> list[RoleGuess]:
    """By its name, if its values would be accepted."""
    guesses = []
    has_sizes = any(_SIZE_NAME.search(name) for name in table.kinds)
    for name, kind in table.kinds.items():
        is_count = _COUNT_NAME.fullmatch(name)
        is_weight = _WEIGHT_NAME.fullmatch(name) and not (has_sizes and name.lower() in ("weight", "wt"))
        if kind != "numeric" or not (is_count or is_weight):
            continue
        cells = table.frame[name]
        if (cells >= 0).all() and cells.nunique() > 1:
            is_whole = (cells % 1 == 0).all()
            guesses.append(RoleGuess(name, "frequency" if is_count and is_whole else "weights"))
    return guesses


def certain_frequency(table: Table) -> str | None:
    """The counts of a cross-tabulation: one row for each combination of labels, and no measurement."""
    counts = [guess.column for guess in role_guesses(table) if guess.role == "frequency"]
    labels = [name for name, kind in table.kinds.items() if kind == "categorical"]
    others = [
        name for name, kind in table.kinds.items() if kind in ("numeric", "date") and name not in counts
    ]
    if len(counts) != 1 or len(labels) < 2 or others or table.frame.duplicated(labels).any():
        return None
    return counts[0]


def crowded_columns(table: Table) -> frozenset[str]:
    return frozenset(
        name
        for name, form in table.formats.items()
        if form.kind == "categorical" and not form.ordered and len(form.labels) > MOST_BRANCHES
    )
