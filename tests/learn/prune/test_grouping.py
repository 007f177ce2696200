import numpy as np
import pandas as pd
import pytest

import explorer
from explorer.data.encode import encode
from explorer.evaluate.size_curve import size_curve
from explorer.evaluate.study import Study
from explorer.explain.choice import why_this_split
from explorer.learn.trainer import Trainer
from explorer.table import as_table
from tests.learn.tables import outline


def towns(rows, n_towns, town_effect, regression=False, seed=0):
    """`age` always matters; `town` by `town_effect`."""
    random = np.random.default_rng(seed)
    town, age = random.integers(n_towns, size=rows), random.normal(size=rows)
    score = 0.5 * age + town_effect * (town % 2 - 0.5) + random.normal(size=rows)
    return pd.DataFrame(
        {"town": [f"t{n}" for n in town], "age": age, "y": score if regression else score > 0}
    )


def error(model, frame):
    return np.mean((model.predict(frame) * 1.0 - frame["y"]) ** 2)


@pytest.mark.parametrize("regression", [False, True])
def test_a_crowded_column_of_noise_costs_next_to_nothing(regression):
    frame = towns(8_000, 800, 0.0, regression)
    train, test = frame[:3_000], frame[3_000:]
    without = error(explorer.fit(train, "y", ignore=["town"]), test)
    assert error(explorer.fit(train, "y"), test) < without + 0.02
    assert error(explorer.fit(train, "y", max_grouped=1_000), test) > without + 0.08


def test_a_crowded_column_that_matters_is_still_grouped():
    model = explorer.fit(towns(4_000, 120, 3.0), "y")
    assert model.split_scores(0)["chosen"].idxmax() == "town"
    assert model.tree.rows[model.tree.children(0)].min() > 1_800


def test_without_pruning_the_tree_is_the_textbooks():
    frame = towns(1_000, 300, 0.0)
    textbook = explorer.fit(frame, "y", pruning="none", max_grouped=300)
    assert explorer.fit(frame, "y", pruning="none").to_text() == textbook.to_text()
    assert textbook.tree.rows[textbook.tree.children(0)].min() > 300


def test_a_limit_below_every_column_is_one_against_the_rest():
    frame = towns(500, 12, 1.0)
    limited = explorer.fit(frame, "y", max_grouped=11)
    assert limited.to_text() == explorer.fit(frame, "y", categories="one_vs_rest").to_text()
    assert limited.to_text() != explorer.fit(frame, "y", max_grouped=12).to_text()


def test_categories_of_other_rows_do_not_count():
    frame = towns(600, 25, 0.0)
    frame.loc[300:, "town"] = [f"new{n}" for n in range(300)]
    trainer = Trainer(encode(frame, "y"), np.arange(300))
    assert trainer.fit(trainer.settings({})).unpruned.settings.max_grouped is None


@pytest.mark.parametrize("pruning", ["none", "cost_complexity", "reduced_error"])
def test_an_adopted_size_is_the_one_that_was_previewed(pruning):
    study = Study(as_table(towns(1_500, 300, 0.0)), "y")
    curve = size_curve(study, study.fit({"pruning": pruning}))
    size = curve.sizes[3]
    assert outline(study.fit(size.options).tree) == outline(curve.model_at(size).tree)


def test_the_root_says_so_and_a_saved_tree_reopens(tmp_path, monkeypatch):
    frame = towns(1_500, 300, 0.0)
    model = explorer.fit(frame, "y")
    assert "“town” are tried one at a time" in " ".join(
        why_this_split(model.fitted, model.fitted.scores_at(0))
    )
    model.save(tmp_path / "towns.tree.json")
    monkeypatch.setattr(
        "explorer.learn.trainer.choose_limit", lambda limits, *_: limits[0]
    )  # other folds' choice
    assert explorer.load(tmp_path / "towns.tree.json", frame).to_text() == model.to_text()


def test_one_against_the_rest_holds_one_key_a_split():
    """A key for each of the rest would take hundreds of megabytes on a column of postcodes."""
    tree = explorer.fit(towns(2_000, 300, 1.0), "y", categories="one_vs_rest", pruning="none").tree
    assert len(tree.keys) == np.count_nonzero(~tree.is_leaf) > 300
