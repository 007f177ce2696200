"""Costs of errors change the decision and the pruning, and leave the probabilities true."""

import numpy as np
import pandas as pd
import pytest

import explorer
from explorer.settings import ALGORITHMS, CHOICES
from tests.learn.prune.subtrees import all_subtrees, leaves_of, smallest_cheapest
from tests.learn.tables import random_table


@pytest.mark.parametrize("target", ["two classes", "three classes"])
@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_each_row_gets_the_class_with_the_lowest_expected_cost(algorithm, target):
    frame = random_table(0, target, gaps=0.1, n_rows=300)
    labels, random = sorted(set(frame["y"])), np.random.default_rng(1)
    costs = {(one, other): random.uniform(0.2, 6) for one in labels for other in labels if one != other}
    costs[labels[-1], labels[0]] = 12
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
@pytest.mark.slow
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


UNEVEN = {("a", "b"): 0.1, ("b", "a"): 0.2, ("a", "c"): 4, ("b", "c"): 0.5, ("c", "a"): 6, ("c", "b"): 0.7}
MATRIX = np.array([[UNEVEN.get((actual, said), 0) for said in "abc"] for actual in "abc"])


def pruned_by_uneven_costs(seed, **options):
    """The model, its grown tree, and what each node of that would cost as a leaf."""
    frame = random_table(seed, "three classes", n_rows=300)
    model = explorer.fit(frame, "y", costs=UNEVEN, max_depth=4, **options)
    grown = model.unpruned.tree
    return model, grown, (grown.counts @ MATRIX).min(axis=1)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    ("pruning", "alpha", "price"), [("cost_complexity", 0.003, 0.9), ("entropy_loss", 2, 2)]
)
def test_with_three_classes_a_leafs_price_is_set_against_the_cost(pruning, alpha, price, seed):
    model, grown, cost = pruned_by_uneven_costs(seed, pruning=pruning, alpha=alpha)
    assert leaves_of(model.tree) == smallest_cheapest(grown, cost + price)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("max_leaves", [2, 3, 5])
def test_with_three_classes_a_limit_keeps_the_cheapest_subtree(max_leaves, seed):
    model, grown, cost = pruned_by_uneven_costs(seed, max_leaves=max_leaves)
    least = min(cost[list(leaves)].sum() for leaves in all_subtrees(grown) if len(leaves) <= max_leaves)
    assert cost[list(leaves_of(model.tree))].sum() == pytest.approx(least)


@pytest.mark.parametrize("seed", range(4))
def test_with_three_classes_reduced_error_keeps_what_is_cheapest_on_the_validation_rows(seed):
    held = random_table(seed, "three classes", n_rows=200)
    model, grown, _ = pruned_by_uneven_costs(seed, pruning="reduced_error", validation=held)
    cost = np.zeros(len(grown))
    for leaf, actual in zip(model.unpruned.apply(held), held["y"], strict=True):
        for node in grown.path(leaf):
            cost[node] += MATRIX["abc".index(actual), (grown.counts[node] @ MATRIX).argmin()]
    assert leaves_of(model.tree) == smallest_cheapest(grown, cost)


@pytest.mark.parametrize("pruning", sorted({*CHOICES["pruning"]} - {"none", "validation_stop"}))
@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_with_three_classes_every_rule_keeps_just_the_split_that_lowers_the_cost(algorithm, pruning):
    """Taking “a” for “b” is free. “c” is never likely, but at site 1 it is too costly to miss."""
    frame = pd.DataFrame(
        [
            (0, 0, "a", 800),
            (0, 1, "b", 800),
            (1, 0, "a", 400),
            (1, 1, "b", 400),
            (1, 0, "c", 80),
            (1, 1, "c", 80),
        ],
        columns=["site", "kind", "y", "n"],
    )
    costs = {("a", "b"): 0, ("b", "a"): 0, ("c", "a"): 12, ("c", "b"): 12}
    model = explorer.fit(frame, "y", frequency="n", algorithm=algorithm, pruning=pruning, costs=costs)
    assert (model.predict(frame) == "c").tolist() == (frame["site"] == 1).tolist()
    assert all(
        model.tree.node(parent).column.name == "site" for parent in model.tree.parents[model.apply(frame)]
    )
