"""Test rows have no say in a tree, and given validation rows have theirs in every fold."""

import sqlite3
from contextlib import closing

import numpy as np
import pandas as pd
import pytest

import explorer
from explorer.evaluate.comparison import score
from explorer.evaluate.holdout import Holdout
from explorer.evaluate.scheme import Scheme
from explorer.evaluate.segments import segments_of
from explorer.evaluate.study import Study
from explorer.explain.headline import headline
from explorer.table import as_table


def rows(classes, n=200, seed=0):
    random = np.random.default_rng(seed)
    x = random.random(n)
    codes = ((x + random.normal(0, 0.3, n)).clip(0, 0.999) * len(classes)).astype(int)
    return pd.DataFrame({"x": x.round(2), "z": random.integers(5, size=n), "y": np.take(classes, codes)})


def with_file(frame, test):
    return Study(frame, "y", holdout=Holdout("file"), test_table=as_table(test))


def test_a_test_file_cannot_turn_classes_into_a_number():
    frame = rows([0, 1, 2])
    assert with_file(frame, frame.head(3).assign(y=[0, 1, 1.5])).task == "classification"


@pytest.mark.parametrize("algorithm", ["c45", "cart", "lookahead"])
@pytest.mark.parametrize("pruning", ["pessimistic", "cost_complexity", "reduced_error"])
def test_a_class_that_only_test_rows_have_changes_no_tree_and_is_never_predicted(algorithm, pruning):
    frame = rows(["a", "b"])
    options = {"algorithm": algorithm, "pruning": pruning, "costs": {("a", "b"): 9, ("b", "a"): 4}}
    plain, with_new = (with_file(frame, frame.head(2).assign(y=["a", y])).fit(options) for y in "bc")
    assert with_new.tree.keys.tolist() == plain.tree.keys.tolist()
    assert with_new.predict(frame).tolist() == plain.predict(frame).tolist()


def test_a_test_file_may_add_a_step_to_an_ordered_target():
    frame = rows(["Low", "Medium", "High"])
    table = explorer.read_table(frame.to_csv(index=False).encode())
    study = with_file(table, frame.head(2).assign(y=["Low", "Extreme"]))
    assert study.schema.labels == ("Low", "Medium", "High", "Extreme")


def test_folds_and_repeats_prune_on_the_given_validation_rows():
    frame = pd.DataFrame({"x": range(100), "y": ["a"] * 40 + ["b"] * 60})
    study = Study(frame, "y", holdout=Holdout(share=0.0), validation_table=frame.assign(y="b"))
    options = {"pruning": "reduced_error"}
    model = study.fit(options)
    assert model.n_leaves == 1
    assert study.test_outcome(model).error == pytest.approx(0.4)
    assert score(study, {"pruned": options}, Scheme(3))["pruned"].tolist() == pytest.approx([0.6] * 3)


def test_a_cutoff_stays_with_its_class_where_the_other_is_the_rarer():
    frame = rows(["a", "b"], 101).assign(y=["a"] * 50 + ["b"] * 51)
    options = {"max_depth": 0, "cutoff": 0.1}
    scores = explorer.compare(
        frame,
        "y",
        repeats=10,
        stratify=False,
        contenders={"left open": options, "named": options | {"positive": "a"}},
    )
    assert scores["left open"].tolist() == scores["named"].tolist()
    assert set(explorer.fit(frame, "y", **options).recount(frame[:70]).predict(frame)) == {"a"}


def test_a_class_that_only_test_rows_have_does_not_change_how_the_search_groups_categories():
    for seed in range(6):
        frame = rows(["a", "b"], 80, seed)
        frame = frame.assign(z=frame["z"].astype(str), x=(frame["x"] * 7).round().astype(str))
        plain, with_new = (
            with_file(frame, frame.head(2).assign(y=["a", y])).fit(
                {"algorithm": "lookahead", "max_leaves": 8}
            )
            for y in "bA"
        )
        assert with_new.tree.keys.tolist() == plain.tree.keys.tolist()


@pytest.mark.parametrize("stray", ["a", "c", "e"])
@pytest.mark.parametrize("options", [{"cutoff": 0.2}, {"cutoff": 0.5}, {"costs": {("d", "b"): 4}}])
def test_two_classes_stay_two_beside_one_that_only_test_rows_have(options, stray, tmp_path):
    frame = rows(["b", "b", "d"])
    frame.loc[::7, "x"] = np.nan
    studies = [with_file(frame, rows(classes, seed=1)) for classes in (["b", "d"], ["b", stray, "d"])]
    plain, model = (study.fit(options | {"algorithm": "c45"}) for study in studies)
    expected = plain.predict(frame).tolist()
    assert headline(model, None) == headline(plain, None)
    pd.testing.assert_frame_equal(segments_of(model).table, segments_of(plain).table)
    explorer.Model(model).save(tmp_path / "tree.json")
    loaded = explorer.load(tmp_path / "tree.json")
    assert loaded.predict(frame).tolist() == expected
    exec(loaded.to_python(), module := {})
    assert [module["predict"](row) for row in frame.to_dict("records")] == expected
    with closing(sqlite3.connect(":memory:")) as database:
        frame.to_sql("data", database)
        scored = pd.read_sql(loaded.to_sql(details=True), database)
    assert scored["prediction"].tolist() == expected
    assert scored["probability"].tolist() == pytest.approx(plain.predict_proba(frame)["d"].tolist())
