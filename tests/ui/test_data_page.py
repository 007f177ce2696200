"""Every tab of the Data page, on tables of every sort."""

from pathlib import Path

import pytest

from explorer.base.errors import InputError
from explorer.ui.data.choices import with_choice
from explorer.ui.data.state import DataState
from explorer.ui.state.files import Reading, Refusal, Upload
from explorer.ui.state.workspace import Workspace
from tests.ui.app import labelled, on_sample, open_app, run, upload

TABS = ("columns", "preview", "reading", "rows", "test_rows", "bins", "paste")
INPUTS = Path(__file__).parents[1] / "table" / "inputs"
FILES = {path.name: path.read_bytes() for path in sorted(INPUTS.rglob("[!.]*.*")) if path.suffix != ".json"}
FILES |= {
    "target with one value": b"a,class\n1,x\n2,x\n",
    "only dates": b"a,b\n2024-01-01,2024-02-01\n2024-01-02,2024-02-02\n",
    "empty and extreme columns": b"a,b,c,d,y\n,1e308,1e-320,5,1.5\n,-1e308,0,5,2.5\n,0,0,5,9.25\n",
    "damaged workbook": b"PK\x03\x04 and nothing more",
    "empty": b"",
}


@pytest.mark.slow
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


def test_a_suggested_marker_and_an_order_change_with_one_click():
    lines = [
        f"{-999 if n % 5 == 0 else n % 17},{['Low', 'Medium', 'High'][n % 3]},{'ab'[n % 2]}"
        for n in range(60)
    ]
    workspace = Workspace(upload("survey.csv", "age,risk,class", *lines))
    app = open_app(workspace, "data")
    run(labelled(app.button, "Treat -999").click())
    assert workspace.table.frame["age"].isna().sum() == 12
    assert workspace.table.formats["risk"].labels == ("Low", "Medium", "High")
    run(labelled(app.button, "No order").click())
    assert not workspace.table.formats["risk"].ordered
    assert workspace.table.frame["age"].isna().sum() == 12

    workspace.tabs["data"] = "reading"
    workspace.state(DataState).format_of = "risk"
    run(labelled(run(app).multiselect, "Order").set_value(["High", "Low", "Medium"]))
    assert workspace.table.formats["risk"].labels == ("High", "Low", "Medium")


def test_times_are_previewed_as_times_and_can_be_read_as_minutes():
    workspace = Workspace(
        upload("laps.csv", "lap,class", *(f"{9 + n % 4}:30,{'ab'[n % 2]}" for n in range(12)))
    )
    assert open_app(workspace, "data", "preview").dataframe[0].value.iloc[0, 0] == "09:30"
    workspace.state(DataState).format_of = "lap"
    app = open_app(workspace, "data", "reading")
    run(labelled(app.tabs[2].selectbox, "Time format").set_value("m:ss"))
    assert workspace.table.frame["lap"][0] == 9 * 60 + 30
