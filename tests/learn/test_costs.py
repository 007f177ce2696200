"""Costs of errors change the decision and the pruning, and leave the probabilities true."""

import numpy as np
import pandas as pd
import pytest

import explorer
from explorer.settings import ALGORITHMS, CHOICES
from tests.learn.tables import random_table


@pytest.mark.parametrize("target", ["two classes", "three classes"])
@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_each_row_gets_the_class_with_the_lowest_expected_cost(algorithm, target):
    frame = random_table(0, target, gaps=0.1, n_rows=300)
    labels, random = sorted(set(frame["y"])), np.random.default_rng(1)
    costs = {(one, other): random.uniform(0.2, 6) for one in labels for other in labels if one != other}
    model = explorer.fit(frame, "y", algorithm=algorithm, costs=costs, max_leaves=7)
    chances = model.predict_proba(frame)
    expected = pd.DataFrame(
        {said: sum(chances[actual] * costs.get((actual, said), 0) for actual in labels) for said in labels}
    )
    assert (
        model.predict(frame).tolist() == expected.idxmin(axis=1).tolist() != chances.idxmax(axis=1).tolist()
    )
    assert model.tree.outputs[0] == pytest.approx(frame["y"].value_counts(normalize=True).sort_index())


def rare_leavers():
    """Nobody is likely to leave, but on one plan it is likely enough to act on."""
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"plan": random.choice(["a", "b"], 2_000, p=[0.2, 0.8])})
    return frame.assign(
        y=np.where(random.random(2_000) < np.where(frame["plan"] == "a", 0.3, 0.03), "yes", "no")
    )


@pytest.mark.parametrize("pruning", CHOICES["pruning"])
@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_every_rule_keeps_a_branch_that_lowers_the_cost(algorithm, pruning):
    frame = rare_leavers()
    model = explorer.fit(frame, "y", algorithm=algorithm, pruning=pruning, costs={("yes", "no"): 8})
    assert (model.predict(frame) == "yes").tolist() == (frame["plan"] == "a").tolist()
    assert model.predict_proba(frame)["yes"].max() == pytest.approx(0.3, abs=0.04)


def test_without_costs_that_branch_is_pruned():
    assert explorer.fit(rare_leavers(), "y", algorithm="c45").n_leaves == 1


def test_the_search_minimises_the_cost():
    frame, costs = random_table(2, n_rows=400), {("b", "a"): 6}

    def cost_of(**options):
        said = explorer.fit(frame, "y", algorithm="lookahead", max_leaves=5, **options).predict(frame)
        return ((said != frame["y"]) * np.where(frame["y"] == "b", 6, 1)).sum()

    assert cost_of(costs=costs) < cost_of(positive="b", cutoff=1 / 7) < cost_of()


def test_costs_are_saved(tmp_path):
    explorer.fit(rare_leavers(), "y", costs={("yes", "no"): 8}).save(tmp_path / "tree.json")
    assert explorer.load(tmp_path / "tree.json").fitted.costs.tolist() == [[0, 1], [8, 0]]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"costs": {("yes", "no"): 2}, "cutoff": 0.2}, "not both"),
        ({"costs": {("yes", "maybe"): 2}}, "not a class"),
        ({"costs": {("yes", "no"): -1}}, "between 0 and"),
        ({"costs": {("yes", "no"): float("nan")}}, "between 0 and"),
        ({"costs": {("yes", "yes"): 1}}, "costs nothing"),
        ({"costs": {("yes", "no"): 0, ("no", "yes"): 0}}, "At least one"),
        ({"costs": {"yes": 5}}, "must map"),
        ({"costs": 5}, "must map"),
    ],
)
def test_bad_costs_name_their_cause(options, words):
    with pytest.raises(explorer.InputError, match=words):
        explorer.fit(rare_leavers(), "y", **options)
