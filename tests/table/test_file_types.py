"""What is particular to encodings, workbooks, Parquet and ARFF."""

import io
import os
import random
from pathlib import Path

import pandas as pd
import pytest
import xlsxwriter

from explorer.base.errors import InputError
from explorer.table import read_cells, read_table

INPUTS = Path(__file__).parent / "inputs"


def test_an_unlisted_code_page_loads_with_a_notice():
    assert "encoding" in [notice.control for notice in read_table(INPUTS / "cp1250_polish.csv").notices]


@pytest.mark.parametrize("rows", [1, 4, 3_000])
@pytest.mark.parametrize(
    "labels",
    [
        "✅ ❌",
        "優良 普通",
        "是 否",
        "é e",
        "± ≤",
        "°C µg",
        "👍 👎",
        "★★★ ★☆☆",
        "Ж ж1",
        "한 글",
        "ÀÉÎÕÜ ÿ",
        "罕 龘",
    ],
)
def test_utf8_is_never_taken_for_another_encoding(labels, rows):
    first, second = labels.split()
    table = read_table(("n,grade\n" + f"1,{first}\n2,{second}\n" * rows).encode())
    assert table.frame["grade"].tolist() == [first, second] * rows
    assert (table.options.encoding, table.notices) == ("utf_8", ())


def test_one_label_far_down_a_file_is_read_rightly_or_shown_in_a_notice():
    text = "n,grade\n" + "1,good\n" * 50_000 + "2,優良\n" + "1,good\n" * 777
    assert read_table(text.encode()).frame["grade"][50_000] == "優良"
    guessed = read_table(text.encode("gbk"))
    assert guessed.frame["grade"][50_000] in str(guessed.notices[0])


@pytest.mark.parametrize("size", [300, 3_000, 300_000])
def test_random_bytes_are_refused_as_binary(size):
    for seed in range(10):
        with pytest.raises(InputError, match="binary"):
            read_table(random.Random(seed).randbytes(size).replace(b"\x98", b"a"))


def test_a_wrong_encoding_is_refused_by_line():
    with pytest.raises(InputError, match="Line 3"):
        read_table("a,b\nx,1\né,2\n".encode("cp1252"), encoding="utf-8")


def test_xls():
    assert read_table(INPUTS / "fees.xls").frame.to_dict("list") == {
        "day": [pd.Timestamp("2024-04-01"), pd.Timestamp("2024-04-02")],
        "code": ["01", "10"],
        "fee": [1.234, 2.5],
    }


def test_sheets_can_be_chosen():
    table = read_table(INPUTS / "multi_sheet.xlsx", sheet="Codes")
    assert (table.options.sheet, table.sheets) == ("Codes", ("Notes", "Checks", "Codes"))
    with pytest.raises(InputError, match="Checks"):
        read_table(INPUTS / "multi_sheet.xlsx", sheet="Absent")


def test_number_cells_ignore_the_decimal_mark_and_merged_cells_fill_their_rows():
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet()
        sheet.write_row("B3", ["town", "number", "text"])
        sheet.merge_range("B4:B5", "Ely")
        sheet.write_column("C4", [1.234, 2.345])
        sheet.write_column("D4", ["1,234", "2,345"])
    table = read_table(file, decimal=",")
    assert table.frame.to_dict("list") == {
        "town": ["Ely"] * 2,
        "number": [1.234, 2.345],
        "text": [1.234, 2.345],
    }
    assert table.options.header_row == 3


def test_parquet_keeps_its_types():
    frame = pd.DataFrame(
        {
            "text": ["10", "20"],
            "flag": [True, None],
            "when": pd.to_datetime(["2024-04-03 09:00"] * 2).tz_localize("Asia/Shanghai"),
            "long": pd.array([900000000000007951, None]),
            "ratio": [float("inf"), 0.1],
        }
    )
    table = read_table(frame.to_parquet())
    assert table.frame.iloc[0, :4].tolist() == [
        "10",
        "True",
        pd.Timestamp("2024-04-03 09:00"),
        "900000000000007951",
    ]
    assert table.frame["ratio"].isna().tolist() == [True, False]
    assert read_cells(frame.to_parquet())["when"][0] == "2024-04-03 09:00:00"


ARFF = """% comment
@RELATION my data
@attribute\tsize\tinteger
@attribute region {NA,EU,eu}
@attribute day date "dd/MM/yyyy"
@data
{0 1.5, 2 03/04/2024}
{1 eu, 2 ?}
"""


def test_sparse_arff():
    table = read_table(ARFF.encode())
    assert table.frame[["size", "region"]].to_dict("list") == {"size": [1.5, 0], "region": ["NA", "eu"]}
    assert table.frame["day"][0] == pd.Timestamp("2024-04-03")
    assert not table.notices


def test_a_broken_arff_line_is_refused_by_number():
    with pytest.raises(InputError, match="Line 9 has a label"):
        read_table(f"{ARFF}1,Asia,?\n".encode())


@pytest.mark.parametrize("typed", ["1,5", "1.5"])
def test_a_number_stored_as_text_leaves_the_real_numbers_alone(typed):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["rate", 1.125, 2.375, typed, 4])
        sheet.write_column(0, 1, ["y", *"abab"])
    assert read_table(file).frame["rate"].tolist() == [1.125, 2.375, 1.5, 4]


@pytest.mark.skipif(not Path("/dev/fd").exists(), reason="pipes have no path here")
def test_the_path_of_a_pipe():
    out, into = os.pipe()
    os.write(into, b"x,y\n1,a\n2,b\n")
    os.close(into)
    assert read_table(f"/dev/fd/{out}").frame["x"].tolist() == [1, 2]
    os.close(out)
