"""Limits, presets, and what is said of bad settings and bad tables."""

import numpy as np
import pandas as pd
import pytest

import explorer
from tests.learn.brute_force import Node, parts_by_node
from tests.learn.tables import outline, random_table

CLASSES, NUMBERS = random_table(0, "three classes", n_rows=200), random_table(0, "number")


@pytest.mark.parametrize("limit", ["max_depth", "min_samples_split", "min_gain"])
def test_a_limit_stops_growth_exactly_where_it_says(limit):
    full = explorer.fit(CLASSES, "y", pruning="none")
    tree, parts, kept = full.tree, parts_by_node(full.tree, CLASSES), {}
    value = {"max_depth": 3, "min_samples_split": 25, "min_gain": 0.04}[limit]
    for number, (path, split) in enumerate(outline(tree).items()):
        if path and kept.get(path[:-1]) is None:
            continue
        node = Node(CLASSES, parts[number], full.settings)
        allowed = {
            "max_depth": len(path) < value,
            "min_samples_split": node.parts.sum() >= value,
            "min_gain": split and node.gain(node.branches(split)) >= value,
        }
        kept[path] = split if allowed[limit] else None
    assert 1 < len(kept) < len(tree)
    assert outline(explorer.fit(CLASSES, "y", pruning="none", **{limit: value}).tree) == kept


@pytest.mark.parametrize("categories", ["multiway", "subsets", "one_vs_rest"])
def test_no_leaf_is_smaller_than_asked(categories):
    frame = random_table(0, gaps=0.1, n_rows=400)
    tree = explorer.fit(frame, "y", pruning="none", min_samples_leaf=9, categories=categories).tree
    assert tree.rows[tree.rows > 0].min() == 9


def test_a_small_table_is_pruned_by_cross_validation_only_when_asked():
    assert explorer.fit(CLASSES[:29], "y").settings.pruning == "none"
    assert explorer.fit(CLASSES[:30], "y").settings.pruning == "cost_complexity"
    assert explorer.fit(CLASSES[:29], "y", pruning="cost_complexity").strength is not None


def test_a_few_whole_numbers_are_classes_unless_the_task_says_otherwise():
    assert explorer.fit(CLASSES, "count").schema.classes == (0, 1, 2, 3, 4, 5)
    assert explorer.fit(CLASSES, "count", task="regression").schema.regression


@pytest.mark.parametrize(
    ("frame", "settings", "words"),
    [
        (CLASSES, {"depth": 3}, "no setting named “depth”"),
        (CLASSES, {"algorithm": "c50"}, "one of id3, c45, cart"),
        (CLASSES, {"pruning": ["none"]}, "pruning must be one of"),
        (CLASSES, {"criterion": "variance"}, "cannot predict classes"),
        (CLASSES, {"max_depth": -1}, "max_depth must be a whole number of at least 0"),
        (CLASSES, {"max_depth": 2.5}, "whole number"),
        (CLASSES, {"min_samples_leaf": True}, "whole number"),
        (CLASSES, {"alpha": float("nan")}, "alpha must be a number"),
        (CLASSES, {"alpha": float("inf")}, "alpha must be a number"),
        (CLASSES, {"confidence": 0.6}, "to 0.5"),
        (CLASSES, {"bins": "4"}, "bins must be"),
        (CLASSES, {"prefer_smaller": "no"}, "True or False"),
        (CLASSES, {"class_weight": "even"}, "balanced"),
        (CLASSES, {"class_weight": {"z": 2}}, "“z” is not a class"),
        (CLASSES, {"class_weight": {"a": 0}}, "Each class weight"),
        (CLASSES, {"cutoff": 0.3}, "needs two classes"),
        (CLASSES, {"positive": "z"}, "“z” is not a class"),
        (CLASSES, {"task": "regression"}, "labels, not numbers"),
        (CLASSES, {"task": "ranking"}, "task must be"),
        (CLASSES, {"ignore": ["weight"]}, "no column named “weight”"),
        (NUMBERS, {"algorithm": "id3"}, "ID3 .* Use CART"),
        (NUMBERS, {"algorithm": "c45"}, "C4.5 .* Use CART"),
        (NUMBERS, {"pruning": "pessimistic"}, "cannot predict a number"),
        (NUMBERS, {"class_weight": "balanced"}, "needs classes"),
        (CLASSES.drop(columns="y"), {}, "no column named “y”"),
        (CLASSES[:0], {}, "No rows"),
        (CLASSES.assign(y=np.nan), {}, "No rows"),
        (CLASSES.assign(y="a"), {}, "only one value"),
        (CLASSES[["y"]], {}, "No column is left"),
        (CLASSES.assign(y=pd.date_range("2024-01-01", periods=200)), {}, "dates"),
        (CLASSES.to_numpy(), {}, "Expected a pandas DataFrame"),
    ],
)
def test_bad_input_names_its_cause(frame, settings, words):
    with pytest.raises(explorer.InputError, match=words):
        explorer.fit(frame, "y", **settings)


@pytest.mark.parametrize("algorithm", ["id3", "c45", "cart"])
@pytest.mark.parametrize("pruning", ["none", "reduced_error", "cost_complexity", "pessimistic"])
def test_two_rows_and_empty_columns_give_a_tree(algorithm, pruning):
    frame = pd.DataFrame({"empty": np.nan, "blank": None, "same": "s", "y": ["a", "b"]})
    model = explorer.fit(frame, "y", algorithm=algorithm, pruning=pruning)
    assert model.n_leaves == 1
    assert model.predict_proba(frame).sum(axis=1).tolist() == [1, 1]
    assert set(model.split_scores()["barred"]) == {"no split"}
