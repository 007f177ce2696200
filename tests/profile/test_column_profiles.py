import numpy as np
import pandas as pd
import pytest

from explorer.profile.columns import Profile, histogram_edges, profile_columns
from explorer.table import read_table

CSV = b"""id,size,colour,seen,empty
a,1,red,2024-01-01,
b,2,red,2024-03-05,
c,2,,2024-02-01,
d,,blue,,
"""


def test_each_kind_of_column():
    profiles = profile_columns(read_table(CSV))
    assert profiles["size"] == Profile(0.25, 2, (1, 2), "1 to 2")
    assert profiles["colour"] == Profile(0.25, 2, (2, 1), "red, blue")
    assert profiles["empty"] == Profile(1.0, 0, (), "")
    assert profiles["id"].distinct == 4
    seen = profiles["seen"]
    assert (seen.missing, seen.distinct, sum(seen.bars)) == (0.25, 3, 3)
    assert seen.summary == "2024-01-01 to 2024-03-05"


def test_whole_numbers_fill_their_bars_evenly():
    values = np.arange(50.0)
    assert np.histogram(values, histogram_edges(values, 16))[0].tolist() == [4] * 12 + [2]


@pytest.mark.parametrize(
    "values",
    [[0.5], [1e300], [0.0], [-1e308, 1e308], [1e-320, 2e-320], [0.1, 0.1 + 2e-17], [1e18, 1e18 + 256]],
)
def test_bars_hold_every_row_of_extreme_columns(values):
    edges = histogram_edges(np.array(values), 16)
    assert pd.Index(edges).is_monotonic_increasing
    assert np.histogram(values, edges)[0].sum() == len(values)


def test_a_range_of_times_reads_as_on_a_clock():
    table = read_table(b"at,y\n06:00,a\n09:00,a\n16:58,b\n")
    assert profile_columns(table)["at"].summary == "06:00 to 16:58"


def test_a_table_of_counts_has_the_profile_of_its_repeated_rows():
    lines = {b"m,30,": 5, b"f,40,": 2, b"f,,": 1, b",35,": 2}
    counted = b"sex,age,n\n" + b"".join(b"%s%d\n" % line for line in lines.items())
    repeated = b"sex,age,n\n" + b"".join((line + b"1\n") * n for line, n in lines.items())
    found, expected = profile_columns(read_table(counted), "n"), profile_columns(read_table(repeated))
    assert (found["sex"], found["age"]) == (expected["sex"], expected["age"])
    assert found["sex"].bars == (5, 3)
