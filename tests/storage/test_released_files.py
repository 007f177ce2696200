"""What a release saved must open whole in every later one. These files are never to be written again."""

import json
import re
from pathlib import Path

import pandas as pd
import pytest

import explorer
from explorer.export.rules import to_text
from explorer.storage.restore import NeedsTestFile, overrides, reopen
from explorer.storage.saved import read_saved, to_json

FIXTURES = Path(__file__).parent / "saved"
# With each file's figures as the release that saved it gave them.
CASES = {
    f"{index.parent.name} {case['name']}": case | {"folder": index.parent}
    for index in sorted(FIXTURES.glob("*/index.json"))
    for case in json.loads(index.read_bytes())
}


def path_of(case):
    return case["folder"] / f"{case['name']}.tree.json"


def table_of(case):
    path = case["folder"] / case["table"]
    if "frame" not in case:
        return path
    return pd.read_csv(path, dtype={"spend": case["frame"], "score": case["frame"]})


@pytest.mark.parametrize("name", ["id3", "c45", "cart", "regression"])
def test_alone_they_predict_as_they_did(name):
    path, cases = FIXTURES / f"{name}-v1.tree.json", pd.read_csv(FIXTURES / "cases.csv")
    assert json.loads(path.read_bytes())["version"] == 1
    assert explorer.load(path).predict(cases).tolist() == pytest.approx(cases[name].tolist())


@pytest.mark.parametrize("name", ["id3", "c45", "cart", "regression", "reduced_error", "one_vs_rest"])
def test_they_open_with_a_table_that_was_written_again(name):
    path, rows = FIXTURES / f"{name}-v1.tree.json", pd.read_csv(FIXTURES / "customers.csv")
    rows = rows[["age", "plan", "joined"]].assign(y=rows.get(name, rows["c45"]))
    whole = explorer.load(path, rows.to_csv(index=False).encode())
    assert whole.to_text() == explorer.load(path).to_text() == whole.make_leaf(0).undo().to_text()


@pytest.mark.parametrize("name", CASES)
@pytest.mark.slow
def test_they_open_in_python_and_can_be_saved_again(name, tmp_path):
    case = CASES[name]
    alone, whole = explorer.load(path_of(case)), explorer.load(path_of(case), table_of(case))
    assert alone.n_leaves == case["leaves"]
    assert whole.to_text() == alone.to_text() == whole.make_leaf(0).undo().to_text()
    assert whole.unpruned.n_leaves >= whole.n_leaves
    if not whole.edits:
        assert whole.unpruned.n_leaves == case["unpruned_leaves"]
    for model in (alone, whole):
        model.save(tmp_path / "again.tree.json")
        assert explorer.load(tmp_path / "again.tree.json", table_of(case)).to_text() == alone.to_text()


@pytest.mark.parametrize("name", [name for name, case in CASES.items() if "frame" not in case])
@pytest.mark.slow
def test_they_open_in_the_app_with_the_same_test_rows(name):
    case, saved = CASES[name], read_saved(path_of(CASES[name]))
    test = (case["folder"] / case["test_table"]).read_bytes() if "test_table" in case else None
    found = reopen(saved, table_of(case).read_bytes(), case["table"], test)
    shown = found.study.fit(overrides(saved.model.settings, found.study), saved.model.edits)
    assert to_text(shown.named(saved.model.names)) == to_text(saved.model)
    assert len(found.study.test) == case.get("test_rows", 0)
    if "test_error" in case:
        assert found.study.test_outcome(shown).error == pytest.approx(case["test_error"])


def test_work_that_was_tested_on_a_second_file_asks_for_it_even_after_being_saved_alone():
    saved = read_saved(path_of(CASES["v1 file"]))
    for opened in (saved, read_saved(to_json(saved.model, saved.exploration).encode())):
        with pytest.raises(NeedsTestFile):
            reopen(opened, table_of(CASES["v1 file"]).read_bytes(), "visits.csv")


def test_a_tree_grown_in_single_precision_predicts_alike_however_its_rows_arrive():
    case = CASES["v1 frame-float32"]
    model = explorer.load(path_of(case))
    leaves = model.apply(table_of(case))
    assert leaves.tolist() == model.apply(table_of(case | {"frame": "float64"})).tolist()
    assert (
        pd.Series(leaves).value_counts().sort_index().tolist() == model.tree.rows[model.tree.is_leaf].tolist()
    )
    assert not re.search(r"\d{9}", model.to_text())
