"""The tree's columns and conditions as one query sees them."""

import math
from functools import cache
from typing import get_args

import numpy as np

from explorer.base.errors import InputError
from explorer.data.date_parts import DatePart
from explorer.data.schema import Column
from explorer.export import cleaning
from explorer.export.dialects import Dialect, ValueType
from explorer.export.sql_cells import TextCell, label, number, without_codes
from explorer.export.sql_syntax import MOST_JOINS, Expression, Named, Subquery, after
from explorer.export.sql_times import moment, seconds
from explorer.model import FittedTree
from explorer.tree.conditions import Condition

ALWAYS = "1 = 1"
NEVER = "1 = 0"
TABLE = "t"  # SQLite takes an unknown name in quotes for text, unless it follows a table's
VALUES = "v"
_VALUE_TYPES: dict[str, ValueType] = {"categorical": "text", "numeric": "number", "date": "moment"}


class SqlColumns:
    """With `as_text`, the table holds the file's own cells. Without `in_query`, each test stands alone."""

    def __init__(self, model: FittedTree, dialect: Dialect, as_text: bool, in_query: bool = True) -> None:
        self.dialect = dialect
        self._tree = model.tree
        self._as_text = as_text
        self._table = TABLE if in_query else ""
        self._spellings = cache(lambda name: cleaning.spellings(self._columns[name]))
        self._columns = {column.name: column for column in model.schema.inputs(model.used_columns)}
        self._refuse_twins()
        headings = {name: _imported_headings(column) for name, column in self._columns.items()}
        self._headings = {name: names for name, names in headings.items() if len(names) > 1}
        if not (dialect.key == "sqlite" and as_text and in_query) or len(self._headings) > MOST_JOINS:
            self._headings = {}
        self._steps: list[Subquery] = []
        self._named: list[Named] = []
        self._subjects = {name: self._subject(column) for name, column in self._columns.items()}
        for column in model.used_columns:
            if column.part:
                template = dialect.date_parts[get_args(DatePart).index(column.part)]
                self._subjects[column.name] = template.format(self._subjects[column.input.name])

    def around(self, body: Expression) -> Expression:
        """An expression made of `test`s, with the cleaned values that they refer to."""
        return (
            after(self.dialect, [*self._steps, Subquery(VALUES, self._named)], body) if self._named else body
        )

    def joins(self) -> list[str]:
        """Lines of the FROM clause that let SQLite find a column under any of its headings.

        A natural join supplies NULL for each heading that the table lacks. Its row is joined only if the
        table lacks them all.
        """
        lines = []
        for position, headings in enumerate(self._headings.values(), 1):
            nulls = ", ".join(f"NULL AS {self.dialect.name(heading)}" for heading in headings)
            lines.append(f"NATURAL LEFT JOIN (SELECT {nulls}, 1 AS lacks_heading_{position})")
        checks = [  # SQLite has no function that raises an error, but a bad JSON path is one
            f"CASE WHEN lacks_heading_{position} "
            f"THEN json_extract('0', {self.dialect.text(f'no such column: {name}')}) ELSE 1 END"
            for position, name in enumerate(self._headings, 1)
        ]
        return lines + [f"{'  AND' if index else 'WHERE'} {check}" for index, check in enumerate(checks)]

    def test(self, condition: Condition) -> str:
        """True for the rows that meet the condition whole; false or NULL for the rest."""
        subject = self._subjects[condition.column.name]
        by_label = condition.column.kind == "categorical"
        known = self._label_test(subject, condition) if by_label else self._range_test(subject, condition)
        if condition.missing < 1:
            return f"{subject} IS NOT NULL" if known == ALWAYS else known
        if known in (ALWAYS, NEVER):
            return ALWAYS if known == ALWAYS else f"{subject} IS NULL"
        return f"({known} OR {subject} IS NULL)"

    def _refuse_twins(self) -> None:
        seen: dict[str, str] = {}
        for name in self._columns:
            twin = seen.setdefault(name.lower(), name)
            if self.dialect.ignores_case and twin != name:
                title = self.dialect.title
                raise InputError(f"{title} cannot tell “{twin}” from “{name}”. Rename one of them.")

    def _cell(self, column: Column) -> str:
        if headings := self._headings.get(column.name):
            return f"COALESCE({', '.join(map(self.dialect.name, headings))})"
        heading = cleaning.own_heading(column) if self._as_text else column.name
        if heading != column.name and self.dialect.key == "duckdb":  # it trims a file's headings
            heading = heading.strip()
        return self.dialect.column(self._table, heading)

    def _subject(self, column: Column) -> str:
        """What a test compares: the value itself if that is short, and otherwise a name for it."""
        # A time may be held as TIME, as an interval or as seconds, and all of them can be read as text.
        is_time = column.format.time_format is not None and bool(self.dialect.replace_all)
        subject = self._cleaned(column) if self._as_text or is_time else self._typed(column)
        return self.dialect.exact.format(subject) if column.kind == "categorical" else subject

    def _cleaned(self, column: Column) -> str:
        cell = TextCell(self.dialect, column, self._cell(column), first_step=len(self._steps) + 1)
        if column.kind == "numeric":
            value = seconds(cell) if column.format.time_format else number(cell, self._cuts(column))
            value = without_codes(self.dialect, column, value)
        else:
            value = moment(cell) if column.kind == "date" else label(cell)
        if self._table and self.dialect.key == "mysql":  # it allows no subquery within a step
            self._steps += cell.steps
        else:
            value = after(self.dialect, cell.steps, value)
        if not self._table:
            return value.on_one_line()
        name = self.dialect.name(column.name.replace("${", "$ {"))
        self._named.append(Named(name, value, _VALUE_TYPES[column.kind]))
        return f"{VALUES}.{name}"

    def _typed(self, column: Column) -> str:
        dialect = self.dialect
        cell = self._cell(column)
        if column.kind == "categorical":
            return dialect.as_text.format(cell)
        if column.kind == "date":
            return dialect.cast(cell, "moment")
        cuts = self._cuts(column)
        text = dialect.cast(cell, "text")
        is_whole = column.format.decimal is None or set(cuts) <= {0.0, 0.5}
        could_be_boolean = is_whole and all(0 <= cut < 1 for cut in cuts)
        if dialect.strict_booleans and could_be_boolean:
            cell = dialect.cast(f"REPLACE(REPLACE({text}, 'true', '1'), 'false', '0')", "number")
        elif dialect.prints_shortest and any(_single_cut(cut) != cut for cut in cuts):
            cell = dialect.cast(text, "number")
        return without_codes(dialect, column, Expression.of(cell)).on_one_line()

    def _cuts(self, column: Column) -> list[float]:
        return self._tree.cuts_on(self._tree.schema.column_index(column.name)).tolist()

    def _range_test(self, subject: str, condition: Condition) -> str:
        if condition.low >= condition.high:
            return NEVER
        is_date = condition.column.kind == "date"
        sides = zip((">=", "<") if is_date else (">", "<="), (condition.low, condition.high), strict=True)
        tests = [
            f"{subject} {sign} {self._next_second(cut) if is_date else self._cut(condition.column, cut)}"
            for sign, cut in sides
            if math.isfinite(cut)
        ]
        return " AND ".join(tests) or ALWAYS

    def _cut(self, column: Column, cut: float) -> str:
        dialect = self.dialect
        single = _single_cut(cut)
        is_computed = self._as_text or column.part or column.format.time_format
        if is_computed or not dialect.is_single or single == cut:
            return dialect.number(cut)
        is_single = dialect.is_single.format(self._cell(column))
        return f"CASE WHEN {is_single} THEN {dialect.real(single)} ELSE {dialect.real(cut)} END"

    def _next_second(self, value: float) -> str:
        """The tree drops fractions of a second, so "up to a cut" lasts until the next one."""
        literal = "'" + str(np.datetime64(math.floor(value) + 1, "s")).replace("T", " ") + "'"
        return literal if self.dialect.key == "sqlite" else self.dialect.cast(literal, "moment")

    def _label_test(self, subject: str, condition: Condition) -> str:
        literals = self._literals(condition.column, sorted(condition.codes))
        if not literals:
            return ALWAYS if condition.negated else NEVER
        if len(literals) == 1:
            return f"{subject} {'<>' if condition.negated else '='} {literals[0]}"
        return f"{subject} {'NOT IN' if condition.negated else 'IN'} ({', '.join(literals)})"

    def _literals(self, column: Column, codes: list[int]) -> list[str]:
        if column.part:  # January is 1, and Monday is 0
            return [str(code + (column.part == "month")) for code in codes]
        texts = [text for code in codes for text in self._spellings(column.name)[code]]
        bits = [f"x'0{bit}'" for bit in "01" if bit in texts and self.dialect.key == "mysql"]  # BIT(1)
        return [*map(self.dialect.text, texts), *bits]


def _single_cut(cut: float) -> float:
    """The largest single-precision number whose shortest digits are at most `cut`."""
    if abs(cut) >= np.finfo(np.float32).max.item():
        return cut
    single = np.float32(cut)
    return float(single if float(str(single)) <= cut else np.nextafter(single, np.float32(-np.inf)))


def _imported_headings(column: Column) -> list[str]:
    """A column's name, and what the sqlite3 shell's .import may have called it."""
    form = column.format
    headings = [column.name, cleaning.own_heading(column)]
    if form.header == "":
        headings.append("?")
    if form.header == "" or cleaning.repeats_heading(column):
        headings += [f"{form.header or '?'}_{zero}{form.position}" for zero in ("", "0")]
    return list(dict.fromkeys(headings))
