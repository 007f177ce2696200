"""SPSS, Stata and SAS files, with their value labels, variable labels, missing codes and measures."""

import pickle
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from explorer.base.wording import quoted
from explorer.table.arrow_types import typed_column
from explorer.table.cells import Cells, RawColumn, refusing_damage
from explorer.table.limits import MAX_BYTES, MAX_OBJECT_CELLS, check_repeats, check_shape
from explorer.table.missing import USUAL_MARKERS
from explorer.table.options import Options
from explorer.table.table import Notice
from explorer.table.values import as_floats, factorize, label_of

# (how the file starts, its name in a message, pyreadstat's function)
FILE_TYPES = (
    (re.compile(rb"\$FL[23]"), "SPSS file", "read_sav"),
    (re.compile(rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01"), "Stata file", "read_dta"),
    (re.compile(rb"\0{12}\xc2\xea\x81\x60"), "SAS file", "read_sas7bdat"),
    (re.compile(rb"HEADER RECORD\*{7}LIB"), "SAS transport file", "read_xport"),
)
SCRIPT = Path(__file__).with_name("readstat_process.py")
# SPSS calls new variables nominal, so that alone doesn't make labels of many different numbers.
MOST_UNLABELLED_CODES = 24


def is_readstat_file(data: bytes) -> bool:
    return any(start.match(data) for start, _, _ in FILE_TYPES)


def read_readstat(data: bytes, options: Options) -> Cells:
    what, function_name = next((what, name) for start, what, name in FILE_TYPES if start.match(data))
    # -P keeps the script's folder, whose numbers.py would hide Python's own, off the import path.
    command = [sys.executable, "-P", str(SCRIPT), function_name, str(MAX_OBJECT_CELLS)]
    with refusing_damage(what):
        frame, meta = pickle.loads(
            subprocess.run(command, input=data, capture_output=True, check=True).stdout
        )
        check_shape(meta.number_rows or 0, meta.number_columns, MAX_OBJECT_CELLS)
        cells = Cells([])
        for name in frame.columns:
            _add_column(cells, frame[name], meta, options)
    return cells


def _add_column(cells: Cells, stored: pd.Series, meta: Any, options: Options) -> None:
    name = str(stored.name)
    if meta.readstat_variable_types[name] == "float":  # Stata's default type, of single precision
        stored = as_floats(stored.astype("float32"))
    column = typed_column(name, pa.chunked_array([pa.array(stored, from_pandas=True)]))
    column.title = meta.column_names_to_labels.get(name) or None
    cells.columns.append(column)
    labels = meta.variable_value_labels.get(name, {})
    measure = meta.variable_measure.get(name)
    ranges = meta.missing_ranges.get(name, [])
    if column.declared == "date" or column.time_format or not (labels or ranges or measure == "nominal"):
        return
    codes = sorted(code for code in stored.dropna().unique().tolist() if code != "")
    missing = [code for code in {*codes, *labels} if any(span["lo"] <= code <= span["hi"] for span in ranges)]
    # A declared code that no row has yet may still turn up in a file to score.
    missing = sorted({*missing, *(span["lo"] for span in ranges if span["lo"] == span["hi"])})
    answers = [code for code in codes if code not in missing]
    kind = options.kinds.get(name) or getattr(options.formats.get(name), "kind", None)
    is_coded = bool(labels) or column.declared != "text"
    if is_coded and (kind == "categorical" or (kind is None and _holds_labels(answers, labels, measure))):
        _label(column, stored, _distinct_labels(sorted({*codes, *missing, *labels}, key=_sort_key), labels))
        column.markers = tuple(dict.fromkeys(t for c in map(label_of, missing) for t in (column.codes[c], c)))
        column.order = tuple(column.codes.values()) if measure in ("ordinal", "scale") else ()
        return
    column.markers = (*USUAL_MARKERS, *map(label_of, missing))
    if kind is None and (labelled := [f"{label_of(c)}: {labels[c]}" for c in answers if c in labels]):
        text = f"“{name}” has labels for only some of its values ({quoted(labelled)}), so they weren't used."
        cells.notices.append(Notice(text, name, "kinds"))


def _sort_key(code: float | str) -> tuple[bool, float | str]:
    """Stata labels its missing values by letter, among the numbers."""
    return isinstance(code, str), code


def _holds_labels(answers: Sequence[Any], labels: Mapping[Any, str], measure: str | None) -> bool:
    n_labelled = sum(code in labels for code in answers)
    if n_labelled == len(answers):
        return bool(answers)
    if measure == "nominal":
        are_codes = all(isinstance(code, float) and code.is_integer() for code in answers)
        return n_labelled > 0 or (are_codes and len(answers) <= MOST_UNLABELLED_CODES)
    return False


def _distinct_labels(codes: Sequence[Any], labels: Mapping[Any, str]) -> dict[str, str]:
    """{code as text: label}. Codes that share a label stay apart."""
    texts = {label_of(code): labels.get(code, "").strip() or label_of(code) for code in codes}
    counts = Counter(texts.values())
    return {code: text if counts[text] == 1 else f"{text} ({code})" for code, text in texts.items()}


def _label(column: RawColumn, stored: pd.Series, labels: dict[str, str]) -> None:
    positions, codes = factorize(stored)
    texts = [labels.get(label_of(code)) for code in codes]
    check_repeats(max((len(text or "") for text in texts), default=0) * len(stored), MAX_BYTES)
    column.values = pa.chunked_array(
        [pa.array(texts, pa.string()).take(pa.array(positions, mask=positions < 0))]
    )
    column.declared = "categorical"
    column.codes = labels
