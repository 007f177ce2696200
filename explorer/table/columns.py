"""Decide each column's kind, and type it."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from explorer.base.errors import InputError
from explorer.base.wording import quoted
from explorer.table.cells import RawColumn, any_true, cast_all
from explorer.table.dates import COULD_BE_DATE, MONTH_AND_YEAR, parse_dates
from explorer.table.distinct import Distinct, as_text, blank_markers, distinct_texts
from explorer.table.formats import ColumnFormat, Kind
from explorer.table.identifiers import MANY_LABELS, numbers_identify, texts_identify
from explorer.table.missing import PLACEHOLDER
from explorer.table.numbers import (
    CODE,
    COULD_BE_NUMBER,
    INFINITY,
    LONG_NUMBER,
    MAGNITUDE,
    matches,
    merged_texts,
    narrowed,
    parse_numbers,
    plain_numbers,
    plain_signs,
)
from explorer.table.table import Notice
from explorer.table.times import TIME, parse_times
from explorer.table.typed import Rules, Typed, date_column, identifier_column, label_column, number_column
from explorer.table.values import merge_as_floats

DATE_NAME = re.compile(r"date|day|datum|fecha|(^|_)dt$|日期|时间|時間", re.IGNORECASE)
SAMPLE = 200


def type_column(column: RawColumn, kind: Kind | None, rules: Rules) -> Typed:
    """`kind` is None where it is to be guessed."""
    if kind is None and column.declared != "text":
        kind = column.declared
    if typed := _quick_numbers(column, kind, rules) or _quick_dates(column, kind, rules):
        return typed
    if kind == "identifier" or (kind is None and _starts_as_identifier(column, rules)):
        return identifier_column(rules, column.values)
    distinct = distinct_texts(as_text(column.values), rules.markers_in_force)
    if kind is None and not len(distinct.texts):
        return replace(
            _as_numbers(distinct, rules), notices=[Notice(f"“{rules.name}” has no values.", rules.name)]
        )
    if kind is None:
        return _guess(column, distinct, rules)
    if kind == "categorical":
        return label_column(rules, distinct)
    typed = _as_numbers(distinct, rules) if kind == "numeric" else _as_dates(distinct, rules)
    _refuse_if_nothing_fits(typed, distinct, rules)
    return typed


def _starts_as_identifier(column: RawColumn, rules: Rules) -> bool:
    """Listing millions of distinct texts is slow, and the first rows already show too many for labels."""
    start = column.values[: 2 * MANY_LABELS]
    if len(column.values) <= len(start) or len(start.unique()) <= MANY_LABELS:
        return False
    return type_column(replace(column, values=start), None, rules).format.kind == "identifier"


def _quick_numbers(column: RawColumn, kind: Kind | None, rules: Rules) -> Typed | None:
    """Most large files are mostly plain numbers, which need no look at their distinct texts."""
    if kind not in (None, "numeric") or column.declared or _has_code_markers(rules):
        return None
    cells = column.values
    if cells.null_count == len(cells):
        return None
    found: tuple[str, ...] = ()
    if cells.type != pa.string():
        values = cells.to_numpy()
        if np.isinf(values).any() or _has_long_codes(cells, values):
            return None
    else:
        cells, found = _without_markers(cells, rules.markers_in_force)
        point_is_sure = rules.decimal == "." or (rules.decimal is None and rules.hint.point_is_usual)
        if not point_is_sure and any_true(pc.match_substring(cells, ".")):
            return None
        if (values := plain_numbers(cells)) is None:
            return None
    if kind is None and (
        numbers_identify(column.name, values, column.unnamed) or _could_be_compact_dates(column, values)
    ):
        return None
    values = narrowed(values)
    decimal = "." if values.dtype.kind == "f" and (values[:SAMPLE] % 1 > 0).any() else None
    return Typed(values, ColumnFormat("numeric", decimal, missing=found, markers=rules.markers))


def _has_long_codes(cells: pa.ChunkedArray, values: np.ndarray) -> bool:
    """Whole numbers that a tree, which works in floats, could not keep exactly or tell apart."""
    if not (np.abs(values) >= LONG_NUMBER).any():
        return False
    return bool(cells.null_count) or merge_as_floats(pd.Series(values))


def _has_code_markers(rules: Rules) -> bool:
    """Whether a marker, such as -999 or 1900-01-01, would otherwise read as a value."""
    return any(re.match(r"[-+.]?\d", marker) for marker in rules.markers or ())


def _without_markers(
    cells: pa.ChunkedArray, markers: tuple[str, ...]
) -> tuple[pa.ChunkedArray, tuple[str, ...]]:
    """Looks through the whole column only if its first cells are numbers among markers."""
    start, found = blank_markers(cells[: 10 * SAMPLE], markers)
    return blank_markers(cells, markers) if found and plain_numbers(start) is not None else (cells, ())


def _quick_dates(column: RawColumn, kind: Kind | None, rules: Rules) -> Typed | None:
    """Dates like 2024-04-03 09:30."""
    cells = column.values
    is_text = cells.type == pa.string()
    if (
        kind not in (None, "date")
        or _has_code_markers(rules)
        or not (is_text or pa.types.is_timestamp(cells.type))
    ):
        return None
    if kind is None and cells.null_count == len(cells):
        return None
    values = cast_all(cells, pa.timestamp("us"))
    return None if values is None else Typed(values, ColumnFormat("date", markers=rules.markers))


def _as_numbers(distinct: Distinct, rules: Rules) -> Typed:
    numbers = parse_numbers(distinct.texts, rules.hint, rules.decimal)
    times = parse_times(distinct.texts, rules.time_format)
    is_time = np.isnan(times.values).sum() < np.isnan(numbers.values).sum()
    return number_column(rules, distinct, times if is_time else numbers)


def _as_dates(distinct: Distinct, rules: Rules) -> Typed:
    return date_column(rules, distinct, parse_dates(distinct.texts, rules.date_order, rules.likely_order))


def _refuse_if_nothing_fits(typed: Typed, distinct: Distinct, rules: Rules) -> None:
    excused = rules.trained.missing if rules.trained else ()
    if np.isnan(typed.values).all():
        texts = distinct.texts.filter(~_is_gap(distinct.texts))[:SAMPLE].to_pylist()
        if texts := [text for text in texts if text not in excused]:
            wanted = "numbers" if typed.format.kind == "numeric" else "dates"
            raise InputError(
                f"“{rules.name}” should hold {wanted}, but holds {quoted(texts[:3])}. "
                "Correct the column, or change its kind or format."
            )


def _is_gap(texts: pa.Array) -> np.ndarray:
    return matches(texts, PLACEHOLDER) | matches(texts, INFINITY)


def _guess(column: RawColumn, distinct: Distinct, rules: Rules) -> Typed:
    # Both numbers and dates have digits, so most label columns stop here.
    if matches(distinct.texts[:SAMPLE], "[0-9０-９]").any():
        typed = (
            _guess_times(distinct, rules)
            or _guess_numbers(column, distinct, rules)
            or _guess_dates(distinct, rules)
        )
        if typed:
            return typed
    if texts_identify(
        column.name, len(distinct.texts), int(np.count_nonzero(distinct.codes >= 0)), column.unnamed
    ):
        return identifier_column(rules, column.values)
    return label_column(rules, distinct)


def _guess_times(distinct: Distinct, rules: Rules) -> Typed | None:
    if not matches(plain_signs(distinct.texts[:SAMPLE]), TIME).any():
        return None
    times = parse_times(distinct.texts, rules.time_format)
    if not _mostly_fits(distinct, ~np.isnan(times.values)):
        return None
    typed = number_column(rules, distinct, times)
    if times.doubtful or rules.time_format:
        return typed
    return _with_kind_notice(
        typed, rules, f"“{rules.name}” was read as times, so that it splits as a number."
    )


def _with_kind_notice(typed: Typed, rules: Rules, text: str) -> Typed:
    return replace(typed, notices=[*typed.notices, Notice(text, rules.name, "kinds")])


def _guess_numbers(column: RawColumn, distinct: Distinct, rules: Rules) -> Typed | None:
    if column.declared == "text" or not matches(distinct.texts[:SAMPLE], COULD_BE_NUMBER).any():
        return None
    # A chosen decimal mark that fits badly must lead to a notice, not to labels.
    if np.isnan(parse_numbers(distinct.texts[:SAMPLE], rules.hint, None).values).mean() > 0.75:
        return None
    numbers = parse_numbers(distinct.texts, rules.hint, rules.decimal)
    fits = ~np.isnan(numbers.values)
    if matches(distinct.texts, CODE).any() and not (numbers.decimal or numbers.units):
        return None
    if merged_texts(distinct.texts, numbers.values):
        return None
    if not _mostly_fits(distinct, fits):
        return _misfit_labels(distinct, rules, fits)
    is_plain = not (numbers.decimal or numbers.units)
    if is_plain and numbers_identify(column.name, distinct.spread(numbers.values), column.unnamed):
        return identifier_column(rules, column.values)
    if _could_be_compact_dates(column, numbers.values) and (typed := _guess_dates(distinct, rules, True)):
        text = f"“{rules.name}” was read as dates written like 20240403, not as numbers."
        return _with_kind_notice(typed, rules, text)
    typed = number_column(rules, distinct, numbers)
    if len(scaled := np.flatnonzero(fits & matches(distinct.texts, MAGNITUDE))):
        written = distinct.texts[scaled[0]]
        value = typed.format.number_text(numbers.values[scaled[0]])
        return _with_kind_notice(typed, rules, f"In “{rules.name}”, “{written}” was read as {value}.")
    return typed


def _misfit_labels(distinct: Distinct, rules: Rules, fits: np.ndarray) -> Typed | None:
    """Many numbers, but too much else: labels, with a notice, since numbers may have been meant."""
    others = distinct.texts.filter(~fits)
    is_other_mark = np.isfinite(parse_numbers(others, rules.hint, None).values).all()
    if not is_other_mark and (fits.sum() < 8 or len(others) > 20 or len(others) > fits.sum()):
        return None
    return _labels_instead(distinct, rules, fits, "a number", "decimal" if is_other_mark else "kinds")


def _labels_instead(distinct: Distinct, rules: Rules, fits: np.ndarray, wanted: str, control: str) -> Typed:
    typed = label_column(rules, distinct)
    others = quoted(distinct.texts.filter(~fits)[:3].to_pylist())
    text = f"“{rules.name}” was read as labels, because {others} didn't read as {wanted}."
    return replace(typed, notices=[*typed.notices, Notice(text, rules.name, control)])


def _could_be_compact_dates(column: RawColumn, values: np.ndarray) -> bool:
    return bool(DATE_NAME.search(column.name)) and bool(((values > 19e6) & (values < 21e6)).mean() > 0.5)


def _guess_dates(distinct: Distinct, rules: Rules, compact: bool = False) -> Typed | None:
    sample = plain_signs(distinct.texts[:SAMPLE])
    if not matches(sample, COULD_BE_DATE).any():
        return None
    if not compact and matches(sample, r"^\d+$").mean() > 0.5:
        return None
    if np.isnat(parse_dates(sample, None, rules.likely_order).values).mean() > 0.75:
        return None
    dates = parse_dates(distinct.texts, rules.date_order, rules.likely_order)
    fits = ~np.isnat(dates.values)
    if (rules.date_order and dates.order) or _mostly_fits(distinct, fits):
        return _unless_days_of_months(date_column(rules, distinct, dates), distinct, rules)
    if compact or fits.mean() < 0.5:
        return None
    return _labels_instead(distinct, rules, fits, "a date like the others", "kinds")


def _unless_days_of_months(typed: Typed, distinct: Distinct, rules: Rules) -> Typed | None:
    """Jan-24 is a month of 2024, unless the numbers run through a month's days and stop there."""
    short = distinct.texts.filter(matches(distinct.texts, f"(?i)^{MONTH_AND_YEAR}$")).to_pylist()
    if not short:
        return typed
    numbers = {int(text[-2:]) for text in short}
    if min(numbers) >= 1 and max(numbers) in (30, 31) and len(numbers) > 15:
        return None
    return _with_kind_notice(typed, rules, f"In “{rules.name}”, “{short[0]}” was read as a month and a year.")


def _mostly_fits(distinct: Distinct, fits: np.ndarray) -> bool:
    """Whether the texts that don't fit are slips or gaps in a column of values, rather than labels."""
    strays = np.flatnonzero(~fits)
    strays = strays[~_is_gap(distinct.texts.take(strays))]
    rows = distinct.counts[fits].sum()
    stray_rows = distinct.counts[strays].sum()
    if not stray_rows or not rows:
        return bool(rows)
    # Few distinct values and a word, as in 1, 2, 3+, are labels.
    if fits.sum() < 8:
        return bool(stray_rows == 1 and rows >= 9 and fits.sum() > 2)
    return bool(rows >= 9 * stray_rows or (len(strays) <= 2 and rows >= stray_rows))
