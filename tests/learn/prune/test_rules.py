"""Each pruning rule gives the subtree that defines it."""

import re
from itertools import product

import numpy as np
import pytest

import explorer
from explorer.settings import choices
from explorer.tree.split import split_at
from tests.learn.brute_force import Node, parts_by_node, row_weights
from tests.learn.prune.subtrees import leaves_of, smallest_cheapest
from tests.learn.tables import assert_same_tree, random_table

CASES = [
    ("two classes", {"max_depth": 4}),
    ("three classes", {"max_depth": 4, "criterion": "gain", "missing": "fractional"}),
    ("three classes", {"max_depth": 3, "categories": "multiway", "class_weight": "balanced"}),
    ("number", {"max_depth": 4}),
    ("number", {"max_depth": 3, "missing": "fractional", "categories": "multiway"}),
]


@pytest.fixture(params=list(product(range(2), CASES)), ids=str)
def case(request):
    seed, (target, settings) = request.param
    return random_table(seed, target, gaps=0.08, n_rows=180), settings


def masses(model, frame, criterion=None):
    """Rows times impurity at each node of the grown tree."""
    parts = parts_by_node(model.unpruned.tree, frame, model.settings.missing).values()
    return np.array(
        [Node(frame, part, model.settings).mass(criterion=criterion) if part.any() else 0 for part in parts]
    )


def validation_errors(model, train, held):
    """What each node of the grown tree would get wrong on the `held` rows, as a leaf."""
    grown, truth = model.unpruned, held["y"].to_numpy()
    parts = parts_by_node(grown.tree, held).values()
    if model.schema.regression:
        return [
            part @ (truth - mean) ** 2
            for part, mean in zip(parts, grown.fitted.node_predictions, strict=True)
        ]
    weight = held["y"].map(
        dict(zip(train["y"], row_weights(train["y"], model.settings.class_weight), strict=True))
    )
    labels = np.array(model.schema.labels)[grown.fitted.node_predictions]
    return [part @ (weight * (truth != label)) for part, label in zip(parts, labels, strict=True)]


def test_cost_complexity(case):
    frame, settings = case
    model = explorer.fit(frame, "y", alpha=0, **settings)
    grown, risk = model.unpruned.tree, masses(model, frame) / len(frame)
    for alpha in risk[0] * np.array([0, 0.004, 0.01, 0.03, 0.1, 1]):
        pruned = explorer.fit(frame, "y", alpha=alpha, **settings).tree
        assert leaves_of(pruned) == smallest_cheapest(grown, risk + alpha * grown.nodes["width"])


@pytest.mark.parametrize(("target", "settings"), CASES[:3], ids=str)
@pytest.mark.parametrize("alpha", [1, 3, 8])
def test_entropy_loss(target, settings, alpha):
    frame = random_table(0, target, gaps=0.08, n_rows=180)
    model = explorer.fit(frame, "y", pruning="entropy_loss", alpha=alpha, **settings)
    grown = model.unpruned.tree
    cost = masses(model, frame, "gain") + alpha * grown.nodes["width"]
    assert leaves_of(model.tree) == smallest_cheapest(grown, cost)
    assert model.strength == pytest.approx(alpha)


def test_reduced_error(case):
    frame, settings = case
    train, held = frame[:120], frame[120:]
    model = explorer.fit(train, "y", pruning="reduced_error", validation=held, **settings)
    assert_same_tree(model.unpruned.tree, explorer.fit(train, "y", pruning="none", **settings).tree)
    assert leaves_of(model.tree) == smallest_cheapest(
        model.unpruned.tree, validation_errors(model, train, held)
    )


def test_validation_stop(case):
    frame, settings = case
    train, held = frame[:120], frame[120:]
    model = explorer.fit(train, "y", pruning="validation_stop", validation=held, **settings)
    grown, errors = model.unpruned.tree, validation_errors(model, train, held)

    def leaves(node):
        children = grown.children(node)
        improves = children and sum(errors[child] for child in children) < errors[node] - 1e-9
        return set().union(*map(leaves, children)) if improves else {node}

    assert leaves_of(model.tree) == leaves(0)


@pytest.mark.parametrize("min_gain", [0.03, 0.1, 0.25])
@pytest.mark.slow
def test_merge_leaves(case, min_gain):
    frame, settings = case
    model = explorer.fit(frame, "y", pruning="merge_leaves", min_gain=min_gain, **settings)
    grown, mass = model.unpruned.tree, masses(model, frame)

    def leaves(node):
        children = list(grown.children(node))
        below = set().union(*map(leaves, children))
        merges = (
            below == set(children)
            and mass[node] - mass[children].sum() < min_gain * grown.weighted[node].sum()
        )
        return {node} if merges or not children else below

    assert_same_tree(grown, explorer.fit(frame, "y", pruning="none", **settings).tree)
    assert leaves_of(model.tree) == leaves(0)


def test_validation_rows_come_out_of_the_training_rows():
    model = explorer.fit(random_table(0, n_rows=200), "y", pruning="reduced_error", validation_size=0.3)
    assert model.tree.rows[0] == 140


def test_a_pruned_tree_is_a_subtree_and_each_lost_split_has_a_reason(case):
    frame, settings = case
    for pruning in choices("pruning", regression=frame["y"].dtype == float):
        model = explorer.fit(frame, "y", pruning=pruning, subtree_raising=False, **settings)
        tree, grown, origin = model.tree, model.unpruned.tree, model.tree.nodes["origin"]
        assert origin[tree.nodes["parent"][1:]].tolist() == grown.nodes["parent"][origin[1:]].tolist()
        np.testing.assert_allclose(tree.counts, grown.counts[origin], atol=1e-9)
        inner = np.flatnonzero(~tree.is_leaf)
        assert [split_at(tree, node) for node in inner] == [split_at(grown, node) for node in origin[inner]]
        removed = model.removed()
        assert set(removed.index) == set(np.flatnonzero(~grown.is_leaf)) - set(origin[inner])
        assert all(re.search(r"\d", reason) for reason in removed["reason"])
