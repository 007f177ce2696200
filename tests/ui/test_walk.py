"""A seeded walk through pages and settings never shows a traceback."""

import os
import random
import zlib
from contextlib import suppress

import pytest
from streamlit.testing.v1 import AppTest

from explorer.base.folders import APP_FOLDER
from explorer.settings import CHOICES, choices
from explorer.ui.samples import SAMPLES
from explorer.ui.shell import PAGES
from explorer.ui.state.files import Reading, Upload

INPUTS = sorted(
    path
    for path in (APP_FOLDER / "tests" / "table" / "inputs").iterdir()
    if path.stem not in ("cases", "README", ".gitattributes")
)
SOURCES = [Upload.of_sample(sample) for sample in SAMPLES.values()] + [
    Upload(path.name, path.read_bytes()) for path in INPUTS
]
STEPS = int(os.environ.get("WALK_STEPS", 8))
LIMITS = {"max_depth": [None, 0, 1, 3], "min_samples_leaf": [1, 5, 1_000], "min_gain": [None, 0.05]}


def change_a_setting(workspace, chance):
    name = chance.choice([*CHOICES, *LIMITS, "target", "target"])
    if name == "target":
        workspace.set_target(chance.choice(list(workspace.table.kinds)))
        workspace.options.pop("algorithm", None)
    else:
        workspace.options[name] = chance.choice(LIMITS.get(name) or choices(name, workspace.is_regression))


def use_a_widget(app, chance):
    widget = chance.choice(
        [*app.main.button, *app.main.selectbox, *app.main.toggle, *app.main.checkbox, None]
    )
    if widget is None or widget.disabled:
        return
    if widget.type == "button":
        widget.click()
    elif widget.type != "selectbox":
        widget.set_value(not widget.value)
    elif widget.value is not None and widget.format_func(widget.value) == str(
        widget.value
    ):  # AppTest cannot undo a format_func
        widget.select_index(chance.randrange(len(widget.options)))


@pytest.mark.parametrize("source", SOURCES, ids=lambda source: source.name)
def test_no_traceback(source):
    chance = random.Random(zlib.crc32(source.name.encode()) + STEPS)
    app = AppTest.from_file(str(APP_FOLDER / "app.py"), default_timeout=300).run()
    workspace = app.session_state["workspace"]
    workspace.pending, trail = Reading(source), []

    def run(step):
        trail.append(step)
        app.run()
        assert not app.exception, (trail, workspace.target, workspace.options, app.exception[0].stack_trace)

    run("load")
    for _ in range(STEPS):
        page = chance.choice([*PAGES, "tree", "tree"])
        app.switch_page(f"pages/{page}.py")
        if chance.random() < 0.6:
            change_a_setting(workspace, chance)
        run(page)
        with suppress(KeyError, TypeError):  # no tree, or none yet
            view = workspace.view["view main"]
            view.select(view.tree(), chance.randrange(len(view.tree())))
        if tabs := [tab.label for tab in app.main.tabs]:
            label = chance.choice(tabs)
            workspace.view.update(
                {
                    key: label
                    for key, value in app.session_state.items()
                    if isinstance(value, str) and value in tabs
                }
            )
            run(label)
        use_a_widget(app, chance)
        run("widget")
