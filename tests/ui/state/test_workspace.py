import gc
import weakref
from dataclasses import FrozenInstanceError, dataclass, field

import pandas as pd
import pytest

import explorer
from explorer.evaluate.holdout import Holdout
from explorer.table import as_table
from explorer.tree.names import Names
from explorer.ui.samples import SAMPLES
from explorer.ui.state.files import Reading
from explorer.ui.state.target_guess import likely_target
from explorer.ui.state.workspace import Workspace
from tests.ui.app import load, on_sample, sample, text_of, tree_of, upload


@dataclass
class PageState:
    picked: list[int] = field(default_factory=list)
    file: Reading | None = None


def worked_on_titanic():
    workspace = on_sample("Titanic")
    workspace.ignore_columns(["class"])
    workspace.change("Test rows", holdout=Holdout(share=0.4, seed=3))
    workspace.set_options("Limit", max_depth=3, cutoff=0.3)
    workspace.set_edits("Split", tree_of(workspace).split(0, "age", 40).edits)
    workspace.set_names("Title", Names("Who lived"))
    return workspace


@pytest.mark.parametrize("title", SAMPLES)
def test_every_sample_reads_cleanly_and_can_be_learned(title):
    workspace = on_sample(title)
    study = workspace.study()
    assert not workspace.table.notices
    assert not workspace.choices.is_guess
    assert (
        study.train_outcome(study.fit({"pruning": "none"})).error < study.train_outcome(study.baseline).error
    )


def test_the_app_and_python_grow_the_same_tree():
    study = on_sample("Churn").study()
    own = explorer.fit(study.table.frame.iloc[study.train.numbers], "churn")
    assert own.to_text() == text_of(study.fit({}))


def test_work_cannot_be_changed_in_place():
    workspace = on_sample("Iris")
    with pytest.raises(TypeError):
        workspace.options["max_depth"] = 1
    with pytest.raises(FrozenInstanceError):
        workspace.work.holdout = Holdout(seed=1)


def test_work_returns_after_a_look_at_a_sample_and_is_not_carried_there():
    workspace = worked_on_titanic()
    before = workspace.work
    workspace.state(PageState).picked.append(4)
    load(workspace, sample("Churn"))
    assert workspace.work == on_sample("Churn").work
    assert workspace.state(PageState) == PageState()
    load(workspace, sample("Titanic"))
    assert workspace.work == before
    assert workspace.state(PageState).picked == [4]


def test_only_a_suitable_algorithm_goes_to_a_new_table():
    workspace = on_sample("Iris")
    workspace.set_options("Found", algorithm="c45", max_depth=2, max_grouped=3, alpha=0.2)
    load(workspace, sample("Churn"))
    assert workspace.options == {"algorithm": "c45"}
    load(workspace, sample("Diabetes"))
    assert workspace.options == {}


def test_each_target_keeps_its_own_choices():
    workspace = worked_on_titanic()
    before = workspace.choices
    workspace.set_target("age")
    assert (workspace.options, workspace.edits, workspace.is_regression) == ({"max_depth": 3}, (), True)
    workspace.ignore_columns(["sex"])
    workspace.set_target("age", "classification")
    workspace.set_options("Limit", max_depth=1)
    workspace.set_target("outcome")
    assert workspace.choices == before
    workspace.set_target("age", "regression")
    assert (workspace.options, workspace.ignore) == ({"max_depth": 3}, {"class", "sex"})


def test_a_cutoff_and_costs_replace_each_other():
    workspace = on_sample("Titanic")
    workspace.set_options("Cutoff", cutoff=0.2)
    workspace.set_options("Costs", costs=(("survived", "died", 4.0),))
    assert list(workspace.options) == ["costs"]
    workspace.set_options("Cutoff", cutoff=0.2)
    assert list(workspace.options) == ["cutoff"]


def test_the_seed_is_the_same_for_every_target():
    workspace = on_sample("Titanic")
    workspace.set_target("sex")
    workspace.use("Seed", workspace.work.with_seed(7))
    workspace.set_target("outcome")
    assert tree_of(workspace).settings.seed == workspace.holdout.seed == 7


def test_every_step_is_undone_and_redone_in_order():
    workspace = worked_on_titanic()
    workspace.set_edits("Reset", ())
    load(workspace, sample("Iris"))
    history, seen = workspace.history, []
    labels = ["Ignore “class”", "Test rows", "Limit", "Split", "Title", "Reset", "Open Iris"]
    assert [step.label for step in history.done] == labels
    for _ in labels:
        seen.append(workspace.work)
        history.undo()
    assert workspace.work == on_sample("Titanic").work
    assert [len(work.choices.edits) for work in seen[:3]] == [0, 0, 1]
    for work in reversed(seen):
        history.redo()
        assert workspace.work == work


def test_the_same_change_twice_is_one_step():
    workspace = on_sample("Titanic")
    for _ in range(2):
        workspace.set_edits("Split", tree_of(workspace).split(0, "age", 16).edits)
    for _ in range(2):
        workspace.ignore_columns(["class"])
    assert len(workspace.history.done) == 2


def test_a_file_given_again_comes_back_as_it_was_left_and_a_namesake_is_another_table():
    lines = ["x,kind", "1.5,a", "2.5,b", "3.5,b"]
    workspace = Workspace(upload("Iris", *lines))
    workspace.set_options("Limit", max_depth=1)
    load(workspace, upload("Iris", *lines, "4.5,a"))
    load(workspace, sample("Iris"))
    workspace.open(upload("Iris", *lines))
    assert workspace.options == {"max_depth": 1}
    assert len({work.title for work in workspace.works}) == 3
    assert workspace.works[1].title == "Iris"  # the sample


def test_a_copy_goes_its_own_way():
    workspace = worked_on_titanic()
    workspace.state(PageState).picked.append(1)
    twin = workspace.copy()
    assert twin.work == workspace.work
    assert twin.study() is workspace.study()
    assert (twin.has_work, twin.is_touched) == (True, False)
    twin.history.undo()
    twin.state(PageState).picked.append(2)
    assert workspace.choices.names.title == "Who lived"
    assert workspace.state(PageState).picked == [1]


@pytest.mark.parametrize(
    ("columns", "target"),
    [
        ({"Churn": "aab", "age": "123", "fee": "456"}, "Churn"),
        ({"x": "123", "y": "456", "side": "aab"}, "side"),
        ({"age": "123", "fee": "456", "constant": "111"}, "fee"),
        ({"Age": "123", "Attrition": "yny", "OverTime": "nny", "YearsWithManager": "456"}, "Attrition"),
        ({"age": "123", "IsFraud": "010", "amount": "456"}, "IsFraud"),
        ({"Class": "123", "Survived": "yny", "Age": "aac"}, "Survived"),
        ({"died": "yny", "class": "123"}, "class"),
        ({"left_arm": "123", "height": "456"}, "height"),
        ({"smoker": "yny", "age": "123", "charges": "456"}, "charges"),
        ({"age": "123", "fee": "456", "remark": ["a", "b", None]}, "fee"),
    ],
)
def test_a_new_table_gets_a_likely_target(columns, target):
    frame = pd.DataFrame({name: pd.Categorical(list(cells)) for name, cells in columns.items()})
    assert likely_target(as_table(frame)) == target


@pytest.mark.parametrize(("rare", "target"), [([15.5, 30.0], "paid"), ([1.0, 1.0], "last")])
def test_an_amount_that_is_nearly_always_0_is_no_likely_target_but_a_rare_class_is(rare, target):
    frame = pd.DataFrame({"age": range(300), "paid": range(300), "last": [0.0] * 298 + rare})
    assert likely_target(as_table(frame)) == target


def test_an_old_table_is_let_go():
    workspace = on_sample("Iris")
    workspace.results.get("figure", lambda: tree_of(workspace))
    old = weakref.ref(workspace.study().trainer.data)
    load(workspace, sample("Wine"))
    workspace.study()
    gc.collect()
    assert old() is None


def test_files_that_pages_and_undo_hold_count_towards_the_memory():
    workspace = on_sample("Iris")
    before = workspace.size()
    workspace.state(PageState).file = upload("new.csv", "a" * 4_000)
    workspace.change("Test", test_file=upload("test.csv", "a" * 500))
    workspace.history.undo()
    assert workspace.size() == before + 4_500


def test_the_controls_count_the_rows_that_the_study_does():
    workspace = Workspace(
        upload("few.csv", "x,class", *(f"{n},{'' if n < 16 else 'ab'[n % 2]}" for n in range(40)))
    )
    assert workspace.n_rows == workspace.study().n_rows == 24
    # Without test rows, a guess between two equal classes is right half the time.
    assert workspace.study().test_outcome(workspace.study().baseline).error == 0.5
