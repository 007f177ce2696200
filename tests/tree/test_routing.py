"""Where unseen rows go, and what is predicted for them."""

import tracemalloc
from itertools import product

import numpy as np
import pandas as pd
import pytest

import explorer
from explorer.settings import CHOICES
from explorer.tree.conditions import path_conditions, walk
from explorer.tree.routing import in_batches, rows_at, tally
from tests.learn.brute_force import parts_by_node
from tests.learn.tables import random_table


@pytest.fixture(
    scope="module",
    params=list(product(CHOICES["categories"], CHOICES["missing"], ["none", "equal_width"])),
    ids=str,
)
def routed(request):
    """A model, new rows with gaps and a new category, and the part of each row at each node."""
    settings = dict(zip(("categories", "missing", "discretize"), request.param, strict=True))
    model = explorer.fit(
        random_table(0, "three classes", 0.1, 150), "y", pruning="none", max_depth=5, **settings
    )
    rows = random_table(1, "three classes", gaps=0.25).replace({"green": "amber"})
    return model, rows, np.array(list(parts_by_node(model.tree, rows).values()))


def test_a_prediction_is_the_weighted_mean_of_the_leaves_reached(routed):
    model, rows, parts = routed
    leaves = model.tree.is_leaf
    expected = parts[leaves].T @ model.tree.outputs[leaves]
    assert expected.sum(axis=1) == pytest.approx(1)
    np.testing.assert_allclose(model.predict_proba(rows), expected, atol=1e-12)
    assert model.predict(rows).tolist() == [model.schema.labels[k] for k in expected.round(9).argmax(axis=1)]


def test_rows_at_and_tally(routed):
    model, rows, parts = routed
    values = model.schema.encode(rows)
    tallied = tally(model.tree, values, model.schema.encode_target(rows))
    np.testing.assert_allclose(tallied, parts @ pd.get_dummies(rows["y"]).to_numpy(), atol=1e-12)
    for node, expected in enumerate(parts):
        assert np.bincount(*rows_at(model.tree, node, values), len(rows)) == pytest.approx(expected)


def part_meeting(condition, cell):
    if pd.isna(cell):
        return condition.missing
    if condition.column.kind != "categorical":
        return condition.low < cell <= condition.high
    return cell in condition.labels if cell in condition.column.labels else condition.negated


def is_unseen(condition, cell):
    return isinstance(cell, str) and cell not in condition.column.labels


@pytest.mark.slow
def test_a_paths_conditions_select_the_rows_that_reach_its_node(routed):
    model, rows, parts = routed
    records = rows.to_dict("records")
    for node, _, conditions in walk(model.tree):
        assert conditions == path_conditions(model.tree, node)
        met = [np.prod([part_meeting(c, row[c.column.name]) for c in conditions]) for row in records]
        # A condition says whether it takes a new category whole, but not what share of one it takes.
        is_new = [any(is_unseen(c, row[c.column.name]) for c in conditions) for row in records]
        assert met == pytest.approx(
            np.where(is_new & (np.array(met) == 0) & (parts[node] < 1), 0, parts[node])
        )


def test_an_empty_branch_predicts_as_its_parent():
    frame = pd.DataFrame(
        [("p", "u", "a")] * 3 + [("p", "v", "b")] + [("q", shade, "c") for shade in "uuuvww"],
        columns=["kind", "shade", "y"],
    )
    model = explorer.fit(frame, "y", algorithm="id3")
    assert model.n_leaves == 4
    assert model.predict_proba(pd.DataFrame({"kind": ["p"], "shade": ["w"]})).iloc[0].tolist() == [
        0.75,
        0.25,
        0,
    ]


def test_columns_are_matched_by_name_and_a_missing_one_is_named(routed):
    model, rows, _ = routed
    assert model.predict(rows.iloc[:, ::-1].assign(extra=1)).tolist() == model.predict(rows).tolist()
    assert len(model.predict(rows[:0])) == 0
    with pytest.raises(explorer.InputError, match="size"):
        model.predict(rows.drop(columns="size"))


def test_small_batches_change_nothing(routed, monkeypatch):
    model, rows, parts = routed
    monkeypatch.setattr("explorer.tree.routing._ARRIVALS_AT_ONCE", 7)
    tree, values = model.tree, model.schema.encode(rows)
    assert len(list(in_batches(tree, values))) > 5
    expected = parts[tree.is_leaf].T @ tree.outputs[tree.is_leaf]
    np.testing.assert_allclose(model.predict_proba(rows), expected, atol=1e-12)
    np.testing.assert_allclose(tally(tree, values, np.zeros(len(rows)))[:, 0], parts.sum(axis=1))
    assert rows_at(tree, 2, values)[0].tolist() == np.flatnonzero(parts[2]).tolist()


def test_rows_shared_among_many_leaves_take_little_memory():
    frame = pd.DataFrame({"town": [f"t{n}" for n in range(2_000)], "y": np.arange(2_000) % 4 == 0})
    model, unknown = explorer.fit(frame.astype("category"), "y", algorithm="id3"), frame.assign(town=None)
    model.predict_proba(unknown.head(2))
    tracemalloc.start()
    found = model.predict_proba(unknown)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    np.testing.assert_allclose(found[True], 0.25)
    assert peak < 2_000 * 2_000 * 8 / 4
