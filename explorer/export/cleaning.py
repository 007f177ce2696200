"""What exported code must do to a file's cells to get the values that the tree saw.

It is all derived from each column's `ColumnFormat`. The SQL and the Python export both follow it.
"""

import re

import pandas as pd

from explorer.data.schema import Column
from explorer.table import ColumnFormat, conform
from explorer.table.cells import SPACES
from explorer.table.dates import MONTH_NAMES
from explorer.table.formats import MAGNITUDES
from explorer.table.labels import NUMERAL, TRUTH, tidy_label
from explorer.table.numbers import PLAIN_SIGNS

# For each month, the shortest beginnings that all its names have.
MONTH_STEMS = [
    [name for name in names if not any(name.startswith(other) and other != name for other in names)]
    for names in map(str.split, MONTH_NAMES)
]


def markers(form: ColumnFormat) -> list[str]:
    """The texts that training took for missing values, and any that the user named."""
    texts = dict.fromkeys(["", *form.missing, *(form.markers or ())])
    return [text for text in texts if text not in form.labels]


def needs_trimming(form: ColumnFormat) -> bool:
    """A DataFrame's labels keep their spaces."""
    return all(label == label.strip(SPACES) for label in form.labels)


def number_replacements(form: ColumnFormat) -> dict[str, str]:
    """{text: what replaces it}, in order, to turn a displayed number into a plain one."""
    if form.time_format or form.unit == "seconds":
        return {}
    # Amounts may grow past a thousand after training.
    thousands = form.thousands or ("," if form.unit and form.decimal != "," else "")
    signs = dict.fromkeys(form.signs + (form.unit or "") + thousands)
    replacements = {}
    for sign in signs:
        plain = sign.translate(PLAIN_SIGNS)
        if plain in "(-":
            replacements[sign] = "-"
        elif plain == (form.decimal or "."):
            replacements[sign] = form.decimal or "."
        elif sign not in MAGNITUDES:
            replacements[sign] = plain if plain in "0123456789" else ""
    if form.decimal == ",":
        replacements[","] = "."
    if {"万", "亿"} <= signs.keys():
        replacements["万亿"] = f"e{MAGNITUDES['万'] + MAGNITUDES['亿']}"
    replacements |= {sign: f"e{power}" for sign, power in MAGNITUDES.items() if sign in signs}
    return {old: new for old, new in replacements.items() if old != new}


def may_end_in_minus(form: ColumnFormat) -> bool:
    return "-" in form.signs.translate(PLAIN_SIGNS)


def date_patterns(form: ColumnFormat) -> tuple[str, ...]:
    """None for ISO dates. Trees that were saved as version 1 know only the order."""
    if form.date_patterns or not form.date_order:
        return form.date_patterns
    return ("/".join(f"%{part}" for part in form.date_order) + " %I:%M:%S %p",)


def spellings(column: Column) -> list[list[str]]:
    """For each label, every text that stands for it: as the file wrote it, and as databases print it."""
    form = column.format
    texts = [*column.labels, *form.merged, *(text for label in column.labels for text in _printed(label))]
    texts = list(dict.fromkeys(texts))
    meanings = conform(pd.DataFrame({"text": texts}), {"text": form})["text"].tolist()
    found: list[list[str]] = [[] for _ in column.labels]
    for text, label in zip(texts, meanings, strict=True):
        if label in column.codes:
            found[column.codes[label]].append(text)
    return found


def _printed(label: str) -> list[str]:
    """How a label looks once a boolean or a number column has held it."""
    for word, number in TRUTH.items():
        if label.lower() in (word, str(number)):
            return [word, word.title(), word.upper(), str(number), f"{number}.0"]
    if not NUMERAL.fullmatch(label) or "," in label or len(label) > 15:
        return []
    return [f"{float(label):.15g}", repr(float(label))]


def repeats_heading(column: Column) -> bool:
    """Whether another column of the file has the same heading."""
    heading = column.format.header
    if heading is None or not heading.strip(SPACES):
        return False
    return column.name == heading or bool(
        re.fullmatch(re.escape(tidy_label(heading)) + r" \(\d+\)", column.name)
    )


def own_heading(column: Column) -> str:
    """The heading as written, if that finds the column in the file; otherwise the column's name."""
    heading = column.format.header
    return heading if heading and heading.split() and _is_padding_of(heading, column.name) else column.name


def _is_padding_of(heading: str, name: str) -> bool:
    return tidy_label(heading).split() == name.split()
