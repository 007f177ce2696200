"""SQL expressions of several lines, and naming values for use inside one."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from explorer.base.errors import InputError
from explorer.export.dialects import Dialect, ValueType

MOST_JOINS = 60  # MySQL joins 61 tables, and SQLite 64
# JSON_TABLE takes a column's type, where the other dialects infer it.
_MYSQL_TYPES = {
    "text": "TEXT CHARACTER SET utf8mb4",
    "number": "DOUBLE",
    "whole": "BIGINT",
    "moment": "DATETIME(6)",
}


@dataclass
class Expression:
    lines: list[str]
    cases: int = 0  # CASEs inside each other
    brackets: int = 0  # what a parser holds at the deepest point: 1 a bracket, and 2 more after a "+"
    height: int = 1  # of its syntax tree

    @classmethod
    def of(cls, *lines: str) -> "Expression":
        return cls(list(lines))

    def wrapped(self, before: str, after: str = "") -> list[str]:
        lines = [before + self.lines[0], *("  " + line for line in self.lines[1:])]
        lines[-1] += after
        return lines

    def on_one_line(self) -> str:
        return " ".join(line.lstrip(" ") for line in self.lines)


class Named(NamedTuple):
    name: str  # quoted if it needs to be
    value: Expression
    value_type: ValueType


class Subquery(NamedTuple):
    """Values that are worked out once a row. Later steps refer to them as `alias.name`."""

    alias: str
    names: Sequence[Named]


def after(dialect: Dialect, steps: Sequence[Subquery], body: Expression) -> Expression:
    """`body`, which may refer to the steps' values. They add no column to the query's result."""
    if steps and dialect.key == "mysql":
        return _with_json_tables(steps, body)
    for alias, names in reversed(steps):
        values = _listed([one.value.wrapped("  ", f" AS {one.name}") for one in names])
        if dialect.key == "spark":  # it refuses most subqueries that see the outer row
            lines = ["TRANSFORM(ARRAY(STRUCT(", *values, *body.wrapped(f")), {alias} -> ", ")[0]")]
        else:
            end = f"{dialect.once}) AS {alias})".lstrip()
            lines = [*body.wrapped("(SELECT "), "FROM (SELECT", *values, end]
        body = Expression(lines)
    return body


def _with_json_tables(steps: Sequence[Subquery], body: Expression) -> Expression:
    """MariaDB lets no other kind of table see the outer row."""
    if len(steps) > MOST_JOINS:
        raise InputError("MySQL cannot clean so many columns in one query. Choose typed columns.")
    lines = body.wrapped("(SELECT ")
    for position, (alias, names) in enumerate(steps):
        columns = [
            [f"  {one.name} {_MYSQL_TYPES[one.value_type]} PATH '$[{index}]'"]
            for index, one in enumerate(names)
        ]
        lines.append(f"{'CROSS JOIN' if position else 'FROM'} JSON_TABLE(JSON_ARRAY(")
        lines += _listed([one.value.wrapped("  ") for one in names])
        lines += ["), '$' COLUMNS (", *_listed(columns), f")) AS {alias}"]
    # Without RAND, MariaDB would reuse one row's result for the next that is equal but for letter case.
    return Expression([*lines, "WHERE RAND() < 2)"])


def _listed(items: list[list[str]]) -> list[str]:
    for item in items[:-1]:
        item[-1] += ","
    return [line for item in items for line in item]
