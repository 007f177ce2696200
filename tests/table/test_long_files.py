"""The reader's shortcuts for long files change nothing, whatever comes after the first rows."""

import numpy as np
import pandas as pd
import pytest

from explorer.base.errors import InputError
from explorer.table import read_cells, read_table

ROWS = [f"{i / 4 + 0.1:.2f},{i % 7},{'ab'[i % 2]}" for i in range(300)]


def csv(*last_rows, header="price,count,kind"):
    return "\n".join([header, *ROWS, *last_rows, ""]).encode()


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


def test_blank_rows_and_headers_are_found_far_down():
    table = read_table(csv(",,", *ROWS, "price,count,kind", " , , ", *ROWS))
    assert table.frame["count"].tolist() == [i % 7 for i in range(300)] * 3
