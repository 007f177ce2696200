"""Damaged files give a table or an InputError, and files past a limit are refused cheaply."""

import gzip
import io
import random
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter

from explorer.base.errors import InputError
from explorer.table import limits, read_table

INPUTS = Path(__file__).parent / "inputs"
FILES = sorted(path for path in INPUTS.rglob("*") if path.suffix not in ("", ".json"))
MUTATIONS = 12


def mutate(data, chance):
    data = bytearray(data)
    for _ in range(chance.choice([1, 1, 3, 10])):
        start = chance.randrange(len(data) + 1)
        piece = chance.choice([b"", chance.randbytes(1), bytes([chance.choice(b'",;\t\n\r 09.-e%\0')])])
        data[start : start + chance.choice([0, 1, 1, 1, 1, 20, 5000])] = piece
    return bytes(data)


def mutate_inside(data, chance):
    """A changed zip only fails its checksum, so change one of its parts."""
    packed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(packed, "w") as new:
        victim = chance.choice([name for name in old.namelist() if name.startswith("xl/")])
        for name in old.namelist():
            new.writestr(name, mutate(old.read(name), chance) if name == victim else old.read(name))
    return packed.getvalue()


@pytest.mark.parametrize(
    "path",
    [pytest.param(p, id=p.name, marks=[pytest.mark.slow] * (p.suffix in (".sav", ".dta"))) for p in FILES],
)
@pytest.mark.slow
def test_mutations_give_a_sound_table_or_an_input_error(path):
    chance = random.Random(path.name)
    for number in range(MUTATIONS):
        change = mutate_inside if path.suffix == ".xlsx" and number % 2 else mutate
        try:
            table = read_table(change(path.read_bytes(), chance))
        except InputError as error:
            assert str(error).endswith(".")
        else:
            assert len(table.frame) and list(table.frame) == list(table.kinds)
            assert not np.isinf(table.frame.select_dtypes("number").to_numpy(float)).any()


def too_many_bytes(path):
    with path.open("wb") as file:
        file.truncate(limits.MAX_BYTES + 1)


def too_many_rows(path):
    path.write_bytes(b"a,b\n" + b"1,2\n" * (limits.MAX_ROWS + 1))


def too_many_columns(path):
    path.write_bytes((b"1," * 200_000 + b"\n") * 3)


def too_many_sparse_cells(path):
    attributes = "".join(f"@attribute a{number} numeric\n" for number in range(9_000))
    path.write_text(f"@relation r\n{attributes}@data\n" + "{}\n" * 100_000)


def too_many_parquet_rows(path):
    pd.DataFrame({"a": np.zeros(limits.MAX_ROWS + 1, dtype=bool)}).to_parquet(path)


def far_off_cell(path):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write("A1", 1)
        sheet.write("ALL1000000", 1)


def too_large_unpacked(path):
    archive = zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1)
    with archive, archive.open("xl/workbook.xml", "w") as part:
        for _ in range(limits.MAX_UNPACKED_WORKBOOK // 10**7 + 1):
            part.write(b" " * 10**7)


def repeated_parquet_text(path, nested=False):
    texts = pa.DictionaryArray.from_arrays(np.zeros(50_000, np.int32), ["x" * 100_000])
    column = pa.ListArray.from_arrays(np.arange(50_001), texts) if nested else texts
    pq.write_table(pa.table({"a": column, "b": np.arange(50_000)}), path, store_schema=False)


def repeated_text_in_lists(path):
    repeated_parquet_text(path, nested=True)


def repeated_shared_text(path):
    with xlsxwriter.Workbook(path) as book:
        book.add_worksheet().write_column(0, 0, ["x" * 32_000] * 40_000)


def too_large_gzip(path):
    path.write_bytes(gzip.compress(b"1,2\n" * 2_500_000) * (limits.MAX_BYTES // 10**7 + 1))


def too_large_zip(path):
    archive = zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1)
    with archive, archive.open("table.csv", "w") as part:
        for _ in range(limits.MAX_BYTES // 10**7 + 1):
            part.write(b" " * 10**7)


READ_UNDER_CAP = """
import resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (1_500_000_000,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
from explorer.base.errors import InputError
from explorer.table import read_table
try:
    read_table(sys.argv[1])
except InputError as error:
    print(error)
"""


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="The caps are set with Linux's resource limits.")
@pytest.mark.parametrize(
    ("write", "cause"),
    [
        (too_many_bytes, "limit of 2 GB"),
        (too_many_rows, "rows, and the limit"),
        (too_many_columns, "columns, and the limit"),
        (too_many_sparse_cells, "cells, and the limit"),
        (too_many_parquet_rows, "rows, and the limit"),
        (far_off_cell, "cells, and the limit"),
        (too_large_unpacked, "unpacked workbook"),
        (repeated_parquet_text, "repeated values"),
        (repeated_text_in_lists, "repeated values"),
        (repeated_shared_text, "repeated values"),
        (too_large_gzip, "unpacked file"),
        (too_large_zip, "unpacked file"),
    ],
)
def test_refusal_past_a_limit_is_cheap(tmp_path, write, cause):
    write(path := tmp_path / "table")
    command = [sys.executable, "-c", READ_UNDER_CAP, str(path)]
    result = subprocess.run(command, capture_output=True, text=True, cwd=INPUTS.parents[2], check=False)
    path.unlink()
    assert cause in result.stdout, result.stderr


@pytest.mark.slow
def test_five_thousand_columns():
    frame = pd.DataFrame(np.arange(15_000).reshape(3, -1)).add_prefix("x")
    assert read_table(frame.to_csv(index=False).encode()).frame.equals(frame)


def test_a_file_that_crashes_pyreadstat_is_refused():
    data = bytearray((INPUTS / "field" / "survey.sav").read_bytes())
    data[222] = ord("e")
    with pytest.raises(InputError, match="SPSS file is damaged"):
        read_table(data)
