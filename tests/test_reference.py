"""Agreement with Weka, rpart and scikit-learn."""

from dataclasses import replace

import numpy as np
import pytest

import explorer
from explorer.data.encode import encode
from explorer.learn.prune.pruned import carry_out, cheapest
from explorer.learn.prune.weakest_link import PruningPath
from explorer.learn.trainer import Trainer
from tests.reference import ROOT, digest, fold_of_each_row, having, load, needs_reference


def fitted(name, **settings):
    expected, frame = load(name)
    return expected, frame, explorer.fit(frame, expected["target"], task=expected["task"], **settings)


def pruned_as_rpart(model):
    """Even at cp = 0, rpart drops the splits that save no training error."""
    tree = model.tree
    risk = tree.mass("variance") if model.schema.regression else tree.rows - tree.counts.max(axis=1)
    return replace(model.fitted, tree=carry_out(tree, cheapest(tree, risk)).tree)


def assert_same_predictions(model, frame, predictions):
    if model.schema.regression:
        assert model.predict(frame) == pytest.approx(predictions)
    else:
        assert model.predict(frame).tolist() == predictions


@pytest.mark.parametrize("name", having("file", ["data"]))
def test_answers_are_for_the_present_table(name):
    expected, _ = load(name)
    assert digest(ROOT / expected["file"]) == expected["sha256"], "run python -m tests.answers.record"


@pytest.mark.parametrize("name", having("classes"))
def test_root_scores(name):
    expected, _, model = fitted(name, algorithm="id3", max_depth=1)
    scores = model.split_scores()
    assert model.tree.counts[0].tolist() == expected["root"]["class_counts"]
    for column, theirs in expected["root"]["features"].items():
        ours = scores.loc[column, ["gain", "split_info", "gain_ratio", "gini"]].tolist()
        assert ours == pytest.approx(
            [theirs[key] for key in ("gain", "split_info", "gain_ratio", "weighted_gini")], abs=1e-9
        )


@pytest.mark.parametrize("name", having("id3"))
def test_id3(name):
    expected, frame, model = fitted(name, algorithm="id3")
    assert model.n_leaves == expected["id3"]["leaves"]
    assert_same_predictions(model, frame, expected["id3"]["predictions"])


@pytest.mark.parametrize("name", having("j48"))
def test_j48_root_candidates(name):
    expected, frame, model = fitted(name, algorithm="c45", max_depth=1)
    for column, ours in model.split_scores().iterrows():
        if frame[column].dtype == float and (np.diff(np.unique(frame[column])) < 1.0001e-5).any():
            continue  # J48 cannot cut between values this close, and we can
        theirs = expected["j48_root_candidates"][column]
        if theirs is None:
            assert ours["barred"] or ours["gain"] < 1e-6
        else:
            gain = ours["gain"] - ours["penalty"]
            assert [gain, gain / ours["split_info"]] == pytest.approx(
                [theirs["gain"], theirs["gain_ratio"]], abs=1e-6
            )


@pytest.mark.parametrize(("key", "pruning"), [("j48", "pessimistic"), ("j48_unpruned", "none")])
@pytest.mark.parametrize("name", having("j48"))
def test_j48(name, key, pruning):
    expected, frame, model = fitted(name, algorithm="c45", pruning=pruning)
    theirs, tree = expected[key], model.tree
    assert model.n_leaves == theirs["leaves"]
    assert_same_predictions(model, frame, theirs["predictions"])
    assert model.predict_proba(frame).max(axis=1).tolist() == pytest.approx(theirs["confidence"], abs=1e-6)
    cuts = [cut for number in np.flatnonzero(~tree.is_leaf) for cut in tree.node(number).cuts]
    assert sorted(cuts) == pytest.approx(
        sorted(node["threshold"] for node in theirs["nodes"] if "threshold" in node)
    )


@pytest.mark.parametrize("name", having("mdl_cut_points"))
def test_mdl_cuts(name):
    expected, frame, model = fitted(name, algorithm="id3", max_depth=0)
    for column, cuts in expected["mdl_cut_points"].items():
        whole = (frame[column].dropna() % 1 == 0).all()
        assert model.bins[column] == pytest.approx(np.floor(cuts) if whole else cuts)


@pytest.mark.parametrize("name", having("sklearn"))
def test_scikit_learn(name):
    expected, frame, model = fitted(name, pruning="none", max_depth=3, min_samples_leaf=5)
    theirs = expected["sklearn"]
    assert_same_predictions(model, frame, theirs["predictions"])
    pruning_path = PruningPath(model.tree, model.settings.criterion)
    assert pruning_path.steps == pytest.approx(theirs["ccp_alphas"])
    assert pruning_path.sum_over_leaves(pruning_path.risk, pruning_path.alphas) == pytest.approx(
        theirs["ccp_impurities"]
    )


COMPLETE = [name for name in having("rpart") if not load(name)[1].isna().any(axis=None)]


@pytest.mark.parametrize("name", COMPLETE)
def test_rpart(name):
    expected, frame, model = fitted(
        name, pruning="none", min_samples_split=20, min_samples_leaf=7, max_depth=30
    )
    model = pruned_as_rpart(model)
    assert model.n_leaves == expected["rpart"]["leaves"]
    assert_same_predictions(model, frame, expected["rpart"]["predictions"])


@pytest.mark.parametrize("name", sorted(set(COMPLETE) & set(having("rpart_small"))))
def test_rpart_on_small_tables(name):
    expected, frame, model = fitted(name, pruning="none")
    assert_same_predictions(model, frame, expected["rpart_small"]["predictions"])


@needs_reference
@pytest.mark.parametrize(
    ("pruning", "right", "leaves"), [("none", 3, 11), ("validation_stop", 5, 3), ("reduced_error", 5, 3)]
)
def test_watermelon_pruning_example(pruning, right, leaves):
    expected, frame = load("shared/watermelon-2.0")
    frame = frame[["脐部", *frame.columns.drop("脐部")]]
    train = frame.iloc[np.array([1, 2, 3, 6, 7, 10, 14, 15, 16, 17]) - 1]
    held = frame.drop(train.index)
    model = explorer.fit(train, expected["target"], algorithm="id3", pruning=pruning, validation=held)
    assert (model.predict(held) == held[expected["target"]]).sum() == right
    assert model.n_leaves == leaves


@needs_reference
@pytest.mark.slow
def test_default_cart_beats_rpart_and_nears_j48_with_fewer_leaves():
    rows = []
    for name in having("j48_cv"):
        expected, frame = load(name)
        if len(frame) < 100:
            continue
        model = explorer.fit(frame, expected["target"])
        data, labels = encode(frame, expected["target"]), frame[expected["target"]]
        fold, right = fold_of_each_row(labels.tolist(), seed=1), 0
        assert fold.tolist() == expected["folds_seed_1"]
        for k in range(10):
            trainer = Trainer(data, np.flatnonzero(fold != k))
            right += (trainer.fit(trainer.settings({})).predict(frame[fold == k]) == labels[fold == k]).sum()
        theirs = [expected[tool]["per_seed"][0] for tool in ("rpart_cv", "j48_cv")]
        rows.append([right / len(frame), *theirs, model.n_leaves, expected["j48"]["leaves"]])
    ours, rpart, j48, our_leaves, j48_leaves = np.mean(rows, axis=0)
    print(f"{len(rows)} sets: {ours=:.4f} {rpart=:.4f} {j48=:.4f} {our_leaves=:.1f} {j48_leaves=:.1f}")
    assert ours > rpart
    assert ours > j48 - 0.012
    assert our_leaves < j48_leaves
