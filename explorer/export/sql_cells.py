"""SQL that turns a cell of text into the label or number that the tree saw, or into NULL."""

import re
import sqlite3
from collections.abc import Iterable, Mapping
from contextlib import closing

from explorer.data.schema import Column
from explorer.export import cleaning
from explorer.export.dialects import Dialect, ValueType
from explorer.export.sql_syntax import Expression, Named, Subquery
from explorer.table.cells import SPACES

_NUMBER = "^[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]+)?$"
_SPACES = SPACES.replace("\0", "")
_CALLS_IN_A_STEP = 8  # SQLite's parser holds only so many inside each other


class TextCell:
    """One column's cell, and the steps of cleaning it that have been written so far."""

    def __init__(self, dialect: Dialect, column: Column, raw: str, first_step: int) -> None:
        self.dialect = dialect
        self.column = column
        self.form = column.format
        self.raw = raw
        self.steps: list[Subquery] = []
        self._first_step = first_step

    def name(self, values: Mapping[str, str | Expression], value_type: ValueType) -> list[str]:
        """Add a step, and return what its values are called."""
        alias = f"c{self._first_step + len(self.steps)}"
        names = [
            Named(name, Expression.of(value) if isinstance(value, str) else value, value_type)
            for name, value in values.items()
        ]
        self.steps.append(Subquery(alias, names))
        return [f"{alias}.{name}" for name in values]

    def name_text(self, text: str) -> str:
        return self.name({"cell": text}, "text")[0]

    def trimmed(self) -> str:
        """Rare kinds of space are named only if the file had stray spaces."""
        text = self.dialect.as_text.format(self.raw)
        if not self.form.trimmed:
            return f"TRIM({text})"
        if self.dialect.key == "sqlite":
            spaces = f"char({', '.join(str(ord(space)) for space in _SPACES)})"
        else:
            spaces = self.dialect.text(_SPACES)
        return self.dialect.trim.format(text, spaces)

    def unless_missing(self) -> str:
        """The trimmed text of a number or date, for which only a marker with digits could pass."""
        return self.unless(self.trimmed(), [text for text in self.form.missing if re.search(r"\d", text)])

    def unless(self, text: str, markers: list[str]) -> str:
        literals = [self.dialect.text(marker) for marker in markers]
        if len(literals) > 2:
            return f"CASE WHEN {text} NOT IN ({', '.join(literals)}) THEN {text} END"
        for literal in literals:
            text = f"NULLIF({text}, {literal})"
        return text

    def replaced(self, text: str, replacements: Iterable[tuple[str, str]]) -> str:
        for index, (old, new) in enumerate(replacements):
            if index and index % _CALLS_IN_A_STEP == 0:
                text = self.name_text(text)
            text = f"REPLACE({text}, {self.dialect.text(old)}, {self.dialect.text(new)})"
        return text

    def plain_number(self, text: str) -> str:
        if self.dialect.key == "sqlite":  # the comparison converts text only if all of it is a number
            return f"CASE WHEN CAST({text} AS NUMERIC) = {text} THEN CAST({text} AS REAL) END"
        if self.dialect.key == "tsql":
            return f"CASE WHEN {text} LIKE '%[0-9]%' THEN TRY_CAST({text} AS FLOAT) END"
        is_number = self.dialect.matches.format(text, f"'{_NUMBER}'")
        return f"CASE WHEN {is_number} THEN {self.dialect.cast(text, 'number')} END"

    def keeping_numbers(self, from_text: Expression) -> Expression:
        """In SQLite, any cell may be a number already, which a cast to text would round."""
        if self.dialect.key != "sqlite":
            return from_text
        before = f"CASE WHEN typeof({self.raw}) <> 'text' THEN {self.raw} ELSE "
        return Expression(from_text.wrapped(before, " END"))


def label(cell: TextCell) -> Expression:
    text = cell.trimmed() if cleaning.needs_trimming(cell.form) else cell.dialect.as_text.format(cell.raw)
    return Expression.of(cell.unless(text, cleaning.markers(cell.form)))


def number(cell: TextCell, cuts: list[float]) -> Expression:
    replacements = cleaning.number_replacements(cell.form)
    misread = _misread_by_sqlite(cuts) if cell.dialect.key == "sqlite" else []
    if not (replacements or misread or cell.form.trimmed or cleaning.may_end_in_minus(cell.form)):
        return Expression.of(cell.plain_number(cell.raw if cell.dialect.key == "sqlite" else cell.trimmed()))
    text = cell.name_text(cell.replaced(cell.unless_missing(), replacements.items()))
    value = cell.plain_number(text)
    cases = [f"WHEN {value} = {cut!r} THEN {cell.dialect.real(cut)}" for cut in misread]
    if cleaning.may_end_in_minus(cell.form):
        amount = cell.plain_number(f"REPLACE({text}, '-', '')")
        cases.append(f"WHEN {text} LIKE '%-' THEN -{amount}")
    return cell.keeping_numbers(Expression.of(f"CASE {' '.join(cases)} ELSE {value} END" if cases else value))


def _misread_by_sqlite(cuts: list[float]) -> list[float]:
    """It takes a few numerals for the next double up, which would put a cell at a cut on the wrong side."""
    with closing(sqlite3.connect(":memory:")) as database:
        return [
            cut for cut in cuts if database.execute("SELECT CAST(? AS REAL)", [repr(cut)]).fetchone()[0] > cut
        ]


def without_codes(dialect: Dialect, column: Column, value: Expression) -> Expression:
    """NULL in place of the numbers, such as -999, that stand for a missing value."""
    for code in column.format.missing_numbers:
        value = Expression(value.wrapped("NULLIF(", f", {dialect.number(code)})"))
    return value
