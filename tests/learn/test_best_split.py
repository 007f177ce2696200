"""At every node of seeded random trees, the grower against a search of all splits."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier

import explorer
from explorer.kernels.records import NO_GAIN
from explorer.tree.split import Split, split_at
from tests.learn.brute_force import CLOSE, Node, parts_by_node
from tests.learn.tables import TARGETS, random_table

STYLES = ("multiway", "subsets", "one_vs_rest")
GAPS = ((0.0, "learned"), (0.15, "learned"), (0.15, "fractional"))
KINDS = [
    ("number", "variance", None),
    *product(TARGETS[:2], ("gini", "gain", "gain_ratio"), (None, "balanced", {"a": 0.3, "b": 2.5})),
]
CASES = [
    pytest.param(
        seed, target, gaps, settings, id="-".join(map(str, [seed, target, gaps, *settings.values()]))
    )
    for seed, ((target, criterion, weight), style, (gaps, missing)) in enumerate(product(KINDS, STYLES, GAPS))
    for settings in [
        {"criterion": criterion, "class_weight": weight, "categories": style, "missing": missing}
    ]
]


def grown(seed, target, gaps, settings, depth):
    frame = random_table(seed, target, gaps)
    leaf = 1 + 2 * (seed % 4 == 3)
    model = explorer.fit(frame, "y", pruning="none", max_depth=depth, min_samples_leaf=leaf, **settings)
    return frame, model, parts_by_node(model.tree, frame, settings["missing"])


def exact_offers(node):
    """By column. Like rpart's, the subset search may miss the best division once the leaf size binds, so
    such a column is left out."""
    best_splits = {name: node.best_split(name) for name in node.whole.columns.drop("y")}
    inexact = {"colour", "shape"} if node.settings.categories == "subsets" else set()
    return {
        name: best_split
        for name, best_split in best_splits.items()
        if not (best_split and best_split.limited and name in inexact)
    }


def c45_ratios(node, best_splits):
    """The gain ratios of each competing column's best splits."""
    gains = {
        name: best_split.gain - best_split.penalty for name, best_split in best_splits.items() if best_split
    }
    gains = {name: gain for name, gain in gains.items() if gain > CLOSE or name in ("colour", "shape")}
    return {
        name: [gain / node.split_info(branches) for branches in best_splits[name].ties]
        for name, gain in gains.items()
        if gain >= np.mean(list(gains.values())) - 0.001
    }


@pytest.mark.parametrize(("seed", "target", "gaps", "settings"), CASES)
@pytest.mark.slow
def test_each_node_takes_the_best_split_and_conserves_weight(seed, target, gaps, settings):
    frame, model, parts = grown(seed, target, gaps, settings, depth=3)
    tree = model.tree
    for number in np.flatnonzero(tree.rows > 0):
        node = Node(frame, parts[number], model.settings)
        assert_counts(tree, number, node)
        if tree.is_leaf[number] and tree.nodes["stop"][number] != NO_GAIN:
            continue
        best_splits = exact_offers(node)
        split = None if tree.is_leaf[number] else split_at(tree, number)
        gain = node.gain(node.branches(split)) if split else 0.0
        if settings["criterion"] != "gain_ratio":
            assert (
                gain
                >= max([best_split.gain for best_split in best_splits.values() if best_split], default=0)
                - CLOSE
            )
        elif len(best_splits) == 4:
            ratios = c45_ratios(node, best_splits)
            ratio = (
                (gain - best_splits[split.column].penalty) / node.split_info(node.branches(split))
                if split
                else 0
            )
            assert ratio >= max(map(min, ratios.values()), default=0) - 2 * CLOSE
            assert split is None or split.column in ratios
        if split and split.column in best_splits:
            assert gain == pytest.approx(best_splits[split.column].gain, abs=CLOSE)


def assert_counts(tree, number, node):
    if tree.schema.regression:
        assert tree.rows[number] == pytest.approx(node.parts.sum())
        assert tree.outputs[number, 0] == pytest.approx(np.average(node.target, weights=node.parts))
        assert tree.nodes["squared_error"][number] == pytest.approx(node.mass(), abs=1e-9)
    else:
        n_classes = tree.counts.shape[1]
        assert tree.counts[number] == pytest.approx(np.bincount(node.target, node.parts, n_classes))
        weights = np.bincount(node.target, node.weights, n_classes)
        assert tree.outputs[number] == pytest.approx(weights / weights.sum())
    if not tree.is_leaf[number]:
        assert tree.counts[tree.children(number)].sum(axis=0) == pytest.approx(tree.counts[number])


@pytest.mark.parametrize(("seed", "target", "gaps", "settings"), CASES[:9] + CASES[9::2])
@pytest.mark.slow
def test_split_scores_equal_a_calculation_on_the_nodes_rows(seed, target, gaps, settings):
    frame, model, parts = grown(seed, target, gaps, settings, depth=2)
    for number in {0, int(np.flatnonzero(model.tree.rows > 0)[-1]), min(1, len(model.tree) - 1)}:
        node, scores = Node(frame, parts[number], model.settings), model.split_scores(number)
        chosen = [] if model.tree.is_leaf[number] else [split_at(model.tree, number).column]
        assert scores.index[scores["chosen"]].tolist() == chosen
        for name, best_split in exact_offers(node).items():
            if best_split is None:
                assert scores.loc[name, "barred"] or node.mass() < CLOSE
            elif target == "number":
                assert scores.loc[name, "variance_reduction"] == pytest.approx(best_split.gain, abs=1e-9)
            elif best_split.gain < CLOSE:
                assert scores.loc[name, "gain"] < CLOSE
            else:
                shown = scores.loc[name, ["gain", "gain_ratio", "gini", "split_info"]].tolist()
                assert pytest.approx(shown, abs=1e-9) in [class_scores(node, tie) for tie in best_split.ties]
                assert scores.loc[name, "penalty"] == pytest.approx(best_split.penalty)


def class_scores(node, branches):
    gain, info = node.gain(branches, "gain"), node.split_info(branches)
    gini = node.mass(criterion="gini") / node.weights.sum() - node.gain(branches, "gini")
    return [gain, gain / info, gini, info]


@pytest.mark.parametrize("criterion", ["gini", "gain", "gain_ratio"])
def test_ties_go_to_the_first_column_and_the_lowest_cut(criterion):
    x = np.repeat([0.5, 1.5, 2.5], 20)
    frame = pd.DataFrame({"z": x, "a": x, "y": np.repeat(["p", "q", "p"], 20)})
    split = split_at(explorer.fit(frame, "y", criterion=criterion, pruning="none").tree, 0)
    assert split == Split("z", (0.5 if criterion == "gain_ratio" else 1.0,), missing=1)


@pytest.mark.parametrize("target", ["two classes", "number"])
def test_subsets_stay_exact_beyond_ten_categories(target):
    frame = random_table(0, target, n_rows=200)[["y"]]
    frame["colour"] = np.random.default_rng(0).choice(list("abcdefghijk"), len(frame))
    model = explorer.fit(frame, "y", pruning="none", max_depth=1)
    node = Node(frame, np.ones(len(frame)), model.settings)
    assert node.gain(node.branches(split_at(model.tree, 0))) == pytest.approx(node.best_split("colour").gain)


@pytest.mark.parametrize("criterion", ["entropy", "gini"])
@pytest.mark.parametrize("seed", range(12))
def test_passing_over_stretches_of_rows_never_misses_the_best_cut(seed, criterion):
    random = np.random.default_rng(seed)
    x = random.random(3_000).astype(np.float32).astype(float)
    y = random.random(3_000) < (0.02, 0.5)[seed % 2] + (0, 0.1, 0.45)[seed % 3] * np.sin(9 * x) ** 2
    options = {"criterion": criterion.replace("entropy", "gain"), "pruning": "none", "max_depth": 1}
    tree = explorer.fit(pd.DataFrame({"x": x, "y": y}), "y", **options).tree
    peer = DecisionTreeClassifier(criterion=criterion, max_depth=1).fit(x[:, None], y).tree_
    assert tree.rows.tolist() == peer.n_node_samples.tolist()


@pytest.mark.parametrize("offset", [0.0, 1e4, 1e9])
def test_squared_errors_keep_their_precision_far_from_the_parents_mean(offset):
    frame = random_table(0, "number", n_rows=2_000)
    frame["y"] += offset * (1 + (frame["count"] > 2))
    model = explorer.fit(frame, "y", pruning="none", max_depth=4)
    leaves = frame["y"].groupby(model.apply(frame))
    expected = leaves.agg(lambda own: np.var(own.to_numpy()) * len(own))
    np.testing.assert_allclose(model.tree.squared_errors[expected.index], expected, rtol=1e-9)
