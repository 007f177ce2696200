"""Sparse counts give what dense ones do, in far less memory."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest

import explorer
from explorer.base.threads import N_THREADS
from explorer.data.encode import encode
from explorer.evaluate.size_curve import size_curve
from explorer.evaluate.study import Study
from explorer.tree import counts
from explorer.tree.routing import outputs, squared_errors, squared_errors_on, tally
from explorer.ui.state.memory import held_bytes
from tests.learn.tables import assert_same_tree, learned, random_table


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"class_weight": "balanced", "prefer_smaller": True},
        {"algorithm": "c45"},
        {"algorithm": "id3", "pruning": "entropy_loss"},
        {"max_leaves": 5},
    ],
    ids=str,
)
def test_sparse_counts_give_the_same_trees_and_errors(settings, monkeypatch):
    data = encode(random_table(0, "three classes", gaps=0.1, n_rows=200), "y")
    expected = learned(data, **settings)
    monkeypatch.setattr(counts, "MANY_CLASSES", 0)
    monkeypatch.setattr(counts, "_DENSE_UP_TO", 0)
    model = learned(data, **settings)
    grown = model.unpruned.tree
    assert not counts.is_dense(grown.stored_counts)
    assert_same_tree(model.tree, expected.tree)
    assert_same_tree(model.split(0, "count", 2).tree, expected.split(0, "count", 2).tree)
    for criterion in ("gini", "gain"):
        np.testing.assert_allclose(grown.mass(criterion), expected.unpruned.tree.mass(criterion), atol=1e-9)
    other = random_table(1, "three classes", gaps=0.1)
    rows = (data.schema.encode(other), data.schema.encode_target(other), np.arange(50), np.arange(70.0))
    np.testing.assert_allclose(
        squared_errors_on(grown, *rows), squared_errors(grown, tally(grown, *rows)), atol=1e-9
    )
    complete = data.schema.encode(random_table(1, "three classes", gaps=0.0))[:, :5]
    np.testing.assert_allclose(outputs(grown, complete), outputs(expected.unpruned.tree, complete))


def test_a_size_curve_leaves_no_dense_tree_for_each_fold(monkeypatch):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(1_500, 2))).assign(y=pd.Categorical(np.arange(1_500) % 100))
    study = Study(frame, "y")
    monkeypatch.setattr(counts, "_DENSE_UP_TO", 0)
    model = study.fit({})
    size_curve(study, model)
    for path, _ in study.trainer.checks(model.settings, "gini"):
        assert held_bytes(path.grown) < len(path.grown) * 100 * 8 / 2


@pytest.mark.slow
def test_a_thousand_classes_need_no_dense_tree_for_each_fold():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(2_500, 2))).assign(y=pd.Categorical(np.arange(2_500) % 1_000))
    explorer.fit(frame[:100], "y")
    tracemalloc.start()
    model = explorer.fit(frame, "y")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    one_dense_tree = len(model.unpruned.tree) * 1_000 * 8
    assert peak < one_dense_tree * (1 + N_THREADS / 3)
