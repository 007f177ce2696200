"""Running the pages without a browser."""

from streamlit.testing.v1 import AppTest

from explorer.base.folders import APP_FOLDER
from explorer.ui.samples import SAMPLES
from explorer.ui.state.files import Reading, Upload
from explorer.ui.state.shelf import Address
from explorer.ui.state.workspace import Workspace


def sample(title):
    return Reading(Upload.of_sample(SAMPLES[title]))


def on_sample(title):
    return Workspace(sample(title))


def load(workspace, reading):
    workspace.adopt(reading, reading.table())


def tree_of(workspace):
    return workspace.study().fit(workspace.options, workspace.edits)


def open_app(workspace, page="tree", tab=None):
    """The app after one run of that page."""
    app = AppTest.from_file(str(APP_FOLDER / "app.py"), default_timeout=300)
    app.session_state["workspace"] = workspace
    app.session_state["address"] = Address("0" * 32, "0" * 8)
    if tab:
        workspace.tabs[page] = tab
    return run(app.run().switch_page(f"pages/{page}.py"))


def run(app):
    app.run()
    assert not app.exception, (app.exception[0].message, app.exception[0].stack_trace)
    return app


def words(elements):
    """Their text, without what keeps Markdown literal."""
    return literal(" ".join(element.value for element in elements))


def literal(text):
    return text.replace("\\", "").replace("\u2060", "")


def labelled(elements, start):
    return next(element for element in elements if literal(element.label).startswith(start))
