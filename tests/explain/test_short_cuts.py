import re

import numpy as np
import pandas as pd
import pytest

import explorer
from explorer.explain.case import Case
from explorer.explain.short_cuts import worded_tree
from explorer.model import FittedTree


def measurements():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"a": random.normal(60, 9, 400), "b": random.normal(0, 0.01, 400)})
    frame["y"] = np.where(frame["a"] + 600 * frame["b"] + random.normal(0, 3, 400) > 62, "yes", "no")
    frame.loc[::9, "b"] = np.nan
    return frame


@pytest.mark.parametrize("algorithm", ["cart", "c45", "id3"])
def test_cuts_are_short_and_every_training_row_keeps_its_leaf(algorithm):
    frame = measurements()
    model = explorer.fit(frame, target="y", algorithm=algorithm, pruning="none")
    worded = FittedTree(worded_tree(model.fitted), model.fitted.settings)
    assert np.array_equal(worded.predict_proba(frame), model.predict_proba(frame))
    long_number = r"\.\d{9}"
    assert not re.search(long_number, " ".join(model.segments(frame)["rule"]))
    assert re.search(long_number, model.to_sql(table="t"))


def test_a_recounted_tree_has_short_cuts_too():
    frame = measurements()
    model = explorer.fit(frame.head(300), target="y", max_depth=3).recount(frame)
    worded = FittedTree(worded_tree(model.fitted), model.fitted.settings)
    assert np.array_equal(worded.predict_proba(frame), model.predict_proba(frame))
    assert not re.search(r"\.\d{9}", " ".join(model.segments(frame)["rule"]))


@pytest.mark.parametrize("algorithm", ["cart", "id3"])
def test_a_saved_tree_reads_as_it_did_with_its_rows(algorithm, tmp_path):
    frame = measurements()
    model = opened = explorer.fit(frame, target="y", algorithm=algorithm, max_depth=3)
    for _ in range(2):
        opened.save(tmp_path / "a.tree.json")
        opened = explorer.load(tmp_path / "a.tree.json")
        assert list(opened.segments(frame)["rule"]) == list(model.segments(frame)["rule"])
        assert opened.to_sql(table="t") == model.to_sql(table="t")


@pytest.mark.parametrize(
    ("values", "cut"),
    [(range(1_950, 2_020), "1999"), (range(500, 9_000), "1,999"), ([0, 0, 0, 1_999, 2_000], "1999")],
)
def test_only_years_are_written_without_a_comma(values, cut):
    frame = pd.DataFrame({"x": values}).assign(y=lambda frame: frame["x"] >= 2_000)
    assert explorer.fit(frame, target="y", pruning="none").to_rules()["rule"].iloc[0] == f"x ≤ {cut}"


def test_weekdays_from_a_file_are_never_above_one_another(tmp_path):
    days = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
    frame = pd.DataFrame({"day": days * 9, "busy": (["no"] * 4 + ["yes"] * 3) * 9})
    frame.to_csv(tmp_path / "days.csv", index=False)
    model = explorer.fit(explorer.read_table(tmp_path / "days.csv"), target="busy")
    assert list(model.to_rules()["rule"]) == ["day is Monday to Thursday", "day is Friday to Sunday"]


def test_a_case_between_a_cut_and_its_short_form_gets_a_true_reason():
    model = explorer.fit(pd.DataFrame({"x": [1.23456, 1.29876], "y": ["a", "b"]}), target="y", pruning="none")
    assert "(≤ 1.27)" in Case.of(model.fitted, {"x": 1.1}).reasons()
    assert "(> 1.26666)" in Case.of(model.fitted, {"x": 1.268}).reasons()
