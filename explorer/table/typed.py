"""Turn a column's distinct texts into numbers, dates, labels or identifiers, and say what was chosen."""

import re
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from explorer.base.wording import quoted
from explorer.table.cells import SPACES
from explorer.table.dates import Dates, date_patterns
from explorer.table.distinct import Distinct, as_text, blank_markers
from explorer.table.formats import (
    ORDER_NAMES,
    TIME_FORMAT_NAMES,
    ColumnFormat,
    DateOrder,
    TimeFormat,
    marker_numbers,
)
from explorer.table.labels import join_variants, match_trained, tidy_label
from explorer.table.missing import USUAL_MARKERS, code_notices
from explorer.table.numbers import DecimalHint, Numbers, matches, merged_texts, narrowed
from explorer.table.table import Notice
from explorer.table.values import categorical

SUBTOTAL = re.compile(r"(?i).*(sub[- ]?total|zwischensumme|sous-total|小[计計]):?")


@dataclass(frozen=True)
class Rules:
    """What is settled about a column before its cells are read. None leaves a choice open."""

    name: str
    trained: ColumnFormat | None = None
    markers: tuple[str, ...] | None = None
    keep_case: bool = False
    decimal: str | None = None
    hint: DecimalHint = field(default_factory=DecimalHint)
    date_order: DateOrder | None = None
    likely_order: DateOrder = "mdy"
    time_format: TimeFormat | None = None

    @property
    def markers_in_force(self) -> tuple[str, ...]:
        return USUAL_MARKERS if self.markers is None else self.markers


@dataclass(frozen=True)
class Typed:
    values: pd.Series | np.ndarray
    format: ColumnFormat
    notices: list[Notice] = field(default_factory=list)


def number_column(rules: Rules, distinct: Distinct, numbers: Numbers) -> Typed:
    unread = ~np.isfinite(numbers.values)
    strays, notices = _strays(rules, distinct, unread, "a finite number")
    is_code = np.isin(numbers.values, marker_numbers(rules.markers or ()))
    form = ColumnFormat(
        "numeric",
        numbers.decimal,
        numbers.thousands,
        unit=next(filter(None, numbers.units), None),
        missing=(*strays, *distinct.texts.filter(is_code).to_pylist()),
        markers=rules.markers,
        trimmed=distinct.trimmed,
        time_format=numbers.time_format,
        signs=numbers.signs,
    )
    values = narrowed(distinct.spread(np.where(unread | is_code, np.nan, numbers.values)))
    return Typed(values, form, notices + _number_notices(rules, distinct.texts, numbers))


def _number_notices(rules: Rules, texts: pa.Array, numbers: Numbers) -> list[Notice]:
    notices = []
    if numbers.doubtful and numbers.time_format:
        parts = TIME_FORMAT_NAMES[numbers.time_format]
        text = f"In “{rules.name}”, “{numbers.doubtful}” was read as {parts}, so that it splits as a number."
        notices.append(Notice(text, rules.name, "time_format"))
    elif numbers.doubtful:
        mark = "comma" if numbers.decimal == "," else "point"
        text = f"In “{rules.name}”, “{numbers.doubtful}” was read with the {mark} as the decimal mark."
        notices.append(Notice(text, rules.name, "decimal"))
    elif numbers.decimal == "," and rules.decimal is None and (example := _ticked_boxes(texts)):
        text = f"In “{rules.name}”, “{example}” was read as a number. If it lists choices, make it labels."
        notices.append(Notice(text, rules.name, "kinds"))
    if len(numbers.units) > 1:
        units = ", ".join(f"“{unit}”" if unit else "none" for unit in numbers.units)
        text = f"“{rules.name}” mixes units ({units}). The numbers were taken as written, without converting."
        notices.append(Notice(text, rules.name, "kinds"))
    if merged := merged_texts(texts, numbers.values):
        text = f"In “{rules.name}”, {quoted(merged)} are too long to tell apart as numbers. Labels keep them."
        notices.append(Notice(text, rules.name, "kinds"))
    return notices


def _ticked_boxes(texts: pa.Array) -> str | None:
    """Surveys write several choices as 1,3: in rising order, beside single ones."""
    if len(texts) > 45 or not matches(texts, r"^\d(,\d)?$").all():
        return None
    pairs = [text for text in texts.to_pylist() if "," in text]
    return pairs[0] if 0 < len(pairs) < len(texts) and all(text[0] < text[2] for text in pairs) else None


def date_column(rules: Rules, distinct: Distinct, dates: Dates) -> Typed:
    strays, notices = _strays(rules, distinct, np.isnat(dates.values), "a date")
    trained = rules.trained.date_order if rules.trained else None
    if dates.order and dates.doubtful:
        text = (
            f"In “{rules.name}”, dates such as “{dates.doubtful}” fit more than one order. They were read "
            f"{ORDER_NAMES[dates.order]}{', as in training' if dates.order == trained else ''}."
        )
        notices.append(Notice(text, rules.name, "date_order"))
    elif dates.order and trained not in (None, dates.order) and not rules.date_order:
        text = f"In “{rules.name}”, dates were read {ORDER_NAMES[dates.order]}, unlike in training."
        notices.append(Notice(text, rules.name, "date_order"))
    if (position := dates.doubtful_century) is not None:
        written = distinct.texts[position]
        year = dates.values[position].astype("datetime64[Y]")
        text = (
            f"In “{rules.name}”, “{written}” was put in the year {year}: "
            "two digits name a year from 1950 to 2049. If that is wrong, save the years with four digits."
        )
        notices.append(Notice(text, rules.name))
    if dates.several_zones:
        text = f"“{rules.name}” has times in several zones. Each was taken as written, without its zone."
        notices.append(Notice(text, rules.name))
    patterns = date_patterns(distinct.texts.filter(~np.isnat(dates.values)), dates.order)
    form = ColumnFormat(
        "date",
        date_order=dates.order,
        missing=strays,
        markers=rules.markers,
        trimmed=distinct.trimmed,
        date_patterns=patterns,
    )
    return Typed(distinct.spread(dates.values), form, notices)


def _strays(
    rules: Rules, distinct: Distinct, unread: np.ndarray, wanted: str
) -> tuple[tuple[str, ...], list[Notice]]:
    """The texts that became missing (only the first few, for the format is small), and their notice."""
    if not unread.any():
        return distinct.markers_found, []
    texts = distinct.texts.filter(unread).unique().to_pylist()
    count = distinct.counts[unread].sum()
    cells = "1 cell isn't" if count == 1 else f"{count:,} cells aren't"
    text = f"In “{rules.name}”, {cells} {wanted} and counted as missing: {quoted(texts)}."
    return (*distinct.markers_found, *texts[:20]), [Notice(text, rules.name, "kinds")]


def label_column(rules: Rules, distinct: Distinct) -> Typed:
    written = distinct.texts.to_pylist()
    # A file to score may hold the codes whose value labels were used in training.
    known = rules.trained.merged if rules.trained else {}
    labels = [tidy_label(text) for text in written]
    labels = [known.get(label, label) if _is_code(label, rules.trained) else label for label in labels]
    joined = match_trained(labels, rules.trained) if rules.trained else {}
    if not rules.keep_case:
        variants = join_variants([joined.get(label, label) for label in labels], lambda: distinct.counts)
        joined = variants | joined
    final = [joined.get(label, label) for label in labels]
    values = categorical(distinct.codes, final)
    categories = tuple(sorted(set(final)))
    notices = code_notices(rules.name, distinct.markers_found, categories) if rules.markers is None else []
    if subtotals := list(filter(SUBTOTAL.fullmatch, categories)):
        text = f"“{rules.name}” has rows marked {quoted(subtotals)}. If they sum other rows, delete them."
        notices.append(Notice(text, rules.name))
    if joined:
        examples = ", ".join(f"{quoted([old])} to {quoted([new])}" for old, new in list(joined.items())[:3])
        more = f" and {len(joined) - 3:,} more" if len(joined) > 3 else ""
        text = f"In “{rules.name}”, spellings of the same label were joined: {examples}{more}."
        notices.append(Notice(text, rules.name, "keep_case"))
    form = ColumnFormat(
        "categorical",
        missing=distinct.markers_found,
        markers=rules.markers,
        merged={old: new for old, new in zip(written, final, strict=True) if old != new},
        labels=categories,
        trimmed=distinct.trimmed,
        keep_case=rules.keep_case,
    )
    return Typed(values, form, notices)


def _is_code(label: str, trained: ColumnFormat | None) -> bool:
    return bool(trained and trained.keep_case and label in trained.merged and label not in trained.labels)


def identifier_column(rules: Rules, cells: pa.ChunkedArray) -> Typed:
    written = as_text(cells)
    trimmed = pc.utf8_trim(written, SPACES)
    texts, found = blank_markers(trimmed, rules.markers_in_force)
    form = ColumnFormat(
        "identifier", missing=found, markers=rules.markers, trimmed=not trimmed.equals(written)
    )
    return Typed(pd.Series(texts, dtype="str"), form)
