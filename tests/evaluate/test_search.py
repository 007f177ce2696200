"""Find a good tree."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import brier_score_loss
from sklearn.model_selection import StratifiedKFold

import explorer
from explorer.base.threads import Cancelled, Job
from explorer.evaluate.holdout import Holdout
from explorer.evaluate.search import Search, Trial, find_good_tree
from explorer.evaluate.study import Study
from explorer.table import as_table
from explorer.ui.samples import SAMPLES


def sample(title):
    return explorer.read_table(SAMPLES[title].path).frame


def figures(search):
    return [(trial.options, trial.n_leaves, trial.error) for trial in search.trials]


def test_the_choice_is_the_smallest_tree_within_one_standard_error():
    trials = [
        Trial({}, n, 0.3, loss, 0.02) for n, loss in [(1, 0.5), (3, 0.13), (5, 0.115), (5, 0.11), (40, 0.1)]
    ]
    search = Search(trials, 10, "Brier score")
    assert search.best is trials[4] and search.choice is trials[3]


@pytest.mark.slow
def test_errors_and_sizes_equal_a_plain_cross_validation():
    frame = sample("Penguins")
    study = Study(as_table(frame), "species")
    search, train = find_good_tree(study), frame.iloc[study.train.numbers]
    parts = list(StratifiedKFold(10, shuffle=True, random_state=0).split(train, train["species"]))
    for trial in [search.choice, *search.trials[::13]]:
        folds = [(explorer.fit(train.iloc[a], "species", **trial.options), train.iloc[b]) for a, b in parts]
        wrong = [model.predict(held) != held["species"] for model, held in folds]
        briers = [brier_score_loss(held["species"], model.predict_proba(held)) for model, held in folds]
        assert trial.loss == pytest.approx(np.average(briers, weights=list(map(len, wrong))))
        assert trial.error == pytest.approx(np.concatenate(wrong).mean())
        assert trial.standard_error == pytest.approx(pd.Series(briers).sem())
        assert trial.n_leaves == explorer.fit(train, "species", **trial.options).n_leaves
    for name, values in [("algorithm", 4), ("pruning", 7), ("discretize", 3)]:
        assert len({trial.options[name] for trial in search.trials if name in trial.options}) == values


@pytest.mark.slow
def test_test_rows_change_nothing():
    frame, holdout = sample("Diabetes"), Holdout(stratify=False)
    study = Study(as_table(frame), "progression", holdout=holdout)
    spoiled = frame.copy()
    spoiled.loc[study.test.numbers, frame.select_dtypes("number").columns] *= -7
    other = Study(as_table(spoiled), "progression", holdout=holdout)
    assert figures(find_good_tree(study)) == figures(find_good_tree(other))


@pytest.mark.slow
def test_on_shuffled_labels_the_choice_does_not_beat_the_baseline():
    leads = []
    for seed in range(4):
        frame = sample("Iris")
        frame["species"] = np.random.default_rng(seed).permutation(frame["species"])
        study = Study(as_table(frame), "species", holdout=Holdout(share=0.5, seed=seed))
        chosen = study.fit(find_good_tree(study).choice.options)
        leads += list(study.test_outcome(study.baseline).losses - study.test_outcome(chosen).losses)
    assert np.mean(leads) <= 2 * pd.Series(leads).sem()


@pytest.mark.slow
def test_a_rare_class_is_found_and_its_error_is_never_weighted():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {"plan": random.choice(list("abcdefghij"), 3000), "noise": random.choice(["x", "y"], 3000)}
    )
    frame["left"] = random.random(3000) < np.where(frame["plan"] == "a", 0.3, 0.01)
    study = Study(as_table(frame), "left")
    plain = find_good_tree(study)
    assert (plain.choice.n_leaves, plain.loss_name) == (2, "Brier score")
    search = find_good_tree(study, {"class_weight": "balanced", "max_depth": 0})
    choice = search.choice
    assert search.loss_name == "class-weighted Brier score"
    assert choice.n_leaves == 2 and choice.options["class_weight"] == "balanced"
    learned = study.train_outcome(study.fit(choice.options))
    assert choice.error == pytest.approx(learned.error)


@pytest.mark.slow
def test_folds_keep_the_groups_of_the_test_rows_whole():
    people = pd.DataFrame({"person": np.arange(80), "y": np.random.default_rng(0).choice(["a", "b"], 80)})
    table = as_table(pd.concat([people.assign(trait=people["person"])] * 5, ignore_index=True))
    assert find_good_tree(Study(table, "y")).best.error < 0.1
    assert find_good_tree(Study(table, "y", holdout=Holdout("groups", column="person"))).best.error > 0.25


def test_it_reports_progress_can_be_cancelled_and_takes_five_rows():
    study, job = Study(as_table(sample("Is it a fish?")), "fish"), Job()
    assert job.run(lambda: find_good_tree(study)).n_folds == 5 and job.progress == 1
    job.cancel()
    with pytest.raises(Cancelled):
        job.run(lambda: find_good_tree(study))


def test_a_fold_of_a_large_table_chooses_alpha_on_one_part_as_the_table_does(monkeypatch):
    monkeypatch.setattr("explorer.learn.trainer.LARGE_TABLE", 140)
    study = Study(explorer.read_table(SAMPLES["Iris"].path), "species", holdout=Holdout(share=0.0))
    fold = study.trainer.for_fold(np.arange(100))
    ((_, held),) = fold.checks(study.settings({}), "gini")
    assert (len(held), held.max() < 100) == (20, True)
