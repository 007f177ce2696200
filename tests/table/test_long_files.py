"""The reader's shortcuts for long files change nothing, whatever comes after the first rows."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from explorer.base.errors import InputError
from explorer.table import delimited, distinct, read_cells, read_table, source, tidy
from explorer.table.options import Options

ROWS = [f"{i / 4 + 0.1:.2f},{i % 7},{'ab'[i % 2]}" for i in range(300)]
TOTAL = sum(i / 4 + 0.1 for i in range(300))


def csv(*last_rows, header="price,count,kind"):
    return "\n".join([header, *ROWS, *last_rows, ""]).encode()


def test_fractions_are_read_as_numbers_at_once():
    cells = delimited.read_delimited(memoryview(csv()), Options())
    assert [column.values.type for column in cells.columns] == [pa.float64(), pa.string(), pa.string()]


@pytest.mark.parametrize(
    "data",
    [
        *(
            csv(f"{cell},1,a")
            for cell in ("", " ", " 2.5 ", "NA", "nan", "-inf", "1e400", "007", "$3.5", "x")
        ),
        csv("12345678901234567890,1,a", ",1,a"),
        csv('"1,234",1,a'),
        csv('1.5,"1,234",a'),
        csv(",,", "1.5,1,a", "", "Source: the office"),
        csv(f"{TOTAL:.2f},897,Total"),
        csv("Total,897,"),
        csv("price,count,kind", "1.5,1,a"),
        csv("400.50,count,kind", "1.5,1,a", header="400.50,count,kind"),
        csv(",count,kind", "1.5,1,a", header=",count,kind"),
        csv(header="id,count,kind"),
        b"a;b\n" + b"1.234;x\n" * 5 + b"6.17;Total\n" + b";\n" * 30,
    ],
    ids=lambda data: repr(data[-30:]),
)
def test_reading_fractions_at_once_gives_what_their_text_gives(data, monkeypatch):
    quick = read_table(data, header_row=1)
    monkeypatch.setattr(delimited, "SAMPLE_ROWS", 0)
    from_text = read_table(data, header_row=1)
    pd.testing.assert_frame_equal(quick.frame, from_text.frame)
    assert (quick.formats, quick.notices) == (from_text.formats, from_text.notices)


def test_fractions_keep_their_spelling_where_it_is_wanted():
    assert read_cells(csv())["price"][0] == "0.10"
    assert read_table(csv(), kinds={"price": "categorical"}).frame["price"][0] == "0.10"
    assert np.isnan(read_table(csv(), missing=["0.10"]).frame["price"][0])


def test_a_late_broken_line_is_refused_by_its_number():
    with pytest.raises(InputError, match="Line 302 has 2 cells"):
        read_table(csv("1.5,2", "1.5,2,a"))


@pytest.mark.parametrize(
    ("cell", "expected"), [("2.5", 2.5), ("0x1F", None), ("0xF4240", None), ("007", "007")]
)
def test_a_late_cell_among_whole_numbers(cell, expected):
    last = read_table(csv(f"1.5,{cell},a", "1.5,9,a")).frame["count"].iloc[-2]
    assert (None if pd.isna(last) else last) == expected


def test_a_label_that_first_appears_late():
    rows = [ROWS[0]] * distinct.FIRST_ROWS
    assert read_table(csv(*rows, "1.5,1,late", "1.5,1,")).frame["kind"].tolist()[-2:] == ["late", np.nan]


def test_blank_rows_and_headers_are_found_in_every_part(monkeypatch):
    monkeypatch.setattr(tidy, "ROWS_AT_ONCE", 7)
    table = read_table(csv(",,", *ROWS, "price,count,kind", " , , ", *ROWS))
    assert table.frame["count"].tolist() == [i % 7 for i in range(300)] * 3


@pytest.mark.parametrize("piece", [1, 2, 3, 5, 64])
def test_utf_8_is_told_wherever_the_checked_pieces_end(piece, monkeypatch):
    monkeypatch.setattr(source, "CHECKED_AT_ONCE", piece)
    text = "town,paid\n北京,yes\nZürich,no\n"
    assert read_table(text.encode()).frame["town"].tolist() == ["北京", "Zürich"]
    assert read_table(text.encode() + "Genève,no\n".encode("cp1252")).options.encoding != "utf_8"
