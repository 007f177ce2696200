"""Every tab of the Data page, on tables of every sort."""

from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from explorer.base.errors import InputError
from explorer.base.folders import APP_FOLDER
from explorer.ui.data.choices import with_choice
from explorer.ui.samples import SAMPLES
from explorer.ui.state.files import Reading, Upload
from explorer.ui.state.workspace import Workspace

TABS = ("Columns", "Preview", "Reading", "Test rows", "Bins", "Paste a table")
INPUTS = Path(__file__).parents[1] / "table" / "inputs"
FILES = {path.name: path.read_bytes() for path in sorted(INPUTS.glob("[!.]*")) if path.name != "cases.json"}
FILES |= {
    "target with one value": b"a,class\n1,x\n2,x\n",
    "only dates": b"a,b\n2024-01-01,2024-02-01\n2024-01-02,2024-02-02\n",
    "empty and extreme columns": b"a,b,c,d,y\n,1e308,1e-320,5,1.5\n,-1e308,0,5,2.5\n,0,0,5,9.25\n",
    "damaged workbook": b"PK\x03\x04 and nothing more",
    "empty": b"",
}


def open_page(workspace):
    app = AppTest.from_file(str(APP_FOLDER / "app.py"), default_timeout=300)
    app.session_state["workspace"], app.session_state["address"] = workspace, ("0" * 32, "0" * 8)
    return app.run().switch_page("pages/data.py")


def titanic():
    return Workspace(Reading(Upload.of_sample(SAMPLES["Titanic"])))


@pytest.mark.parametrize("name", FILES)
def test_every_tab_opens(name):
    workspace, reading = titanic(), Reading(Upload(name, FILES[name]))
    try:
        workspace.adopt(reading, reading.table())
    except InputError as error:
        workspace.refused = (reading, str(error))
    workspace.options["discretize"] = "equal_width"
    app = open_page(workspace)
    for tab in TABS:
        workspace.view["data tab"] = tab
        assert not app.run().exception
        assert len(app.tabs[TABS.index(tab)].children) > 0


def test_a_columns_choice_leaves_the_others_as_they_were():
    options = with_choice({"decimal": ","}, "decimal", ".", "b", ["a", "b"])
    assert options == {"decimal": {"a": ",", "b": "."}}
    assert with_choice(options, "decimal", None, "a") == {"decimal": {"b": "."}}


def test_another_sheet_forgets_what_belonged_to_the_last():
    options = {"header_row": 3, "kinds": {"a": "date"}, "decimal": ","}
    assert with_choice(options, "sheet", "May") == {"sheet": "May", "decimal": ","}
