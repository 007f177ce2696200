"""Where several trees part, and where one node's rows go in another tree."""

import numpy as np
import pandas as pd
import pytest

from explorer.evaluate.difference import parting_nodes, shares_from
from explorer.evaluate.holdout import Holdout
from explorer.evaluate.study import Study
from explorer.table import as_table


@pytest.fixture(scope="module")
def study():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({name: random.integers(0, 10, 200) for name in "abc"})
    return Study(as_table(frame.assign(y=random.choice(["no", "yes"], 200))), "y", holdout=Holdout())


def by_hand(study, *splits):
    """A tree of exactly these (node, column) splits, each at 4."""
    model = study.fit({"max_depth": 0, "pruning": "none"})
    for node, column in splits:
        model = model.split(node, column, threshold=4)
    return model.tree


def test_trees_part_where_the_top_that_all_share_ends(study):
    first = by_hand(study, (0, "a"), (1, "b"), (2, "b"), (3, "c"))
    second = by_hand(study, (0, "a"), (1, "b"), (2, "c"))
    third = by_hand(study, (0, "a"), (1, "c"), (2, "b"))
    values = study.train.values
    assert parting_nodes([first, first], values) == [[], []]
    assert parting_nodes([first, second], values) == [[2, 3], [2, 3]]
    assert parting_nodes([first, second, third], values) == [[1, 2]] * 3


def test_the_shares_of_a_nodes_rows_are_those_that_pandas_counts(study):
    source, other = by_hand(study, (0, "a")), by_hand(study, (0, "b"), (1, "a"))
    rows = study.table.frame.take(study.train.numbers)
    low = rows["a"] <= 4
    expected = [low.mean(), low[rows["b"] <= 4].mean(), low[rows["b"] > 4].mean(), 1, 0]
    assert shares_from(source, 1, other, study.train.values) == pytest.approx(expected)
