"""How one column's text was turned into values, so that a second file can be typed the same way."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal

Kind = Literal["numeric", "categorical", "date", "identifier"]
DateOrder = Literal["dmy", "mdy", "ymd"]
# What a time of two parts, such as 12:30, means. Three parts are always h:mm:ss.
TimeFormat = Literal["h:mm", "m:ss"]

ORDER_NAMES = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}
TIME_FORMAT_NAMES = {"h:mm": "hours and minutes", "m:ss": "minutes and seconds"}
# {sign after a number: the power of ten that it stands for}
MAGNITUDES = {"万": 4, "萬": 4, "亿": 8, "億": 8}


@dataclass(frozen=True)
class ColumnFormat:
    """A mark or an order is None where the column's text did not show one."""

    kind: Kind
    decimal: str | None = None
    thousands: str | None = None
    unit: str | None = None
    date_order: DateOrder | None = None
    # Texts that occurred and counted as missing, besides the blank.
    missing: tuple[str, ...] = ()
    # Every text that means missing here; None stands for the usual ones.
    markers: tuple[str, ...] | None = None
    # {spelling in the file: the label that it joined}
    merged: Mapping[str, str] = field(default_factory=dict)
    # A categorical column's labels, against which a second file's spellings are matched.
    labels: tuple[str, ...] = ()
    trimmed: bool = False
    keep_case: bool = False
    # `labels` run from lowest to highest. Otherwise they are sorted as text.
    ordered: bool = False
    # The numbers are seconds, written as times of day or durations.
    time_format: TimeFormat | None = None
    # Every character in the numbers besides digits, the decimal mark, a leading sign and an exponent.
    signs: str = ""
    # How the dates were written, in strptime's notation; none where all are like 2024-04-03 09:30.
    date_patterns: tuple[str, ...] = ()
    # The heading as written and the column's place in the file (from 1), unless it is just the name.
    header: str | None = None
    position: int | None = None
    # A longer text to show with the name: a survey's question, or a variable label.
    title: str | None = None

    @property
    def missing_numbers(self) -> tuple[float, ...]:
        """The markers that are numbers, such as -999. They match by value, so -999.0 is missing too."""
        return marker_numbers(self.markers or ())

    def number_text(self, value: float) -> str:
        """A number of this column in full, as its users write it: 1,234.5, or 09:30 for a time."""
        if self.time_format:
            return time_text(value, self.time_format)
        return f"{value:,.15g}" if abs(value) >= 10_000 else f"{value:.15g}"

    def changes(self) -> str:
        """A sentence on how the values differ from the file's text; empty where they don't."""
        steps = []
        if self.trimmed:
            steps.append("stray spaces were removed")
        if self.time_format:
            steps.append(f"times were read as {TIME_FORMAT_NAMES[self.time_format]}, and counted in seconds")
        elif self.unit:
            steps.append(f"the unit “{self.unit}” was removed")
        steps += [
            f"“{sign}” was read as × {10**power:,}"
            for sign, power in MAGNITUDES.items()
            if sign in self.signs
        ]
        if self.thousands:
            steps.append(f"the thousands mark “{self.thousands}” was removed")
        if self.decimal == ",":
            steps.append("the comma was read as the decimal mark")
        if self.date_order in ("dmy", "mdy"):
            steps.append(f"dates were read {ORDER_NAMES[self.date_order]}")
        steps += [f"“{spelling}” became “{label}”" for spelling, label in self.merged.items()]
        if self.missing:
            steps.append(", ".join(f"“{marker}”" for marker in self.missing) + " counted as missing")
        sentence = "; ".join(steps)
        return sentence and f"{sentence[0].upper()}{sentence[1:]}."


def marker_numbers(markers: Iterable[str]) -> tuple[float, ...]:
    return tuple(float(marker) for marker in markers if re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", marker))


def time_text(value: float, time_format: TimeFormat, with_seconds: bool = False) -> str:
    """Reads back as the same number in that format."""
    minutes, microseconds = divmod(round(abs(value) * 1e6), 60_000_000)
    hours, minutes = divmod(minutes, 60)
    seconds = f"{microseconds / 1e6:09.6f}".rstrip("0").removesuffix(".")
    if time_format == "m:ss":
        text = f"{hours}:{minutes:02}:{seconds}" if hours else f"{minutes}:{seconds}"
    else:
        text = f"{hours:02}:{minutes:02}" + (f":{seconds}" if microseconds or with_seconds else "")
    return f"-{text}" if value < 0 else text
