"""Splitting and stopping by hand."""

import numpy as np
import pandas as pd
import pytest

import explorer
from explorer.data.encode import encode
from explorer.data.roles import Roles
from explorer.evaluate.holdout import Holdout
from explorer.evaluate.study import Study
from explorer.explain.conditions import condition_text
from explorer.learn.learner import BestScore, Manual
from explorer.learn.prune.pruned import Action
from explorer.learn.trainer import Trainer
from explorer.settings import CHOICES
from explorer.tree.conditions import branch_conditions
from explorer.tree.split import split_at
from explorer.tree.tree import Stop
from tests.learn.brute_force import Node, parts_by_node
from tests.learn.tables import assert_same_tree, outline, random_table

FRAME = random_table(0, n_rows=300)


@pytest.fixture(scope="module")
def model():
    return explorer.fit(FRAME, "y", pruning="none", max_depth=3)


def outside(tree, node):
    """The outline without what is at or below `node`."""
    place = list(outline(tree))[node]
    return {path: split for path, split in outline(tree).items() if path[: len(place)] != place}


def test_a_split_on_a_column_takes_its_best_cut(model):
    edited = model.split(1, "count")
    node = Node(FRAME, parts_by_node(model.tree, FRAME)[1], model.settings)
    assert node.gain(node.branches(split_at(edited.tree, 1))) == pytest.approx(node.best_split("count").gain)
    assert edited.tree.nodes["by_hand"].nonzero()[0].tolist() == [1]
    assert outside(edited.tree, 1) == outside(model.tree, 1)


def test_what_lies_below_a_threshold_regrows(model):
    edited = model.split(0, "size", threshold=1.05)
    for side in (FRAME["size"] <= 1.05, FRAME["size"] > 1.05):
        alone = explorer.fit(FRAME[side], "y", pruning="none", max_depth=2)
        np.testing.assert_allclose(edited.predict_proba(FRAME[side]), alone.predict_proba(FRAME[side]))


def test_labels_in_no_group_form_one_more_branch(model):
    tree = model.split(0, "colour", groups=[["red", "blue"], "green"]).tree
    assert split_at(tree, 0).groups == (("blue", "red"), ("green",), ("pink", "white"))
    assert tree.rows[1:4].tolist() == [
        FRAME["colour"].isin(group).sum() for group in split_at(tree, 0).groups
    ]


def test_a_date_threshold_includes_its_whole_day():
    frame = pd.DataFrame({"at": pd.date_range("2024-03-01", periods=12, freq="6h"), "y": list("aab") * 4})
    tree = explorer.fit(frame, "y").split(0, "at", threshold="2024-03-02").tree
    assert (tree.rows[1], condition_text(branch_conditions(tree, 0)[0])) == (8, "at on or before 2024-03-02")


def test_undo_hand_back_and_reset(model):
    first = model.split(1, "count", threshold=2)
    second = first.make_leaf(2)
    assert second.tree.is_leaf[2] and not first.tree.is_leaf[2]
    assert_same_tree(second.undo().tree, first.tree)
    assert_same_tree(second.hand_back(1).tree, model.make_leaf(2).tree)
    assert_same_tree(second.hand_back(1).undo().tree, second.tree)
    for restored in (second.reset(), second.hand_back(0), second.undo().undo(), model.undo()):
        assert_same_tree(restored.tree, model.tree)


def test_an_edit_overrides_those_below_it(model):
    assert_same_tree(model.split(1, "count").split(0, "shape").tree, model.split(0, "shape").tree)
    assert model.split(1, "count").make_leaf(0).n_leaves == 1


@pytest.mark.parametrize("algorithm", CHOICES["algorithm"])
@pytest.mark.parametrize("pruning", CHOICES["pruning"])
def test_edits_survive_every_pruning_rule_and_algorithm(model, pruning, algorithm):
    edited = model.split(1, "count", threshold=0)
    leaf = next(node for node in edited.tree.children(2) if not edited.tree.is_leaf[node])
    edited = edited.make_leaf(leaf)
    harshly = {"alpha": 1e3, "min_gain": 0.9, "confidence": 1e-6}
    tree = explorer.fit(FRAME, "y", edits=edited.edits, algorithm=algorithm, pruning=pruning, **harshly).tree
    for node in (0, 1, 2):
        assert split_at(tree, node).cuts == split_at(edited.tree, node).cuts
        assert split_at(tree, node).groups == split_at(edited.tree, node).groups
    assert tree.node(leaf).stop == Stop.BY_HAND


@pytest.mark.parametrize("max_leaves", [None, 9])
@pytest.mark.parametrize("algorithm", CHOICES["algorithm"])
@pytest.mark.parametrize("pruning", CHOICES["pruning"])
@pytest.mark.slow
def test_an_edit_changes_nothing_outside_its_branch(pruning, algorithm, max_leaves):
    trainer = Trainer(encode(random_table(1, gaps=0.05, n_rows=400), "y", "auto", ()))
    model = trainer.fit(
        trainer.settings({"algorithm": algorithm, "pruning": pruning, "max_leaves": max_leaves})
    )
    random = np.random.default_rng(0)
    for _ in range(12):
        nodes = np.flatnonzero((model.tree.rows > 20) & (model.tree.outputs.max(axis=1) < 1))
        node = random.choice(nodes[1:]) if len(nodes) > 1 else 0
        edited = model.make_leaf(node) if random.random() < 0.3 else split_somehow(model, node, random)
        assert outside(edited.tree, node) == outside(model.tree, node)
        assert_within_grown_tree(edited)
        model = edited
    assert_same_tree(Trainer(trainer.data).fit(model.settings, model.edits).tree, model.tree)


def split_somehow(model, node, random):
    scores = model.scores_at(node).table
    columns = scores.index[scores["barred"] != "no split"]
    return model.split(node, random.choice(columns)) if len(columns) else model


def assert_within_grown_tree(model):
    grown, tree = model.training.grown, model.tree
    inner = ~tree.is_leaf
    assert grown.split_columns[tree.origins[inner]].tolist() == tree.split_columns[inner].tolist()
    assert grown.children_sum(grown.rows)[~grown.is_leaf] == pytest.approx(grown.rows[~grown.is_leaf])


def test_edits_beside_and_below_raised_branches():
    n_raised = 0
    for seed in range(6):
        model = explorer.fit(random_table(seed, gaps=0.05, n_rows=400), "y", algorithm="c45").fitted
        n_raised += (model.training.decisions["action"] == Action.RAISED).sum()
        for node in np.flatnonzero(~model.tree.is_leaf):
            column = model.tree.node(node).column.name
            for edited in (model.make_leaf(node), model.split(node, column)):
                assert outside(edited.tree, node) == outside(model.tree, node)
                assert_within_grown_tree(edited)
                assert sum(edited.tree.node(number).is_edited for number in range(len(edited.tree))) == 1
    assert n_raised


def test_a_split_that_only_leads_to_an_edit_is_not_made_by_hand(model):
    edits = model.split(1, "count", threshold=2).edits
    changed = explorer.fit(FRAME, "y", algorithm="id3", edits=edits).fitted
    assert [changed.reason_at(node) for node in (0, 1)] == [Manual.KEPT_FOR_EDIT, Manual.EDITED]
    assert not changed.tree.node(0).is_edited
    assert model.split(1, "count", threshold=2).fitted.reason_at(0) == BestScore()


@pytest.mark.parametrize("algorithm", ["id3", "c45", "cart"])
def test_a_split_of_partial_rows_conserves_weight(algorithm):
    frame = random_table(2, gaps=0.2, n_rows=200)
    model = explorer.fit(frame, "y", algorithm=algorithm, missing="fractional", pruning="none")
    tree = model.split(0, "colour").split(1, "size", threshold=0).tree
    parts = parts_by_node(tree, frame, "fractional")
    assert tree.rows == pytest.approx([parts[node].sum() for node in range(len(tree))])


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ((999, "size"), "no node 999"),
        ((-1, "size"), "no node -1"),
        ((0, "y"), "not one of the columns"),
        ((0, "size", 99), "leaves one side empty"),
        ((0, "size", float("nan")), "leaves one side empty"),
        ((0, "size", "big"), "not a number"),
        ((0, "colour", 1), "groups of categories"),
        ((0, "size", None, [["red"]]), "a threshold"),
        ((0, "colour", None, [["mauve"]]), "not a category"),
        ((0, "colour", None, [["red"], ["red", "blue"]]), "one group only"),
        ((0, "shape", None, [["flat", "long", "round"]]), "the same way"),
    ],
)
def test_a_bad_edit_names_its_cause(model, arguments, words):
    with pytest.raises(explorer.InputError, match=words):
        model.split(*arguments)


@pytest.mark.parametrize("pruning", ["none", "pessimistic"])
@pytest.mark.parametrize("roles", [{}, {"frequency": "n"}], ids=["plain", "counts"])
def test_rows_of_a_category_that_a_replayed_split_lacks_are_shared_out_and_not_repeated(pruning, roles):
    frame = random_table(0, n_rows=600).assign(n=1)
    options = {"algorithm": "c45", "pruning": pruning, **roles}
    edits = explorer.fit(frame[frame["colour"] != "red"], "y", **options).split(0, "colour").edits
    study = Study(frame, "y", holdout=Holdout(share=0.0), roles=Roles(**roles))
    model = study.fit({"algorithm": "c45", "pruning": pruning}, edits)
    known = frame["colour"].value_counts().drop("red").sort_index()
    np.testing.assert_allclose(model.tree.rows[model.tree.children(0)], 600 * known / known.sum())
    assert model.tree.rows[model.tree.is_leaf].sum() == pytest.approx(600)
    assert study.train_outcome(model).error == pytest.approx((model.predict(frame) != frame["y"]).mean())
