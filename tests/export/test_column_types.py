"""The same data predicts alike, whatever type or collation its column has."""

import math
from datetime import time

import numpy as np
import pandas as pd
import pytest

import explorer
from tests.export.cases import module_of
from tests.export.databases import DATABASES, in_mysql, predictions

SINGLES = [-0.7, -0.6, 0.1, 0.6, 0.7, 1.7, 1234.567, 1234.568, 16_777_216.0, 3e9]


def told_apart(values, **options):
    """A tree with a class for each value, and for numbers a cut at each."""
    frame = pd.DataFrame({"x": list(values) * 4, "y": [f"class {index}" for index in range(len(values))] * 4})
    model = explorer.fit(frame, "y", algorithm="c45", pruning="none", min_samples_leaf=1, **options)
    assert model.predict(frame).tolist() == frame["y"].tolist()
    return model, frame


@pytest.mark.parametrize(
    ("dialect", "single"), [("postgres", "real"), ("mysql", "float"), ("duckdb", "float")]
)
def test_single_precision_columns(dialect, single):
    model, frame = told_apart(SINGLES)
    assert predictions(model, frame, dialect, {"x": single}) == frame["y"].tolist()


@pytest.mark.parametrize("dialect", DATABASES)
def test_a_double_is_never_taken_for_a_single(dialect):
    model, _ = told_apart(SINGLES)
    near = [math.nextafter(value, math.inf) for value in SINGLES] + np.float32(SINGLES).tolist()
    frame = pd.DataFrame({"x": near})
    assert predictions(model, frame, dialect) == model.predict(frame).tolist()


def test_python_takes_single_precision_values():
    model, frame = told_apart(SINGLES)
    predict = module_of(model)["predict"]
    assert [predict({"x": value}) for value in frame["x"].to_numpy(np.float32)] == frame["y"].tolist()


@pytest.mark.parametrize("columns", ["typed", "text"])
@pytest.mark.parametrize(
    ("dialect", "loose"),
    [
        ("sqlite", "TEXT COLLATE NOCASE"),
        ("duckdb", "TEXT COLLATE NOCASE.NOACCENT"),
        ("postgres", "citext"),
        ("mysql", "VARCHAR(9) CHARACTER SET latin1"),
    ],
)
def test_labels_compare_exactly_under_any_collation(dialect, loose, columns):
    model, frame = told_apart(["a", "A", "á", "a "])
    assert predictions(model, frame, dialect, {"x": loose}, columns=columns) == frame["y"].tolist()


def test_mysql_on_a_latin1_connection():
    model, frame = told_apart(["红", "é", "e"])
    rows = in_mysql(model.to_sql(dialect="mysql"), frame, connection_charset="latin1")
    assert [row[-1] for row in rows] == frame["y"].tolist()


@pytest.mark.parametrize("trained", [[1, 0], ["1", "0"], [True, False]], ids=str)
@pytest.mark.parametrize(
    ("dialect", "boolean"), [("postgres", "boolean"), ("duckdb", "boolean"), ("mysql", "bit(1)")]
)
def test_booleans_and_bits(dialect, boolean, trained):
    model, frame = told_apart(trained)
    rows = pd.DataFrame({"x": [True, False]})
    assert predictions(model, rows, dialect, {"x": boolean}) == frame["y"].tolist()[:2]


@pytest.mark.parametrize("dialect", ["postgres", "mysql", "duckdb"])
def test_times_held_as_time(dialect):
    model = explorer.fit(explorer.read_table(b"x,y\n" + b"09:30,a\n09:31,b\n" * 5), "y", algorithm="c45")
    assert predictions(model, pd.DataFrame({"x": [time(9, 30), time(9, 31)]}), dialect, {"x": "time"}) == [
        "a",
        "b",
    ]


def test_spark_has_no_zone_and_fills_in_no_variable():
    frame = pd.DataFrame(
        {"${a}": pd.to_datetime(["2024-03-31 02:30", "2024-03-31 02:31"]), "y": ["${b}", "c"]}
    )
    for columns in ("typed", "text"):
        query = explorer.fit(frame, "y").to_sql("${c}", "spark", columns=columns)
        assert "${" not in query
        assert query.count("TIMESTAMP") == query.count("TIMESTAMP_NTZ") > 0
