import io
from datetime import datetime, timedelta

import openpyxl
import pandas as pd
import pytest

import explorer
from explorer.export.scored_file import score_file

TRAINING = """id,code,day,price,y
a1,01,13/01/2024,$1.00,low
a2,01,14/01/2024,$1.50,low
a3,01,20/03/2024,$1.00,late
a4,01,21/03/2024,$1.50,late
a5,X,13/01/2024,$1.00,x
a6,X,21/03/2024,$1.50,x
"""


@pytest.fixture(scope="module")
def model():
    return explorer.fit(explorer.read_table(TRAINING.encode()), "y", missing="fractional").fitted


def test_columns_match_by_name_and_are_typed_as_in_training(model):
    scored = score_file(model, b"note,day,code\n=1+1,01/04/2024,01\n-7,04/01/2024,01\n007,,01\n")
    assert scored.frame.iloc[:, :4].to_numpy().tolist() == [
        ["=1+1", "01/04/2024", "01", "late"],
        ["-7", "04/01/2024", "01", "low"],
        ["007", "", "01", "late"],
    ]
    assert scored.frame["probability of low"].tolist() == [0, 1, 0.5]
    assert scored.frame["rule"][0].startswith("code = 01 and day after 2024-02")
    assert scored.frame["rule"][2] == "day is missing and code = 01"
    assert scored.outcome is None
    assert pd.read_csv(io.BytesIO(scored.to_csv()), dtype=str)["note"].tolist() == ["'=1+1", "-7", "007"]
    sheet = openpyxl.load_workbook(io.BytesIO(scored.to_xlsx())).active
    assert [cell.value for cell in sheet[2]][:5] == ["=1+1", "01/04/2024", "01", "late", 1]


def test_a_needed_column_is_named(model):
    with pytest.raises(explorer.InputError, match="no column “day”"):
        score_file(model, b"code,price\n01,3\n")


def test_unseen_categories_are_counted(model):
    scored = score_file(model, b"code,day\nQ,13/01/2024\nR,13/01/2024\nR,13/01/2024\nx,13/01/2024\n")
    assert list(map(str, scored.unseen)) == [
        "In “code”, 3 rows have a category that the tree never saw: “R”, “Q”."
    ]


def test_the_error_is_measured_on_rows_that_have_the_target(model):
    scored = score_file(
        model, b"code,day,y\nX,13/01/2024,x\nX,13/01/2024,low\nX,13/01/2024,\nX,13/01/2024,new\n"
    )
    assert (len(scored.frame), len(scored.outcome.truth), scored.outcome.error) == (4, 3, 2 / 3)
    assert "never saw in 1 of the rows" in scored.notices[0]


def test_a_target_column_that_waits_for_its_numbers():
    model = explorer.fit(pd.DataFrame({"x": [1, 2], "y": [1.5, 2.5]}), "y").fitted
    scored = score_file(model, b"x,y\n1,to do\n2,to do\n")
    assert (scored.frame["prediction"].tolist(), scored.outcome) == ([1.5, 2.5], None)
    assert score_file(model, b"x,y\n1,4.5\n2,-0.5\n").outcome.error == 3


def test_a_scored_file_can_be_scored_again_without_losing_a_column(model):
    first = score_file(model, TRAINING.encode())
    second = score_file(model, first.to_csv())
    assert list(second.frame.columns[: len(first.frame.columns) + 1]) == [
        *first.frame.columns,
        "prediction_2",
    ]


def test_semicolons_and_decimal_commas_are_kept():
    model = explorer.fit(pd.DataFrame({"x": [1, 2], "y": [1.5, 2.5]}), "y").fitted
    lines = score_file(model, b"x;name\n0,5;a\n2,5;b\n").to_csv().decode("utf-8-sig").splitlines()
    assert lines[1] == "0,5;a;1,5;1;x ≤ 1"


def test_a_header_in_other_letter_case_and_an_empty_column_are_reported(model):
    scored = score_file(model, b"CODE,Day,Y\nX,,x\nX,,x\n")
    assert (list(scored.frame.columns[:3]), scored.outcome.error) == (["CODE", "Day", "Y"], 0)
    assert {"“CODE” was taken for “code”.", "“day” has no values."} <= set(scored.notices)


def test_every_record_comes_back_in_order(model):
    scored = score_file(model, b"code,day\n?,?\nX,13/01/2024\n,\n01,13/01/2024\n,\n")
    assert scored.frame["code"].tolist() == ["?", "X", "", "01", ""]
    assert scored.frame["prediction"][[1, 3]].tolist() == ["x", "low"]
    assert scored.frame["leaf"].tolist() == model.apply(scored.table).tolist()


@pytest.mark.parametrize("algorithm", ["cart", "c45", "id3"])
def test_a_row_with_a_new_category_is_marked_and_its_rule_is_true_of_it(algorithm):
    frame = pd.DataFrame({"sex": ["male", "male", "female"] * 9, "y": list("aab") * 9})
    scored = score_file(explorer.fit(frame, "y", algorithm=algorithm).fitted, b"sex,n\nF,1\nmale,2\n,3\n")
    assert scored.frame["new category"].tolist() == ["sex: F", "", ""]
    assert scored.frame["rule"].tolist() == ["sex is a new category", "sex = male", "sex is missing"]


def test_a_scored_workbook_keeps_dates_times_and_booleans():
    rows = [
        [1, datetime(2024, 3, 1), datetime(2024, 3, 1, 9, 30), True, timedelta(hours=26), "true love"],
        [2, datetime(1999, 12, 31), "unknown", False, timedelta(minutes=5), "true"],
    ]
    book = openpyxl.Workbook()
    for row in (["x", "day", "seen", "member", "wait", "note"], *rows):
        book.active.append(row)
    book.save(file := io.BytesIO())
    model = explorer.fit(pd.DataFrame({"x": [1, 2], "y": [False, True]}), "y").fitted
    sheet = openpyxl.load_workbook(io.BytesIO(score_file(model, file.getvalue()).to_xlsx())).active
    found = [list(row[:7]) for row in sheet.iter_rows(min_row=2, values_only=True)]
    assert found == [[*rows[0], False], [*rows[1], True]]
    assert [sheet[cell].data_type for cell in ("D2", "G2")] == ["b", "b"]


def test_counts_act_in_the_error():
    frame = pd.DataFrame({"x": [1, 2], "n": [5, 5], "y": ["a", "b"]})
    model = explorer.fit(frame, "y", frequency="n", pruning="none").fitted
    assert score_file(model, b"x,n,y\n1,9,a\n1,1,b\n").outcome.error == pytest.approx(0.1)
    assert score_file(model, b"x,y\n1,a\n1,b\n").outcome.error == 0.5


def test_the_summary_counts_a_lines_rows_and_gives_the_cost():
    data = b"sex,saved,n\nm,no,60\nm,yes,10\nf,no,5\nf,yes,25\n"
    options = {"frequency": "n", "costs": {("yes", "no"): 3}, "pruning": "none"}
    model = explorer.fit(explorer.read_table(data), target="saved", **options)
    assert score_file(model.fitted, data).summary("a.csv") == (
        "Predicted 4 rows of a.csv. Errors cost 0.35 a row. "
        "The error is 15.0%: 15 of the 100 that they stand for are wrong."
    )


def test_the_typical_error_has_the_targets_unit():
    data = b"rooms,price\n1,$1000\n1,$3000\n4,$7000\n4,$9000\n"
    model = explorer.fit(explorer.read_table(data), target="price", task="regression", pruning="none")
    assert score_file(model.fitted, data).summary("a.csv").endswith("(RMSE) is $1,000.")
