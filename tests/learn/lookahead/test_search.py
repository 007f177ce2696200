"""With every cut as a candidate, the search is optimal."""

from functools import cache

import numpy as np
import pandas as pd
import pytest

from explorer.data.encode import encode
from explorer.learn.lookahead.sample import binned
from explorer.learn.lookahead.search import Breadth, search
from explorer.learn.plan import make_plan
from explorer.settings import make_settings

EVERY_CUT = Breadth(99, 99, (99, 99, 99), n_zones=64, min_gap=0.0, patience=0.0)


def tiny_table(seed, regression):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.integers(0, 4, (14, 2)), columns=["a", "b"])
    frame = frame.mask(random.random(frame.shape) < 0.15 * (seed % 2))
    target = random.normal(size=14) if regression else random.choice(list("xyz"), 14)
    return frame.assign(y=target, w=random.uniform(0.5, 2, 14))


def least_losses(frame, regression, max_depth, min_leaf):
    """By the most leaves allowed, from 1: the least loss of any tree, by trying them all."""
    weights = frame["w"].to_numpy() / frame["w"].mean()
    target = frame["y"].to_numpy()
    cuts = [
        ((frame[name] <= value) | (frame[name].isna() & missing_left)).to_numpy()
        for name in "ab"
        for value in range(4)
        for missing_left in (False, True)
    ]

    def as_leaf(rows):
        if regression:
            return weights[rows] @ (target[rows] - np.average(target[rows], weights=weights[rows])) ** 2
        sums = np.array([weights[rows][target[rows] == label].sum() for label in "xyz"])
        return sums.sum() - sums.max() + 0.5 * (sums.sum() - sums @ sums / sums.sum())

    @cache
    def least(rows, leaves, depth):
        best = as_leaf(list(rows))
        for cut in cuts if depth else ():
            left, right = (tuple(row for row in rows if cut[row] == side) for side in (True, False))
            for share in range(1, leaves if min(len(left), len(right)) >= min_leaf else 0):
                best = min(best, least(left, share, depth - 1) + least(right, leaves - share, depth - 1))
        return best

    return [least(tuple(range(len(frame))), leaves, max_depth) for leaves in range(1, 9)]


@pytest.mark.parametrize("regression", [False, True])
@pytest.mark.parametrize(("seed", "max_depth", "min_leaf"), [(0, 4, 1), (1, 4, 1), (2, 2, 1), (3, 3, 2)])
@pytest.mark.slow
def test_every_size_has_the_least_loss_of_any_tree(seed, max_depth, min_leaf, regression):
    frame = tiny_table(seed, regression)
    data = encode(frame, "y", weights="w")
    options = {"algorithm": "lookahead", "max_depth": max_depth, "min_samples_leaf": min_leaf}
    plan = make_plan(data, np.arange(len(data)), make_settings(data.schema, len(data), options))[0]
    found = search(binned(plan, plan.rows), 0, EVERY_CUT)
    losses = np.minimum.accumulate(found.losses[1:9]) * found.binned.unit
    assert losses == pytest.approx(least_losses(frame, regression, max_depth, min_leaf), abs=1e-7)
