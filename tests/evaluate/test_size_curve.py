"""Each size's figures are those that adopting it gives."""

import numpy as np
import pytest

from explorer.evaluate.holdout import Holdout
from explorer.evaluate.outcome import outcome_of
from explorer.evaluate.pruning_effect import effect_of
from explorer.evaluate.size_curve import MOST_SIZES, size_curve
from explorer.evaluate.study import Study
from explorer.explain.pruning_reasons import removed_nodes
from explorer.learn import learner
from explorer.learn.trainer import Trainer
from explorer.table import as_table, read_table
from explorer.tree import routing
from explorer.ui.samples import SAMPLES
from tests.learn.tables import assert_same_tree, random_table


def study_of(target="two classes", n_rows=160, **holdout):
    return Study(as_table(random_table(0, target, 0.1, n_rows)), "y", holdout=Holdout(**holdout))


def numbers_of(effect):
    return [[each.leaves, each.depth, *each.train, *each.test] for each in (effect.before, effect.after)]


@pytest.mark.parametrize(("n_rows", "share"), [(160, 0.25), (60, 0), (16, 0)])
@pytest.mark.parametrize(
    ("target", "options", "by_hand"),
    [
        ("two classes", {"cutoff": 0.3, "class_weight": "balanced"}, False),
        ("two classes", {"pruning": "reduced_error"}, True),
        ("three classes", {"algorithm": "c45"}, False),
        ("three classes", {"max_leaves": 4}, True),
        ("two classes", {"costs": {("a", "b"): 4}}, False),
        ("two classes", {"algorithm": "lookahead", "max_depth": 2}, False),
        ("three classes", {"algorithm": "id3", "discretize": "median"}, True),
        ("number", {"missing": "fractional", "max_depth": 3}, False),
        ("number", {"pruning": "merge_leaves", "min_gain": 0.5, "max_depth": 3}, False),
    ],
    ids=str,
)
@pytest.mark.slow
def test_a_size_shows_what_adopting_it_gives(target, options, by_hand, n_rows, share):
    study = study_of(target, n_rows, share=share, seed=3)
    edits = study.fit(options).split(0, "count", threshold=2).edits if by_hand else ()
    curve = size_curve(study, study.fit(options, edits))
    assert len(curve.sizes) > 1
    for size in curve.sizes:
        adopted = study.fit(options | size.options, edits)
        effect, shown = effect_of(study, adopted), curve.model_at(size)
        np.testing.assert_allclose(numbers_of(size.effect), numbers_of(effect), atol=1e-9)
        assert size.effect.beyond_noise == effect.beyond_noise
        assert_same_tree(shown.tree, adopted.tree)
        assert shown.settings == adopted.settings
        assert removed_nodes(shown).equals(removed_nodes(adopted))


def test_the_cross_validated_error_is_that_of_refitting_without_each_fold():
    study, options = study_of("three classes"), {"algorithm": "c45"}
    model, data = study.fit(options), study.trainer.data
    curve, parts = (
        size_curve(study, model),
        [held for _, held in study.trainer.checks(model.settings, "gini")],
    )
    for size in curve.sizes:
        settings, wrong = study.settings(options | size.options), 0
        for held in parts:
            refitted = Trainer(data, np.setdiff1d(study.trainer.rows, held)).fit(settings)
            wrong += outcome_of(refitted, study.train, held).losses.sum()
        assert size.cross_validated == pytest.approx(wrong / len(data))


def test_a_large_tree_offers_a_bounded_choice_from_one_leaf_to_all():
    study = study_of("number", 3_000)
    model = study.fit({"alpha": 0.002})
    leaves = [size.effect.after.leaves for size in size_curve(study, model).sizes]
    assert leaves == sorted(set(leaves))
    assert MOST_SIZES - 5 < len(leaves) <= MOST_SIZES + 1
    assert {1, model.n_leaves, model.unpruned.n_leaves} <= set(leaves)


def test_the_curve_grows_nothing_and_moving_along_it_routes_no_row(monkeypatch):
    study = study_of()
    model = study.fit({})
    monkeypatch.delattr(learner, "grow")
    curve = size_curve(study, model)
    monkeypatch.delattr(routing, "route")
    for size in curve.sizes:
        assert curve.model_at(size).n_leaves == size.effect.after.leaves


def test_a_lone_leaf_has_one_size():
    study = study_of()
    (size,) = size_curve(study, study.fit({"max_depth": 0})).sizes
    assert size.effect.after.test.value == study.test_outcome(study.baseline).error


def test_with_costs_the_curve_gives_the_cost_of_a_row():
    study = Study(read_table(SAMPLES["Titanic"].path), SAMPLES["Titanic"].target)
    curve = size_curve(study, study.fit({"costs": {("survived", "died"): 5}}))
    rows = study.table.frame.take(study.test.numbers)
    for size in curve.sizes[:4]:
        predicted, actual = curve.model_at(size).predict(rows), rows[SAMPLES["Titanic"].target]
        cost = ((predicted != actual) * np.where(actual == "survived", 5, 1)).mean()
        assert size.effect.after.test.value == pytest.approx(cost)
        assert size.cross_validated == pytest.approx(cost, abs=0.2)
