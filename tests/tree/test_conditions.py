"""Branches in words."""

import numpy as np
import pandas as pd
import pytest

import explorer
from explorer.explain.conditions import condition_text, rule_text
from explorer.tree.conditions import branch_conditions, path_conditions


@pytest.mark.parametrize(
    ("cells", "texts"),
    [
        ([0, 2, 5, 9], ["x ≤ 3", "x > 3"]),
        ([1.5, 1.9, 3.0, 4.0], ["x ≤ 2.45", "x > 2.45"]),
        ([0.5, np.nan, 1.5, 2.5], ["x ≤ 1 or missing", "x > 1"]),
        ([0.5, 1.5, np.nan, np.nan], ["x is known", "x is missing"]),
        (["red", "red", "blue", "green"], ["x is blue or green", "x = red"]),
        (
            pd.to_datetime(["2024-01-01", "2024-01-31", "2024-02-01", "2024-03-01"]),
            ["x on or before 2024-01-31", "x after 2024-01-31"],
        ),
    ],
)
def test_a_branch_reads_as_words(cells, texts):
    tree = explorer.fit(pd.DataFrame({"x": cells, "y": list("aabb")}), "y").tree
    assert [condition_text(condition) for condition in branch_conditions(tree, 0)] == texts


def test_a_path_has_one_condition_a_column():
    tree = explorer.fit(pd.DataFrame({"x": range(6), "y": list("aabbcc")}), "y").tree
    rules = [rule_text(path_conditions(tree, node)) for node in range(len(tree))]
    assert rules == ["all rows", "x ≤ 1", "x > 1", "x > 1 and ≤ 3", "x > 3"]


def test_a_long_list_of_categories_is_shortened():
    tree = explorer.fit(pd.DataFrame({"x": list("abcdefghijk"), "y": list("pppppqqqqqq")}), "y").tree
    assert [condition_text(condition, most_labels=3) for condition in branch_conditions(tree, 0)] == [
        "x is a, b or 3 others",
        "x is not a, b or 3 others",
    ]


def test_a_category_that_a_replayed_split_never_listed_is_named_where_it_goes():
    frame = pd.DataFrame({"x": list("aaaabbcc"), "y": list("ppppqqqq")})
    edits = explorer.fit(frame.head(6), "y", categories="multiway").split(0, "x").edits
    model = explorer.fit(frame, "y", categories="multiway", edits=edits)
    assert model.tree.rows[1:3].tolist() == [6, 2]
    assert [condition_text(condition) for condition in branch_conditions(model.tree, 0)] == [
        "x is a or c",
        "x = b",
    ]


def test_a_run_of_ordered_labels_is_named_by_its_ends():
    scale = ["Lowest", "Low", "Fair", "Medium", "High", "Very high", "Top"]
    frame = pd.DataFrame({"x": pd.Categorical(scale, scale, ordered=True), "y": list("aabbbcc")})
    rules = explorer.fit(frame, "y").to_rules()["rule"]
    assert rules.tolist() == ["x is Low or below", "x is Fair to High", "x is Very high or above"]


def test_a_time_reads_as_on_a_clock():
    table = explorer.read_table(b"at,y\n08:00,a\n09:00,a\n10:00,b\n14:15,b\n")
    assert explorer.fit(table, "y").to_rules()["rule"].tolist() == ["at ≤ 09:30", "at > 09:30"]
