"""What is particular to encodings, workbooks, archives, Parquet, ARFF, SPSS, Stata and SAS."""

import datetime
import gzip
import io
import os
import random
import zipfile
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat
import pytest
import xlsxwriter

from explorer.base.errors import InputError
from explorer.table import read_cells, read_table

INPUTS = Path(__file__).parent / "inputs"


def test_a_guessed_code_page_loads_with_a_notice():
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


def test_an_arff_date_without_a_month_is_a_number():
    data = b"@relation r\n@attribute y date yyyy\n@attribute t date HH:mm\n@data\n1999,09:30\n"
    assert read_table(data).frame.iloc[0].tolist() == [1999, 34_200]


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


def workbook(fill):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet()
        sheet.write_row("A1", ["a", "b", "y"])
        for row in range(1, 5):
            sheet.write_row(row, 0, [None, None, "no"] if row < 3 else [row, 7 * row, "yes"])
        fill(sheet)
    return file.getvalue()


def zipped(**parts):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def test_a_cell_merged_over_rows_and_columns_fills_them_all():
    data = workbook(lambda sheet: sheet.merge_range("A2:B3", 5))
    table = read_table(data)
    assert table.frame[["a", "b"]].to_dict("list") == {"a": [5, 5, 3, 4], "b": [5, 5, 21, 28]}
    assert [notice.control for notice in table.notices] == ["fill_across"]
    assert read_table(data, fill_across=False).frame["b"].isna().sum() == 2


def test_hidden_rows_are_named_and_can_be_left_out():
    data = workbook(lambda sheet: sheet.set_row(3, options={"hidden": True}))
    (notice,) = read_table(data).notices
    assert ("1 row" in str(notice), notice.control) == (True, "skip_hidden")
    assert read_table(data, skip_hidden=True).frame["a"].dropna().tolist() == [4]


@pytest.mark.parametrize(("result", "n_notices"), [(0, 1), ("", 1), (2, 0)])
def test_formulas_without_a_result_are_named(result, n_notices):
    notices = read_table(workbook(lambda sheet: sheet.write_formula("A2", "=1+1", value=result))).notices
    assert ["1 formula never calculated" in str(notice) for notice in notices] == [True] * n_notices


def ods(rows):
    with zipfile.ZipFile(INPUTS / "field" / "sheet.ods") as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    parts["content.xml"] = parts["content.xml"].replace("</table:table>", f"{rows}</table:table>")
    return zipped(**parts)


def test_merged_cells_and_hidden_rows_in_ods():
    cell = '<table:table-cell office:value-type="float" office:value="5" table:number-columns-spanned="2"/>'
    label = '<table:table-cell office:value-type="string"><text:p>no</text:p></table:table-cell>'
    cells = f"{cell}<table:covered-table-cell/>{label}"
    row = f'<table:table-row table:visibility="collapse">{cells}</table:table-row>'
    table = read_table(ods(row))
    assert table.frame.iloc[-1].tolist() == [5, 5, "no"]
    assert [notice.control for notice in table.notices] == ["fill_across", "skip_hidden"]


def test_an_ods_cell_repeated_without_end_is_refused():
    cell = (
        '<table:table-cell office:value-type="float" office:value="5" table:number-columns-repeated="1000"/>'
    )
    with pytest.raises(InputError, match="cells, and the limit"):
        read_table(ods(f'<table:table-row table:number-rows-repeated="1000000">{cell}</table:table-row>'))


def test_an_archive_may_hold_any_one_table():
    book = (INPUTS / "multi_sheet.xlsx").read_bytes()
    beside = {"README.txt": "Read me", "__MACOSX/._book.xlsx": "x"}
    for data in (gzip.compress(book), zipped(**{"book.xlsx": book}, **beside)):
        assert read_table(data).frame.equals(read_table(book).frame)
    with pytest.raises(InputError, match="”, not one table"):
        read_table(zipped(**{"a.csv": "x", "b.csv": "y"}))


def test_parquet_keeps_a_named_index_an_order_and_times_of_day():
    levels = pd.Categorical(["top", "base"], ["top", "unused", "base"], ordered=True)
    frame = pd.DataFrame({"level": levels, "at": datetime.time(9, 30)}, pd.Index([7, 3], name="age"))
    table = read_table(frame.to_parquet())
    assert table.frame.to_dict("list") == {"level": ["top", "base"], "at": [34_200] * 2, "age": [7, 3]}
    assert table.frame["level"].dtype == levels.dtype
    assert table.formats["at"].number_text(34_200) == "09:30"


def test_arff_as_weka_reads_it():
    head = "@relation r\n@attribute 'a b' real % note\n@attribute kind{'it\\'s' \"50% off\",'?'}\n@data\n"
    table = read_table((head + "1 'it\\'s' % note\n?,'50% off',{2.5}\n{1 '?'}, {3}\n4,\n").encode())
    assert table.frame["a b"].fillna(-1).tolist() == [1, -1, 0, 4]
    assert table.frame["kind"].tolist()[:3] == ["it's", "50% off", "?"]
    assert table.frame["instance weight"].tolist() == ["1", "2.5", "3", "1"]
    assert table.kinds["instance weight"] == "identifier"


@pytest.fixture
def survey(tmp_path):
    frame = pd.DataFrame(
        {
            "size": [3.0, 1, 2, 9, 8],
            "score": [1.0, 4, 10, 7, -1],
            "region": [1.0, 2, 1, 2, 3],
            "town": ["a", "b", "", "x", "a"],
            "day": datetime.date(2024, 4, 3),
        }
    )
    pyreadstat.write_sav(
        frame,
        path := tmp_path / "survey.sav",
        column_labels={"size": "How large is it?"},
        variable_value_labels={
            "size": {1: "wee", 2: "so-so", 3: "huge", 9: "Refused"},
            "score": {1: "worst"},
        },
        missing_ranges={"size": [{"lo": 8, "hi": 9}], "score": [-1], "town": ["x"]},
        variable_measure={"size": "ordinal", "score": "scale", "region": "nominal"},
    )
    return path


@pytest.mark.slow
def test_spss_labels_codes_and_measures(survey):
    table = read_table(survey)
    assert list(table.kinds.values()) == ["categorical", "numeric", "categorical", "categorical", "date"]
    assert table.frame.isna().sum().tolist() == [2, 1, 0, 2, 0]
    assert table.frame["size"].dtype == pd.CategoricalDtype(["wee", "so-so", "huge"], ordered=True)
    assert table.formats["size"].title == "How large is it?"
    assert [notice.column for notice in table.notices] == ["score"]
    assert read_table(survey, **table.reading).formats == table.formats


@pytest.mark.slow
def test_spss_declarations_can_be_undone(survey):
    assert read_table(survey, kinds={"size": "numeric"}).frame["size"].dropna().tolist() == [3, 1, 2]
    assert read_table(survey, missing={"size": []}).frame["size"][3] == "Refused"


def test_a_file_of_codes_is_typed_by_the_value_labels_of_training(survey):
    formats = {"size": read_table(survey).formats["size"]}
    assert read_table(b"size\n3\n9\n1\n", formats=formats).frame["size"].dropna().tolist() == ["huge", "wee"]


@pytest.mark.slow
def test_stata_floats_and_a_sas_transport_file(tmp_path):
    frame = pd.DataFrame({"x": [0.6, None], "y": ["a", "b"]})
    frame.astype({"x": "float32"}).to_stata(
        tmp_path / "t.dta", write_index=False, variable_labels={"x": "Rate"}
    )
    pyreadstat.write_xport(frame, tmp_path / "t.xpt", column_labels={"x": "Rate"})
    for name in ("t.dta", "t.xpt"):
        table = read_table(tmp_path / name)
        assert table.frame.fillna({"x": 0}).to_dict("list") == {"x": [0.6, 0], "y": ["a", "b"]}
        assert table.formats["x"].title == "Rate"


@pytest.mark.parametrize("encoding", [None, "PLAIN", "DELTA_BYTE_ARRAY", "DELTA_LENGTH_BYTE_ARRAY"])
def test_parquet_text_in_every_encoding_and_nesting(encoding):
    texts, file = ["a", None, "a"], io.BytesIO()
    columns = {
        "Sepal.Name": texts,
        "list": [texts] * 3,
        "struct": [{"x": text, "n": 1} for text in texts],
        "map": pa.array([[("key", text)] for text in texts], pa.map_(pa.string(), pa.string())),
    }
    encodings = encoding and {"Sepal.Name": encoding, "struct.x": encoding}
    pq.write_table(pa.table(columns), file, use_dictionary=not encoding, column_encoding=encodings)
    assert read_table(file).frame.nunique().tolist() == [1, 1, 2, 2]
