import io
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

import explorer
from explorer.data.roles import Roles, RowCondition
from explorer.evaluate.holdout import Holdout
from explorer.storage.saved import read_saved, to_json
from explorer.tree.names import Names
from explorer.ui.samples import SAMPLES
from explorer.ui.state.files import Reading, SavedFiles, Upload
from explorer.ui.state.saved_work import exploration, reopening
from explorer.ui.state.workspace import Workspace
from tests.ui.app import labelled, load, on_sample, open_app, run, sample, text_of, tree_of, words

TITANIC = Upload("passengers.csv", SAMPLES["Titanic"].path.read_bytes())
HALF = Upload("half.csv", b"\n".join(TITANIC.content.splitlines()[:900]))
RELEASED = Path(__file__).parents[2] / "storage" / "saved" / "v1"


def saved_file(workspace):
    model = workspace.opened.model if workspace.opened else workspace.named(tree_of(workspace))
    return Reading(Upload("work.tree.json", to_json(model, exploration(workspace)).encode()))


def reopen(workspace, file, *uploads):
    reopening(workspace, SavedFiles(read_saved(file.source.content), *uploads))()
    return workspace


def figures(workspace):
    return text_of(tree_of(workspace)), workspace.study().test_outcome(tree_of(workspace)).error


@pytest.fixture(scope="module")
def before():
    workspace = Workspace(Reading(TITANIC, {"kinds": {"age": "categorical"}}), "sex")
    workspace.ignore_columns(["class"])
    workspace.change("Rows", holdout=Holdout(share=0.4, seed=3), roles=Roles(picked_out=(1, 2, 3)))
    workspace.set_options("Settings", algorithm="c45", seed=3)
    workspace.set_edits("Split", tree_of(workspace).split(0, "outcome").edits)
    workspace.set_names("Title", Names("Who was aboard"))
    return workspace


def test_with_its_table_every_choice_returns(before):
    file = saved_file(before)
    for after in (reopen(on_sample("Iris"), file, TITANIC), reopen(Workspace(Reading(TITANIC)), file)):
        assert replace(after.choices, saved=None, is_guess=False) == before.choices
        assert (after.opened, after.table.kinds) == (None, before.table.kinds)
        assert after.roles.picked_out == (1, 2, 3)
        assert figures(after) == figures(before)


def test_opening_can_be_undone_and_keeps_the_tables_other_targets(before):
    workspace = Workspace(Reading(TITANIC))
    workspace.set_options("Limit", max_depth=1)
    earlier = workspace.work
    reopen(workspace, saved_file(before))
    assert workspace.work.other_targets == (earlier.choices,)
    workspace.history.undo()
    assert workspace.work == earlier


def test_alone_it_keeps_the_table_in_use_and_saves_again_in_full(before):
    after = reopen(on_sample("Iris"), saved_file(before))
    assert (after.target, text_of(after.opened.model)) == ("species", text_of(before.named(tree_of(before))))
    assert saved_file(after) == saved_file(before)


def test_a_model_saved_from_python_learns_from_every_row_again(tmp_path):
    table = explorer.read_table(TITANIC.content, kinds={"age": "categorical"})
    model = explorer.fit(table, "outcome", ignore=["sex"])
    model.save(tmp_path / "tree.json")
    after = reopen(
        on_sample("Iris"), Reading(Upload("tree.json", (tmp_path / "tree.json").read_bytes())), TITANIC
    )
    assert (after.ignore, len(after.study().test)) == ({"sex"}, 0)
    assert text_of(tree_of(after)) == model.to_text()


def test_a_released_tree_is_still_the_saved_one_after_a_look_elsewhere():
    file, table = (
        Upload(name, (RELEASED / name).read_bytes()) for name in ("groups.tree.json", "visits.csv")
    )
    workspace = reopen(on_sample("Iris"), Reading(file), table)
    load(workspace, sample("Wine"))
    workspace.study()
    workspace.open(Reading(table))
    assert text_of(tree_of(workspace)) == explorer.load(file.content).to_text()


def test_another_table_does_not_replace_a_tree_that_is_open_alone(before):
    workspace = reopen(on_sample("Iris"), saved_file(before))
    workspace.open(Reading(HALF))
    app = open_app(workspace)
    assert "half.csv was not loaded. The saved tree did not learn from this table" in words(app.error)
    assert app.sidebar.selectbox(key="table").value == "A saved tree"
    assert "“sex” from passengers.csv" in words(app.sidebar.caption)

    run(labelled(app.button, "Open it as a new table").click())
    assert (workspace.opened, workspace.work.title) == (None, "half.csv")
    workspace.history.undo()
    workspace.history.undo()
    load(workspace, Reading(TITANIC))
    assert figures(workspace) == figures(before)


@pytest.mark.parametrize("purpose", ["test", "validation"])
@pytest.mark.slow
def test_work_with_a_second_file_asks_for_it(purpose):
    before = Workspace(Reading(TITANIC))
    before.change(
        "Files",
        holdout=Holdout("file" if purpose == "test" else "auto"),
        **{f"{purpose}_file": Reading(HALF)},
    )
    before.set_options("Prune", pruning="reduced_error")
    after = reopen(on_sample("Iris"), saved_file(before), TITANIC)
    app = open_app(after)
    assert "Only the tree is open" in words(app.warning)
    assert "“half.csv”" in words(app.warning)
    assert (after.target, text_of(after.opened.model)) == ("species", text_of(tree_of(before)))
    run(labelled(app.file_uploader, "Second file").set_value((HALF.name, HALF.content, "text/csv")))
    assert (after.awaited, figures(after)) == (None, figures(before))


def test_validation_rows_from_a_column_are_saved():
    before = Workspace(Reading(TITANIC))
    before.set_roles("Validate", validation=RowCondition("class", ("2nd",)))
    before.set_options("Prune", pruning="reduced_error")
    after = reopen(on_sample("Iris"), saved_file(before), TITANIC)
    assert (after.roles.validation, figures(after)) == (before.roles.validation, figures(before))


@pytest.mark.parametrize("purpose", ["test_file", "validation_file"])
def test_a_second_sheet_of_the_same_workbook_is_found_and_read_again(purpose):
    frame = pd.read_csv(io.BytesIO(TITANIC.content))
    with pd.ExcelWriter(content := io.BytesIO()) as writer:
        frame[::2].to_excel(writer, sheet_name="first", index=False)
        frame[1::4].to_excel(writer, sheet_name="second", index=False)
    book = Upload("book.xlsx", content.getvalue())
    before = Workspace(Reading(book))
    holdout = Holdout("file" if purpose == "test_file" else "auto")
    before.change("Files", holdout=holdout, **{purpose: Reading(book, {"sheet": "second"})})
    before.set_options("Prune", pruning="reduced_error")
    after = reopen(on_sample("Iris"), saved_file(before), book)
    assert (after.awaited, after.notes, figures(after)) == (None, [], figures(before))
    assert getattr(after.work, purpose).options["sheet"] == "second"


def test_a_test_file_keeps_its_encoding_and_another_file_is_named():
    text = "town,sold\n" + "Łódź,yes\nKraków,no\n" * 40
    first, second = Upload("a.csv", text.encode()), Upload("b.csv", text.encode("iso8859_2"))
    before = Workspace(Reading(first))
    before.change("Files", holdout=Holdout("file"), test_file=Reading(second, {"encoding": "iso8859_2"}))
    after = reopen(on_sample("Iris"), saved_file(before), first, second)
    assert (set(after.test_table.frame["town"]), after.notes) == ({"Łódź", "Kraków"}, [])
    other = reopen(on_sample("Iris"), saved_file(before), first, Upload("b.csv", second.content[:-10]))
    assert "b.csv is not the test file that the work was saved with" in other.notes[0]


@pytest.mark.parametrize("test_file", [None, HALF])
@pytest.mark.parametrize(
    ("target", "options"),
    [("outcome", {"algorithm": "c45"}), ("outcome", {"pruning": "reduced_error"}), ("age", {})],
)
@pytest.mark.slow
def test_a_recount_opens_with_its_files_and_leads_back_to_the_tested_tree(target, options, test_file):
    before = Workspace(Reading(TITANIC), target)
    if test_file:
        before.change("Files", holdout=Holdout("file"), test_file=Reading(test_file))
    before.set_options("Settings", **options)
    before.set_edits("Split", tree_of(before).split(0, "class").edits)
    tested = figures(before)
    run(labelled(open_app(before, "data", "test_rows").button, "Recount on all rows").click())
    file = saved_file(before)
    after = reopen(on_sample("Iris"), file, TITANIC)
    if test_file:
        run(
            labelled(open_app(after).file_uploader, "Second").set_value((HALF.name, HALF.content, "text/csv"))
        )
    else:
        assert explorer.load(file.source.content, TITANIC.content).to_text() == text_of(before.opened.model)
    assert text_of(after.opened.model) == text_of(before.opened.model)
    run(labelled(open_app(after).button, "Back to the tested tree").click())
    assert figures(after) == (tested[0], pytest.approx(tested[1]))
    with pytest.raises(explorer.InputError, match="did not learn from this table"):
        reopen(on_sample("Iris"), file, HALF, test_file)


def test_a_tree_that_is_open_alone_stays_in_the_list_until_it_has_its_table(before):
    workspace = reopen(on_sample("Iris"), saved_file(before))
    workspace.set_names("Title", Names("Mine"))
    app = run(open_app(workspace).sidebar.selectbox(key="table").select("Wine"))
    assert workspace.opened is None
    run(app.sidebar.selectbox(key="table").select("A saved tree"))
    assert workspace.names.title == "Mine"
    load(workspace, Reading(TITANIC))
    assert "A saved tree" not in run(app).sidebar.selectbox(key="table").options


def test_names_given_to_a_recount_outlast_it():
    workspace = on_sample("Titanic")
    app = run(labelled(open_app(workspace, "data", "test_rows").button, "Recount on all rows").click())
    workspace.set_names("Title", Names("Mine"))
    run(labelled(app.button, "Back to the tested tree").click())
    assert (workspace.opened, workspace.names.title) == (None, "Mine")


def test_a_table_with_other_columns_is_refused_as_another_table(before):
    with pytest.raises(explorer.InputError, match="did not learn from this table: it has no column"):
        reopen(on_sample("Iris"), saved_file(before), sample("Wine").source)


def test_a_saved_tree_finds_its_table_among_the_samples_and_the_tables_in_the_list(before):
    penguins = on_sample("Penguins")
    penguins.set_options("Limit", max_depth=1)
    after = reopen(on_sample("Titanic"), saved_file(penguins))
    assert (after.opened, after.work.title, figures(after)) == (None, "Penguins", figures(penguins))

    for reading in (Reading(TITANIC), sample("Iris"), saved_file(before)):
        load(after, reading)
    assert (after.opened, figures(after)) == (None, figures(before))


def test_undo_ends_the_wait_for_a_second_file():
    workspace = Workspace(Reading(TITANIC))
    workspace.change("Test", holdout=Holdout("file"), test_file=Reading(HALF))
    after = reopen(on_sample("Iris"), saved_file(workspace), TITANIC)
    app = open_app(after)
    assert "Give that too" in words(app.warning)
    run(labelled(app.button, "Undo").click())
    assert after.opened is None and "Give that too" not in words(app.warning)


def test_hand_edits_that_a_saved_tree_replaces_are_named():
    workspace = on_sample("Penguins")
    automatic = saved_file(workspace)
    workspace.set_edits("Leaf", tree_of(workspace).make_leaf(0).edits)
    assert reopen(workspace, saved_file(workspace)).notes == []
    load(workspace, sample("Iris"))
    assert "replaces your hand edits" in reopen(workspace, automatic).notes[0]
