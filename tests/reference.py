"""Tables with other tools' results on them.

Sets named `data/...` are the sample tables, with the answers in tests/answers. Sets named `shared/...` are a
larger collection in the same format, which is not part of a clone.
"""

import hashlib
import json
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

ROOT = Path(__file__).parents[1]
ANSWERS = ROOT / "tests" / "answers"
SHARED = ROOT.parent / "shared" / "reference"
needs_reference = pytest.mark.skipif(not SHARED.is_dir(), reason="../shared/reference is not in this clone")

# For each collection, the folder of its results and that of its tables.
FOLDERS = {"data": (ANSWERS, ROOT / "data"), "shared": (SHARED / "expected", SHARED / "data")}


def digest(path):
    """Of the text, so that a checkout with other line endings has the same one."""
    return hashlib.sha256(path.read_text(encoding="utf-8").encode()).hexdigest()


def read_table(path, description):
    """The rows and columns that the tools were given, with the same kinds."""
    frame = pd.read_csv(path, dtype=str, keep_default_na=False, na_values="")
    for column in description["columns"]:
        if column["kind"] == "ignored":
            del frame[column["name"]]
        elif column["kind"] == "numeric":
            frame[column["name"]] = frame[column["name"]].astype(float)
    if description["task"] == "regression":
        frame[description["target"]] = frame[description["target"]].astype(float)
    return frame.dropna(ignore_index=True) if description.get("complete_rows_only") else frame


def _unpacked(entry):
    """A tree's few distinct outcomes, as lists with an item for each row."""
    for key, values in entry.pop("outcomes", {}).items():
        entry[key] = [values[index] for index in entry["outcome_of_row"]]
    return entry


@cache
def load(name):
    """The expected results, and the table."""
    collection, stem = name.split("/")
    results, tables = FOLDERS[collection]
    expected = json.loads((results / f"{stem}.json").read_text(encoding="utf-8"), object_hook=_unpacked)
    frame = read_table(tables / Path(expected["file"]).name, expected)
    # As plain text, a column of names would be taken for an identifier, but the tools split on it.
    nominal = frame.drop(columns=expected["target"]).select_dtypes(exclude="number")
    return expected, frame.astype(dict.fromkeys(nominal, "category"))


def having(key, collections=tuple(FOLDERS)):
    """The sets for which a tool gave this result."""
    names = [
        f"{collection}/{path.stem}"
        for collection in collections
        for path in sorted(FOLDERS[collection][0].glob("*.json"))
    ]
    return [name for name in names if load(name)[0].get(key)]


def fold_of_each_row(labels, seed):
    order = sorted(
        range(len(labels)), key=lambda i: (labels[i], hashlib.sha256(f"{seed}:{i}".encode()).hexdigest())
    )
    return np.argsort(order) % 10
