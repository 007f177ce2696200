"""Counting few-valued columns by value gives the trees of sorted lists."""

from itertools import product

import numpy as np
import pandas as pd
import pytest

from explorer.data import ordering
from explorer.data.encode import encode
from explorer.learn import blocks, plan
from tests.learn.tables import TARGETS, assert_same_tree, learned, random_table

SETTINGS = [
    {},
    {"missing": "fractional", "min_samples_leaf": 4},
    {"categories": "one_vs_rest", "max_depth": 5},
    {"categories": "multiway", "discretize": "equal_frequency"},
    {"discretize": "equal_width", "bins": 9},
]
CASES = [
    *product(TARGETS, SETTINGS),
    *product(TARGETS[:2], [{"algorithm": "c45"}, {"algorithm": "id3"}, {"class_weight": "balanced"}]),
]


@pytest.mark.parametrize("roles", [{}, {"frequency": "n", "weights": "w"}], ids=["plain", "weighted"])
@pytest.mark.parametrize(("seed", "case"), list(enumerate(CASES)), ids=str)
@pytest.mark.slow
def test_counted_and_listed_columns_give_the_same_tree_and_scores(seed, case, roles, monkeypatch):
    target, settings = case
    random = np.random.default_rng(seed)
    frame = random_table(seed, target, gaps=0.1 * (seed % 2), n_rows=1_500)
    frame = frame.assign(
        noise=random.random(1_500), n=random.integers(1, 4, 1_500), w=random.lognormal(size=1_500)
    )
    counted = encode(frame, "y", **roles)
    monkeypatch.setattr(ordering, "MOST_VALUES", 0)
    listed = encode(frame, "y", **roles)
    assert [len(levels) > 0 for levels in counted.levels[:5]] == [True, True, True, True, False]
    assert not any(map(len, listed.levels))
    one, other = (learned(data, pruning="none", **settings) for data in (counted, listed))
    assert len(one.tree) > 3
    assert_same_tree(one.tree, other.tree)
    pd.testing.assert_frame_equal(one.scores_at(1).table, other.scores_at(1).table, atol=1e-9)


@pytest.mark.parametrize("gaps", [0.0, 0.1])
@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"pruning": "none", "min_samples_leaf": 30, "class_weight": "balanced"},
        {"pruning": "none", "missing": "fractional", "min_samples_split": 200},
        {"algorithm": "c45"},
        {"criterion": "variance"},
        {"criterion": "variance", "pruning": "none", "missing": "fractional"},
    ],
    ids=str,
)
def test_merging_equal_rows_changes_no_tree(settings, gaps, monkeypatch):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.integers(4, size=(6_000, 3)), columns=list("abc"))
    y = (frame["a"] * frame["b"] + random.integers(3, size=6_000) * frame["c"]) // 6
    frame = frame.mask(random.random(frame.shape) < gaps).astype({"b": "category"}).assign(y=y)
    data = encode(frame, "y", "regression" if "criterion" in settings else "classification")
    assert blocks.merged_rows(data, np.arange(6_000)).size == len(frame.drop_duplicates())
    merged = learned(data, **settings)
    monkeypatch.setattr(plan, "merged_rows", lambda *_: None)
    assert len(merged.tree) > 9
    assert_same_tree(merged.tree, learned(data, **settings).tree)


def test_labels_are_ranked_by_all_their_rows():
    sizes = {"a": 2, "b": 200_000, "c": 1, "d": 3}
    frame = pd.DataFrame({"x": np.repeat(list(sizes), list(sizes.values()))})
    column = encode(frame.assign(y=frame.index % 2), "y").schema.columns[0]
    assert column.largest_first("abcd") == list("bdac")


@pytest.mark.parametrize("outlier", [1e3, 1e9, 1e15])
def test_an_outlier_leaves_no_rounding_in_the_sums_that_are_handed_down(outlier, monkeypatch):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.integers(6, size=(4_000, 4)), columns=list("abcd"))
    frame["y"] = random.random(4_000) + outlier * (frame["a"] == 5) * random.random(4_000)
    counted = encode(frame, "y")
    monkeypatch.setattr(ordering, "MOST_VALUES", 0)
    assert_same_tree(*(learned(data, pruning="none").tree for data in (counted, encode(frame, "y"))))


def test_levels_join_both_zeros_and_every_kind_of_nan():
    values = np.tile([0.0, -0.0, np.nan, -np.nan, 5e-324, -1.0], 10)
    data = encode(pd.DataFrame({"x": values, "y": ["a", "b"] * 30}), "y")
    np.testing.assert_array_equal(data.levels[0], [-1.0, 0.0, 5e-324, np.nan])
    np.testing.assert_array_equal(data.levels[0][data.ranks[0]], values)


@pytest.mark.parametrize("classes", ["ab", "abc"])
def test_a_weight_lost_in_rounding_makes_no_split(classes):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {"x": np.arange(200.0), "y": random.choice(list(classes), 200), "w": random.random(200)}
    )
    frame.loc[190:, "w"] = 1e-30
    trees = [
        learned(encode(rows, "y", weights="w"), pruning="none", max_depth=1).tree
        for rows in (frame, frame[:190])
    ]
    assert trees[0].node(0).cuts == trees[1].node(0).cuts
