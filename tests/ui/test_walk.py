"""Seeded walks through the pages, checked against a plain model of what the visitor has done.

After every action the page's tree is the one that `fit` gives for the choices shown. Going elsewhere and
returning changes nothing, and Undo retraces the walk. WALK_STEPS makes the walks longer.
"""

import os
import random
import zlib
from contextlib import suppress
from dataclasses import fields, replace
from functools import partial

import pytest

import explorer
from explorer.base.folders import APP_FOLDER
from explorer.evaluate.holdout import Holdout
from explorer.evaluate.study import Study
from explorer.settings import CHOICES, Settings, choices
from explorer.ui.samples import SAMPLES
from explorer.ui.shell import PAGES
from explorer.ui.state.files import Reading, Upload
from explorer.ui.state.workspace import PendingEdit
from explorer.ui.tree_view import MAIN, TreeViews
from tests.ui.app import labelled, on_sample, open_app, run, sample, text_of

pytestmark = pytest.mark.slow

STEPS = int(os.environ.get("WALK_STEPS", 8))
SMALL_SAMPLES = ("Titanic", "Penguins", "Iris", "Diabetes", "Weather")
INPUTS = sorted((APP_FOLDER / "tests" / "table" / "inputs").glob("[!.]*.*"))
READINGS = [sample(title) for title in SAMPLES] + [
    Reading(Upload(path.name, path.read_bytes())) for path in INPUTS if path.stem not in ("cases", "README")
]
LIMITS = {
    "max_depth": [None, 0, 1, 3],
    "max_leaves": [None, 2, 5],
    "min_samples_leaf": [1, 5, 1_000],
    "min_gain": [None, 0.05],
}


class Walk:
    def __init__(self, shown, seed):
        self.shown, self.chance = shown, random.Random(seed)
        self.workspace = on_sample("Titanic")
        self.app = open_app(self.workspace)

    def controls(self):
        """The sidebar's values, by key."""
        bar = self.app.sidebar
        kinds = (bar.selectbox, bar.number_input, bar.checkbox, bar.slider, bar.button_group)
        return {widget.key: widget.value for kind in kinds for widget in kind}

    def set(self, key, value):
        run(
            next(widget for widget in self.app.sidebar if getattr(widget, "key", None) == key).set_value(
                value
            )
        )

    def tree_text(self):
        model = self.shown.model()
        return model and text_of(model)

    def seen(self):
        return self.controls(), self.workspace.ignore, self.workspace.edits, self.tree_text()

    def fitted_text(self):
        """By `fit`, from the file and the controls; None if that refuses them."""
        workspace, controls = self.workspace, self.controls()
        names = [setting.name for setting in fields(Settings) if setting.name != "class_weight"]
        settings = {name: controls[f"settings {name}"] for name in names if f"settings {name}" in controls}
        table = explorer.read_table(SAMPLES[controls["table"]].path)
        target, task = controls["target"], controls.get("task", "classification")
        holdout = Holdout(share=controls["test share"], seed=controls["seed"])
        with suppress(explorer.InputError):
            rows = Study(table, target, task, workspace.ignore, holdout).train.numbers
            training = replace(table, frame=table.frame.take(rows).reset_index(drop=True))
            given = {"task": task, "ignore": workspace.ignore, "edits": workspace.edits, "seed": holdout.seed}
            return explorer.fit(training, target, **given, **settings).to_text()
        return None

    # Actions that are steps

    def change_a_setting(self):
        offered = [name for name in (*CHOICES, *LIMITS) if f"settings {name}" in self.controls()]
        if offered:
            name = self.chance.choice(offered)
            values = LIMITS.get(name) or choices(
                name, self.workspace.is_regression, self.controls()["settings algorithm"]
            )
            self.set(f"settings {name}", self.chance.choice(values))

    def change_the_test_rows(self):
        self.set(*self.chance.choice([("seed", self.chance.randrange(3)), ("test share", 0.4)]))

    def change_the_table(self):
        self.set("table", self.chance.choice(SMALL_SAMPLES))

    def change_the_target(self):
        kinds = self.workspace.table.kinds
        names = [name for name, kind in kinds.items() if kind != "identifier"]
        self.set("target", self.chance.choice(names or list(kinds)))

    def ignore_a_column(self):
        self.workspace.ignore_columns([self.chance.choice(self.shown.model().schema.columns).name])
        run(self.app)

    def edit(self):
        model = self.shown.model()
        node, column = self.chance.randrange(len(model.tree)), self.chance.choice(model.schema.columns).name
        make = self.chance.choice([partial(model.split, column=column), model.make_leaf, model.hand_back])
        self.workspace.pending_edit = PendingEdit("Edit", partial(make, node), self.workspace.work)
        run(self.app)

    # Ways to look around

    def open_a_page(self):
        run(self.app.switch_page(f"pages/{self.chance.choice([*PAGES, 'tree', 'tree'])}.py"))
        if (view := self.workspace.state(TreeViews).by_key.get(MAIN)) and (model := view.model()):
            view.select(self.chance.randrange(len(model.tree)))
        if tabs := self.shown.tabs():
            self.workspace.tabs.update([self.chance.choice(tabs)])
        run(self.app)

    def use_a_widget(self):
        main = self.app.main
        widget = self.chance.choice([*main.button, *main.selectbox, *main.toggle, *main.checkbox])
        if widget.disabled:
            return
        if widget.type == "button":
            widget.click()
        elif widget.type != "selectbox":
            widget.set_value(not widget.value)
        elif widget.value is not None and widget.format_func(widget.value) == str(widget.value):
            widget.select_index(
                self.chance.randrange(len(widget.options))
            )  # AppTest cannot undo a format_func
        run(self.app)


class Retraced:
    """The model of the history: what was seen before each step that changed anything."""

    def __init__(self, walk):
        self.walk, self.before = walk, []

    def step(self, action):
        seen, n_steps = self.walk.seen(), len(self.walk.workspace.history.done)
        action()
        added = len(self.walk.workspace.history.done) - n_steps
        assert added == 1 or (added, self.walk.seen()) == (0, seen)
        self.before += [seen] * added
        assert self.walk.tree_text() == self.walk.fitted_text(), self.walk.controls()

    def undo(self):
        run(labelled(self.walk.app.button, "Undo").click())
        assert self.walk.seen() == self.before.pop()


@pytest.mark.parametrize("seed", range(6))
def test_the_tree_is_that_of_the_choices_shown_and_nothing_is_lost(shown, seed):
    walk = Walk(shown, seed)
    history = Retraced(walk)
    actions = [walk.change_a_setting, walk.edit] * 3
    actions += [
        walk.change_the_test_rows,
        walk.change_the_table,
        walk.change_the_target,
        walk.ignore_a_column,
    ]
    for _ in range(2 * STEPS):
        history.step(walk.chance.choice(actions))
        if shown.model() is None:  # the page says why there is no tree
            history.undo()
        seen = walk.seen()
        key, leave = walk.chance.choice(
            [("table", walk.change_the_table), ("target", walk.change_the_target)]
        )
        if walk.chance.random() < 0.5:
            history.step(leave)
            history.step(partial(walk.set, key, seen[0][key]))
        else:
            walk.open_a_page()
        assert walk.seen() == seen
    while history.before:
        history.undo()


@pytest.mark.parametrize("reading", READINGS, ids=lambda reading: reading.source.name)
def test_no_table_gives_a_traceback(shown, reading):
    walk = Walk(shown, zlib.crc32(reading.source.name.encode()) + STEPS)
    walk.workspace.request(reading)
    run(walk.app)
    for _ in range(STEPS):
        walk.chance.choice([walk.change_a_setting, walk.change_a_setting, walk.change_the_target])()
        walk.open_a_page()
        walk.use_a_widget()
