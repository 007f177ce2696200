"""DataFrames, whose dtypes decide the kinds."""

import datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

import explorer
from explorer.table import ColumnFormat, as_table, conform, is_named_identifier, read_table
from explorer.table.combine import stack

CUSTOMERS = pd.DataFrame({"customerID": [f"C{n}" for n in range(30)], "age": range(30)})
LONG = [2**53, 2**53 + 1] * 3


@pytest.mark.parametrize("dtype", ["str", "object", "string[pyarrow]", "category"])
def test_text_that_names_rows_is_an_identifier_unless_it_is_a_category(dtype):
    table = as_table(CUSTOMERS.astype({"customerID": dtype}))
    assert table.kinds["customerID"] == ("categorical" if dtype == "category" else "identifier")
    assert table.frame["customerID"].tolist() == CUSTOMERS["customerID"].tolist()


def test_a_target_that_looks_like_an_identifier_keeps_its_values():
    frame = CUSTOMERS.replace({"C0": "NA", "C1": " c2"})
    model = explorer.fit(frame, target="customerID", pruning="none")
    assert list(model.predict(frame)) == frame["customerID"].tolist()


def test_names_of_identifiers():
    assert all(map(is_named_identifier, ["patient_id", "customerID", "ID", "userid", "caseid", "客户编号"]))
    assert not any(map(is_named_identifier, ["paid", "valid", "price index", "store"]))


@pytest.mark.parametrize("dtype", ["float32", "Float32", "float[pyarrow]", "float16"])
def test_single_precision_equals_the_same_numbers_as_text(dtype):
    exact = pd.DataFrame({"x": [0.6, -5.1, np.nan, 1e-3, 250.0], "y": list("ababa")})
    frame = exact.astype({"x": dtype})
    ways = (
        as_table(frame).frame,
        conform(frame, as_table(exact).formats),
        read_table(frame.to_parquet()).frame,
    )
    for typed in ways:
        np.testing.assert_array_equal(typed["x"], exact["x"])


def test_widening_gives_the_shortest_decimal_at_every_size():
    values = np.random.default_rng(0).integers(0, 2**32, 5_000, dtype=np.uint32).view(np.float32)
    widened = as_table(pd.DataFrame({"x": values})).frame["x"]
    np.testing.assert_array_equal(widened, [float(str(value)) for value in values])


@pytest.mark.parametrize(
    "cells", [LONG, pd.array(LONG, "Int64"), pd.array(LONG, "uint64"), [Decimal(n) for n in LONG]]
)
def test_long_whole_numbers_stay_apart(cells):
    frame = pd.DataFrame({"code": cells, "y": ["a", "b"] * 3})
    for data in (frame, read_table(frame.to_parquet()), read_table(frame.to_csv(index=False).encode())):
        assert list(explorer.fit(data, target="y", pruning="none").predict(frame)) == ["a", "b"] * 3


def test_long_numbers_stay_numbers_while_they_differ_as_floats():
    assert as_table(pd.DataFrame({"ns": [2**60, 2**61]})).kinds == {"ns": "numeric"}


def test_long_numbers_with_marks_stay_apart_or_are_named():
    data = "code,y\n" + "".join(f'"{number:,}",a\n' for number in LONG)
    assert read_table(data.encode()).frame["code"].nunique() == 2
    (notice,) = read_table(data.encode(), kinds={"code": "numeric"}).notices
    assert "too long to tell apart" in str(notice)


def test_an_ordered_categorical_keeps_its_order_through_conform_and_stack():
    levels = pd.Categorical(["top", "base", "mid"], ["base", "unused", "mid", "top"], ordered=True)
    table = as_table(pd.DataFrame({"level": levels, "text": ["Low", "High", "Medium"]}))
    assert (table.formats["level"].labels, table.formats["level"].ordered) == (tuple(levels.categories), True)
    assert not table.frame["text"].cat.ordered
    second = as_table(pd.DataFrame({"level": ["top", "apex"], "text": "Low"}))
    for frame in (conform(second.frame, table.formats), stack(table, second).frame):
        assert frame["level"].dtype == pd.CategoricalDtype([*levels.categories, "apex"], ordered=True)
        assert frame["level"].tolist()[-2:] == ["top", "apex"]


def test_times_of_day_are_seconds():
    frame = pd.DataFrame({"at": [datetime.time(9, 30), None]})
    table = as_table(frame)
    for typed in (table.frame, conform(frame, table.formats)):
        np.testing.assert_array_equal(typed["at"], [34_200, np.nan])


def test_a_missing_code_is_missing_among_numbers_too():
    formats = {"x": ColumnFormat("numeric", markers=("-999",))}
    np.testing.assert_array_equal(conform(pd.DataFrame({"x": [1, -999]}), formats)["x"], [1, np.nan])


@pytest.mark.parametrize(
    ("time_format", "value", "text"),
    [
        ("h:mm", 34_200, "09:30"),
        ("h:mm", 100_106, "27:48:26"),
        ("h:mm", -10.5, "-00:00:10.5"),
        ("m:ss", 200, "3:20"),
        ("m:ss", 3_723, "1:02:03"),
        (None, 12_345.5, "12,345.5"),
        (None, 2024, "2024"),
    ],
)
def test_numbers_print_in_their_columns_format(time_format, value, text):
    assert ColumnFormat("numeric", time_format=time_format).number_text(value) == text


@pytest.mark.parametrize("categories", [["a", "b"], ["b", "a"], ["b", "unused", "a"]])
def test_a_categorical_gives_its_used_labels_and_is_left_as_it_was(categories):
    frame = pd.DataFrame({"x": pd.Categorical(["b", None, "a"], categories)})
    typed = as_table(frame).frame
    assert (list(typed["x"].cat.categories), typed["x"].cat.codes.tolist()) == (["a", "b"], [1, -1, 0])
    typed.loc[0, "x"] = "a"
    assert frame["x"][0] == "b"
