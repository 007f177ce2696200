"""The exports take a file's own cells and headings."""

import csv
import io
import shutil
import sqlite3
import subprocess
from contextlib import closing
from functools import cache
from pathlib import Path

import pandas as pd
import pytest
import sqlglot

import explorer
from explorer.export.scored_file import score_file
from explorer.export.sql import leaf_clauses
from explorer.export.sql_check import check_sql
from explorer.table import read_cells
from tests.export.cases import module_of, python_rows
from tests.export.databases import DATABASES, in_sqlite, predictions

# Each cell means another value than its neighbours, and comes after them. The last are missing.
COLUMNS = {
    "plain": ["-3", "0.6", " 2 ", "10", "1e2", "NA"],
    "currency": ["($1,200.50)", "-$3", "$9", "$137,883", "$1,000,000", "n/a"],
    "percent": ["-0.5%", "9%", "18.2%", "100%", "-"],
    "padded": ["\u00a01", "2\u3000", "\t3.5", "4", ""],
    "euros": ["1.200,5-", "-3,25 €", "0,5 €", "12 €", "1.234,5 €", ""],
    "spaced": ["−5", "12,5", "1\u00a0200,5", "1 300", "?"],
    "measure": ["2 years", "10 years", "11.5 years", ""],
    "full width": ["－１２", "３．５", "１，２３４", "５６７８９０", ""],
    "magnitudes": ["-3万", "9000", "1.2万", "53.2万元", "1.1亿", "2万亿", ""],
    "clock": ["0:05", "9:30", "09:30:15", "12:00", "23:59:59.5", "26:00:00", "NA"],
    "halves": ["12:05 AM", "9:30 am", "12:00 PM", "1:15:30 p.m.", "11:59 PM", ""],
    "race": ["-0:30.5", "0:59.9", "9:05.1", "59:30.25", "1:02:03", ""],
    "durations": ["-1 days +23:00:00", "0 days 03:00:00", "1 days 02:00:00", "2 days, 1:00:00", ""],
    "iso": ["2021-04-26", "2021-04-26 09:30", "2021-04-26T09:30:01.5", "2021-04-27 00:00:00", "NA"],
    "zones": ["2021-04-26T09:30+02:00", "2021-04-26T09:30:01Z", "2021-04-26T10:00:00-05:00", ""],
    "day first": ["26/04/2021", "1/5/2021", "02/05/2021", "2021-05-03", "5/1/2022", "NULL"],
    "month first": ["12/31/99 11:59 PM", "1/1/00 12:00 AM", "1/1/00 12:01 PM", "1/2/00 1:00:05 PM", ""],
    "dotted": ["31.12.2020 23:59", "01.01.2021", "01.01.2021 00:01", "2.1.2021", ""],
    "named": ["3 Mär 2020", "Apr 26, 2021", "27-Apr-21", "Wed, 28th April 2021 09:30", "1 juil. 2021", ""],
    "months": ["Dec-23", "Jan-24", "Feb-24", "Jan-25", ""],
    "year and month": ["2023-12", "01/2024", "2024-02", "2024-02-02", ""],
    "chinese": ["2023年12月", "2024年1月5日", "2024年1月5日 上午9:30", "2024年1月5日 下午1:30", ""],
    "compact date": ["20231231", "20240101", "20240102", "20240201", ""],
    "labels": ["red", " blue\u00a0", "New  York", "it's", "NA"],
}
SPELLINGS = ["Yes", "yes", "YES ", "No", "no.", "?", "Yes", "No"]


def as_file(header, rows):
    file = io.StringIO()
    csv.writer(file).writerows([header, *rows])
    return file.getvalue().encode()


@cache
def case(name):
    """A file whose target is its row's number, so that confusing two cells gives a wrong answer."""
    content = as_file([name, "y"], [(cell, f"row {index}") for index, cell in enumerate(COLUMNS[name])] * 4)
    table = explorer.read_table(content)
    assert (table.kinds[name] == "categorical") == (name == "labels")
    algorithm = "cart" if name == "labels" else "c45"  # C4.5's cuts leave no room for rounding
    model = explorer.fit(
        table, "y", algorithm=algorithm, pruning="none", missing="learned", min_samples_leaf=1
    )
    assert model.predict(table).tolist() == table.frame["y"].tolist()
    return model, table, content


def cells_of(content):
    return pd.read_csv(io.BytesIO(content), dtype=str, keep_default_na=False)


@pytest.mark.parametrize("name", COLUMNS)
def test_python_takes_cells_and_typed_values(name):
    model, table, content = case(name)
    predict = module_of(model)["predict"]
    for rows in (csv.DictReader(io.StringIO(content.decode())), python_rows(table.frame)):
        assert [predict(row) for row in rows] == table.frame["y"].tolist()


@pytest.mark.parametrize("dialect", DATABASES)
@pytest.mark.parametrize("name", COLUMNS)
@pytest.mark.slow
def test_sql_takes_cells_and_typed_values(name, dialect):
    model, table, content = case(name)
    expected = table.frame["y"].tolist()
    assert predictions(model, cells_of(content), dialect, columns="text") == expected
    typed = table.frame.astype(dict.fromkeys(table.frame.select_dtypes("category"), "str"))
    assert predictions(model, typed, dialect) == expected


@pytest.mark.parametrize("dialect", DATABASES)
@pytest.mark.parametrize("name", ["currency", "day first", "labels"])
def test_a_leafs_clause_takes_cells(name, dialect):
    model, table, content = case(name)
    cases = " ".join(
        f"WHEN {test} THEN {leaf}" for leaf, test in leaf_clauses(model.fitted, dialect, "text").items()
    )
    rows = DATABASES[dialect](f"SELECT data.*, CASE {cases} END FROM data", cells_of(content))
    assert [row[-1] for row in rows] == model.apply(table).tolist()


@pytest.mark.parametrize("dialect", ["bigquery", "spark"])
@pytest.mark.parametrize("name", ["euros", "halves", "named", "labels"])
def test_the_other_dialects_parse(name, dialect):
    query = case(name)[0].to_sql(dialect=dialect, columns="text", details=True)
    assert sqlglot.parse_one(query, read=dialect).named_selects == ["*", "prediction", "probability", "leaf"]


@pytest.mark.parametrize("name", ["day first", "clock"])
def test_sql_server_refuses_by_name_what_it_cannot_read(name):
    with pytest.raises(explorer.InputError, match=f"SQL Server cannot read .* “{name}”"):
        case(name)[0].to_sql(dialect="tsql", columns="text")
    assert sqlglot.parse_one(case(name)[0].to_sql(dialect="tsql"), read="tsql")
    assert sqlglot.parse_one(case("euros")[0].to_sql(dialect="tsql", columns="text"), read="tsql")


@pytest.mark.parametrize("dialect", DATABASES)
def test_joined_spellings_and_codes_for_missing(dialect):
    rows = [
        (label, code, f"{label.lower()[0]} {code[:2]}")
        for label in SPELLINGS
        for code in ("-999", "-999.0", "-5", "7")
    ]
    content = as_file(["answer", "n", "y"], rows * 2)
    table = explorer.read_table(content, missing={"n": ["-999"]})
    model = explorer.fit(table, "y", pruning="none")
    expected = [row[-1] for row in rows * 2]
    assert table.frame["n"].isna().any()
    assert predictions(model, cells_of(content), dialect, columns="text") == expected
    predict = module_of(model)["predict"]
    assert [predict(row) for row in cells_of(content).to_dict("records")] == expected


@pytest.mark.parametrize("dialect", DATABASES)
@pytest.mark.parametrize(("part", "target"), [("month", "%B"), ("weekday", "%A"), ("hour", "at %H")])
@pytest.mark.slow
def test_date_parts_come_from_the_files_date(part, target, dialect):
    moments = pd.date_range("2023-01-01", periods=300, freq="53h")
    content = as_file(
        ["when", "y"], zip(moments.strftime("%d/%m/%Y %H:%M"), moments.strftime(target), strict=True)
    )
    table = explorer.read_table(content)
    model = explorer.fit(table, "y", date_parts=True, pruning="none")
    expected = moments.strftime(target).tolist()
    assert f"when ({part})" in [column.name for column in model.fitted.used_columns]
    assert predictions(model, cells_of(content), dialect, columns="text") == expected
    assert predictions(model, table.frame[["when"]], dialect) == expected
    if dialect == "sqlite":
        assert list(map(module_of(model)["predict"], cells_of(content).to_dict("records"))) == expected
        assert score_file(model.fitted, content).frame["prediction"].tolist() == expected
        assert check_sql(model.fitted, table, read_cells(content)).n_different == 0


def test_sqlite_puts_a_cell_at_a_cut_on_its_side_even_where_it_misreads_the_digits():
    texts = [f"0.{digits:06}" for digits in range(1, 40_000)]
    with closing(sqlite3.connect(":memory:")) as database:
        errors = [
            database.execute("SELECT CAST(? AS REAL)", [text]).fetchone()[0] - float(text) for text in texts
        ]
    worst = texts[errors.index(max(errors))]
    content = as_file(["x", "y"], [(worst, "at the cut"), ("1", "above")] * 4)
    model = explorer.fit(explorer.read_table(content), "y", algorithm="c45")
    assert predictions(model, cells_of(content), "sqlite") == ["at the cut", "above"] * 4


def test_a_clean_file_is_hardly_cleaned():
    query = explorer.fit(explorer.read_table(Path("data/titanic.csv")), "outcome").to_sql()
    assert not any(word in query.upper() for word in ("REPLACE", "JOIN", "CHAR("))


def test_python_refuses_a_cell_that_it_cannot_read():
    with pytest.raises(ValueError, match="'many' is not a number"):
        module_of(case("plain")[0])["predict"]({"plain": "many"})
    with pytest.raises(ValueError, match="'31/02/2021' is not a date"):
        module_of(case("day first")[0])["predict"]({"day first": "31/02/2021"})


HEADINGS = [" padded ", "score", "", "score", "y"]


@cache
def headed_case():
    bits = [[(number >> bit) & 1 for bit in range(4)] for number in range(16)]
    content = as_file(HEADINGS, [[*row, "class " + "".join(map(str, row))] for row in bits] * 2)
    table = explorer.read_table(content)
    return explorer.fit(table, "y", pruning="none"), table, content


@pytest.mark.skipif(not shutil.which("sqlite3"), reason="needs the sqlite3 shell")
def test_the_sqlite_shell_imports_padded_blank_and_repeated_headings(tmp_path):
    model, table, content = headed_case()
    (tmp_path / "a.csv").write_bytes(content)
    script = f".import --csv a.csv data\n{model.to_sql()};"
    shell = subprocess.run(
        ["sqlite3", "-csv"], input=script, cwd=tmp_path, text=True, capture_output=True, check=True
    )
    assert [row[-1] for row in csv.reader(io.StringIO(shell.stdout))] == table.frame["y"].tolist()


def test_sqlite_also_takes_the_tidy_names_and_misses_an_absent_column():
    model, table, _ = headed_case()
    assert predictions(model, table.frame, "sqlite") == table.frame["y"].tolist()
    with pytest.raises(sqlite3.OperationalError, match="no such column: padded"):
        in_sqlite(model.to_sql(), table.frame.drop(columns="padded"))


def test_python_does_not_take_one_column_for_another_of_the_same_heading():
    model, table, content = headed_case()
    predict = module_of(model)["predict"]
    with pytest.raises(KeyError, match="shares its heading"):
        predict(next(csv.DictReader(io.StringIO(content.decode()))))
    rows = csv.DictReader(content.decode().splitlines()[1:], [*HEADINGS[:3], "score (2)", "y"])
    assert [predict(row) for row in rows] == table.frame["y"].tolist()


def test_the_check_runs_on_the_files_cells(monkeypatch):
    model, table, content = case("currency")
    assert check_sql(model.fitted, table, read_cells(content)).n_different == 0
    typed_only = model.to_sql(columns="typed")
    monkeypatch.setattr("explorer.export.sql_check.to_sql", lambda model: typed_only)
    assert check_sql(model.fitted, table).n_different == 0
    assert check_sql(model.fitted, table, read_cells(content)).n_different > 0
