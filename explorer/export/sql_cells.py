"""SQL that turns a cell of text into the label, number or date that the tree saw, or into NULL."""

import re

from explorer.base.errors import InputError
from explorer.data.schema import Column
from explorer.export import cleaning
from explorer.export.dialects import Dialect, ValueType
from explorer.export.sql_syntax import Expression, Named, with_names
from explorer.table.cells import SPACES
from explorer.table.dates import CENTURY_TURN

_NUMBER = "^[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]+)?$"
_DIGITS = "0123456789"
_BETWEEN_NUMBERS = " -+/:,'abcdefghijklmnopqrstuvwxyz"
_SPACES = SPACES.replace("\0", "")


class CellReader:
    """Inside these expressions, `c.cell` is the trimmed text and `n.n1`, `n.n2`… are the numbers in it."""

    def __init__(self, dialect: Dialect, column: Column, cell: str) -> None:
        self.dialect = dialect
        self.column = column
        self.form = column.format
        self.cell = cell

    def value(self) -> Expression:
        if self.column.kind == "categorical":
            return Expression.of(self._label())
        return self._moment() if self.column.kind == "date" else self._number()

    def _label(self) -> str:
        text = self._text() if cleaning.needs_trimming(self.form) else self.dialect.as_text.format(self.cell)
        return self._unless(text, cleaning.markers(self.form))

    def _text(self) -> str:
        """The cell, trimmed. Rare kinds of space are named only if the file may have had them."""
        text = self.dialect.as_text.format(self.cell)
        if not self.form.trimmed:
            return f"TRIM({text})"
        if self.dialect.key == "sqlite":
            spaces = f"char({', '.join(str(ord(space)) for space in _SPACES)})"
        else:
            spaces = self.dialect.text(_SPACES)
        return self.dialect.trim.format(text, spaces)

    def _unless(self, text: str, markers: list[str]) -> str:
        literals = [self.dialect.text(marker) for marker in markers]
        if len(literals) > 2:
            return f"CASE WHEN {text} NOT IN ({', '.join(literals)}) THEN {text} END"
        for literal in literals:
            text = f"NULLIF({text}, {literal})"
        return text

    def _known_text(self) -> str:
        """Only a marker with digits could pass for a number or a date."""
        return self._unless(self._text(), [text for text in self.form.missing if re.search(r"\d", text)])

    def _reading(self, text: str, body: Expression) -> Expression:
        return with_names(self.dialect, "c", [Named("cell", Expression.of(text), "text")], body)

    def _number(self) -> Expression:
        replacements = cleaning.number_replacements(self.form)
        if self.form.time_format:
            number = self._seconds()
        elif replacements or cleaning.may_end_in_minus(self.form):
            number = self._displayed_number(replacements)
        elif self.dialect.key == "sqlite" and not self.form.trimmed:
            number = Expression.of(self._plain_number(self.cell))
        else:
            number = self._keeping_numbers(Expression.of(self._plain_number(self._text())))
        return without_codes(self.dialect, self.column, number)

    def _plain_number(self, text: str) -> str:
        if self.dialect.key == "sqlite":  # the comparison converts text only if all of it is a number
            return f"CASE WHEN CAST({text} AS NUMERIC) = {text} THEN CAST({text} AS REAL) END"
        if self.dialect.key == "tsql":
            return f"CASE WHEN {text} LIKE '%[0-9]%' THEN TRY_CAST({text} AS FLOAT) END"
        is_number = self.dialect.matches.format(text, f"'{_NUMBER}'")
        return f"CASE WHEN {is_number} THEN {self.dialect.cast(text, 'number')} END"

    def _displayed_number(self, replacements: dict[str, str]) -> Expression:
        text = self._known_text()
        pairs = list(replacements.items())
        # SQLite's parser holds only so many calls inside each other.
        batches = [pairs[start : start + 8] for start in range(0, len(pairs), 8)] or [[]]
        for batch in batches[:-1]:
            text = self._reading(self._replaced(text, batch), Expression.of("c.cell")).on_one_line()
        number = self._plain_number("c.cell")
        if cleaning.may_end_in_minus(self.form):
            negative = self._plain_number("REPLACE(c.cell, '-', '')")
            number = f"CASE WHEN c.cell LIKE '%-' THEN -{negative} ELSE {number} END"
        return self._keeping_numbers(self._reading(self._replaced(text, batches[-1]), Expression.of(number)))

    def _replaced(self, text: str, pairs: list[tuple[str, str]]) -> str:
        for old, new in pairs:
            text = f"REPLACE({text}, {self.dialect.text(old)}, {self.dialect.text(new)})"
        return text

    def _keeping_numbers(self, from_text: Expression) -> Expression:
        """In SQLite, any cell may be a number already, which a cast to text would round."""
        if self.dialect.key != "sqlite":
            return from_text
        before = f"CASE WHEN typeof({self.cell}) <> 'text' THEN {self.cell} ELSE "
        return Expression(from_text.wrapped(before, " END"))

    def _seconds(self) -> Expression:
        """From 09:30, 9:30 pm, 26:00:05.5 or 1 day 02:00:00. A plain number is seconds already."""
        clock = "{} * 3600 + COALESCE(n.n{}, 0) * 60 + COALESCE(n.n{}, 0)".format
        sign = "CASE WHEN c.cell LIKE '-%' THEN -1 ELSE 1 END"
        cases = [f"WHEN c.cell LIKE '%day%' THEN {sign} * n.n1 * 86400 + {clock('COALESCE(n.n2, 0)', 3, 4)}"]
        cases.append(f"WHEN c.cell NOT LIKE '%:%' THEN {self._plain_number('c.cell')}")
        if re.search("[ap午]", self.form.signs.lower()):
            cases += [
                f"WHEN {test} THEN {clock(f'({hour})', 2, 3)}" for test, hour in self._halves_of_day("n.n1")
            ]
        if self.form.time_format == "m:ss":
            cases.append(f"WHEN n.n3 IS NULL THEN {sign} * (n.n1 * 60 + n.n2)")
        cases.append(f"ELSE {sign} * ({clock('n.n1', 2, 3)})")
        body = Expression.of("ROUND(1e6 * CASE", *(f"  {case}" for case in cases), "END) / 1e6")
        text = self._replaced(
            f"LOWER({self._known_text()})", [(".m.", "m"), (".m", "m"), (", ", " "), (",", ".")]
        )
        return self._keeping_numbers(self._reading(text, self._with_numbers(4, "number", body)))

    def _halves_of_day(self, hour: str) -> list[tuple[str, str]]:
        """A test for pm and one for am, each with the hour on the 24-hour clock."""
        return [
            (self._contains(["pm", "下午"]), f"CASE WHEN {hour} < 12 THEN {hour} + 12 ELSE {hour} END"),
            (self._contains(["am", "上午"]), f"CASE WHEN {hour} < 12 THEN {hour} ELSE {hour} - 12 END"),
        ]

    def _contains(self, words: list[str]) -> str:
        return " OR ".join(f"c.cell LIKE {self.dialect.text(f'%{word}%')}" for word in words)

    def _with_numbers(self, n_numbers: int, value_type: ValueType, body: Expression) -> Expression:
        """Names the first runs of digits in the cell. Only for the type "number" do they take in a point."""
        dialect = self.dialect
        if not dialect.replace_all:
            raise InputError(
                f"{dialect.title} cannot read the dates or times of “{self.column.name}” as the file wrote "
                "them. Load them into a typed column and choose typed columns, or use the Python export."
            )
        digits = _DIGITS + "." * (value_type == "number")
        if dialect.key == "sqlite":
            texts = self._peeled(n_numbers)
        else:
            spaced = dialect.replace_all.format("c.cell", f"'[^{digits}]+'", "' '")
            texts = [dialect.word.format(f"TRIM({spaced})", index + 1) for index in range(n_numbers)]
        # Strays must not stop the query, as a cast of 1.2.3 or of a very long number would.
        if value_type == "number" and dialect.key != "sqlite":
            numbers = [self._plain_number(text) for text in texts]
        else:
            texts = texts if dialect.key == "sqlite" else [f"SUBSTR({text}, 1, 9)" for text in texts]
            numbers = [dialect.cast(f"NULLIF({text}, '')", value_type) for text in texts]
        names = [Named(f"n{index}", Expression.of(one), value_type) for index, one in enumerate(numbers, 1)]
        inner = with_names(dialect, "n", names, body)
        if dialect.key != "sqlite":
            return inner
        sets = {"digits": digits, "others": self._other_characters(digits)}
        names = [Named(name, Expression.of(dialect.text(signs)), "text") for name, signs in sets.items()]
        return with_names(dialect, "k", names, inner)

    def _peeled(self, n_numbers: int) -> list[str]:
        """SQLite casts the digits that a text begins with, so each number needs only what precedes it cut."""
        texts = ["ltrim(c.cell, k.others)"]
        while len(texts) < n_numbers:
            texts.append(f"ltrim(ltrim({texts[-1]}, k.digits), k.others)")
        return texts

    def _other_characters(self, digits: str) -> str:
        patterns = "".join(self.form.date_patterns)
        written = re.sub("%.", "", patterns).lower() + self.form.signs.lower() + "."
        if "%b" in patterns:
            written += "éûä"
        if re.search("%p ?%I", patterns):
            written += "上下午"
        return "".join(sign for sign in dict.fromkeys(_BETWEEN_NUMBERS + written) if sign not in digits)

    def _moment(self) -> Expression:
        """ISO text is always read, as that is how a date value looks as text. A zone is dropped."""
        dialect, patterns = self.dialect, cleaning.date_patterns(self.form)
        substring = "SUBSTRING" if dialect.key == "tsql" else "SUBSTR"
        length = f"CASE WHEN {substring}(c.cell, 17, 1) = ':' THEN 19 ELSE 16 END"
        iso = dialect.parse_moment.format(f"UPPER({substring}(c.cell, 1, {length}))")
        is_iso = self._starts_with("dddd-dd-dd")
        if not patterns:
            return self._reading(self._known_text(), Expression.of(f"CASE WHEN {is_iso} THEN {iso} END"))
        if any("%Y%m%d" in pattern for pattern in patterns):
            parts = ("SUBSTR(c.cell, 1, 4)", "'-'", "SUBSTR(c.cell, 5, 2)", "'-'", "SUBSTR(c.cell, 7)")
            dashed = (
                f"CASE WHEN {self._starts_with('dddddddd')} THEN {dialect.joined(*parts)} ELSE c.cell END"
            )
            text = self._reading(self._known_text(), Expression.of(dashed)).on_one_line()
        else:
            text = self._known_text()
        layouts = _layouts(patterns)
        cases = [line for layout, n_times in layouts.items() for line in self._date_case(layout, n_times)]
        if ("Y", "m", "d") not in layouts:
            cases.insert(0, f"WHEN {is_iso} THEN {iso}")
        elif not any("%p" in pattern for pattern in patterns if pattern.startswith("%Y")):
            cases.insert(0, f"WHEN {self._starts_with('dddd-dd-dd[ t]dd:dd')} THEN {iso}")
        body = Expression.of("CASE", *(f"  {case}" for case in cases), "END")
        if any("b" in layout for layout in layouts):
            months = [
                f"  WHEN {self._contains(stems)} THEN {number}"
                for number, stems in enumerate(cleaning.MONTH_STEMS, 1)
            ]
            month = Named("month_number", Expression.of("CASE", *months, "END"), "whole")
            body = with_names(dialect, "b", [month], body)
        n_numbers = max(len(layout) - layout.count("b") + n_times for layout, n_times in layouts.items())
        return self._reading(f"LOWER({text})", self._with_numbers(n_numbers, "whole", body))

    def _starts_with(self, shape: str) -> str:
        """In `shape`, d is a digit."""
        pattern = shape.replace("d", "[0-9]")
        if self.dialect.key == "sqlite":
            return f"c.cell GLOB '{pattern}*'"
        if self.dialect.key == "tsql":
            return f"c.cell LIKE '{pattern}%'"
        return self.dialect.matches.format("c.cell", f"'^{pattern}'")

    def _date_case(self, layout: tuple[str, ...], n_times: int) -> list[str]:
        """WHEN the numbers fit this layout THEN their date."""
        numbered = [part for part in layout if part != "b"]
        at = {part: f"n.n{index}" for index, part in enumerate(numbered, 1)}
        month, day = at.get("m", "b.month_number"), at.get("d", "1")
        tests = [f"{month} BETWEEN 1 AND 12"]
        if "Y" in at:
            year = at["Y"]
            tests.append(f"{year} BETWEEN 1000 AND 9999")
        else:
            short = at["y"]
            century = f"CASE WHEN {short} < {CENTURY_TURN} THEN 2000 WHEN {short} < 100 THEN 1900 ELSE 0 END"
            year = f"{short} + {century}"
            tests.append(f"({short} < 100 OR {short} BETWEEN 1000 AND 9999)")
        if "d" in at:
            last = f"CASE WHEN {month} = 2 THEN 29 WHEN {month} IN (4, 6, 9, 11) THEN 30 ELSE 31 END"
            tests.append(f"{day} BETWEEN 1 AND {last}")
        times = [f"COALESCE(n.n{len(numbered) + index}, 0)" for index in range(1, n_times + 1)]
        tests += [f"{time} < {limit}" for time, limit in zip(times, (24, 60, 60), strict=False)]
        if times and any("%p" in pattern for pattern in cleaning.date_patterns(self.form)):
            halves = " ".join(f"WHEN {test} THEN {hour}" for test, hour in self._halves_of_day(times[0]))
            times[0] = f"CASE {halves} ELSE {times[0]} END"
        fields = [year, month, day, *times, "0", "0", "0"][:6]
        return [f"WHEN {' AND '.join(tests)}", f"  THEN {self.dialect.make_moment.format(', '.join(fields))}"]


def without_codes(dialect: Dialect, column: Column, number: Expression) -> Expression:
    """NULL in place of the numbers, such as -999, that stand for a missing value."""
    for code in column.format.missing_numbers:
        number = Expression(number.wrapped("NULLIF(", f", {dialect.number(code)})"))
    return number


def _layouts(patterns: tuple[str, ...]) -> dict[tuple[str, ...], int]:
    """{a date's parts in order, such as d, m, Y: how many numbers its time has}, the strictest first."""
    layouts: dict[tuple[str, ...], int] = {}
    for pattern in patterns:
        layout = tuple(re.findall("%([dmbYy])", pattern))
        layouts[layout] = max(layouts.get(layout, 0), len(re.findall("%[HIMS]", pattern)))
    order = sorted(layouts, key=lambda layout: ("b" not in layout, -len(layout), layout[0] != "Y"))
    return {layout: layouts[layout] for layout in order}
