import sqlite3

import numpy as np
import pandas as pd
import pytest

import explorer
from explorer.export.dialects import DIALECTS
from tests.export.cases import assert_same, staircase
from tests.export.databases import DATABASES, in_sqlite, predictions

SMALL = pd.DataFrame({"x": [1.0, 2, 3, 4], "y": list("aabb")})


@pytest.mark.parametrize("dialect", DATABASES)
@pytest.mark.slow
def test_a_very_deep_tree_is_one_flat_case(dialect):
    model, frame = staircase(3_000)
    assert model.to_sql(dialect=dialect, columns="typed").count("CASE") == 1
    assert predictions(model, frame[::50], dialect) == frame["y"][::50].tolist()


@pytest.mark.parametrize("n_classes", [2, 3])
@pytest.mark.parametrize("dialect", DATABASES)
@pytest.mark.slow
def test_the_deepest_sum_that_is_allowed_runs_and_a_deeper_one_is_refused(dialect, n_classes):
    most = DIALECTS[dialect].most_brackets
    model, frame = staircase(most + 1, "fractional", n_classes)
    rows = pd.concat([frame[::10], pd.DataFrame({"x": [np.nan]})])
    assert_same(model, rows, predictions(model, rows, dialect))
    with pytest.raises(explorer.InputError, match=f"too deep for one {DIALECTS[dialect].title} query"):
        staircase(most + 4, "fractional", n_classes)[0].to_sql(dialect=dialect)


def test_shared_missing_values_keep_the_query_linear_in_size():
    sizes = [len(staircase(levels, "fractional")[0].to_sql().replace(" ", "")) for levels in (30, 60)]
    assert sizes[1] < 2.2 * sizes[0]


@pytest.mark.parametrize("dialect", DATABASES)
@pytest.mark.slow
def test_a_split_with_many_branches(dialect):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"shop": rng.integers(0, 150, 900).astype(str), "x": rng.normal(size=900).round(1)})
    frame["y"] = rng.choice(list("abc"), 900)
    model = explorer.fit(frame, "y", algorithm="id3", discretize="none", max_depth=2)
    rows = pd.concat(
        [frame.head(40).mask(rng.random((40, 3)) < 0.3), pd.DataFrame({"shop": ["new"], "x": [0.0]})]
    )
    assert len(model.tree.children(0)) > 140
    assert_same(model, rows, predictions(model, rows, dialect))


def test_a_query_too_long_for_bigquery_is_refused():
    frame = pd.DataFrame({"x": [f"{i}{'x' * 2_000}" for i in range(600)], "y": list("ab") * 300})
    model = explorer.fit(frame.astype("category"), "y", algorithm="id3", missing="learned")
    assert len(model.to_sql()) > 1_000_000
    with pytest.raises(explorer.InputError, match="too large for one BigQuery query"):
        model.to_sql(dialect="bigquery")


@pytest.mark.parametrize("dialect", DATABASES)
def test_categories_held_as_booleans_or_numbers(dialect):
    frame = pd.DataFrame({"member": [True, False] * 4, "code": [1, 1, 2, 2] * 2, "y": list("abcd") * 2})
    model = explorer.fit(frame.astype({"code": "category"}), "y")
    assert predictions(model, frame, dialect) == frame["y"].tolist()


@pytest.mark.parametrize("dialect", DATABASES)
def test_a_tree_of_one_leaf(dialect):
    assert predictions(explorer.fit(SMALL, "y", max_depth=0), SMALL, dialect) == ["a"] * 4


def test_sqlite_reads_each_cut_exactly():
    values = np.random.default_rng(0).random(30_000).round(7).tolist()
    database = sqlite3.connect(":memory:")
    assert [
        database.execute(f"SELECT {DIALECTS['sqlite'].number(v)}").fetchone()[0] for v in values
    ] == values


def test_an_absent_column_is_an_error_in_sqlite_and_not_a_string():
    with pytest.raises(sqlite3.OperationalError, match="no such column"):
        in_sqlite(explorer.fit(SMALL, "y").to_sql(), SMALL.rename(columns={"x": "z"}))


def test_the_result_is_not_named_like_a_column():
    assert "AS prediction_2\n" in explorer.fit(SMALL.rename(columns={"x": "Prediction"}), "y").to_sql()


def test_a_query_for_typed_columns_says_what_reading_changed():
    text = "price,size,y\n$1.50,big,a\n$2.50,Big,a\n$3.50,big,b\nNA,big,b\n$1.50,small,c\n$2.50,small,c\n"
    model = explorer.fit(explorer.read_table(text.encode()), "y")
    query = model.to_sql(dialect="postgres")
    assert "the unit “$” was removed" in query.lower()
    assert "“NA” counted as missing" in query


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"dialect": "oracle"}, "must be one of"),
        ({"table": " "}, "name of the table"),
        ({"columns": "raw"}, "'typed' or 'text'"),
    ],
)
def test_bad_arguments(options, message):
    with pytest.raises(explorer.InputError, match=message):
        explorer.fit(SMALL, "y").to_sql(**options)


def test_names_that_differ_only_in_case():
    model = explorer.fit(pd.DataFrame({"a": [0, 0, 1, 1], "A": [0, 1, 0, 1], "y": list("wxyz")}), "y")
    with pytest.raises(explorer.InputError, match="cannot tell"):
        model.to_sql()
    assert '"A"' in model.to_sql(dialect="PostgreSQL")
