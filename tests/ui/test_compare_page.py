"""The Compare page with hand edits and with the smallest table, without a browser."""

import pytest
from streamlit.testing.v1 import AppTest

from explorer.base.folders import APP_FOLDER
from explorer.ui import shell
from explorer.ui.compare.lineup import lineup_of
from explorer.ui.samples import SAMPLES
from explorer.ui.state.files import Reading, Upload
from explorer.ui.state.workspace import Workspace


@pytest.fixture
def opened(monkeypatch):
    """Gives a sample's workspace, and a function that shows one tab of the page for it."""

    def open_sample(title):
        workspace = Workspace(Reading(Upload.of_sample(SAMPLES[title])))
        monkeypatch.setattr(shell, "workspace", lambda: workspace)
        app = AppTest.from_file(APP_FOLDER / "app.py", default_timeout=120).run()
        app.switch_page("pages/compare.py")

        def show(tab):
            workspace.view["compare tab"] = tab
            assert not app.run().exception
            return app

        return workspace, show

    return open_sample


def words(elements):
    return " ".join(element.value for element in elements).replace("\\", "").replace("\u2060", "")


def test_an_edited_tree_can_be_pinned_and_is_left_out_once_its_column_is(opened):
    workspace, show = opened("Titanic")
    workspace.edits = workspace.study().fit({}).split(0, "age", threshold=40).edits
    next(button for button in show("Side by side").button if "Pin" in button.label).click()
    assert show("Side by side").dataframe[0].value.iloc[-1]["Columns used"].startswith("3: age")
    workspace.edits, workspace.view["second tree"] = (), "Edited CART"
    assert "splits on “age” ≤ 40" in words(show("Where they differ").markdown)
    assert "Hand edits were chosen" in words(show("Is the difference real?").caption)
    workspace.ignore = frozenset({"age"})
    app = show("Side by side")
    assert "Edited CART is left out. “age”" in words(app.error)
    assert app.dataframe[0].value["Contender"].tolist() == ["ID3", "C4.5", "CART"]


def test_one_contender_on_five_rows(opened):
    workspace, show = opened("Is it a fish?")
    del lineup_of(workspace).entries[1:]
    assert "In cross-validation, ID3 has an error of" in words(show("Side by side").markdown)
    assert "Add a second contender" in words(show("Where they differ").info)
    assert "Add a second contender" in words(show("Is the difference real?").markdown)
