"""Names, values and tests as each database spells them. sqlglot does the quoting."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from explorer.base.errors import InputError
from explorer.data.schema import Column
from explorer.tree.conditions import Condition

ALWAYS, NEVER = "1 = 1", "1 = 0"


@dataclass(frozen=True)
class Dialect:
    key: str  # sqlglot's name for it
    title: str
    most_bytes: int
    most_cases: int  # CASEs inside each other
    most_brackets: int  # see `Expression`
    most_height: int
    category: str = "{}"  # a column, as compared with labels: exactly, whatever its collation
    moment: str = "CAST({} AS TIMESTAMP)"
    double: str = "{}"  # where a literal such as 1e0 is not already one
    once: str = ""  # keeps the planner from copying a subquery's expressions to wherever they are used
    text_prefix: str = ""
    escapes: tuple[tuple[str, str], ...] = ()  # what the database would still interpret inside quotes
    ignores_case: bool = True  # in column names

    def name(self, name: str) -> str:
        return _quoted(name, self.key, True)

    def text(self, text: str) -> str:
        literal = self.text_prefix + _quoted(text, self.key, False)
        for plain, escaped in self.escapes:
            literal = literal.replace(plain, escaped)
        return literal

    def real(self, value: float) -> str:
        """A floating-point literal: without an exponent it would be a decimal, whose products overflow."""
        digits = repr(float(value)).removesuffix(".0")
        if self.key == "sqlite" and not _is_short(value):
            digits = f"{value:.17g}"  # SQLite can read the shortest form as a neighbouring number
        return digits if "e" in digits else digits + "e0"

    def number(self, value: float) -> str:
        return repr(float(value)).removesuffix(".0") if _is_short(value) else self.real(value)

    def subject(self, column: Column, table: str) -> str:
        """The column as it is tested. `table` is a prefix such as "t."."""
        template = {"categorical": self.category, "date": self.moment}.get(column.kind, "{}")
        if column.is_yes_or_no and template == "{}":  # it may be held as booleans, numbers or text
            template = "CAST({} AS TEXT)"
        return template.format(table + self.name(column.name))

    def test(self, condition: Condition, table: str = "") -> str:
        """True for the rows that meet the condition whole; false or NULL for the rest."""
        subject = self.subject(condition.column, table)
        by_label = condition.column.kind == "categorical"
        known = self._label_test(subject, condition) if by_label else self._range_test(subject, condition)
        if condition.missing < 1:
            return f"{subject} IS NOT NULL" if known == ALWAYS else known
        if known in (ALWAYS, NEVER):
            return ALWAYS if known == ALWAYS else f"{subject} IS NULL"
        return f"({known} OR {subject} IS NULL)"

    def _range_test(self, subject: str, condition: Condition) -> str:
        if condition.low >= condition.high:
            return NEVER
        if condition.column.kind == "date":
            sides, write = ((">=", condition.low), ("<", condition.high)), self._next_second
        else:
            sides, write = ((">", condition.low), ("<=", condition.high)), self.number
        tests = [f"{subject} {sign} {write(cut)}" for sign, cut in sides if math.isfinite(cut)]
        return " AND ".join(tests) or ALWAYS

    def _next_second(self, value: float) -> str:
        """The tree drops fractions of a second, so "up to a cut" lasts until the next one."""
        literal = "'" + str(np.datetime64(math.floor(value) + 1, "s")).replace("T", " ") + "'"
        return literal if self.key == "sqlite" else self.moment.format(literal)

    def _label_test(self, subject: str, condition: Condition) -> str:
        labels = [text for code in sorted(condition.codes) for text in condition.column.spellings(code)]
        if not labels:
            return ALWAYS if condition.negated else NEVER
        if len(labels) == 1:
            return f"{subject} {'<>' if condition.negated else '='} {self.text(labels[0])}"
        return f"{subject} {'NOT IN' if condition.negated else 'IN'} ({', '.join(map(self.text, labels))})"


def _is_short(value: float) -> bool:
    """Whether every database reads the plain digits as exactly this number."""
    return abs(value) < 1e11 and round(value, 4) == value


@lru_cache(maxsize=4_096)
def _quoted(text: str, dialect: str, is_name: bool) -> str:
    from sqlglot import exp  # slow to import

    if "\0" in text:
        raise InputError(f"{text!r} holds a zero byte, which SQL cannot. Remove it from the table.")
    return (exp.to_identifier(text, quoted=True) if is_name else exp.Literal.string(text)).sql(dialect)


# The limits of SQLite, PostgreSQL and DuckDB are tested. The others are cautious.
DIALECTS = {
    dialect.key: dialect
    for dialect in [
        Dialect("sqlite", "SQLite", 50_000_000, 12, 70, 450, moment="datetime(substr({}, 1, 19))"),
        Dialect(
            *("postgres", "PostgreSQL", 50_000_000, 30, 900, 1_800),
            double="CAST({} AS DOUBLE PRECISION)",
            once=" OFFSET 0",
            ignores_case=False,
        ),
        Dialect(
            *("mysql", "MySQL", 16_000_000, 30, 100, 400),
            category="CAST({} AS CHAR CHARACTER SET utf8mb4) COLLATE utf8mb4_0900_bin",
            moment="CAST({} AS DATETIME(6))",
        ),
        Dialect(
            *("tsql", "SQL Server", 4_000_000, 10, 100, 400),
            category="CAST({} AS NVARCHAR(4000)) COLLATE Latin1_General_BIN2",
            moment="CAST({} AS DATETIME2)",
            text_prefix="N",
            escapes=(("\\\n", "\\' + N'\n"), ("\\\r", "\\' + N'\r")),
        ),
        Dialect("duckdb", "DuckDB", 50_000_000, 30, 200, 450),
        Dialect(
            *("bigquery", "BigQuery", 1_000_000, 30, 100, 400),
            category="CAST({} AS STRING)",
            moment="CAST({} AS DATETIME)",
        ),
        Dialect(
            *("spark", "Spark", 4_000_000, 30, 100, 400),
            category="CAST({} AS STRING)",
            escapes=(("${", "$\\{"),),
        ),
    ]
}


def dialect_named(name: str) -> Dialect:
    """By its key or its title, in any case."""
    for dialect in DIALECTS.values():
        if str(name).lower().replace(" ", "") in (dialect.key, dialect.title.lower().replace(" ", "")):
            return dialect
    raise InputError(f"dialect must be one of {', '.join(DIALECTS)}, not {name!r}.")
