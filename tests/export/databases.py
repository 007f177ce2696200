"""Running a query on a DataFrame, as the table "data", in real databases. Rows come back in order."""

import os
import sqlite3
from contextlib import closing

import duckdb
import psycopg
import pymysql
import pytest

from explorer.export.dialects import DIALECTS
from tests.export.cases import python_rows


def _numbered(frame):
    return frame.reset_index(drop=True).reset_index(names="row number")


def _address(variable):
    if not (address := os.environ.get(variable)):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{variable} names no server")
    return address


def _create(dialect, frame, by_kind, types):
    """`types` is {column: its type in SQL}, for those that their dtype does not settle."""
    columns = [
        f"{DIALECTS[dialect].name(name)} {(types or {}).get(name, by_kind.get(dtype.kind, 'text'))}"
        for name, dtype in frame.dtypes.items()
    ]
    return f"CREATE TEMPORARY TABLE data ({', '.join(columns)})"


def in_sqlite(query, frame, types=None):
    with closing(sqlite3.connect(":memory:")) as database:
        _numbered(frame).to_sql("data", database, index=False, dtype=types)
        return sorted(database.execute(query), key=lambda row: row[0])


def in_duckdb(query, frame, types=None):
    frame = _numbered(frame)
    by_kind = {"f": "double", "i": "bigint", "M": "timestamp", "b": "boolean"}
    with duckdb.connect(config={"threads": 1}) as database:
        database.register("given", frame)
        database.execute(_create("duckdb", frame, by_kind, types))
        database.execute("INSERT INTO data SELECT * FROM given")
        return sorted(database.execute(query).fetchall(), key=lambda row: row[0])


def in_postgres(query, frame, types=None):
    address = _address("EXPLORER_TEST_POSTGRES")
    frame = _numbered(frame)
    by_kind = {"f": "float8", "i": "int8", "M": "timestamp", "b": "boolean"}
    with psycopg.connect(address, client_encoding="utf8") as database, database.cursor() as cursor:
        cursor.execute("CREATE EXTENSION IF NOT EXISTS citext; SET jit = off")
        cursor.execute(_create("postgres", frame, by_kind, types))
        with cursor.copy("COPY data FROM STDIN") as copy:
            for row in python_rows(frame):
                copy.write_row(list(row.values()))
        return sorted(cursor.execute(query).fetchall(), key=lambda row: row[0])


def in_mysql(query, frame, types=None, connection_charset="utf8mb4"):
    """The query is always sent as UTF-8, as a client sends a downloaded file."""
    options = dict(pair.split("=") for pair in _address("EXPLORER_TEST_MYSQL").split())
    options["port"] = int(options["port"])
    frame = _numbered(frame)
    by_kind = {"f": "double", "i": "bigint", "M": "datetime(6)", "b": "boolean"}
    with pymysql.connect(**options) as database, database.cursor() as cursor:
        cursor.execute("CREATE DATABASE IF NOT EXISTS explorer_test CHARACTER SET utf8mb4")
        cursor.execute("USE explorer_test")
        cursor.execute(_create("mysql", frame, by_kind, types))
        rows = [tuple(row.values()) for row in python_rows(frame)]
        cursor.executemany(f"INSERT INTO data VALUES ({', '.join(['%s'] * len(frame.columns))})", rows)
        cursor.execute(f"SET NAMES {connection_charset}, character_set_results = utf8mb4")
        cursor.execute(query)
        return sorted(cursor.fetchall(), key=lambda row: row[0])


DATABASES = {"sqlite": in_sqlite, "duckdb": in_duckdb, "postgres": in_postgres, "mysql": in_mysql}


def predictions(model, frame, dialect, types=None, **options):
    rows = DATABASES[dialect](model.to_sql(dialect=dialect, **options), frame, types)
    assert {len(row) for row in rows} == {len(frame.columns) + 2}  # the row's number and its prediction
    return [row[-1] for row in rows]
