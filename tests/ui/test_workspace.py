import gc
import weakref

import pandas as pd
import pytest

import explorer
from explorer.table import as_table
from explorer.ui import visitors
from explorer.ui.samples import SAMPLES
from explorer.ui.state.files import Reading, Upload
from explorer.ui.state.target_guess import likely_target
from explorer.ui.state.workspace import Workspace


def make_workspace(title):
    return Workspace(Reading(Upload.of_sample(SAMPLES[title])))


@pytest.mark.parametrize("title", SAMPLES)
def test_every_sample_reads_cleanly_and_beats_guessing(title):
    workspace = make_workspace(title)
    study = workspace.study()
    assert not workspace.table.notices
    assert study.train_outcome(study.fit({})).error < study.train_outcome(study.baseline).error


def test_the_app_and_python_grow_the_same_tree():
    study = make_workspace("Churn").study()
    own = explorer.fit(study.table.frame.iloc[study.train.numbers], "churn")
    assert own.to_text() == study.fit({}).to_text()


@pytest.mark.parametrize(
    ("columns", "target"),
    [(["Churn", "age", "fee"], "Churn"), (["x", "y", "side"], "side"), (["age", "fee", "constant"], "fee")],
)
def test_a_new_table_gets_a_likely_target(columns, target):
    frame = pd.DataFrame({name: [1, 1 if name == "constant" else 2] for name in columns})
    assert likely_target(as_table(frame)) == target


def test_an_old_table_is_let_go():
    workspace = make_workspace("Iris")
    workspace.results.get("figure", lambda: workspace.study().fit({}))
    old = weakref.ref(workspace.study().trainer.data)
    reading = Reading(Upload.of_sample(SAMPLES["Wine"]))
    workspace.adopt(reading, reading.table())
    workspace.study()
    gc.collect()
    assert old() is None


def test_the_workspaces_kept_for_reloads_are_bounded(monkeypatch):
    workspace = make_workspace("Iris")
    for i in range(100):
        visitors.keep(("browser", str(i)), workspace)
    assert len(visitors._kept) == visitors.MOST_WORKSPACES
    monkeypatch.setattr(visitors, "MOST_BYTES", 3 * workspace.size())
    visitors.keep(("browser", "last"), workspace)
    assert list(visitors._kept) == [("browser", "98"), ("browser", "99"), ("browser", "last")]


def test_a_second_file_may_be_one_row():
    first = make_workspace("Iris").table
    one_row = Upload("one.csv", b"petal width (cm),species\n0.2,setosa\n")
    assert len(Reading(one_row, {"formats": first.formats}).table().frame) == 1


def test_choices_about_classes_go_when_the_target_is_retyped():
    source = Upload("grades.csv", b"size,grade\n" + b"1.5,1\n2.5,2\n" * 5)
    workspace = Workspace(Reading(source))
    workspace.task, workspace.options = "regression", {"alpha": 3.0}
    retyped = Reading(source, {"kinds": {"grade": "categorical"}})
    workspace.adopt(retyped, retyped.table())
    assert workspace.study().fit(workspace.options).n_leaves == 2


def test_a_file_to_score_counts_towards_the_memory_held():
    workspace = make_workspace("Iris")
    before = workspace.size()
    workspace.view["file to score"] = Reading(Upload("new.csv", b"a,b\n" * 1_000))
    assert workspace.size() == before + 4_000


def test_the_controls_count_the_rows_that_the_study_does():
    lines = [f"{n},{'' if n < 16 else 'ab'[n % 2]}" for n in range(40)]
    workspace = Workspace(Reading(Upload("few.csv", "\n".join(["x,y", *lines]).encode())))
    assert workspace.n_rows == workspace.study().n_rows == 24
    # Without test rows, a guess between two equal classes is right half the time.
    assert workspace.study().test_outcome(workspace.study().baseline).error == 0.5
