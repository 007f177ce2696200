import pytest
from explorer.ui.export.reopening import exploration, reopened, with_its_table

import explorer
from explorer.evaluate.holdout import Holdout
from explorer.storage.saved import to_json
from explorer.ui.samples import SAMPLES
from explorer.ui.state.files import Reading, Upload
from explorer.ui.state.workspace import Workspace

TITANIC = Upload("passengers.csv", SAMPLES["Titanic"].path.read_bytes())
CHOICES = ("target", "ignore", "holdout", "options", "edits")


def on_iris():
    return Workspace(Reading(Upload.of_sample(SAMPLES["Iris"])))


@pytest.fixture(scope="module")
def saved():
    workspace = Workspace(Reading(TITANIC, {"kinds": {"age": "categorical"}}), "sex")
    workspace.ignore, workspace.holdout = frozenset({"class"}), Holdout(share=0.4, seed=3)
    workspace.options = {"algorithm": "c45", "seed": 3}
    model = workspace.study().fit(workspace.options).split(0, "outcome")
    workspace.edits = model.edits
    return workspace, model, to_json(model, exploration(workspace)).encode()


def test_with_its_table_every_choice_returns(saved):
    before, model, content = saved
    for after in (
        reopened(on_iris(), content, TITANIC, None),
        reopened(Workspace(Reading(TITANIC)), content, None, None),
    ):
        assert [getattr(after, name) for name in CHOICES] == [getattr(before, name) for name in CHOICES]
        assert (after.opened, after.table.kinds) == (None, before.table.kinds)
        assert after.study().fit(after.options, after.edits).to_text() == model.to_text()


def test_alone_it_keeps_the_table_in_use_and_saves_again_in_full(saved):
    after = reopened(on_iris(), saved[2], None, None)
    assert (after.target, after.opened.to_text()) == ("species", saved[1].to_text())
    assert to_json(after.opened, exploration(after)).encode() == saved[2]


def test_a_refusal_changes_nothing(saved):
    workspace = on_iris()
    study, before = workspace.study(), dict(vars(workspace))
    with pytest.raises(explorer.InputError, match="different tree"):
        reopened(
            workspace, saved[2], Upload("half.csv", b"\n".join(TITANIC.content.splitlines()[:900])), None
        )
    assert vars(workspace) == before
    assert workspace.study() is study


def test_a_model_saved_from_python_learns_from_every_row_again():
    table = explorer.read_table(TITANIC.content, kinds={"age": "categorical"})
    model = explorer.fit(table, "outcome", ignore=["sex"])
    after = reopened(on_iris(), to_json(model).encode(), TITANIC, None)
    assert (after.ignore, len(after.study().test)) == ({"sex"}, 0)
    assert after.study().fit(after.options).to_text() == model.to_text()


def test_its_table_can_follow_a_tree_that_was_opened_alone(saved):
    alone = reopened(on_iris(), saved[2], None, None)
    assert with_its_table(alone, on_iris().reading.source) is None
    joined = with_its_table(alone, TITANIC)
    assert joined.opened is None
    assert joined.study().fit(joined.options, joined.edits).to_text() == saved[1].to_text()
