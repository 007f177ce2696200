"""The reading options in the page's words, and how one change alters the rest. No Streamlit here."""

from collections.abc import Collection, Mapping
from typing import Any

from explorer.table.formats import ORDER_NAMES, TIME_FORMAT_NAMES
from explorer.table.separator import SEPARATOR_NAMES, SPACE
from explorer.table.source import ENCODING_NAMES

KINDS = {"numeric": "Number", "categorical": "Labels", "date": "Date", "identifier": "Identifier"}

LABELS = {
    "sheet": "Sheet",
    "encoding": "Encoding",
    "separator": "Separator",
    "header_row": "Header row",
    "header_levels": "Rows in the header",
    "keep_index": "Keep pandas' row numbers",
    "skip_hidden": "Leave out hidden rows",
    "fill_across": "Fill cells merged across columns",
    "time_format": "Time format",
    "order": "Order, from low to high",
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
    "header_levels": "How many rows make up the columns' names.",
    "keep_index": "Treat the row numbers that pandas stored in the file as a column.",
    "skip_hidden": "Leave out the rows that are hidden or filtered out in the workbook.",
    "fill_across": "Give a merged cell's value to every column that it covers.",
    "time_format": "Whether 12:30 is hours and minutes, or minutes and seconds.",
    "order": "Ordered labels split between neighbours. Pick them from low to high, or none for no order.",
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
    "time_format": TIME_FORMAT_NAMES,
}
FLAGS = dict.fromkeys(("keep_totals", "keep_notes", "keep_case", "keep_index", "skip_hidden"), False) | {
    "fill_across": True
}  # each with its default
# Saved work records what a guess found, which would overrule a later change to what it was found from.
_FOUND_FROM = {"keep_totals": "total_rows", "keep_notes": "note_rows", "header_row": "header_levels"}


def with_choice(
    options: Mapping[str, Any],
    name: str,
    value: Any,
    column: str | None = None,
    columns: Collection[str] = (),
) -> dict[str, Any]:
    """The options with one changed, for the file or for one of its `columns`. None leaves it to a guess."""
    changed = {key: one for key, one in options.items() if key != _FOUND_FROM.get(name)}
    if column is not None:
        others = changed.get(name, {})
        by_column = others if isinstance(others, Mapping) else dict.fromkeys(columns, others)
        value = {key: one for key, one in {**by_column, column: value}.items() if one is not None} or None
    return {key: one for key, one in (changed | {name: value}).items() if one is not None}
