"""Building a tree from its splits."""

import numpy as np
import pytest

from explorer.data.encode import encode
from explorer.tree.builder import TreeBuilder
from explorer.tree.split import Split, split_at
from tests.learn.tables import random_table


def test_rows_are_routed_and_counted():
    frame = random_table(0, "number", gaps=0.1, n_rows=200)
    data = encode(frame, "y")
    builder = TreeBuilder(data.schema)
    _, right = builder.split(0, Split("size", cuts=(-0.5,)))
    by_shape = Split("shape", groups=(("flat",), ("long", "round")), other=1, missing=0)
    builder.split(right, by_shape)
    tree = builder.build(data.values, data.target)
    is_small = frame["size"] <= -0.5  # missing sizes take the larger branch
    is_flat = ~frame["shape"].isin(["long", "round"])
    leaves = [frame["y"][rows] for rows in (is_small, ~is_small & is_flat, ~is_small & ~is_flat)]
    assert split_at(tree, 2) == by_shape
    assert tree.rows[tree.is_leaf].tolist() == [len(leaf) for leaf in leaves]
    np.testing.assert_allclose(tree.means[tree.is_leaf], [leaf.mean() for leaf in leaves])
    with pytest.raises(ValueError, match="not a leaf"):
        builder.split(right, by_shape)
