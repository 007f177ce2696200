"""Each column's kind and values."""

import csv
import datetime
import io
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from explorer.base.errors import InputError
from explorer.table import as_table, conform, read_table


def read(cells, name="value", separator=",", **options):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([(name, "other"), *((cell, "x") for cell in cells)])
    return read_table(text, **options)


def values(table):
    return [None if pd.isna(value) else value for value in table.frame.iloc[:, 0]]


def controls(table):
    return [notice.control for notice in table.notices]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1.234", "2.345"], [1.234, 2.345]),
        (["1,234.5", "12,34,567"], [1234.5, 1234567]),
        (["1.234,5", "2.000"], [1234.5, 2000]),
        (["1\u202f234,5", "0,125"], [1234.5, 0.125]),
        (["1'234.50", "7"], [1234.5, 7]),
        (["($5.00)", "-$6", "$-7", "$8-", "$ 9"], [-5, -6, -7, -8, 9]),
        (["5 EUR", "−6,5 EUR"], [5, -6.5]),
        (["12.5%", "-3 %"], [12.5, -3]),
        (["１２", "３．５"], [12, 3.5]),
        (["1E+03", "2e-2", "+.5"], [1000, 0.02, 0.5]),
        (["1", "NULL", "#DIV/0!", " ", "nan"], [1, None, None, None, None]),
    ],
)
def test_displayed_numbers(cells, expected):
    table = read(cells)
    assert (values(table), controls(table)) == (expected, [])


def test_seeded_numbers_read_alike_in_every_locale():
    numbers = (np.random.default_rng(0).normal(size=300) * 10.0 ** np.arange(6).repeat(50)).round(2)
    for marks in (",.", ".,", " ,", "'."):
        cells = [f"{number:,.2f}".translate(str.maketrans(",.", marks)) for number in numbers]
        assert values(read(cells, separator=";")) == list(numbers)


@pytest.mark.parametrize(
    ("cells", "expected", "control"),
    [
        (["1,234", "5,678"], [1234, 5678], "decimal"),
        (["$5", "€6"], [5, 6], "kinds"),
        (["5", "-", "1e999"], [5, None, None], "kinds"),
        ([*range(10), "about 3"], [*range(10), None], "kinds"),
        (["Yes", "yes", "Yes"], ["Yes"] * 3, "keep_case"),
        (["13/01/2024", "01/13/2024"], ["13/01/2024", "01/13/2024"], "kinds"),
        (["east", "Subtotal", "east"], ["east", "Subtotal", "east"], None),
        (["EU", "NA", "APAC"], ["EU", None, "APAC"], "missing"),
    ],
)
def test_guesses_come_with_a_notice(cells, expected, control):
    table = read(cells)
    assert (values(table), controls(table), table.notices[0].column) == (expected, [control], "value")


@pytest.mark.parametrize(
    ("cells", "options", "expected"),
    [
        (["1,234", "5,678"], {"decimal": ","}, [1.234, 5.678]),
        (["1.234", "5.678"], {"decimal": {"value": ","}}, [1234, 5678]),
        (["Yes", "yes"], {"keep_case": True}, ["Yes", "yes"]),
        (["EU", "NA", ""], {"missing": {"value": []}}, ["EU", "NA", None]),
        (["5", "-999"], {"missing": ["-999"]}, [5, None]),
        (["5", "7"], {"kinds": {"value": "categorical"}}, ["5", "7"]),
        (["05", "07"], {"kinds": {"value": "numeric"}}, [5, 7]),
        (["03/04/2024"], {"date_order": "dmy"}, [pd.Timestamp("2024-04-03")]),
    ],
)
def test_options_settle_guesses(cells, options, expected):
    table = read(cells, **options)
    assert (values(table), controls(table)) == (expected, [])


@pytest.mark.parametrize(
    "text",
    [
        *("2024-04-23", "2024/4/23", "2024年4月23日", "23.04.2024", "23.04.24", "4/23/2024", "23/4/2024"),
        *("23-Apr-24", "23 April 2024", "Apr 23, 2024", "Tuesday, April 23rd, 2024", "23. April 2024"),
    ],
)
def test_date_spellings(text):
    table = read([text, "NA"])
    assert (values(table), controls(table)) == ([pd.Timestamp("2024-04-23"), None], [])


@pytest.mark.parametrize(
    "text", ["2024-04-23T15:30:00+02:00", "2024-04-23 15:30", "4/23/2024 3:30 PM", "2024/4/23 下午3:30:00"]
)
def test_times_keep_the_clock(text):
    assert values(read([text])) == [pd.Timestamp("2024-04-23 15:30")]


def test_one_date_column_settles_another():
    table = read_table(b"start,end\n03/04/2024,23/04/2024\n05/06/2024,25/06/2024\n")
    assert table.frame["start"][0] == pd.Timestamp("2024-04-03")


def test_compact_dates_need_a_telling_name():
    assert values(read(["20240403"], name="order_date")) == [pd.Timestamp("2024-04-03")]
    assert values(read(["20240403"], name="revenue")) == [20240403]


@pytest.mark.parametrize(
    ("name", "cells", "kind"),
    [
        ("x", range(50), "numeric"),
        ("paid", range(50), "numeric"),
        ("price index", range(100, 200, 3), "numeric"),
        ("PassengerId", range(50), "identifier"),
        ("RowNumber", range(1, 50), "identifier"),
        ("remark", [f"note {number}" for number in range(50)], "identifier"),
        ("animal", ["cat", "dog", "eel", "fox", "gnu"], "categorical"),
        ("code", ["10"] * 300 + ["01"], "categorical"),
        ("phone", ["+4917612345678"] * 2, "categorical"),
        ("ticket", [f"T{number}" for number in range(21_000)], "identifier"),
        ("card", ["1234567890123456789"] * 2, "categorical"),
        ("children", ["0", "1", "2", "3+"] * 9, "categorical"),
        ("version", ["1.2.10", "1.3.11"], "categorical"),
        ("band", ["10-14", "15-19"], "categorical"),
    ],
)
def test_kinds(name, cells, kind):
    assert read(cells, name).kinds[name] == kind


def test_formats_say_what_changed():
    form = read(["1.200,50 €", "?"]).formats["value"]
    assert all(part in form.changes() for part in ("€", "“.”", "comma", "“?”"))
    assert [form.changes() for form in read([1.5, 2]).formats.values()] == ["", ""]


@pytest.mark.parametrize(
    ("training", "second", "expected", "notices"),
    [
        (["01", "10"], "10", ["10"], []),
        (["01", "10"], "1\n001", ["01", "001"], ["keep_case"]),
        (["Yes", "No"], "YES", ["Yes"], ["keep_case"]),
        (["New York", "Rye"], "New York\n\nSan Jose", ["New York", None, "San Jose"], []),
        (["23/04/2024"], "03/04/2024", [pd.Timestamp("2024-04-03")], ["date_order"]),
        (["23/04/2024"], "04/23/2024", [pd.Timestamp("2024-04-23")], ["date_order"]),
        (["1.5", "2.5"], "1,5", [1.5], []),
        (["1,5", "2,5"], "1.5", [1.5], []),
        (["1.234,5"], "1.234", [1234], ["decimal"]),
        (["12.5%"], "0.125", [0.125], [None]),
    ],
)
def test_a_second_file_is_typed_as_in_training(training, second, expected, notices):
    table = read_table(f"value\n{second}\n".encode(), formats=read(training).formats)
    assert (values(table), controls(table)) == (expected, notices)


def test_as_table_takes_kinds_from_dtypes_without_copying_floats():
    frame = pd.DataFrame(
        {0: [0.5, 1.5], "b": [True, False], "c": pd.to_datetime(["2024-04-03", None], utc=True)}
    )
    table = as_table(frame.set_axis([7, 3]))
    assert table.kinds == {"0": "numeric", "b": "categorical", "c": "date"}
    assert table.frame["b"].tolist() == ["True", "False"]
    assert np.shares_memory(table.frame["0"].to_numpy(), frame[0].to_numpy())
    assert as_table(table) is table
    with pytest.raises(InputError, match="named “1”"):
        as_table(pd.DataFrame({1: [0], "1": [0]}))


@pytest.mark.parametrize(
    ("training", "given", "expected"),
    [
        (["1", "2", "big"], [1, 2.0, None, "BIG", "new"], ["1", "2", None, "big", "new"]),
        (["TRUE", "FALSE"], [True, False], ["TRUE", "FALSE"]),
        (["1,5 €"], ["2,5 €", 1.234, None, "NA"], [2.5, 1.234, None, None]),
        (
            ["23/04/2024"],
            ["2024-04-03", "03/04/2024", pd.Timestamp("2024-04-03")],
            [pd.Timestamp("2024-04-03")] * 3,
        ),
        (["23/04/2024"], [None], [None]),
        (["1.5"], [None], [None]),
    ],
)
def test_conform(training, given, expected):
    frame = conform(pd.DataFrame({"extra": 0, "value": given}), {"value": read(training).formats["value"]})
    assert values(as_table(frame)) == expected


def test_conform_names_what_is_wrong_and_copies_nothing_that_is_right():
    table = read([1.5, 2.5])
    with pytest.raises(InputError, match=r"“value”.*“tall”"):
        conform(pd.DataFrame({"value": ["tall"], "other": ["x"]}), table.formats)
    with pytest.raises(InputError, match="no column “other”"):
        conform(table.frame[["value"]], table.formats)
    same = conform(table.frame, table.formats)
    assert np.shares_memory(same["value"].to_numpy(), table.frame["value"].to_numpy())


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["39.1 kg", "7 kg", "", "1200.5 kg"], [39.1, 7, 1200.5]),
        (["1 year", "2 years", "10 years"], [1, 2, 10]),
        (["1 year", "2 years", "10+ years"], None),
        (["900 g", "2 kg", "3 kg"], None),
    ],
)
def test_one_unit_of_measure_throughout_makes_numbers(cells, values):
    table = read_table(("size,y\n" + "".join(f"{cell},{i % 2}\n" for i, cell in enumerate(cells))).encode())
    assert table.kinds["size"] == ("numeric" if values else "categorical")
    assert table.frame["size"].dropna().tolist() == (values or cells)


def test_arrow_dates_and_broken_text_in_a_frame():
    days = pd.Series([pd.Timestamp("2024-04-03").date()], dtype="date32[pyarrow]")
    assert as_table(pd.DataFrame({"day": days})).frame["day"][0] == pd.Timestamp("2024-04-03")
    with pytest.raises(InputError, match="not valid text"):
        as_table(pd.DataFrame({"label": pd.Series(["\ud800"], dtype=object)}))


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        (["13-JAN-75", "15-MAR-45"], "“15-MAR-45” was put in the year 2045"),
        (["13/01/75", "15/03/55"], "“15/03/55” was put in the year 1955"),
        (["24.01.15", "24.02.20", "24.03.11"], "fit more than one order"),
        (["1,2", "3", "2,4"], "If it lists choices"),
    ],
)
def test_cells_that_may_mean_something_else_are_named(cells, words):
    assert [words in str(notice) for notice in read(cells).notices] == [True]


@pytest.mark.parametrize("cells", [["15.01.24", "20.02.24"], ["13-JAN-75", "15-MAR-24"], ["1,2", "3", "4,1"]])
def test_their_plain_neighbours_are_not(cells):
    assert not read(cells).notices


def test_decimal_commas_in_a_comma_file_put_its_points_in_doubt():
    (notice,) = read_table(b'n,ctr,y\n1.234,"1,5",a\n987,"2,25",b\n').notices
    assert (notice.column, notice.control) == ("n", "decimal")


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (pd.Series([Decimal("1.125"), None]), 1.125),
        (pd.Series([Decimal("1.125"), None], dtype=pd.ArrowDtype(pa.decimal128(9, 3))), 1.125),
        (pd.Series([pd.Timedelta(minutes=2), None]), 120),
        (pd.Series([pd.Timedelta(minutes=2), None], dtype=pd.ArrowDtype(pa.duration("s"))), 120),
        (pd.Series([datetime.date(2024, 4, 3), None]), pd.Timestamp("2024-04-03")),
    ],
)
def test_decimals_durations_and_date_objects_are_not_labels(cells, expected):
    frame = pd.DataFrame({"value": cells, "y": ["a", "b"]})
    table = as_table(frame)
    for typed in (table.frame, conform(frame, table.formats), read_table(frame.to_parquet()).frame):
        assert typed["value"][0] == expected
        assert pd.isna(typed["value"][1])


def test_a_decimal_object_has_no_locale():
    formats = read(["1,5", "2,25"], separator=";").formats
    frame = pd.DataFrame(dict.fromkeys(formats, Decimal("1.125")), index=[0])
    assert conform(frame, {"value": formats["value"]})["value"][0] == 1.125


def test_arrow_lists_become_labels():
    lists = pd.Series([[1], [1], [2, 3]], dtype=pd.ArrowDtype(pa.list_(pa.int64())))
    assert as_table(pd.DataFrame({"tags": lists})).frame["tags"].nunique() == 2


@pytest.mark.parametrize(
    ("cells", "expected", "control"),
    [
        (["09:30", "9:05", "24:00"], [34_200, 32_700, 86_400], "time_format"),
        (["9:30 AM", "12:15 am", "1:00:30 p.m."], [34_200, 900, 46_830], "kinds"),
        (["127:48:26", "-0:00:10.5"], [460_106, -10.5], "kinds"),
        (["59:30", "1:02:03"], [3_570, 3_723], "time_format"),
        (["1:23.5", "0:59.25"], [83.5, 59.25], "time_format"),
        (["1 days 03:00:00", "2 days, 0:00:01"], [97_200, 172_801], "kinds"),
        (["53.2万", "8000", "-1.1亿", "1,200万", "2万亿"], [532_000, 8_000, -1.1e8, 1.2e7, 2e12], "kinds"),
        (["3万元", "500元"], [30_000, 500], "kinds"),
        (["Jan-24", "Dec-99"], [pd.Timestamp("2024-01-01"), pd.Timestamp("1999-12-01")], "kinds"),
    ],
)
def test_times_magnitudes_and_months_are_values(cells, expected, control):
    table = read(cells)
    assert (values(table), controls(table)) == (expected, [control])
    assert values(as_table(conform(pd.DataFrame({"value": cells, "other": "x"}), table.formats))) == expected
    assert sorted(values(read(cells, kinds={"value": "categorical"}))) == sorted(cells)


def test_two_parts_can_be_minutes_and_seconds_in_a_second_file_too():
    table = read(["3:20"], time_format="m:ss")
    assert (values(table), controls(table)) == ([200], [])
    assert values(read(["4:00"], formats=table.formats)) == [240]
    with pytest.raises(InputError, match="“930” isn't a time"):
        conform(pd.DataFrame({"value": ["9:30", "930"], "other": "x"}), table.formats)


@pytest.mark.parametrize(
    "cells", [["3:1", "2:0"], ["16:9", "4:3"], [f"Jan-{day:02}" for day in range(1, 32)] * 2]
)
def test_scores_ratios_and_days_of_a_month_stay_labels(cells):
    assert read(cells).kinds["value"] == "categorical"


@pytest.mark.parametrize(
    ("cells", "code"),
    [
        ([-999, 5, 90_000, -999], "-999"),
        (["-999.0", 1.5, -3, "-999.0"], "-999"),
        ([1, 2, 5, 99, 98, 99], "99"),
        ([-999, 5, 7, 9], None),
        ([18, 45, 80, 99, 99], None),
        ([92, 95, 99, 99], None),
        ([1, 2, 5, 500, 500], None),
    ],
)
def test_a_recurring_far_off_code_is_offered_as_missing(cells, code):
    notices = read(cells).notices
    assert [notice.suggestion.value[-1] for notice in notices] == ([code] if code else [])
    for notice in notices:
        assert values(read([*cells, "NA"], missing={"value": notice.suggestion.value})).count(None) == 3


@pytest.mark.parametrize(
    ("cells", "signs"),
    [
        (["1.5", "-2e-3"], ""),
        (["$1,200.50", "($3)"], "$(),"),
        (["5-", "1\u00a0200"], "-\u00a0"),
        (["3 kg"], " gk"),
    ],
)
def test_formats_list_the_signs_around_numbers(cells, signs):
    assert read(cells).formats["value"].signs == signs


@pytest.mark.parametrize(
    "pattern",
    [
        "%d/%m/%Y",
        "%m/%d/%y",
        "%b-%y",
        "%d.%m.%Y %H:%M:%S",
        "%m/%d/%Y %I:%M %p",
        "%Y年%m月%d日",
        "%a, %d %b %Y",
    ],
)
def test_formats_hold_the_pattern_that_wrote_the_dates(pattern):
    cells = [f"{datetime.datetime(2024, month, 23, 15, 30):{pattern}}" for month in (4, 11)]
    assert read(cells).formats["value"].date_patterns == (pattern,)


def test_row_names_with_gaps_are_no_predictor():
    lines = [f"{3 * row + 2},{row % 2}" for row in range(40)]
    assert read_table("\n".join(["rownames,y", *lines]).encode()).kinds["rownames"] == "identifier"
