"""The lookahead search through the trainer."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import explorer
from explorer.base.threads import Cancelled, Job
from explorer.data.encode import encode
from explorer.learn.learner import BestScore
from explorer.learn.lookahead import sample
from explorer.learn.lookahead.learner import LookedAhead, errors, loss, over_leaves
from explorer.learn.prune.size_limit import best_of_size
from explorer.learn.trainer import Trainer
from explorer.tree.split import split_at
from explorer.tree.tree import Stop
from tests.learn.tables import TARGETS, assert_same_tree, random_table
from tests.reference import ROOT

XOR = explorer.read_table(ROOT / "data" / "xor.csv").frame


def searched(frame, target="y", **options):
    return explorer.fit(frame, target, algorithm="lookahead", **options).fitted


def resized(model, max_leaves):
    return model.training.refit(replace(model.settings, max_leaves=max_leaves), model.edits)


def test_it_solves_xor_where_cart_cannot():
    model = searched(XOR, "light")
    assert model.n_leaves == 4
    assert {column.name for column in model.used_columns} == {"left dial", "right dial"}
    assert model.tree.keys["value"] == pytest.approx([5, 5, 5], abs=0.11)
    cart = explorer.fit(XOR, "light", max_leaves=4)
    assert (
        (model.predict(XOR) != XOR["light"]).mean() < 0.07 < 0.3 < (cart.predict(XOR) != XOR["light"]).mean()
    )


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize(
    "options",
    [{}, {"categories": "one_vs_rest"}, {"discretize": "equal_frequency"}, {"min_gain": 0.02}],
    ids=str,
)
def test_no_size_is_worse_than_carts_best_subtree(target, options):
    frame = random_table(4, target, gaps=0.1, n_rows=300)
    model = searched(frame, max_leaves=1, **options)
    cart = explorer.fit(frame, "y", pruning="none", **options).tree
    n_better = 0
    for size in (1, 2, 3, 5, 8, 16, 17, 40):
        tree, rival = resized(model, size).tree, best_of_size(cart, loss(cart), size)
        assert tree.n_leaves <= size
        assert over_leaves(tree, loss(tree)) <= over_leaves(rival, loss(rival)) + 1e-6
        assert over_leaves(tree, errors(tree)) <= over_leaves(rival, errors(rival)) + 1e-6
        n_better += over_leaves(tree, loss(tree)) < over_leaves(rival, loss(rival)) - 1e-6
    assert n_better


def test_the_trees_count_the_rows_that_they_predict():
    frame = random_table(5, "three classes", gaps=0.2, n_rows=300)
    model = explorer.fit(frame, "y", algorithm="lookahead", max_leaves=12)
    counts = pd.crosstab(model.apply(frame), frame["y"])
    assert counts.to_numpy().tolist() == model.tree.counts[model.tree.is_leaf].tolist()


@pytest.mark.parametrize("sampled", [False, True])
def test_it_keeps_to_the_limits(sampled, monkeypatch):
    monkeypatch.setattr(sample, "MOST_ROWS", 150 if sampled else 999)
    frame = random_table(6, gaps=0.1, n_rows=600)
    tree = searched(frame, max_leaves=16, max_depth=4, min_samples_leaf=25, min_samples_split=70).tree
    assert tree.rows[0] == 600 and tree.n_leaves > 4
    assert tree.depth <= 4 and tree.rows.min() >= 25 and tree.rows[~tree.is_leaf].min() >= 70
    assert searched(frame, max_depth=0).tree.node(0).stop == Stop.DEPTH


def test_a_sample_keeps_a_rare_class_and_the_cut_is_settled_on_all_rows(monkeypatch):
    monkeypatch.setattr(sample, "MOST_ROWS", 2_000)
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"a": random.permutation(8_000), "b": random.permutation(8_000)})
    frame["y"] = np.where((frame["a"] // 100 == 31) & (frame["b"] > 4_321), "rare", "usual")
    model = searched(frame, max_leaves=4)
    assert model.tree.counts[0].tolist() == frame["y"].value_counts().sort_index().tolist()
    assert model.predict(frame).tolist() == frame["y"].tolist()
    assert_same_tree(searched(frame[::-1], max_leaves=4).tree, model.tree)


def test_ordered_labels_split_between_neighbours():
    frame = random_table(7, n_rows=300)
    scale = ["white", "blue", "red", "green", "pink"]
    tree = searched(
        frame.assign(colour=pd.Categorical(frame["colour"], scale, ordered=True)), max_leaves=12
    ).tree
    splits = [split_at(tree, node) for node in np.flatnonzero(tree.split_columns == 1)]
    assert splits and all([*split.groups[0], *split.groups[1]] == scale for split in splits)


@pytest.mark.parametrize("target", TARGETS)
def test_frequencies_equal_repeated_rows_in_any_order(target):
    frame = random_table(8, target, gaps=0.1, n_rows=150)
    frame["n"] = np.random.default_rng(0).integers(0, 4, len(frame))
    repeated = frame.loc[frame.index.repeat(frame["n"])].drop(columns="n").sample(frac=1, random_state=0)
    options = {"algorithm": "lookahead", "max_leaves": 9, "min_samples_leaf": 3}
    counted, expected = (Trainer(data) for data in (encode(frame, "y", frequency="n"), encode(repeated, "y")))
    assert_same_tree(*(trainer.fit(trainer.settings(options)).tree for trainer in (counted, expected)))


def test_it_searches_below_a_hand_split():
    model = searched(XOR, "light", max_leaves=8).split(0, "humming")
    assert model.n_leaves == 8 and model.tree.node(0).is_edited
    assert (model.predict(XOR) != XOR["light"]).mean() < 0.08
    assert resized(model, 5).n_leaves <= 5 and resized(model, 5).tree.node(0).is_edited


def test_it_searches_below_a_hand_split_of_many_branches():
    model = searched(random_table(9, n_rows=300), max_leaves=9)
    edited = model.split(0, "colour", groups=[["red"], ["blue"], ["green"]])
    assert len(edited.tree.children(0)) == 4 < edited.n_leaves <= 9


def test_its_reason_holds_what_the_greedy_alternative_gives():
    model = searched(XOR, "light", max_leaves=4)
    reason = model.reason_at(0)
    assert isinstance(reason, LookedAhead) and reason.greedy.column == "humming"
    assert model.scores_at(0).table["gini"].idxmin() == "humming"
    alternative = model.split(0, "humming")
    wrong = [(each.predict(XOR) != XOR["light"]).sum() for each in (model, alternative)]
    assert [reason.errors, reason.greedy_errors] == pytest.approx(wrong)
    assert model.reason_at(1) == BestScore()


def test_it_reports_progress_and_can_be_cancelled():
    class Watched(Job):
        def __setattr__(self, name, value):
            super().__setattr__(name, value)
            if name == "progress" and value:
                self.cancel()

    with pytest.raises(Cancelled):
        Watched().run(lambda: searched(XOR, "light", max_leaves=4))


def test_it_names_a_setting_that_it_cannot_use():
    with pytest.raises(explorer.InputError, match="Lookahead cannot use categories “multiway”"):
        searched(XOR, "light", categories="multiway")


def test_it_searches_below_a_hand_split_whose_sides_are_pure():
    frame = pd.DataFrame({"x": range(40), "y": ["a"] * 4 + ["b"] * 36})
    model = explorer.fit(frame, "y", algorithm="lookahead", max_leaves=3, costs={("a", "b"): 5})
    assert model.split(0, "x").tree.rows.tolist() == [40, 4, 36]
