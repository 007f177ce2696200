"""SQL that reads dates and times as a file wrote them, by picking out the numbers in the text."""

import re
from collections.abc import Sequence

from explorer.base.errors import InputError
from explorer.export import cleaning
from explorer.export.dialects import Dialect, ValueType
from explorer.export.sql_cells import TextCell
from explorer.export.sql_syntax import Expression
from explorer.table.dates import CENTURY_TURN

_DIGITS = "0123456789"
_BETWEEN_NUMBERS = " -+/:.,'abcdefghijklmnopqrstuvwxyz"
# Afterwards, a point can only begin a fraction of a second.
_TIME_MARKS = [(".m.", "m"), (".m", "m"), (", ", " "), (",", ".")]

Layout = tuple[str, ...]  # a date's parts in order, as strptime's letters: d, m or b, and Y or y


def seconds(cell: TextCell) -> Expression:
    """From 09:30, 9:30 pm, 26:00:05.5 or 1 day 02:00:00. A plain number is seconds already."""
    text = cell.name_text(cell.replaced(f"LOWER({cell.unless_missing()})", _TIME_MARKS))
    first, second, third, fourth = _numbers_in(cell, text, 4, "number")
    clock = "{} * 3600 + COALESCE({}, 0) * 60 + COALESCE({}, 0)".format
    sign = f"CASE WHEN {text} LIKE '-%' THEN -1 ELSE 1 END"
    after_days = clock(f"COALESCE({second}, 0)", third, fourth)
    cases = [
        f"WHEN {text} LIKE '%day%' THEN {sign} * {first} * 86400 + {after_days}",
        f"WHEN {text} NOT LIKE '%:%' THEN {cell.plain_number(text)}",
    ]
    if re.search("[mM午]", cell.form.signs):
        halves = _halves_of_day(cell.dialect, text, first)
        cases += [f"WHEN {test} THEN {clock(hour, second, third)}" for test, hour in halves]
    if cell.form.time_format == "m:ss":
        cases.append(f"WHEN {third} IS NULL THEN {sign} * ({first} * 60 + {second})")
    cases.append(f"ELSE {sign} * ({clock(first, second, third)})")
    return cell.keeping_numbers(Expression(_case(cases).wrapped("ROUND(1e6 * ", ") / 1e6")))


def moment(cell: TextCell) -> Expression:
    """ISO text is always read, as that is how a date value looks as text. A zone is dropped."""
    dialect = cell.dialect
    patterns = cleaning.date_patterns(cell.form)
    if not patterns:
        text = cell.name_text(cell.unless_missing())
        return Expression.of(f"CASE {_iso_case(dialect, text, 'dddd-dd-dd')} END")
    text = cell.name_text(f"LOWER({cell.unless_missing()})")
    if any("%Y%m%d" in pattern for pattern in patterns):
        text = cell.name_text(_with_dashes(dialect, text))
    layouts = _layouts(patterns)
    n_numbers = max(len(layout) - layout.count("b") + n_times for layout, n_times in layouts.items())
    numbers = _numbers_in(cell, text, n_numbers, "whole")
    month = _named_month(cell, text) if any("b" in layout for layout in layouts) else ""
    cases = []
    if ("Y", "m", "d") not in layouts:
        cases.append(_iso_case(dialect, text, "dddd-dd-dd"))
    elif not any("%p" in pattern for pattern in patterns if pattern.startswith("%Y")):
        cases.append(_iso_case(dialect, text, "dddd-dd-dd[ t]dd:dd"))
    for layout, n_times in layouts.items():
        unused = iter(numbers)
        parts = {part: month if part == "b" else next(unused) for part in layout}
        tests, fields = _day(parts)
        times = [f"COALESCE({next(unused)}, 0)" for _ in range(n_times)]
        tests += [f"{time} < {limit}" for time, limit in zip(times, (24, 60, 60), strict=False)]
        if times and any("%p" in pattern for pattern in patterns):
            halves = [f"WHEN {test} THEN {hour}" for test, hour in _halves_of_day(dialect, text, times[0])]
            times[0] = _case([*halves, f"ELSE {times[0]}"]).on_one_line()
        made = dialect.make_moment.format(", ".join([*fields, *times, "0", "0", "0"][:6]))
        cases += [f"WHEN {' AND '.join(tests)}", f"  THEN {made}"]
    return _case(cases)


def _case(lines: list[str]) -> Expression:
    return Expression.of("CASE", *(f"  {line}" for line in lines), "END")


def _layouts(patterns: Sequence[str]) -> dict[Layout, int]:
    """{layout: how many numbers its time of day has}, the strictest first."""
    layouts: dict[Layout, int] = {}
    for pattern in patterns:
        layout = tuple(re.findall("%([dmbYy])", pattern))
        layouts[layout] = max(layouts.get(layout, 0), len(re.findall("%[HIMS]", pattern)))
    order = sorted(layouts, key=lambda layout: ("b" not in layout, -len(layout), layout[0] != "Y"))
    return {layout: layouts[layout] for layout in order}


def _day(parts: dict[str, str]) -> tuple[list[str], list[str]]:
    """The tests that the parts make a date, and its year, month and day."""
    month = parts.get("m") or parts["b"]
    year = parts.get("Y") or parts["y"]
    tests = [f"{month} BETWEEN 1 AND 12", f"{year} BETWEEN 1000 AND 9999"]
    if "y" in parts:
        tests[-1] = f"({year} < 100 OR {tests[-1]})"
        year += f" + CASE WHEN {year} < {CENTURY_TURN} THEN 2000 WHEN {year} < 100 THEN 1900 ELSE 0 END"
    if "d" in parts:
        last = f"CASE WHEN {month} = 2 THEN 29 WHEN {month} IN (4, 6, 9, 11) THEN 30 ELSE 31 END"
        tests.append(f"{parts['d']} BETWEEN 1 AND {last}")
    return tests, [year, month, parts.get("d", "1")]


def _iso_case(dialect: Dialect, text: str, shape: str) -> str:
    substring = "SUBSTRING" if dialect.key == "tsql" else "SUBSTR"
    length = f"CASE WHEN {substring}({text}, 17, 1) = ':' THEN 19 ELSE 16 END"
    parsed = dialect.parse_moment.format(f"UPPER({substring}({text}, 1, {length}))")
    return f"WHEN {_starts_with(dialect, text, shape)} THEN {parsed}"


def _with_dashes(dialect: Dialect, text: str) -> str:
    """20240403 as 2024-04-03."""
    dashed = dialect.joined(
        f"SUBSTR({text}, 1, 4)", "'-'", f"SUBSTR({text}, 5, 2)", "'-'", f"SUBSTR({text}, 7)"
    )
    return f"CASE WHEN {_starts_with(dialect, text, 'dddddddd')} THEN {dashed} ELSE {text} END"


def _starts_with(dialect: Dialect, text: str, shape: str) -> str:
    """In `shape`, d is a digit."""
    pattern = shape.replace("d", "[0-9]")
    if dialect.key == "sqlite":
        return f"{text} GLOB '{pattern}*'"
    if dialect.key == "tsql":
        return f"{text} LIKE '{pattern}%'"
    return dialect.matches.format(text, f"'^{pattern}'")


def _contains(dialect: Dialect, text: str, words: Sequence[str]) -> str:
    return " OR ".join(f"{text} LIKE {dialect.text(f'%{word}%')}" for word in words)


def _named_month(cell: TextCell, text: str) -> str:
    cases = [
        f"WHEN {_contains(cell.dialect, text, stems)} THEN {month}"
        for month, stems in enumerate(cleaning.MONTH_STEMS, 1)
    ]
    return cell.name({"month_number": _case(cases)}, "whole")[0]


def _halves_of_day(dialect: Dialect, text: str, hour: str) -> list[tuple[str, str]]:
    """A test for pm and one for am, each with the hour on the 24-hour clock."""
    return [
        (_contains(dialect, text, ["pm", "下午"]), f"CASE WHEN {hour} < 12 THEN {hour} + 12 ELSE {hour} END"),
        (_contains(dialect, text, ["am", "上午"]), f"CASE WHEN {hour} < 12 THEN {hour} ELSE {hour} - 12 END"),
    ]


def _numbers_in(cell: TextCell, text: str, n_numbers: int, value_type: ValueType) -> list[str]:
    """Names for the first runs of digits in the text. Only for the type "number" do they take in a point."""
    dialect = cell.dialect
    if not dialect.replace_all:
        raise InputError(
            f"{dialect.title} cannot read the dates or times of “{cell.column.name}” as the file wrote "
            "them. Load them into a typed column and choose typed columns, or use the Python export."
        )
    digits = _DIGITS + "." * (value_type == "number")
    if dialect.key == "sqlite":
        numbers = [
            dialect.cast(f"NULLIF({rest}, '')", value_type) for rest in _rests(cell, text, digits, n_numbers)
        ]
    else:
        spaced = cell.name_text("TRIM(" + dialect.replace_all.format(text, f"'[^{digits}]+'", "' '") + ")")
        words = [dialect.word.format(spaced, index + 1) for index in range(n_numbers)]
        # A stray must not stop the query, as a cast of 1.2.3 or of a very long number would.
        numbers = [
            cell.plain_number(word)
            if value_type == "number"
            else dialect.cast(f"NULLIF(SUBSTR({word}, 1, 9), '')", "whole")
            for word in words
        ]
    return cell.name({f"n{position}": one for position, one in enumerate(numbers, 1)}, value_type)


def _rests(cell: TextCell, text: str, digits: str, n_numbers: int) -> list[str]:
    """The text from each run of digits on. SQLite has no patterns, but casts the digits at a text's start."""
    patterns = "".join(cell.form.date_patterns)
    written = re.sub("%.", "", patterns) + cell.form.signs + "éûä" * ("%b" in patterns)
    written += "上下午" * bool(re.search("%p ?%I", patterns))
    others = "".join(sign for sign in dict.fromkeys(_BETWEEN_NUMBERS + written.lower()) if sign not in digits)
    digits, others = cell.name({"digits": f"'{digits}'", "others": cell.dialect.text(others)}, "text")
    rests = [f"ltrim({text}, {others})"]
    while len(rests) < n_numbers:
        rests.append(f"ltrim(ltrim({rests[-1]}, {digits}), {others})")
    return rests
