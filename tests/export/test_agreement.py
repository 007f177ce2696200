"""Every export predicts as the tree does."""

import re
import sqlite3

import duckdb
import numpy as np
import pandas as pd
import pytest
import sqlglot
from sqlglot import exp

import explorer
from explorer.export.dialects import DIALECTS
from explorer.export.sql import leaf_clauses
from explorer.export.sql_check import check_sql
from explorer.tree.routing import in_batches
from tests.export.cases import LABELS, NAMES, assert_same, module_of, python_rows, random_case, staircase
from tests.export.databases import DATABASES, predictions

SEEDS = range(40)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.slow
def test_reloaded_model_and_python_agree(seed, tmp_path):
    model, rows, training = random_case(seed)
    model.save(tmp_path / "a.tree.json")
    for table in (None, training):
        assert (
            explorer.load(tmp_path / "a.tree.json", table).predict(rows).tolist()
            == model.predict(rows).tolist()
        )
    module = module_of(model)
    assert_same(model, rows, [module["predict"](row) for row in python_rows(rows)])
    assert_same(model, rows, [module["predict"](row) for row in rows.to_dict("records")])  # NaN and NaT
    if not model.schema.regression:
        found = pd.DataFrame([module["predict_proba"](row) for row in python_rows(rows)])
        np.testing.assert_allclose(found, model.predict_proba(rows), atol=1e-12)


@pytest.mark.parametrize("dialect", DATABASES)
@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.slow
def test_sql_agrees(seed, dialect):
    model, rows, _ = random_case(seed)
    assert_same(model, rows, predictions(model, rows, dialect))


@pytest.mark.parametrize("dialect", DATABASES)
@pytest.mark.parametrize("seed", SEEDS[:16])
@pytest.mark.slow
def test_details_give_the_probability_and_the_leaf(seed, dialect):
    model, rows, _ = random_case(seed)
    found = DATABASES[dialect](model.to_sql(dialect=dialect, details=True), rows)
    prediction, *probability, leaf = zip(*(row[len(rows.columns) + 1 :] for row in found), strict=True)
    assert_same(model, rows, prediction)
    assert list(leaf) == model.apply(rows).tolist()
    assert len(probability) == (not model.schema.regression)
    if probability:
        classes = model.schema.classes
        wanted = [classes[model.fitted.positive]] * len(rows) if len(classes) == 2 else model.predict(rows)
        expected = model.predict_proba(rows).to_numpy()[range(len(rows)), list(map(classes.index, wanted))]
        np.testing.assert_allclose(probability[0], expected, atol=1e-12)


@pytest.mark.parametrize("dialect", DATABASES)
@pytest.mark.parametrize("seed", SEEDS[:12])
@pytest.mark.slow
def test_a_clause_picks_the_rows_that_reach_its_leaf_whole(seed, dialect):
    model, rows, _ = random_case(seed)
    clauses = leaf_clauses(model.fitted, dialect)
    tests = ", ".join(f"CASE WHEN {clause} THEN 1 ELSE 0 END" for clause in clauses.values())
    found = np.array(
        DATABASES[dialect](f"SELECT {DIALECTS[dialect].name('row number')}, {tests} FROM data", rows)
    )[:, 1:]
    expected = np.zeros((len(rows), len(model.tree)))
    for batch, (places, leaves, parts) in in_batches(model.tree, model.schema.encode(rows)):
        expected[batch[places], leaves] = parts == 1
    assert (found == expected[:, list(clauses)]).all()


@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.parametrize("seed", SEEDS[:6])
@pytest.mark.slow
def test_every_dialect_parses_as_one_select_with_the_users_text_intact(seed, dialect):
    model = random_case(seed)[0]
    (query,) = sqlglot.parse(model.to_sql("my schema.order", dialect, columns="typed"), read=dialect)
    assert query.named_selects == ["*", "prediction"]
    assert (query.args["from_"].this.db, query.args["from_"].this.name) == ("my schema", "order")
    names = {column.name for column in query.find_all(exp.Column) if column.table == "t"} - {"*"}
    assert names <= set(NAMES)
    assert names or len(model.tree) == 1
    texts = {node.this for node in query.find_all(exp.Literal, exp.National) if not node.is_number}
    spelled = {"tsql": {"a\\", "\nb"}, "spark": {"$\\{x}", "${x}"}}.get(dialect, set())
    assert {text for text in texts if not re.match(r"\d|\$(\[|$)|BaseType|real|t?`|%[mwH]$", text)} <= {
        *LABELS,
        *spelled,
        "True",
        "False",
        "TRUE",
        "FALSE",
        "true",
        "false",
        "a new category",
    }


@pytest.mark.parametrize("seed", SEEDS[:12])
def test_the_check_finds_agreement(seed):
    model, _, training = random_case(seed)
    found = check_sql(model.fitted, explorer.table.as_table(training))
    assert (found.n_rows, found.n_different) == (100, 0)
    assert found.n_boundary > len(model.tree) / 2


@pytest.mark.parametrize("dialect", DATABASES)
def test_costs_decide_among_many_classes_for_a_shared_row(dialect):
    frame = pd.DataFrame({"x": list("ppppqqqrr") * 4, "y": list("aaaabbbcc") * 4})
    model = explorer.fit(frame, "y", algorithm="id3", costs={("c", "a"): 9, ("c", "b"): 9})
    rows = pd.DataFrame({"x": ["p", "q", None]})
    found = DATABASES[dialect](model.to_sql(dialect=dialect, details=True), rows)
    assert [row[2:4] for row in found] == [("a", 1), ("b", 1), ("c", pytest.approx(2 / 9))]
    assert list(map(module_of(model)["predict"], python_rows(rows))) == ["a", "b", "c"]


def test_the_check_notices_a_wrong_query(monkeypatch):
    model = explorer.fit(pd.DataFrame({"x": [1.0, 2, 3, 4], "y": list("aabb")}), "y")
    wrong = model.to_sql().replace(" <= ", " < ")
    monkeypatch.setattr("explorer.export.sql_check.to_sql", lambda model: wrong)
    assert check_sql(model.fitted).n_different == 1


def test_python_of_a_very_deep_tree():
    model, frame = staircase(3_000)
    assert model.depth == 3_000
    predict = module_of(model)["predict"]
    assert [predict({"x": x}) for x in frame["x"][::37]] == frame["y"][::37].tolist()


def test_python_takes_text_as_a_csv_reader_gives_it():
    frame = pd.DataFrame({"day": pd.date_range("2024-01-01", periods=6), "y": list("aaaabb")})
    predict = module_of(explorer.fit(frame, "y"))["predict"]
    days = ["2024-01-04", "2024-01-04T23:59:59.9+09:00", "2024-01-05 00:00", ""]
    assert [predict({"day": day}) for day in days] == list("aaba")


def test_a_name_cannot_declare_the_pythons_encoding():
    frame = pd.DataFrame({"é": ["é", "b"], "coding: utf-7": ["é", "b"]})
    assert module_of(explorer.fit(frame, "coding: utf-7"))["predict"]({"é": "é"}) == "é"


@pytest.mark.parametrize("given", [[True, False], [1, 0], ["true", "false"]], ids=str)
@pytest.mark.parametrize("trained", [b"TRUE,p\nFALSE,q\n", b"True,p\nFalse,q\n"])
def test_true_and_false_in_any_form(trained, given):
    model, rows = explorer.fit(explorer.read_table(b"x,y\n" + trained * 9), "y"), pd.DataFrame({"x": given})
    assert model.predict(rows).tolist() == ["p", "q"]
    assert [module_of(model)["predict"]({"x": value}) for value in given] == ["p", "q"]
    for database in (sqlite3.connect(":memory:"), duckdb.connect()):
        database.execute(f"CREATE TABLE data AS SELECT {given[0]!r} AS x UNION ALL SELECT {given[1]!r}")
        dialect = "sqlite" if isinstance(database, sqlite3.Connection) else "duckdb"
        assert [row[-1] for row in database.execute(model.to_sql(dialect=dialect)).fetchall()] == ["p", "q"]
        database.close()


def test_a_blank_label_and_durations_in_python():
    waits = pd.to_timedelta([1, 1, 1, 1, 9], unit="h").tolist()
    frame = pd.DataFrame({"x": ["", "a", "a", None, "a"] * 9, "wait": waits * 9, "y": list("pqqqr") * 9})
    predict = module_of(explorer.fit(frame, "y"))["predict"]
    assert [predict(row) for row in frame.to_dict("records")] == frame["y"].tolist()
