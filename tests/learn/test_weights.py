"""Row frequencies against repeated rows, and survey weights against scikit-learn and plain sums."""

from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import explorer
from explorer.data.encode import encode
from explorer.explain.thresholds import threshold_curve
from explorer.learn.trainer import Trainer
from explorer.settings import CHOICES
from explorer.tree.recount import recounted
from explorer.tree.routing import tally
from tests.learn.brute_force import parts_by_node
from tests.learn.tables import TARGETS, assert_same_tree, learned, outline, random_table

PRUNINGS = [{"pruning": "none"}, {"pruning": "pessimistic"}, {"pruning": "cost_complexity", "alpha": 0.008}]
VARIANTS = [
    {},
    {"class_weight": "balanced"},
    {"min_samples_leaf": 7, "min_samples_split": 20},
    {"missing": "learned", "categories": "one_vs_rest"},
]
CASES = [
    *(
        (TARGETS[number % 2], {"algorithm": algorithm, **pruning, **variant})
        for number, (variant, algorithm, pruning) in enumerate(
            product(VARIANTS, ("id3", "c45", "cart"), PRUNINGS)
        )
    ),
    *(
        ("number", {"missing": missing, **pruning})
        for missing in CHOICES["missing"]
        for pruning in PRUNINGS[::2]
    ),
    *(("three classes", {"discretize": method, "pruning": "none"}) for method in CHOICES["discretize"]),
    ("number", {"discretize": "best_gain", "pruning": "none"}),
    *((target, {"algorithm": "lookahead", "max_leaves": 6}) for target in TARGETS),
    *(("two classes", {"algorithm": "lookahead", "max_leaves": 8, **pruning}) for pruning in PRUNINGS[1:]),
    ("two classes", {"algorithm": "id3", "pruning": "entropy_loss", "alpha": 3.0}),
]


def counted_table(seed, target, gaps=0.1):
    """With frequencies `n`, some of them 0, and weights `w`."""
    random = np.random.default_rng(seed)
    frame = random_table(seed, target, gaps)
    return frame.assign(n=random.integers(0, 7, len(frame)), w=random.lognormal(3, 0.8, len(frame)))


def repeated(frame):
    return frame.loc[frame.index.repeat(frame["n"])].drop(columns="n")


@pytest.mark.parametrize("weights", [None, "w"])
@pytest.mark.parametrize(("seed", "case"), list(enumerate(CASES)), ids=str)
@pytest.mark.slow
def test_frequencies_give_the_tree_of_the_repeated_rows(seed, case, weights):
    target, settings = case
    frame = counted_table(seed, target).drop(columns=[] if weights else "w")
    counted = learned(encode(frame, "y", frequency="n", weights=weights), **settings)
    expected = learned(encode(repeated(frame), "y", weights=weights), **settings)
    assert len(expected.unpruned.tree) > 1
    assert_same_tree(counted.tree, expected.tree, digits=12)
    np.testing.assert_allclose(counted.tree.effective_rows, expected.tree.effective_rows)
    node = min(1, len(counted.tree) - 1)
    pd.testing.assert_frame_equal(counted.scores_at(node).table, expected.scores_at(node).table, atol=1e-9)
    np.testing.assert_allclose(*(threshold_curve(m.scores_at(0), 0) for m in (counted, expected)), atol=1e-9)


@pytest.mark.parametrize("algorithm", ["c45", "cart"])
def test_hand_splits_follow_the_frequencies(algorithm):
    frame = counted_table(0, "two classes")
    models = [
        learned(data, algorithm=algorithm, pruning="pessimistic")
        .split(0, "size", 0.1)
        .split(1, "colour", groups=[["blue", "red"], ["green"], ["pink", "white"]])
        for data in (
            encode(frame, "y", frequency="n", weights="w"),
            encode(repeated(frame), "y", weights="w"),
        )
    ]
    assert_same_tree(models[0].tree, models[1].tree)
    np.testing.assert_allclose(models[0].tree.survey, models[1].tree.survey)


def test_a_share_of_each_frequency_gives_the_tree_of_those_rows():
    frame = counted_table(1, "three classes").drop(columns="w").assign(n=5)
    share = np.random.default_rng(0).binomial(5, 0.3, len(frame))
    data = replace(encode(frame, "y", frequency="n"), frequency=share.astype(float))
    expected = learned(encode(repeated(frame.assign(n=share)), "y"), algorithm="c45")
    assert (share == 0).any()
    assert_same_tree(learned(data, algorithm="c45").tree, expected.tree)


def test_billions_of_rows_are_counted_and_not_repeated():
    frame = counted_table(2, "two classes", gaps=0).drop(columns="w")
    few, many = (
        learned(encode(frame.assign(n=frame["n"] * k), "y", frequency="n"), pruning="none")
        for k in (1, 10**9)
    )
    assert outline(many.tree) == outline(few.tree)
    assert many.tree.rows.tolist() == (few.tree.rows * 10**9).tolist()


def test_the_task_is_that_of_the_repeated_rows():
    frame = pd.DataFrame({"x": range(5), "y": [1, 2, 3, 4, 5], "n": [9, 9, 9, 9, 0]})
    assert encode(frame, "y").schema.regression
    assert encode(frame, "y", frequency="n").schema.classes == (1, 2, 3, 4)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    ("target", "criterion", "peer"),
    [
        ("two classes", "gini", DecisionTreeClassifier()),
        ("three classes", "gain", DecisionTreeClassifier(criterion="entropy")),
        ("number", "variance", DecisionTreeRegressor()),
    ],
)
def test_weights_agree_with_scikit_learn(target, criterion, peer, seed):
    random = np.random.default_rng(seed)
    frame = random_table(seed, target, n_rows=400)[["size", "count", "y"]]
    frame["w"] = random.lognormal(0, 1, 400) * (random.random(400) > 0.05)
    alpha = 0.004
    peer.set_params(max_depth=4, min_samples_leaf=8, ccp_alpha=alpha)
    counting = frame[frame["w"] > 0]
    peer.fit(frame[["size", "count"]], frame["y"], sample_weight=frame["w"])
    model = learned(
        encode(frame, "y", weights="w"), criterion=criterion, max_depth=4, min_samples_leaf=8, alpha=alpha
    )
    ours, theirs = (
        (model.predict, peer.predict) if target == "number" else (model.predict_proba, peer.predict_proba)
    )
    np.testing.assert_allclose(ours(counting), theirs(counting[["size", "count"]]), atol=1e-9)
    assert sorted(model.tree.rows) == sorted(peer.tree_.n_node_samples)


@pytest.mark.parametrize(
    ("target", "settings"),
    [
        ("three classes", {"algorithm": "c45"}),
        ("two classes", {"class_weight": "balanced", "alpha": 0.01}),
        ("number", {"missing": "fractional", "alpha": 0.01}),
    ],
    ids=str,
)
def test_each_node_holds_its_real_rows_weights_and_effective_size(target, settings):
    frame = counted_table(3, target).drop(columns="n")
    data = encode(frame, "y", weights="w")
    tree = learned(data, **settings).tree
    weights = frame["w"].to_numpy() / frame["w"].mean()
    tallied = tally(tree, data.values, data.target, weights=weights)
    for node, fractions in parts_by_node(tree, frame).items():
        assert tree.counts[node] == pytest.approx(np.bincount(data.classes, fractions))
        assert tree.weighted_counts[node] == pytest.approx(np.bincount(data.classes, fractions * weights))
        assert tallied[node, 0] == pytest.approx(tree.weighted_counts[node, 0])
        if fractions.any():
            assert tree.effective_rows[node] == pytest.approx(
                (fractions @ weights) ** 2 / (fractions @ weights**2)
            )
    if "class_weight" in settings:
        assert tree.outputs[0] == pytest.approx([0.5, 0.5])


@pytest.mark.parametrize(
    "settings", [{"algorithm": "id3"}, {"algorithm": "c45"}, {"discretize": "median", "alpha": 0.01}], ids=str
)
def test_the_unit_of_the_weights_does_not_matter(settings):
    frame = counted_table(4, "two classes").drop(columns="n")
    small, large, equal = (
        learned(encode(frame.assign(w=w), "y", weights="w"), **settings).tree
        for w in (frame["w"] * 1e-9, frame["w"] * 1e9, 7.0)
    )
    assert_same_tree(small, large)
    assert_same_tree(equal, learned(encode(frame, "y", ignore="w"), **settings).tree)


def test_the_weights_of_other_rows_do_not_change_the_tree():
    frame = counted_table(5, "two classes").drop(columns="n")
    trees = []
    for other in (1.0, 1e6):
        frame.loc[50:, "w"] = other
        trainer = Trainer(encode(frame, "y", weights="w"), np.arange(50))
        trees.append(trainer.fit(trainer.settings({"algorithm": "c45"})).tree)
    assert_same_tree(*trees)


@pytest.mark.parametrize("target", ["three classes", "number"])
def test_recounting_gives_the_figures_of_the_new_rows(target):
    frame = counted_table(6, target).query("n > 0")
    data = encode(frame, "y", frequency="n", weights="w")
    trainer = Trainer(data, np.arange(30))
    tree = trainer.fit(trainer.settings({"pruning": "none", "max_depth": 3})).tree
    weights = data.scaled_weights(np.arange(len(data)))
    again = recounted(tree, data.values, data.target, None, data.frequency, weights)
    assert outline(again) == outline(tree)
    for node, fractions in parts_by_node(tree, frame).items():
        amounts = fractions * data.frequency * weights
        assert again.rows[node] == pytest.approx(fractions @ data.frequency)
        if target == "number":
            mean = np.average(data.target, weights=amounts)
            assert again.means[node] == pytest.approx(mean)
            assert again.squared_errors[node] == pytest.approx(amounts @ (data.target - mean) ** 2, abs=1e-9)
        else:
            assert again.outputs[node] == pytest.approx(np.bincount(data.classes, amounts) / amounts.sum())


@pytest.mark.parametrize(
    ("cells", "roles", "words"),
    [
        ([1, -1, 1, -2], {"weights": "w"}, "weight “w” is negative in row 2 and 1 more"),
        ([1, 1, None, 1], {"weights": "w"}, "missing in row 3"),
        ([1, 1, np.inf, 1], {"frequency": "w"}, "infinite"),
        ([1, 1, 1e200, 1], {"weights": "w"}, "Rescale"),
        ([0, 0, 0, 0], {"weights": "w"}, "0 in every row"),
        ([0, 0, 0, 0], {"frequency": "w"}, "0 in every row"),
        ([1, 0, 1, 0], {"frequency": "w"}, "only one value"),
        ([1, 1.5, 1, 1], {"frequency": "w"}, "not a whole number in row 2"),
        ([1, 1, 1, 1e13], {"frequency": "w"}, "adds up to more"),
        (list("abab"), {"weights": "w"}, "does not hold numbers"),
        ([1, 1, 1, 1], {"weights": "v"}, "no column named “v”"),
        ([1, 1, 1, 1], {"weights": "y"}, "is the target"),
        ([1, 1, 1, 1], {"weights": [1, 2, 3, 4]}, "name of a column"),
        ([1, 1, 1, 1], {"weights": "w", "frequency": "w"}, "both"),
    ],
)
def test_bad_weights_and_frequencies_name_their_cause(cells, roles, words):
    with pytest.raises(explorer.InputError, match=words):
        encode(pd.DataFrame({"x": range(4), "w": cells, "y": list("abab")}), "y", **roles)
