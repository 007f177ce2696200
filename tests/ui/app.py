"""Running the pages without a browser."""

import streamlit as st
from streamlit.testing.v1 import AppTest

import explorer
from explorer.base.folders import APP_FOLDER
from explorer.ui.samples import SAMPLES
from explorer.ui.state.files import Reading, Upload
from explorer.ui.state.opening import opening
from explorer.ui.state.shelf import Address
from explorer.ui.state.workspace import Workspace

st.set_option("client.showErrorDetails", "full")


def sample(title):
    return Reading(Upload.of_sample(SAMPLES[title]))


def on_sample(title):
    return Workspace(sample(title))


def upload(name, *lines):
    return Reading(Upload(name, "\n".join(lines).encode()))


def load(workspace, reading):
    """As the shell does with a file or a change of reading."""
    opening(workspace, reading)()


def reread(workspace, **options):
    load(workspace, Reading(workspace.reading.source, {**workspace.reading.options, **options}))


def tree_of(workspace):
    return workspace.study().fit(workspace.options, workspace.edits)


def text_of(model):
    return explorer.Model(model).to_text()


def open_app(workspace, page="tree", tab=None, groups_open=True):
    """The app after one run of that page."""
    app = AppTest.from_file(str(APP_FOLDER / "app.py"), default_timeout=300)
    app.session_state["workspace"] = workspace
    app.session_state["address"] = Address("0" * 32, "0" * 8)
    for group in ("pruning", "discretization", "more"):  # AppTest cannot click them open
        app.session_state[f"{group} group is open"] = groups_open
    if tab:
        workspace.tabs[page] = tab
    return run(app.run().switch_page(f"pages/{page}.py"))


def run(app_or_widget):
    app = app_or_widget.run()
    assert not app.exception, (app.exception[0].message, app.exception[0].stack_trace)
    return app


def words(elements):
    """Their text, without what keeps Markdown literal."""
    return literal(" ".join(element.value for element in elements))


def literal(text):
    return text.replace("\\", "").replace("\u2060", "")


def labelled(elements, start):
    return next(element for element in elements if literal(element.label).startswith(start))
