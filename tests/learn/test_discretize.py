"""Each way of cutting a number column into bins."""

import numpy as np
import pandas as pd
import pytest

import explorer
from explorer.settings import CHOICES
from explorer.tree.split import split_at
from tests.learn.brute_force import entropy
from tests.learn.tables import random_table

METHODS = CHOICES["discretize"][1:]


def class_entropy(labels):
    return entropy(np.unique(labels, return_counts=True)[1])


def best_cut(x, y, impurity=class_entropy):
    """The lowest of the best midpoints, and its gain."""
    values = np.unique(x)
    cuts = (values[:-1] + values[1:]) / 2
    after = [sum(side.mean() * impurity(y[side]) for side in (x <= cut, x > cut)) for cut in cuts]
    best = np.argmin(np.round(after, 12))
    return cuts[best], impurity(y) - after[best]


def mdl_cuts(x, y):
    if len(set(x)) < 2:
        return []
    cut, gain = best_cut(x, y)
    left, right = x <= cut, x > cut
    whole, *parts = (len(set(labels)) * class_entropy(labels) for labels in (y, y[left], y[right]))
    if gain <= (np.log2(len(x) - 1) + np.log2(3 ** len(set(y)) - 2) - whole + sum(parts)) / len(x):
        return []
    return [*mdl_cuts(x[left], y[left]), cut, *mdl_cuts(x[right], y[right])]


EXPECTED = {
    "mean": lambda x, y: [x.mean()],
    "median": lambda x, y: [np.median(x)],
    "best_gain": lambda x, y: [best_cut(x, y)[0]],
    "equal_width": lambda x, y: np.linspace(x.min(), x.max(), 6)[1:-1],
    "equal_frequency": lambda x, y: np.percentile(x, [20, 40, 60, 80]),
    "mdl": mdl_cuts,
}


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("method", METHODS)
def test_cuts_follow_the_definition(method, seed):
    frame = random_table(seed, "three classes", gaps=0.1, n_rows=600)
    known = frame.dropna(subset="size")
    expected = EXPECTED[method](known["size"].to_numpy(), known["y"].to_numpy(str))
    assert len(expected)
    assert explorer.fit(frame, "y", algorithm="id3", discretize=method, bins=5).bins["size"] == pytest.approx(
        expected
    )


def test_best_gain_lowers_the_variance_of_a_number():
    frame = random_table(0, "number")
    cut, _ = best_cut(frame["size"].to_numpy(), frame["y"].to_numpy(), np.var)
    assert explorer.fit(frame, "y", discretize="best_gain").bins["size"] == pytest.approx([cut])


@pytest.mark.parametrize("categories", ["multiway", "subsets"])
@pytest.mark.parametrize("method", METHODS)
def test_a_tree_cuts_only_at_bin_edges(method, categories):
    frame = random_table(0, n_rows=300)[["size", "count", "y"]]
    model = explorer.fit(frame, "y", discretize=method, categories=categories, pruning="none")
    splits = [split_at(model.tree, node) for node in np.flatnonzero(~model.tree.is_leaf)]
    assert splits
    for split in splits:
        assert set(split.cuts) <= set(model.bins[split.column])
        assert len(split.cuts) == (len(model.bins[split.column]) if categories == "multiway" else 1)


def test_a_column_left_with_no_cut_is_reported():
    frame = pd.DataFrame({"noise": np.arange(40.0), "same": 1.0, "y": ["a", "b"] * 20})
    model = explorer.fit(frame, "y", algorithm="id3")
    assert model.bins == {"noise": [], "same": []}
    assert model.split_scores()["barred"].tolist() == ["no split", "no split"]


def test_a_value_equal_to_the_mean_is_in_the_lower_bin():
    frame = pd.DataFrame({"x": [0.1, 0.3, 0.5] * 7, "y": ["a", "a", "b"] * 7})
    assert explorer.fit(frame, "y", discretize="mean").bins == {"x": [0.3]}
