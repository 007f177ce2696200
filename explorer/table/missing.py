"""The texts that stand for a missing value. A blank always does."""

import re
from collections.abc import Sequence

import numpy as np

from explorer.table.table import Notice, Suggestion
from explorer.table.values import label_of

EXCEL_ERRORS = (
    "#N/A",
    "#DIV/0!",
    "#VALUE!",
    "#REF!",
    "#NAME?",
    "#NUM!",
    "#NULL!",
    "#SPILL!",
    "#CALC!",
    "#NV",
)
# Spelled out, not matched in any case: Na is sodium and Nan is a name.
USUAL_MARKERS = ("?", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "<NA>", "NaT", "\\N", *EXCEL_ERRORS)
# Labels elsewhere, but only a gap among numbers or dates.
PLACEHOLDER = r"(?i)^([-–—－./]+|n\.?/?a\.?|nan|null)$"
# Numbers that surveys and instruments write for no value: -9, 99, -999, 9998, 999.9.
MISSING_CODE = re.compile(r"-9|-?9+[789](\.9+)?")


def code_notices(name: str, found: Sequence[str], labels: Sequence[str]) -> list[Notice]:
    """Beside EU and APAC, NA may be North America."""
    codes = sum(label.isupper() and label.isalpha() and 2 <= len(label) <= 5 for label in labels)
    if "NA" not in found or 2 * codes <= len(labels) or {"TRUE", "FALSE", "YES", "NO"} >= set(labels):
        return []
    text = (
        f"In “{name}”, “NA” was read as missing. If it is a code like the others, change the missing markers."
    )
    others = tuple(marker for marker in USUAL_MARKERS if marker != "NA")
    return [Notice(text, name, "missing", Suggestion("Keep “NA” as a label", others))]


def missing_code_notices(name: str, values: np.ndarray, markers: Sequence[str]) -> list[Notice]:
    """For a lowest or highest value that looks like a code, recurs, and lies far from all the rest."""
    for value in (np.fmin.reduce(values), np.fmax.reduce(values)):
        if MISSING_CODE.fullmatch(code := label_of(value)) and (n_rows := _far_off_rows(values, value)) > 1:
            text = (
                f"“{name}” is {code} in {n_rows:,} rows, far from its other values. "
                "It was read as a number, but may be a code for missing."
            )
            return [Notice(text, name, "missing", Suggestion(f"Treat {code} as missing", (*markers, code)))]
    return []


def _far_off_rows(values: np.ndarray, value: float) -> int:
    for part in (values[:1_000], values):  # the first rows nearly always show that it is not far
        rest = part[np.abs(part - value) > 2]  # codes come in families, such as 97, 98 and 99
        if len(rest) and not _is_far(value, rest.min(), rest.max()):
            return 0
    return int(np.count_nonzero(values == value)) if len(rest) and rest.min() < rest.max() else 0


def _is_far(value: float, low: float, high: float) -> bool:
    gap = min(abs(low - value), abs(high - value))
    return gap > max(high - low, abs(value) / 3) or value < 0 <= low
