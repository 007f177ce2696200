"""Tables as people save them, against the results listed in inputs/cases.json."""

import json
from pathlib import Path

import pandas as pd
import pytest

from explorer.base.errors import InputError
from explorer.table import read_cells, read_table

INPUTS = Path(__file__).parent / "inputs"
CASES = [
    case | {"file": folder + case["file"]}
    for folder in ("", "field/")
    for case in json.loads((INPUTS / folder / "cases.json").read_text(encoding="utf-8"))
]
# The guesses that each file calls for, besides its encoding, its header row and those that its case names.
GUESSES = {
    "field/survey_three_headers.csv": {"keep_notes", "order"},
    "field/orange.tab": {"keep_notes"},
    "field/ordered_labels.csv": {"order"},
    "field/times.csv": {"kinds"},
    "field/times.xlsx": {"kinds"},
    "field/two_level_header.xlsx": {"header_levels"},
    "field/chinese_magnitudes.csv": {"kinds"},
    "field/uneven_tabs.txt": {"separator"},
    "field/survey.dta": {"order"},
    "field/pandas_index.parquet": {"keep_index"},
}
READABLE = [pytest.param(case, id=case["file"]) for case in CASES if "expect" in case]
REFUSED = [pytest.param(case, id=case["file"]) for case in CASES if "refuse" in case]


def read(case, **options):
    return read_table(INPUTS / case["file"], **case.get("options", {}), **options)


def column(table, key):
    return table.frame.iloc[:, int(key[1:]) - 1] if key.startswith("#") else table.frame[key]


@pytest.mark.parametrize("case", READABLE)
@pytest.mark.slow
def test_values(case):
    table, expect = read(case), case["expect"]
    assert len(table.frame) == expect["rows"]
    assert list(table.kinds.items()) == [
        (column(table, k).name, kind) for k, kind in expect["columns"].items()
    ]
    for key, count in expect.get("missing", {}).items():
        assert column(table, key).isna().sum() == count
    for key, labels in expect.get("categories", {}).items():
        assert sorted(column(table, key).cat.categories) == sorted(labels)
    for key, order in expect.get("ordered", {}).items():
        labels = column(table, key).cat
        assert (list(labels.categories) if labels.ordered else None) == order
    for key, parts in expect.get("named", {}).items():
        assert all(part in column(table, key).name for part in parts)
    for key, total in expect.get("sums", {}).items():
        assert column(table, key).sum() == pytest.approx(total, rel=1e-9)
    for key, value in expect.get("first_row", {}).items():
        first = column(table, key)[0]
        assert (f"{first:%Y-%m-%d}" if expect["columns"][key] == "date" else first) == value


@pytest.mark.parametrize("case", READABLE)
@pytest.mark.slow
def test_notices(case):
    notices = read(case).notices
    for text in case.get("ambiguous", []):
        assert text.lower() in " ".join(map(str, notices)).lower()
    if "ambiguous" not in case:
        controls = {notice.control for notice in notices} - {"encoding", "header_row"}
        assert controls == GUESSES.get(case["file"], set())


@pytest.mark.parametrize("case", READABLE)
@pytest.mark.slow
def test_its_reading_gives_the_same_table_with_nothing_guessed(case, monkeypatch):
    table = read(case)
    reading = json.loads(json.dumps(table.reading))
    for guess in (
        *(
            "source._likeliest_encoding",
            "delimited.guess_separator",
            "header._first_table_row",
            "header._groups",
        ),
        *(
            "tidy.count_totals",
            "tidy.leading_notes",
            "tidy.is_footnote",
            "columns._guess",
            "order.natural_order",
        ),
    ):
        monkeypatch.delattr(f"explorer.table.{guess}")
    again = read_table(INPUTS / case["file"], **reading)
    pd.testing.assert_frame_equal(again.frame, table.frame)
    assert (again.formats, again.reading) == (table.formats, reading)


@pytest.mark.parametrize("case", READABLE)
@pytest.mark.slow
def test_own_formats_give_the_same_table(case):
    table = read(case)
    assert read(case, formats=table.formats).frame.equals(table.frame)


@pytest.mark.parametrize("case", READABLE)
@pytest.mark.slow
def test_cells_line_up_with_the_table(case):
    frame, cells = read(case).frame, read_cells(INPUTS / case["file"], **case.get("options", {}))
    assert (list(cells), len(cells)) == (list(frame), len(frame))
    assert all(dtype == "str" for dtype in cells.dtypes)


@pytest.mark.parametrize("case", REFUSED)
def test_refusals(case):
    with pytest.raises(InputError) as refusal:
        read(case)
    assert all(text.lower() in str(refusal.value).lower() for text in case["refuse"])
