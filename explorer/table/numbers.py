"""Numbers as they are displayed: decimal commas, thousands marks, currency and percent."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.table.cells import any_true, cast_all
from explorer.table.formats import MAGNITUDES, TimeFormat
from explorer.table.values import EXACT_INTEGERS

SIGNS = "$€£¥₹₩₽₺₪฿元円%‰"
WORDS = (
    "US$",
    "HK$",
    "NT$",
    "R$",
    "A$",
    "C$",
    "USD",
    "EUR",
    "GBP",
    "CHF",
    "CNY",
    "RMB",
    "JPY",
    "zł",
    "Kč",
    "kr",
)
UNIT = "(?:[" + SIGNS + "]|" + "|".join(word.replace("$", r"\$") for word in WORDS) + ")"
MAGNITUDE = "(?:万亿|[" + "".join(MAGNITUDES) + "])"
AROUND_DIGITS = SIGNS + "".join(MAGNITUDES) + "".join(WORDS) + "+-() "
# A single letter needs its space: "5g" and "5m" are as often names.
MEASURE = r"( ?(kg|mg|lbs?|km|cm|mm|ml|m²|°[CF]|℃|kWh|min|(hour|day|week|month|year)s?)| [gmlsh])$"
# Cheap to test, and true of every number.
COULD_BE_NUMBER = rf"^([^A-Za-z]|{UNIT})"
# Leading zeros, a telephone's plus or more digits than a float holds make a code and not a quantity.
CODE = r"^(0\d+|\+\d{10,}|-?\d{16,})$"
LONG_NUMBER = 1e15
INFINITY = r"(?i)^[-+]?(inf|infinity|∞)$"
PLAIN_SIGNS = str.maketrans("０１２３４５６７８９．，－＋％：／￥＄−’", "0123456789.,-+%:/¥$-'")


def _pattern(decimal: str, thousands: str) -> str:
    grouped = "|".join(rf"[1-9]\d{{0,2}}(?:[{mark}]\d{{3}})+" for mark in (thousands, " ", "'"))
    lakhs = r"|[1-9]\d?(?:,\d\d)+,\d{3}" if decimal == "." else ""
    digits = rf"(?:(?:\d+|{grouped}{lakhs})(?:[{decimal}]\d*)?|[{decimal}]\d+)"
    digits += rf"(?:[eE][-+]?\d+| ?{MAGNITUDE})?"
    amount = rf"(?:{UNIT} ?{digits}|{digits}(?: ?{UNIT})?)"
    return rf"^(?:[-+]?{amount}|{UNIT} ?-{digits}|{amount}-|\({amount}\)|{UNIT} ?\({digits}\))$"


PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}


@dataclass(frozen=True)
class DecimalHint:
    """The mark to assume where a column leaves it open, as one with only 1,234 does."""

    mark: str = "."
    # The file's other numbers show it.
    shown: bool = False
    # The cells are separated by commas, so 1.234 needs no second thought.
    point_is_usual: bool = True


@dataclass(frozen=True)
class Numbers:
    # NaN where the text is no number.
    values: np.ndarray
    decimal: str | None = None
    thousands: str | None = None
    # "" stands for numbers without a unit.
    units: tuple[str, ...] = ()
    # A text that the other decimal mark or time format would read differently, where nothing settled it.
    doubtful: str | None = None
    signs: str = ""
    time_format: TimeFormat | None = None


def plain_signs(texts: pa.Array) -> pa.Array:
    """Full-width digits, the true minus and no-break spaces as their ASCII kin."""
    if not any_true(pc.invert(pc.string_is_ascii(texts))):
        return texts
    texts = pc.replace_substring_regex(texts, "[\u00a0\u202f\u2009\u3000]", " ")
    if any_true(pc.match_substring_regex(texts, "[" + "".join(map(chr, PLAIN_SIGNS)) + "]")):
        return pa.array([text and text.translate(PLAIN_SIGNS) for text in texts.to_pylist()], pa.string())
    return texts


def matches(texts: pa.Array, pattern: str) -> np.ndarray:
    return np.asarray(pc.match_substring_regex(texts, pattern).fill_null(False), dtype=bool)


def decimal_hint(sample: pa.Array, separator: str | None) -> DecimalHint:
    """From cells of all columns. Spreadsheets separate with semicolons where the comma is decimal."""
    sample = plain_signs(sample)
    point, comma = (matches(sample, PATTERNS[mark]) for mark in ".,")
    shows_point = (point & ~comma).any()
    shows_comma = (comma & ~point).any()
    if shows_point != shows_comma and not (shows_comma and separator == ","):
        return DecimalHint("." if shows_point else ",", shown=True, point_is_usual=bool(shows_point))
    is_usual = separator in (",", None) and (shows_point or not shows_comma)
    return DecimalHint("," if separator == ";" else ".", point_is_usual=bool(is_usual))


def parse_numbers(texts: pa.Array, hint: DecimalHint, decimal: str | None) -> Numbers:
    """One decimal mark serves the whole column: `decimal`, or else the one that fits more texts."""
    written = texts
    texts, measure = _without_measure(plain_signs(texts))
    fits = {mark: matches(texts, pattern) for mark, pattern in PATTERNS.items()}
    is_open = decimal is None and fits["."].sum() == fits[","].sum()
    mark = decimal or (hint.mark if is_open else max(fits, key=lambda mark: fits[mark].sum()))
    numbers = texts.filter(fits[mark])
    digits = pc.utf8_trim(numbers, AROUND_DIGITS)
    values = np.full(len(texts), np.nan)
    thousands = [sign for sign in ".,' " if sign != mark and any_true(pc.match_substring(digits, sign))]
    values[fits[mark]] = _amounts(digits, mark, thousands, numbers) * _signs(numbers)
    unsure = is_open and not hint.shown
    doubts = numbers.filter(matches(digits, "," if hint.point_is_usual and mark == "." else "[.,]"))
    return Numbers(
        values,
        decimal=mark if any_true(pc.match_substring(digits, mark)) or {".", ","} & {*thousands} else None,
        thousands=thousands[0] if thousands else None,
        units=measure or _units(numbers),
        doubtful=doubts[0].as_py() if unsure and len(doubts) else None,
        signs=signs_in(written.filter(fits[mark]), mark),
    )


def signs_in(texts: pa.Array, marks: str) -> str:
    """The characters in numbers besides digits, `marks`, a leading sign and an exponent."""
    rests = pc.replace_substring_regex(texts, rf"^[-+]|[0-9{marks}]+([eE][-+]?[0-9]+)?", "").unique()
    return "".join(sorted(set("".join(rests.to_pylist()))))


def _without_measure(texts: pa.Array) -> tuple[pa.Array, tuple[str, ...]]:
    """Takes off a unit of measure if every text is a number with that unit: "10+ years" is a label."""
    known = texts.drop_null()
    found = re.search(MEASURE, known[0].as_py()) if len(known) else None
    if not found:
        return texts, ()
    unit = found[1].strip()
    suffix = re.escape(unit) if len(unit) == 1 else re.escape(unit.removesuffix("s")) + "s?"
    if not matches(known, rf"^-?\d[\d.,' ]*{suffix}$").all():
        return texts, ()
    return pc.replace_substring_regex(texts, f" ?{suffix}$", ""), (unit,)


def _amounts(digits: pa.Array, decimal: str, thousands: list[str], numbers: pa.Array) -> np.ndarray:
    for sign in thousands:
        digits = pc.replace_substring(digits, sign, "")
    digits = pc.replace_substring(digits, decimal, ".")
    if matches(numbers, MAGNITUDE).any():
        # As an exponent, since 53.2 * 10,000 need not be 532,000 in floats.
        powers = sum(matches(numbers, sign) * power for sign, power in MAGNITUDES.items())
        digits = pc.if_else(
            powers > 0, pc.binary_join_element_wise(digits, pa.array(powers).cast(pa.string()), "e"), digits
        )
    return np.asarray(digits.cast(pa.float64()))


def _signs(numbers: pa.Array) -> np.ndarray:
    """Accountants write a negative amount in brackets, or with the minus last."""
    return np.where(matches(numbers, r"^[^\d]*[-(]|-$"), -1.0, 1.0)


def _units(numbers: pa.Array) -> tuple[str, ...]:
    units = []
    # A column has few units, so take one example at a time rather than extract from every cell.
    has_unit = matches(numbers, UNIT)
    rest = numbers.filter(has_unit)
    while len(rest):
        units.append(pc.extract_regex(rest[:1], f"(?P<unit>{UNIT})")[0]["unit"].as_py())
        rest = rest.filter(pc.invert(pc.match_substring(rest, units[-1])))
    return (*units, "") if units and not has_unit.all() else tuple(units)


def merged_texts(texts: pa.Array, values: np.ndarray) -> list[str]:
    """Two whole numbers that differ as written but not as floats, if there are any."""
    is_long = (np.abs(values) >= EXACT_INTEGERS) & ~matches(texts, r"[eE]|[.,]\d\d?$")
    first_seen: dict[float, str] = {}
    for text, value in zip(texts.filter(is_long).to_pylist(), values[is_long], strict=True):
        other = first_seen.setdefault(value, text)
        if re.findall(r"\d", other) != re.findall(r"\d", text):
            return [other, text]
    return []


def plain_numbers(texts: pa.ChunkedArray) -> np.ndarray | None:
    """The quick way for a column of numbers as programs write them; None for any other column."""
    values = cast_all(texts, pa.int64())
    if values is None and (values := cast_all(texts, pa.float64())) is None:
        return None
    has_words = np.count_nonzero(np.isnan(values)) > texts.null_count
    largest = max(float(np.fmax.reduce(values, initial=0)), -float(np.fmin.reduce(values, initial=0)))
    if has_words or largest >= LONG_NUMBER:
        return None
    return None if _has_codes(texts, largest) else values


def _has_codes(texts: pa.ChunkedArray, largest: float) -> bool:
    """Leading zeros or a telephone's plus. Beside a decimal point, they are only ways to write a number."""
    if any_true(pc.match_substring(texts[:100], ".")):
        return False
    # A pattern is slow, so it sees only the few texts that could match. pyarrow reads 0x1F as 31.
    suspects = texts.filter(pc.and_(pc.starts_with(texts, "0"), pc.greater(pc.binary_length(texts), 1)))
    has_zeros = any_true(pc.match_substring_regex(suspects, r"^0[\dxX]"))
    return has_zeros or (largest >= 1e9 and any_true(pc.starts_with(texts, "+")))


def narrowed(values: np.ndarray) -> np.ndarray:
    """Whole numbers without gaps as int64."""
    for part in (values[:100], values) if values.dtype.kind == "f" else ():
        if not ((np.abs(part) < EXACT_INTEGERS) & (part == np.rint(part))).all():
            return values
    return values.astype(np.int64, copy=False)
