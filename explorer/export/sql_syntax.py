"""SQL expressions of several lines, and naming values for use inside one."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from explorer.export.dialects import Dialect, ValueType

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


def with_names(dialect: Dialect, alias: str, names: Sequence[Named], body: Expression) -> Expression:
    """`body`, in which `alias.name` is each value, worked out once a row. It adds no column to the result."""
    if not names:
        return body
    if dialect.key == "mysql":  # MariaDB lets no other kind of table see the outer row
        values = _listed([one.value.wrapped("  ") for one in names])
        columns = [
            [f"  {one.name} {_MYSQL_TYPES[one.value_type]} PATH '$[{index}]'"]
            for index, one in enumerate(names)
        ]
        source = ["FROM JSON_TABLE(JSON_ARRAY(", *values, "), '$' COLUMNS (", *_listed(columns)]
        # Without RAND, MariaDB would reuse one row's result for the next that is equal but for letter case.
        return Expression([*body.wrapped("(SELECT "), *source, f")) AS {alias} WHERE RAND() < 2)"])
    values = _listed([one.value.wrapped("  ", f" AS {one.name}") for one in names])
    if dialect.key == "spark":  # it refuses most subqueries that see the outer row
        return Expression(["TRANSFORM(ARRAY(STRUCT(", *values, *body.wrapped(f")), {alias} -> ", ")[0]")])
    return Expression(
        [*body.wrapped("(SELECT "), "FROM (SELECT", *values, f"{dialect.once}) AS {alias})".lstrip()]
    )


def _listed(items: list[list[str]]) -> list[str]:
    for item in items[:-1]:
        item[-1] += ","
    return [line for item in items for line in item]
