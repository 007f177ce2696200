"""Moving thresholds to round numbers."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import explorer
from explorer.learn.lookahead.learner import loss, over_leaves
from explorer.settings import ALGORITHMS
from tests.learn.brute_force import parts_by_node
from tests.learn.tables import assert_same_tree, random_table
from tests.learn.test_edits import assert_within_grown_tree, outside


def incomes(noise):
    random = np.random.default_rng(0)
    income = random.permutation(np.arange(0, 10_000, 3))
    return pd.DataFrame({"income": income, "y": (income > 2_469) ^ (random.random(len(income)) < noise)})


def cuts_of(model):
    return model.tree.cuts_on(0).tolist()


def test_a_cut_moves_where_that_costs_little_and_can_be_undone():
    model = explorer.fit(incomes(0.35), "y", max_leaves=2).fitted
    assert cuts_of(model) != cuts_of(model.round_cuts()) == [2_500]
    assert_same_tree(model.round_cuts().undo().tree, model.tree)


def test_a_cut_may_pass_one_row_of_a_small_table():
    low = [(1_000 + 2 * n, n % 4 > 0) for n in range(200)]
    high = [(2_600 + 20 * n, n % 4 == 3) for n in range(200)]
    frame = pd.DataFrame([*low, (2_460, True), (2_478, False), *high], columns=["income", "y"])
    model = explorer.fit(frame, "y", max_leaves=2).fitted
    rounded = model.round_cuts()
    assert (cuts_of(model), cuts_of(rounded)) == ([2_469], [2_500])
    before, after = (over_leaves(tree, loss(tree)) for tree in (model.tree, rounded.tree))
    assert 1.003 < after / before <= 1.01


def test_a_cut_that_matters_and_one_that_was_typed_stay():
    exact = explorer.fit(incomes(0.0), "y").fitted
    assert cuts_of(exact.round_cuts()) == cuts_of(exact) == [2_470]
    typed = explorer.fit(incomes(0.35), "y", max_leaves=2).fitted.split(0, "income", 2_469)
    assert cuts_of(typed.round_cuts()) == [2_469]


@pytest.mark.parametrize(
    ("target", "algorithm"), [*(("three classes", name) for name in ALGORITHMS), ("number", "cart")]
)
def test_any_tree_keeps_its_shape_and_nearly_its_loss(target, algorithm):
    frame = random_table(1, target, gaps=0.05, n_rows=600)
    frame["size"] = frame["size"] * 1_234.5 + np.random.default_rng(0).random(600) * 100
    model = explorer.fit(frame, "y", algorithm=algorithm).fitted
    rounded = model.round_cuts()
    before, after = model.tree, rounded.tree
    assert cuts_of(rounded) != cuts_of(model)
    assert after.split_columns.tolist() == before.split_columns.tolist()
    assert over_leaves(after, loss(after)) <= 1.01 * over_leaves(before, loss(before))
    if model.settings.missing == "learned":
        parts = parts_by_node(after, frame)
        assert after.rows == pytest.approx([parts[node].sum() for node in range(len(after))])
    assert_within_grown_tree(rounded)
    assert outside(rounded.make_leaf(1).tree, 1) == outside(after, 1)


def test_rounding_follows_a_change_of_size_and_earlier_edits_can_be_handed_back():
    model = explorer.fit(incomes(0.35), "y", max_leaves=4).fitted
    edited = model.make_leaf(1).round_cuts()
    assert_same_tree(edited.hand_back(1).tree, model.round_cuts().tree)
    assert cuts_of(model.training.refit(replace(model.settings, max_leaves=2), model.round_cuts().edits)) == [
        2_500
    ]


def test_a_split_below_a_rounded_cut_has_the_counts_of_the_rows_that_reach_it():
    random = np.random.default_rng(1)
    frame = pd.DataFrame(random.normal(50, 15, (200, 3)).round(2), columns=list("abc"))
    frame["y"] = frame.sum(axis=1) + random.normal(0, 15, 200) > 150
    frame[["a", "b"]] = frame[["a", "b"]].mask(random.random((200, 2)) < 0.15)
    model = explorer.fit(frame, "y", algorithm="c45").round_cuts().split(1, "c")
    np.testing.assert_allclose(model.tree.counts, model.recount(frame).tree.counts)
