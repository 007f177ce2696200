"""Dates in their usual spellings, with one order of day and month for a whole column."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.table.cells import any_true
from explorer.table.formats import DateOrder
from explorer.table.numbers import matches, plain_signs
from explorer.table.times import clock_hours, part_numbers

MONTH_NAMES = (
    "jan january januar janv janvier ene enero",
    "feb february februar févr février febrero",
    "mar march mär mrz märz mars marzo",
    "apr april avr avril abr abril",
    "may mai mayo",
    "jun june juni juin junio",
    "jul july juli juil juillet julio",
    "aug august août ago agosto",
    "sep sept september septembre septiembre",
    "oct october okt oktober octobre octubre",
    "nov november novembre noviembre",
    "dec december dez dezember déc décembre dic diciembre",
)
MONTHS = {name: number for number, names in enumerate(MONTH_NAMES, start=1) for name in names.split()}

YEAR = r"(?P<year>[12]\d{3}|9999)"
ANY_YEAR = r"(?P<year>\d{4}|\d\d)"
DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|er)?"
MONTH = r"(?P<month>\d\d?)"
NAME = "(?P<month>" + "|".join(MONTHS) + r")\.?"
WEEKDAY = r"(?:(?P<weekday>(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*)\.?,? )?"
TIME = (
    r"(?:(?:t|,? +)(?P<early>上午|下午)? ?(?P<hour>\d\d?)[:时](?P<minute>\d\d?)分?"
    r"(?::?(?P<second>\d\d(?:\.\d+)?)秒?)? ?(?P<half>[ap]m)? ?(?P<zone>z|utc|gmt|[-+]\d\d(?::?\d\d)?)?)?"
)
# Excel's short form of a month: Jan-24.
MONTH_AND_YEAR = rf"{NAME}(?:-| ?')(?P<year>\d\d)"
CLEAR_SPELLINGS = (
    rf"{YEAR}[-/.] ?{MONTH}[-/.] ?{DAY}",
    rf"{ANY_YEAR} ?[年년] ?{MONTH} ?[月월](?: ?{DAY} ?[日号號일]?)?",
    rf"{DAY}(?:\.? | de |[-/.])?{NAME}(?:,? | de |[-/])?{ANY_YEAR}",
    rf"{NAME}[- /]{DAY}(?:,? |[-/,]){ANY_YEAR}",
    rf"{YEAR}[- /]{NAME}[- /]{DAY}",
    rf"{NAME}[- ]{YEAR}",
    MONTH_AND_YEAR,
    rf"{YEAR}[-/](?P<month>\d\d)",
    rf"(?P<month>\d\d)/{YEAR}",
    rf"{YEAR}(?P<month>\d\d)(?P<day>\d\d)",
)
# Read as day, month, year here, and swapped for the other orders. 1.2.10 is a version, not a date.
OPEN_SPELLINGS = (
    rf"{DAY}[-/]{MONTH}[-/]{ANY_YEAR}",
    rf"{DAY}\. ?{MONTH}\. ?{YEAR}",
    r"(?P<day>\d\d)\.(?P<month>\d\d)\.(?P<year>\d\d)",
)
# Cheap to test, and true of every spelling above.
COULD_BE_DATE = (
    r"\d[-/.] ?\d|\d ?[年년]|^\d{8}\b|(?i:" + "|".join(sorted({name[:3] for name in MONTHS})) + r").*\d\d"
)
# Two digits name a year from 1950 to 2049. Near the turn, either century may be meant.
CENTURY_TURN = 50
NEAR_THE_TURN = range(30, 69)
DIRECTIVES = {
    "weekday": "%a",
    "day": "%d",
    "hour": "%H",
    "minute": "%M",
    "early": "%p",
    "half": "%p",
    "zone": "%z",
}
MOST_SHAPES = 500
NOT_A_DATE = np.datetime64("NaT", "us")


@dataclass(frozen=True)
class Dates:
    values: np.ndarray
    order: DateOrder | None = None
    # A text that another order, which fits the column as well, would read differently.
    doubtful: str | None = None
    several_zones: bool = False
    doubtful_century: int | None = None  # the index of a text whose year of two digits is near the turn


def parse_dates(texts: pa.Array, order: DateOrder | None, likely: DateOrder) -> Dates:
    """Uses `order`, or else the one that fits the most texts, with `likely` winning a tie."""
    texts = pc.utf8_lower(plain_signs(texts))
    clear, clear_zones = _fields(texts, CLEAR_SPELLINGS)
    unclear, zones = _fields(texts, OPEN_SPELLINGS)
    values = _dates(*clear)
    several_zones = len(clear_zones | zones) > 1
    is_open = unclear[0] >= 0
    if not is_open.any():
        return Dates(values, None, None, several_zones, _near_the_turn(clear[0], values))
    last, middle, first, time = unclear
    readings: dict[DateOrder, np.ndarray] = {
        "dmy": _dates(last, middle, first, time),
        "mdy": _dates(last, first, middle, time),
        "ymd": _dates(first, middle, last, time),
    }
    counts = {name: np.count_nonzero(~np.isnat(dates)) for name, dates in readings.items()}
    best = [order] if order else [name for name in readings if counts[name] == max(counts.values())]
    # Nobody puts the month first between dots, and a year in front shows by varying less than the day.
    if "dmy" in best and any_true(pc.match_substring_regex(texts, r"^\d\d?\.")):
        best = ["dmy", "ymd"] if "ymd" in best and len(set(first)) < len(set(last)) else ["dmy"]
    chosen = likely if likely in best else best[0]
    values[is_open] = readings[chosen][is_open]
    differs = np.any([readings[name].view("i8") != readings[chosen].view("i8") for name in best], axis=0)
    doubtful = texts[int(differs.argmax())].as_py() if differs.any() else None
    years = np.where(is_open, first if chosen == "ymd" else last, clear[0])
    return Dates(values, chosen, doubtful, several_zones, _near_the_turn(years, values))


def date_patterns(texts: pa.Array, order: DateOrder | None) -> tuple[str, ...]:
    """The spellings of these dates in strptime's notation; none if all are like 2024-04-03 09:30."""
    texts = plain_signs(texts)
    if matches(texts, r"^\d{4}-\d\d-\d\d([ T]\d\d:\d\d(:\d\d(\.\d+)?)?)?$").all():
        return ()
    shapes = pc.replace_substring_regex(texts, "[0-9]", "0")
    examples = texts.take(pc.index_in(shapes.unique()[:MOST_SHAPES], shapes)).to_pylist()
    return tuple(dict.fromkeys(filter(None, (_pattern(text, order) for text in examples))))


def _pattern(text: str, order: DateOrder | None) -> str | None:
    for spelling in (*CLEAR_SPELLINGS, *OPEN_SPELLINGS):
        if match := re.fullmatch(f"{WEEKDAY}{spelling}{TIME}", text, re.IGNORECASE):
            parts = [name for name, part in match.groupdict().items() if part]
            meant = {}
            if spelling in OPEN_SPELLINGS:
                meant = {"mdy": {"day": "month", "month": "day"}, "ymd": {"day": "year", "year": "day"}}.get(
                    order or "", {}
                )
            for name in sorted(parts, key=match.start, reverse=True):
                directive = _directive(meant.get(name, name), match[name])
                text = text[: match.start(name)] + directive + text[match.end(name) :]
            return text.replace("%H", "%I") if "%p" in text else text
    return None


def _directive(part: str, text: str) -> str:
    if part == "year":
        return "%Y" if len(text) == 4 else "%y"
    if part == "month":
        return "%m" if text.isdigit() else "%b"
    if part == "second":
        return "%S.%f" if "." in text else "%S"
    return DIRECTIVES[part]


def _near_the_turn(years: np.ndarray, values: np.ndarray) -> int | None:
    near = np.isin(years, NEAR_THE_TURN) & ~np.isnat(values)
    return int(near.argmax()) if near.any() else None


def _fields(texts: pa.Array, spellings: tuple[str, ...]) -> tuple[np.ndarray, set[str]]:
    """Rows of year, month, day and microsecond of the day, -1 where nothing fits; and the zones seen."""
    fields = np.full((4, len(texts)), -1, dtype=np.int64)
    zones: set[str] = set()
    rest = np.flatnonzero(matches(texts, COULD_BE_DATE))
    for spelling in spellings:
        pattern = f"^{WEEKDAY}{spelling}{TIME}$"
        if len(rest) and (fits := matches(texts.take(rest), pattern)).any():
            parts = pc.extract_regex(texts.take(rest[fits]), pattern)
            day = (
                part_numbers(parts.field("day"), blank="1")
                if "day" in parts.type.names
                else np.ones(len(parts))
            )
            fields[:, rest[fits]] = (
                part_numbers(parts.field("year")),
                _month(parts.field("month")),
                day,
                _time(parts),
            )
            zones |= set(parts.field("zone").unique().to_pylist()) - {""}
            rest = rest[~fits]
    return fields, zones


def _month(texts: pa.Array) -> np.ndarray:
    months = texts.dictionary_encode()
    numbers = [MONTHS.get(text) or int(text) for text in months.dictionary.to_pylist()]
    return np.array(numbers)[np.asarray(months.indices)]


def _time(parts: pa.StructArray) -> np.ndarray:
    hour, minute, second = (part_numbers(parts.field(name)) for name in ("hour", "minute", "second"))
    half = pc.binary_join_element_wise(parts.field("early"), parts.field("half"), "")
    valid = (hour < 24) & (minute < 60) & (second < 61)
    hour = clock_hours(hour, half)
    return np.where(valid, np.rint((hour * 3600 + minute * 60 + second) * 1e6), -1)


def _dates(year: np.ndarray, month: np.ndarray, day: np.ndarray, time: np.ndarray) -> np.ndarray:
    valid = (year >= 0) & (month >= 1) & (month <= 12) & (day >= 1) & (time >= 0)
    year = np.where(year < CENTURY_TURN, year + 2000, np.where(year < 100, year + 1900, year))
    months = ((year - 1970) * 12 + month - 1).astype("datetime64[M]")
    days = months.astype("datetime64[D]") + (day - 1).astype("timedelta64[D]")
    valid &= days.astype("datetime64[M]") == months
    return np.where(valid, days.astype("datetime64[us]") + time.astype("timedelta64[us]"), NOT_A_DATE)
