"""Every tab of the Data page, on tables of every sort."""

from pathlib import Path

import pytest

from explorer.base.errors import InputError
from explorer.ui.data.choices import with_choice
from explorer.ui.state.files import Reading, Refusal, Upload
from tests.ui.app import on_sample, open_app

TABS = ("columns", "preview", "reading", "test_rows", "bins", "paste")
INPUTS = Path(__file__).parents[1] / "table" / "inputs"
FILES = {path.name: path.read_bytes() for path in sorted(INPUTS.glob("[!.]*")) if path.name != "cases.json"}
FILES |= {
    "target with one value": b"a,class\n1,x\n2,x\n",
    "only dates": b"a,b\n2024-01-01,2024-02-01\n2024-01-02,2024-02-02\n",
    "empty and extreme columns": b"a,b,c,d,y\n,1e308,1e-320,5,1.5\n,-1e308,0,5,2.5\n,0,0,5,9.25\n",
    "damaged workbook": b"PK\x03\x04 and nothing more",
    "empty": b"",
}


@pytest.mark.parametrize("name", FILES)
def test_every_tab_opens(name):
    workspace, reading = on_sample("Titanic"), Reading(Upload(name, FILES[name]))
    try:
        workspace.adopt(reading, reading.table())
    except InputError as error:
        workspace.refused = Refusal(reading, str(error))
    workspace.set_options("Bins", discretize="equal_width")
    app = open_app(workspace, "data")
    for tab in TABS:
        workspace.tabs["data"] = tab
        assert not app.run().exception
        assert len(app.tabs[TABS.index(tab)].children) > 0


def test_a_columns_choice_leaves_the_others_as_they_were():
    options = with_choice({"decimal": ","}, "decimal", ".", "b", ["a", "b"])
    assert options == {"decimal": {"a": ",", "b": "."}}
    assert with_choice(options, "decimal", None, "a") == {"decimal": {"b": "."}}


def test_another_sheet_forgets_what_belonged_to_the_last():
    options = {"header_row": 3, "kinds": {"a": "date"}, "decimal": ","}
    assert with_choice(options, "sheet", "May") == {"sheet": "May", "decimal": ","}
