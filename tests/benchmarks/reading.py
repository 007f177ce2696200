"""Time `read_table` against `pandas.read_csv` on clean 100 MB CSV files.

Run with: python -m tests.benchmarks.reading
"""

import calendar
import csv
import io
import tempfile
from functools import partial
from pathlib import Path
from timeit import timeit

import numpy as np
import pandas as pd

from explorer.table import read_table

FILE_BYTES = 100_000_000
TARGET_RATIO = 4
TURNS = 3


def numeric_table(rows: int) -> pd.DataFrame:
    values = np.random.default_rng(0).normal(size=(rows, 20)).round(6)
    return pd.DataFrame(values).add_prefix("x")


def mixed_table(rows: int) -> pd.DataFrame:
    random = np.random.default_rng(0)
    columns = {
        "customer_id": [f"C{number:08}" for number in range(rows)],
        "joined": np.datetime64("2015-01-01") + random.integers(3650, size=rows),
    }
    for index in range(4):
        amounts = random.gamma(2, 100, rows).round(2)
        columns[f"amount_{index}"] = np.where(random.random(rows) < 0.05, np.nan, amounts)
        columns[f"count_{index}"] = random.integers(1000, size=rows)
        columns[f"label_{index}"] = random.choice(["north", "south", "east", "west", "overseas"], rows)
    return pd.DataFrame(columns)


def whole_number_table(rows: int) -> pd.DataFrame:
    return pd.DataFrame(np.random.default_rng(0).integers(100_000, size=(rows, 20))).add_prefix("x")


def label_table(rows: int) -> pd.DataFrame:
    months = np.random.default_rng(0).choice(calendar.month_name[1:], size=(rows, 15))
    return pd.DataFrame(months).add_prefix("x")


def compare(name: str, path: Path, **options: str) -> None:
    """`options` are for pandas."""
    content, readers = path.read_bytes(), (read_table, partial(pd.read_csv, **options))
    for place, source in (("on disk", lambda: path), ("in memory", lambda: io.BytesIO(content))):
        # In turns, so that a slow spell of the machine meets both.
        times = [[timeit(partial(read, source()), number=1) for read in readers] for _ in range(TURNS)]
        ours, theirs = np.median(times, axis=0)
        print(
            f"{name}, {len(content) / 1e6:.0f} MB {place}: read_table {ours:.2f} s, "
            f"pandas.read_csv {theirs:.2f} s, ratio {ours / theirs:.2f} (target: at most {TARGET_RATIO})"
        )


def main() -> None:
    files = {
        "numeric": (numeric_table, csv.QUOTE_MINIMAL),
        "mixed": (mixed_table, csv.QUOTE_MINIMAL),
        "mixed, text in quotes": (mixed_table, csv.QUOTE_NONNUMERIC),
        "mixed, with accents": (lambda rows: mixed_table(rows).replace("north", "Zürich"), csv.QUOTE_MINIMAL),
        "whole numbers": (whole_number_table, csv.QUOTE_MINIMAL),
        "labels": (label_table, csv.QUOTE_MINIMAL),
    }
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        for name, (make, quoting) in files.items():
            bytes_per_row = len(make(10_000).to_csv(index=False, quoting=quoting).encode()) / 10_000
            make(round(FILE_BYTES / bytes_per_row)).to_csv(path, index=False, quoting=quoting)
            compare(name, path)
            if make is label_table:
                compare("labels, which pandas too makes categories", path, dtype="category")


if __name__ == "__main__":
    main()
