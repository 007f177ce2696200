"""Tables as people save them, against the results listed in inputs/cases.json."""

import json
from pathlib import Path

import pytest

from explorer.base.errors import InputError
from explorer.table import read_cells, read_table

INPUTS = Path(__file__).parent / "inputs"
CASES = json.loads((INPUTS / "cases.json").read_text(encoding="utf-8"))
READABLE = [pytest.param(case, id=case["file"]) for case in CASES if "expect" in case]
REFUSED = [pytest.param(case, id=case["file"]) for case in CASES if "refuse" in case]


def read(case, **options):
    return read_table(INPUTS / case["file"], **case.get("options", {}), **options)


def column(table, key):
    return table.frame.iloc[:, int(key[1:]) - 1] if key.startswith("#") else table.frame[key]


@pytest.mark.parametrize("case", READABLE)
def test_values(case):
    table, expect = read(case), case["expect"]
    assert len(table.frame) == expect["rows"]
    assert list(table.kinds.items()) == [
        (column(table, k).name, kind) for k, kind in expect["columns"].items()
    ]
    for key, count in expect["missing"].items():
        assert column(table, key).isna().sum() == count
    for key, labels in expect.get("categories", {}).items():
        assert list(column(table, key).cat.categories) == sorted(labels)
    for key, total in expect.get("sums", {}).items():
        assert column(table, key).sum() == pytest.approx(total, rel=1e-9)
    for key, value in expect.get("first_row", {}).items():
        first = column(table, key)[0]
        assert (f"{first:%Y-%m-%d}" if expect["columns"][key] == "date" else first) == value


@pytest.mark.parametrize("case", READABLE)
def test_notices(case):
    notices = read(case).notices
    for text in case.get("ambiguous", []):
        assert text.lower() in " ".join(map(str, notices)).lower()
    if "ambiguous" not in case:
        assert {notice.control for notice in notices} <= {"encoding", "header_row"}


@pytest.mark.parametrize("case", READABLE)
def test_own_formats_give_the_same_table(case):
    table = read(case)
    assert read(case, formats=table.formats).frame.equals(table.frame)


@pytest.mark.parametrize("case", READABLE)
def test_cells_line_up_with_the_table(case):
    frame, cells = read(case).frame, read_cells(INPUTS / case["file"], **case.get("options", {}))
    assert (list(cells), len(cells)) == (list(frame), len(frame))
    assert all(dtype == "str" for dtype in cells.dtypes)


@pytest.mark.parametrize("case", REFUSED)
def test_refusals(case):
    with pytest.raises(InputError) as refusal:
        read(case)
    assert all(text.lower() in str(refusal.value).lower() for text in case["refuse"])
