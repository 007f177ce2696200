"""The textbook's table, and tables made to trip a grower."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import explorer
from explorer.evaluate.study import Study
from explorer.explain.conditions import rule_text
from explorer.settings import ALGORITHMS, CHOICES
from explorer.tree.conditions import branch_conditions, path_conditions, walk
from explorer.tree.split import split_at
from tests.learn.tables import sample_model

INPUTS = Path(__file__).parents[1] / "table" / "inputs"


def test_the_weather_table_gives_the_textbook_gains_and_tree():
    model = sample_model("Weather", algorithm="id3")
    gains = {"outlook": 0.2467, "temperature": 0.0292, "humidity": 0.1518, "windy": 0.0481}
    assert model.split_scores()["gain"].to_dict() == pytest.approx(gains, abs=1e-4)
    assert {
        rule_text(conditions): model.schema.labels[model.fitted.node_predictions[node]]
        for node, _, conditions in walk(model.tree)
        if model.tree.is_leaf[node]
    } == {
        "outlook = overcast": "yes",
        "outlook = rainy and windy = false": "yes",
        "outlook = rainy and windy = true": "no",
        "outlook = sunny and humidity = high": "no",
        "outlook = sunny and humidity = normal": "yes",
    }


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize(
    ("low", "high"),
    [(1.0, 1.0 + 1e-9), (1e12, 1e12 + 1), (0.1, np.nextafter(0.1, 1)), (0.0, 5e-324), (-1.7e308, 1.7e308)],
)
def test_close_values_are_separated_by_the_printed_threshold(low, high, algorithm):
    frame = pd.DataFrame({"x": [low, high] * 10, "y": ["low", "high"] * 10})
    model = explorer.fit(frame, "y", algorithm=algorithm)
    printed = float(rule_text(branch_conditions(model.tree, 0)[:1]).removeprefix("x ≤ ").replace(",", ""))
    assert low <= printed < high
    rows = pd.DataFrame({"x": [low, printed, np.nextafter(printed, np.inf), high]})
    assert model.predict(rows).tolist() == ["low", "low", "high", "high"]


@pytest.mark.slow
def test_a_tree_of_millions_of_nodes_is_refused_and_a_shallow_one_is_not():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({f"of {n}": random.integers(0, n, 10_000) for n in (1_000, 2_000, 3_000)})
    frame = frame.mask(random.random(frame.shape) < 0.1).astype("category")
    frame["y"] = random.choice(["a", "b"], len(frame))
    with pytest.raises(explorer.InputError, match=r"more than 540,000 nodes.*“of 3000”"):
        explorer.fit(frame, "y", algorithm="id3")
    assert explorer.fit(frame, "y", algorithm="id3", max_depth=1).n_leaves > 2_000


def test_a_midpoint_sheds_float_noise():
    frame = pd.DataFrame({"x": [1.9, 3.0, 0.1, 0.2], "y": list("bcab")})
    assert sorted(explorer.fit(frame, "y").tree.keys["value"]) == [0.15, 2.45]


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize(("target", "column"), [("cycle", "meter_wh"), ("purity", "trace")])
def test_close_values_file(target, column, algorithm):
    table = explorer.read_table(INPUTS / "tree_close_values.csv")
    model = explorer.fit(table, target, algorithm=algorithm)
    assert (model.n_leaves, split_at(model.tree, 0).column) == (2, column)
    assert model.predict(table).tolist() == table.frame[target].tolist()


@pytest.mark.parametrize("pruning", CHOICES["pruning"])
def test_coded_rare_class_file(pruning):
    study = Study(explorer.read_table(INPUTS / "tree_coded_rare_class.csv"), "fault_code")
    model = study.fit({"pruning": pruning})
    assert model.schema.classes == (2, 7, 10)
    assert (study.train.target == 1).sum() == 1
    assert model.importance()["site"] == 0
    assert study.test_outcome(model).error < study.test_outcome(study.baseline).error


@pytest.mark.parametrize("categories", CHOICES["categories"])
@pytest.mark.parametrize("missing", CHOICES["missing"])
def test_many_levels_file(categories, missing):
    frame = explorer.read_table(INPUTS / "tree_many_levels.csv").frame
    model = explorer.fit(frame[:-1], "crop", categories=categories, missing=missing, pruning="none")
    assert frame["market"].iloc[-1] not in model.schema.columns[0].labels
    assert model.importance()["market"] > 0
    assert model.predict(frame[:-1]).tolist() == frame["crop"][:-1].tolist()
    assert model.predict(frame[-1:])[0] in set(frame["crop"])
    assert model.predict_proba(frame[-1:]).sum(axis=1).tolist() == pytest.approx([1])


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_zero_gain_file(algorithm):
    table = explorer.read_table(INPUTS / "tree_zero_gain.csv")
    model = explorer.fit(table, "lamp", algorithm=algorithm, pruning="none")
    assert model.n_leaves == (4 if algorithm == "lookahead" else 1)
    assert model.split_scores()["gain"].tolist() == pytest.approx([0, 0], abs=1e-12)


def test_a_tree_3000_levels_deep():
    frame = pd.DataFrame({"x": np.arange(3_001), "y": np.where(np.arange(3_001) % 2, "odd", "even")})
    model = explorer.fit(frame, "y", pruning="none")
    last = len(model.tree) - 1
    assert (model.depth, model.n_leaves) == (3_000, 3_001)
    assert model.predict(frame).tolist() == frame["y"].tolist()
    assert rule_text(path_conditions(model.tree, last)) == "x > 2,999"
    assert sum(1 for _ in walk(model.tree)) == 6_001
    assert model.make_leaf(model.tree.path(last)[-2]).depth == 2_999
    for settings in ({"alpha": 0.01}, {"pruning": "pessimistic", "subtree_raising": False}):
        pruned = explorer.fit(frame, "y", **settings)
        assert len(pruned.removed()) == 3_001 - pruned.n_leaves > 0


def rare_class_table(seed):
    """4% leave in all: 40% of one small segment, so that no leaf has a majority of leavers."""
    random, n = np.random.default_rng(seed), 6_000
    frame = pd.DataFrame(
        {
            "plan": random.choice(list("abcd"), n),
            "calls": random.integers(0, 10, n),
            "noise": random.random(n),
        }
    )
    segment = ((frame["plan"] == "c") & (frame["calls"] >= 7)).to_numpy()
    return frame.assign(
        y=np.where(random.random(n) < np.where(segment, 0.4, 0.01), "left", "stayed")
    ), segment


def test_the_default_tree_finds_the_segment_of_a_rare_class():
    (frame, _), (unseen, segment) = rare_class_table(0), rare_class_table(1)
    model = explorer.fit(frame, "y")
    risk = model.predict_proba(unseen)["left"]
    assert model.n_leaves < 10
    assert risk[segment].mean() == pytest.approx(0.4, abs=0.05)
    assert risk[~segment].mean() == pytest.approx(0.01, abs=0.005)


@pytest.mark.parametrize("settings", [{"class_weight": "balanced"}, {"cutoff": 0.2}], ids=str)
def test_weights_or_a_cutoff_make_a_tree_predict_the_rare_class(settings):
    (frame, _), (unseen, segment) = rare_class_table(0), rare_class_table(1)
    model = explorer.fit(frame, "y", **settings)
    assert model.tree.counts[0] == pytest.approx(frame["y"].value_counts().sort_index().tolist())
    assert ((model.predict(unseen) == "left") == segment).mean() > 0.99
