"""Rows that cross a chain of splits in one step arrive where they would one split at a time."""

import numpy as np
import pandas as pd
import pytest

import explorer
from explorer.tree import routing
from explorer.tree.chains import with_chains_joined


def towns(seed, n_towns, gaps):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "town": pd.Categorical(random.integers(n_towns, size=4_000)),
            "shop": pd.Categorical(random.integers(40, size=4_000)),
            "flag": random.integers(2, size=4_000),
        }
    )
    return frame.mask(random.random(frame.shape) < gaps).assign(y=random.integers(2, size=4_000))


@pytest.mark.parametrize(("gaps", "missing"), [(0.0, "learned"), (0.05, "learned"), (0.02, "fractional")])
@pytest.mark.parametrize("seed", range(3))
def test_joined_chains_give_the_same_predictions(seed, gaps, missing, monkeypatch):
    options = {"categories": "one_vs_rest", "pruning": "none", "missing": missing, "max_depth": 150}
    model = explorer.fit(towns(seed, 300, gaps), "y", **options)
    assert with_chains_joined(model.tree)[0]["n_keys"].max() > 10
    new = towns(seed + 10, 320, 0.03)  # with unseen towns, and gaps
    monkeypatch.setattr(routing, "_DEEP", 0)
    joined = model.predict_proba(new), model.apply(new)
    monkeypatch.setattr(routing, "_DEEP", 1_000)
    np.testing.assert_array_equal(joined[0], model.predict_proba(new))
    np.testing.assert_array_equal(joined[1], model.apply(new))


def test_cuts_can_be_rounded_in_a_tree_of_long_chains():
    town = np.random.default_rng(0).integers(300, size=6_000)
    frame = pd.DataFrame({"town": pd.Categorical(town), "y": town % 2})
    model = explorer.fit(frame, "y", categories="one_vs_rest", pruning="none")
    assert model.depth > 100
    assert (model.round_cuts().predict(frame) == frame["y"]).all()
