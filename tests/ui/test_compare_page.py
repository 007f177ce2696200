"""The Compare page with hand edits and with the smallest table, without a browser."""

import pytest

from explorer.ui.compare.lineup import CompareState, lineup_of
from tests.ui.app import on_sample, open_app, words


@pytest.fixture
def opened():
    """Gives a sample's workspace, and a function that shows one tab of the page for it."""

    def open_sample(title):
        workspace = on_sample(title)
        app = open_app(workspace, "compare")

        def show(tab):
            workspace.tabs["compare"] = tab
            assert not app.run().exception
            return app

        return workspace, show

    return open_sample


def test_an_edited_tree_can_be_pinned_and_is_left_out_once_its_column_is(opened):
    workspace, show = opened("Titanic")
    workspace.set_edits("Split", workspace.study().fit({}).split(0, "age", threshold=40).edits)
    next(button for button in show("side_by_side").button if "Pin" in button.label).click()
    assert show("side_by_side").dataframe[0].value.iloc[-1]["Columns used"].startswith("3: age")
    workspace.set_edits("Reset", ())
    workspace.state(CompareState).second_tree = "Edited CART"
    assert "splits on “age” ≤ 40" in words(show("differences").markdown)
    assert "Hand edits were chosen" in words(show("repeats").caption)
    workspace.ignore_columns(["age"])
    app = show("side_by_side")
    assert "Edited CART is left out. “age”" in words(app.error)
    assert app.dataframe[0].value["Contender"].tolist() == ["ID3", "C4.5", "CART"]


def test_one_contender_on_five_rows(opened):
    workspace, show = opened("Is it a fish?")
    del lineup_of(workspace).entries[1:]
    assert "In cross-validation, ID3 has an error of" in words(show("side_by_side").markdown)
    assert "Add a second contender" in words(show("differences").info)
    assert "Add a second contender" in words(show("repeats").markdown)
