"""What the Pruning page says of a change, and of each node."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import balanced_accuracy_score

import explorer
from explorer.data.roles import Roles
from explorer.evaluate.metrics import Estimate, confusion
from explorer.evaluate.outcome import outcome_of
from explorer.evaluate.pruning_effect import Effect, Figures, effect_of, loss_of, measure
from explorer.evaluate.study import Study
from explorer.explain.pruning import Cuts, sentence
from explorer.settings import CHOICES
from explorer.table import as_table
from tests.learn.tables import random_table


def figures(leaves, error):
    return Figures(leaves, 3, Estimate(0, 0, 0), Estimate(error, 0, 1))


@pytest.mark.parametrize(
    ("leaves", "error", "beyond_noise", "pruning", "words"),
    [
        (9, 0.183, True, "pessimistic", "Pruning cut 212 leaves to 9; test error fell from 24.1% to 18.3%."),
        (9, 0.3, True, "pessimistic", "test error rose from 24.1% to 30.0%, so pruning hurt."),
        (9, 0.25, False, "pessimistic", "test error rose from 24.1% to 25.0%, which is within noise."),
        (9, 0.23, False, "pessimistic", "test error fell from 24.1% to 23.0%, which is within noise."),
        (9, 0.241, False, "pessimistic", "test error stayed at 24.1%."),
        (212, 0.241, False, "pessimistic", "Pruning removed nothing: the tree keeps its 212 leaves"),
        (212, 0.241, False, "none", "Pruning is off"),
    ],
)
def test_the_sentence(leaves, error, beyond_noise, pruning, words):
    effect = Effect(figures(212, 0.241), figures(leaves, error), beyond_noise)
    assert words in sentence(effect, Study(as_table(random_table(0)), "y"), pruning)


@pytest.mark.parametrize("pruning", CHOICES["pruning"][1:])
@pytest.mark.slow
def test_every_faded_node_and_cut_has_a_reason_and_no_other(pruning):
    for seed in range(5):
        frame, min_gain = random_table(seed, "three classes", 0.1, 300), 0.3 * (pruning == "merge_leaves")
        model = explorer.fit(frame, "y", pruning=pruning, min_gain=min_gain)
        cuts, grown = Cuts(model.fitted), model.unpruned.tree
        assert (~cuts.gone).sum() == len(model.tree) < len(grown)
        expected = cuts.gone | np.isin(np.arange(len(grown)), model.removed().index)
        assert [bool(cuts.note(node)) for node in range(len(grown))] == expected.tolist()
        for node in np.flatnonzero(cuts.made):
            assert cuts.note(node).endswith(model.removed()["reason"][node])


def test_a_raised_split_keeps_its_ancestors_condition():
    n_raised = 0
    for seed in range(8):
        model = explorer.fit(random_table(seed, "three classes", 0.0, 300), "y", algorithm="c45")
        cuts, grown, pruned = Cuts(model.fitted), model.unpruned.tree, model.tree
        solid = [grown.nodes["column"][grown.nodes["parent"][n]] for n in np.flatnonzero(~cuts.gone)[1:]]
        assert sorted(solid) == sorted(pruned.nodes["column"][pruned.nodes["parent"][1:]])
        n_raised += cuts.gone[pruned.nodes["origin"]].sum()
    assert n_raised


def test_with_weights_more_errors_need_not_mean_harm():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(6_000, 3)), columns=list("abc"))
    frame["y"] = random.random(6_000) < np.where(frame["a"] > 1, 0.2, 0.01)
    study = Study(as_table(frame), "y")
    model = study.fit({"class_weight": "balanced"})
    effect, tested = effect_of(study, model), study.test_outcome(model)
    assert effect.after.by_class == pytest.approx(1 - balanced_accuracy_score(tested.truth, tested.predicted))
    assert "but averaged by class it fell" in sentence(effect, study, "cost_complexity")


@pytest.mark.parametrize("gaps", [0.0, 0.1])
@pytest.mark.parametrize(
    "roles", [Roles(), Roles(frequency="n"), Roles(weights="n")], ids=["plain", "counts", "weights"]
)
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"algorithm": "c45"},
        {"algorithm": "id3"},
        {"algorithm": "lookahead", "max_leaves": 6},
        {"pruning": "pessimistic", "class_weight": "balanced"},
        {"pruning": "reduced_error"},
        {"pruning": "none", "max_depth": 3, "costs": {("a", "b"): 4}},
    ],
    ids=str,
)
def test_training_figures_from_the_leaves_are_those_of_predicting_each_row(options, roles, gaps):
    frame = random_table(1, "three classes", gaps, 400).assign(n=np.arange(400) % 3 + 1)
    study = Study(frame, "y", roles=roles)
    model = study.fit(options)
    by_row = outcome_of(model, study.train)
    assert measure(study, model).train == pytest.approx(loss_of(model, by_row))
    np.testing.assert_allclose(confusion(study.train_outcome(model)), confusion(by_row))
    if not options and roles.weights is None:
        assert len(study.train_outcome(model).truth) < len(by_row.truth)


def test_class_weights_lose_no_training_row():
    frame = pd.DataFrame({"x": np.arange(35.0), "y": ["p"] * 13 + ["n"] * 22})
    model = explorer.fit(frame, "y", class_weight="balanced")
    assert model.study.train_outcome(model.fitted).count == 35
