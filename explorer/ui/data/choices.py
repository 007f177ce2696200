"""The reading options in the page's words, and how one change alters the rest. No Streamlit here."""

from collections.abc import Collection, Mapping
from typing import Any

from explorer.table.formats import ORDER_NAMES
from explorer.table.separator import SEPARATOR_NAMES, SPACE
from explorer.table.source import ENCODING_NAMES

KINDS = {"numeric": "Number", "categorical": "Labels", "date": "Date", "identifier": "Identifier"}

LABELS = {
    "sheet": "Sheet",
    "encoding": "Encoding",
    "separator": "Separator",
    "header_row": "Header row",
    "keep_totals": "Keep a row of totals",
    "keep_notes": "Keep notes and units rows",
    "kinds": "Kind",
    "decimal": "Number format",
    "date_order": "Date order",
    "missing": "Missing markers",
    "keep_case": "Keep spellings apart",
}
HELP = {
    "sheet": "The sheet of the workbook that holds the table.",
    "encoding": "How the file stores letters. Try another if names look garbled.",
    "separator": "The sign between the cells of a line. Type one if it is not listed.",
    "header_row": "The row that names the columns, counted from 1. Use 0 if there is none.",
    "keep_totals": "Treat a last row that looks like totals as data.",
    "keep_notes": "Treat a row of units, repeated headers and notes under the table as data.",
    "kinds": "Numbers and dates split at a threshold, labels into groups. Identifiers stay out of the tree.",
    "decimal": "Which sign is the decimal mark. The other one then marks thousands.",
    "date_order": "Whether 03/04/2024 is in April (day first) or in March (month first).",
    "missing": "Texts that mean “no value”, as a blank always does. Type to add one.",
    "keep_case": "Treat Yes, yes and YES as different labels.",
}
CHOICES: dict[str, Mapping[Any, str]] = {
    "encoding": ENCODING_NAMES,
    "separator": SEPARATOR_NAMES | {SPACE: "spaces"},
    "kinds": KINDS,
    "decimal": {".": "1,234.5", ",": "1.234,5"},
    "date_order": ORDER_NAMES,
}


def with_choice(
    options: Mapping[str, Any],
    name: str,
    value: Any,
    column: str | None = None,
    columns: Collection[str] = (),
) -> dict[str, Any]:
    """The options with one changed, for the file or for one of its `columns`. None leaves it to a guess."""
    changed = dict(options)
    if column is not None:
        others = changed.get(name, {})
        by_column = others if isinstance(others, Mapping) else dict.fromkeys(columns, others)
        value = {key: one for key, one in {**by_column, column: value}.items() if one is not None} or None
    return {key: one for key, one in (changed | {name: value}).items() if one is not None}
