"""Functions that the Python export copies, each only where a column needs it.

They use nothing but the standard library, each other, and the constants that `python.py` writes out.
"""

import re
import unicodedata
from datetime import datetime, timedelta
from math import isfinite
from typing import Any

from explorer.data.date_parts import PART_LABELS
from explorer.export.cleaning import MONTH_STEMS
from explorer.table.cells import SPACES
from explorer.table.dates import CENTURY_TURN


def _cell(row: dict, name: str, heading: str = "", hidden_by: str = "") -> Any:
    """Headings may have stray spaces. Of columns with one heading, csv.DictReader keeps only the last."""
    if hidden_by and hidden_by not in row and all(isinstance(cell, str) for cell in row.values()):
        raise KeyError(f"{name!r} shares its heading with {hidden_by!r}: give the reader these fieldnames")
    if name in row:
        return row[name]
    by_words = {tuple(str(key).strip(SPACES).split()): cell for key, cell in row.items()}
    for words in (tuple(name.split()), tuple(heading.split()) if heading else None):
        if words in by_words:
            return by_words[words]
    raise KeyError(name)


def _text(cell: Any, missing: list[str]) -> str | None:
    """The cell as trimmed text, or None if it is missing. A float32 prints its shortest digits."""
    text = str(cell).strip(SPACES)
    is_null = cell is None or (not isinstance(cell, str) and text in ("nan", "NaT", "<NA>"))
    return None if is_null or not text or text in missing else text


def _check_is_gap(text: str, wanted: str, lenient: bool) -> None:
    """A dash or the like is a gap. Other text is a mistake, unless training was full of such gaps."""
    if not lenient and not re.fullmatch(r"(?i)[-–—－./]+|n\.?/?a\.?|null|[-+]?∞", text):
        raise ValueError(f"{text!r} is not {wanted}")


def _label(cell: Any, missing: list[str], labels: list[str], keep_case: bool = False) -> str | None:
    """The training file's spelling of a category. A new one is returned as it is."""
    if isinstance(cell, datetime):
        cell = str(cell).removesuffix(" 00:00:00") if cell == cell else None
    elif isinstance(cell, float) and cell.is_integer():
        cell = int(cell)
    if isinstance(cell, str) and cell in labels:
        return cell
    if (text := _text(cell, [marker for marker in missing if marker not in labels])) is None:
        return None
    if text in labels or re.fullmatch(r"0\d+", text):
        return text
    alike = [label for label in labels if _likeness(label, keep_case) == _likeness(text, keep_case)]
    return alike[0] if len(alike) == 1 else text


def _likeness(text: str, keep_case: bool) -> Any:
    """Equal for spellings of one label, such as Yes and yes, or 1, 1.0 and True."""
    text = re.sub(r"[^\S\t\r\n]+", " ", text.strip(SPACES)).replace("\r\n", "\n")
    if re.fullmatch(r"-?[0-9]{1,15}([.,][0-9]+)?", text) and not re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", text):
        return float(text.replace(",", "."))
    loose = re.sub(r"(?<=[^\W\d])\.$", "", unicodedata.normalize("NFKC", text).casefold())
    return {"true": 1, "false": 0}.get(
        text.lower(), unicodedata.normalize("NFC", text) if keep_case else loose
    )


def _number(
    cell: Any, missing: list[str], replace: Any = (), codes: Any = (), lenient: bool = False
) -> float | None:
    """`replace` turns a displayed number into a plain one. `codes` stand for a missing value."""
    if (text := _text(cell, missing)) is None:
        return None
    if isinstance(cell, timedelta):
        return cell.total_seconds()
    plain = text if isinstance(cell, str) else {"True": "1", "False": "0"}.get(text, text)
    for old in replace if isinstance(cell, str) else ():
        plain = plain.replace(old, replace[old])
    try:
        number = -float(plain[:-1]) if plain.endswith("-") else float(plain)
    except ValueError:
        _check_is_gap(text, "a number", lenient)
        return None
    return number if isfinite(number) and number not in codes else None


def _seconds(
    cell: Any, missing: list[str], two_parts: str, codes: Any = (), lenient: bool = False
) -> float | None:
    """A time of day or a duration. `two_parts` says what 12:30 means. A plain number is seconds."""
    text = unicodedata.normalize("NFKC", _text(cell, missing) or "").lower().replace(",", ".")
    found = re.search(
        r"(?:(-?\d+) days?\.? \+?)?([-−])?\D*?(\d+):(\d\d(?:\.\d+)?)(?::(\d\d(?:\.\d+)?))?", text
    )
    if not found:
        return _number(cell, missing, (), codes, lenient)
    days, minus, first, second, third = found.groups()
    if two_parts == "m:ss" and third is None and not re.search("m|午", text):
        seconds = int(first) * 60 + float(second)
    else:
        seconds = _hour(int(first), text) * 3600 + float(second) * 60 + float(third or 0)
    return round((int(days or 0) * 86_400 + (-seconds if minus else seconds)) * 1e6) / 1e6


def _hour(hour: int, text: str) -> int:
    """On the 24-hour clock."""
    half = re.search(r"[\d ]([ap])\.?m|([上下])午", text)
    return hour % 12 + 12 * ((half[1] or half[2]) in "p下") if half else hour


def _date(cell: Any, missing: list[str], order: str = "", lenient: bool = False) -> int | None:
    """Seconds since 1970, by the time on the clock. `order` is that of day, month and year in 03/04/2024."""
    if (text := _text(cell, missing)) is None:
        return None
    plain = unicodedata.normalize("NFKC", text).lower()
    time = re.search(r"(\d\d?)[:时](\d\d?)分?(?::?(\d\d))?", plain)
    hour, minute, second = (int(part or 0) for part in time.groups()) if time else (0, 0, 0)
    try:
        day = _day(plain[: time.start()] if time else plain, order)
        moment = day.replace(hour=_hour(hour, plain), minute=minute, second=second)
    except (ValueError, KeyError):
        _check_is_gap(text, "a date", lenient)
        return None
    return (moment - datetime(1970, 1, 1)) // timedelta(seconds=1)


def _date_part(seconds: int | None, part: Any) -> str | int | None:
    if seconds is None:
        return None
    moment = datetime(1970, 1, 1) + timedelta(seconds=seconds)
    if part == "hour":
        return moment.hour
    return PART_LABELS[part][moment.month - 1 if part == "month" else moment.weekday()]


def _day(text: str, order: str) -> datetime:
    numbers = re.findall(r"\d+", re.sub(r"^(\d{4})(\d\d)(\d\d)", r"\1-\2-\3", text))
    named = [month for month, stems in enumerate(MONTH_STEMS, 1) if any(stem in text for stem in stems)]
    if numbers and (len(numbers[0]) == 4 or re.search("[年년]", text)):
        order = "yd" if named else "ymd"[: len(numbers)]
    elif named or len(numbers) == 2:
        order = ("dy" if named else "my")[-len(numbers) :]
    parts = {"d": 1, "m": named[-1] if named else 0}
    parts |= dict(zip(order[: len(numbers)], map(int, numbers), strict=True))
    century = 2000 if parts["y"] < CENTURY_TURN else 1900 if parts["y"] < 100 else 0
    return datetime(century + parts["y"], parts["m"], parts["d"])
