"""The Compare page with hand edits and with the smallest table, without a browser."""

import json
import re

import numpy as np
import pandas as pd
import pytest

from explorer.ui.compare.lineup import CompareState, lineup_of
from explorer.ui.state.files import Reading, Upload
from explorer.ui.state.workspace import Workspace
from tests.ui.app import labelled, on_sample, open_app, run, words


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


@pytest.mark.slow
def test_an_edited_tree_can_be_pinned_and_is_left_out_once_its_column_is(opened):
    workspace, show = opened("Titanic")
    workspace.set_edits("Split", workspace.study().fit({}).split(0, "age", threshold=40).edits)
    next(button for button in show("side_by_side").button if "Pin" in button.label).click()
    assert show("side_by_side").dataframe[0].value.iloc[-1]["Columns used"].startswith("3: age")
    workspace.set_edits("Reset", ())
    workspace.state(CompareState).second_tree = lineup_of(workspace).entries[-1].key
    assert "splits on “age” ≤ 40" in words(show("differences").markdown)
    assert "Hand edits were chosen" in words(show("repeats").caption)
    workspace.ignore_columns(["age"])
    app = show("side_by_side")
    assert "Edited CART is left out. “age”" in words(app.error)
    assert app.dataframe[0].value["Contender"].tolist() == ["ID3", "C4.5", "CART"]


def test_one_contender_on_five_rows(opened):
    workspace, show = opened("Is it a fish?")
    workspace.choose("Remove", contenders=tuple(lineup_of(workspace).entries[:1]))
    assert "In cross-validation, ID3 has an error of" in words(show("side_by_side").markdown)
    assert "Add a second contender" in words(show("differences").info)
    assert "Add a second contender" in words(show("repeats").markdown)


def searched(workspace):
    app = open_app(workspace, "compare", "search")
    labelled(app.button, "Find a good tree").click()
    return run(app)


@pytest.mark.slow
def test_adopting_a_search_result_keeps_the_cutoff_and_is_one_step():
    workspace = on_sample("Weather")
    workspace.set_options("Set the cutoff", positive="no", cutoff=0.2, min_samples_leaf=3)
    before = workspace.options
    app = searched(workspace)
    labelled(app.button, "Use these settings").click()
    assert labelled(run(app).button, "These settings are in use")
    assert (workspace.options["positive"], workspace.options["cutoff"]) == ("no", 0.2)
    assert workspace.options != before
    workspace.history.undo()
    assert workspace.options == before


@pytest.mark.slow
def test_the_search_plots_the_loss_that_it_names():
    workspace = on_sample("Weather")
    workspace.set_options("Weigh the classes", class_weight="balanced")
    app = searched(workspace)
    plot, table = json.loads(app.get("plotly_chart")[0].proto.spec), app.dataframe[0].value
    loss = plot["layout"]["yaxis"]["title"]["text"]
    assert loss == "Cross-validated class-weighted Brier score"
    best = next(trace for trace in plot["data"] if trace["name"] == "Best")
    assert best["y"] == [table[loss].min()]
    assert "leaf, class-weighted Brier score" in words(app.markdown).replace("leaves", "leaf")


def test_an_emptied_repeats_box_returns_to_the_usual_number():
    workspace = on_sample("Is it a fish?")
    workspace.state(CompareState).repeats = 3
    app = open_app(workspace, "compare", "repeats")
    labelled(app.number_input, "Repeats").set_value(None)
    assert "the same 100 random splits" in words(run(app).caption)
    assert labelled(app.number_input, "Repeats").value == 100


def test_repeats_keep_a_repeated_identifier_on_one_side():
    random = np.random.default_rng(0)
    customers = np.repeat(np.arange(100), 6)
    noise = {"x": random.random(100)[customers], "y": random.choice(["a", "b"], 100)[customers]}
    content = pd.DataFrame({"customer_id": customers, **noise}).to_csv(index=False).encode()
    workspace = Workspace(Reading(Upload("visits.csv", content)), "y")
    workspace.state(CompareState).repeats = 10
    app = open_app(workspace, "compare", "repeats")
    assert "Rows with the same “customer_id” stayed together." in words(app.caption)
    means = re.findall(r"mean ([\d.]+)%", app.get("plotly_chart")[0].proto.spec)
    assert len(means) == 3 and max(map(float, means)) < 65  # a customer on both sides would score 100%


def test_under_costs_the_repeats_score_the_cost_of_a_row():
    workspace = on_sample("Titanic")
    workspace.set_options("Set a cost", costs=(("survived", "died", 9.0),))
    state = workspace.state(CompareState)
    state.repeats = 5
    state.yardsticks = ["baseline"]
    app = open_app(workspace, "compare", "repeats")
    spec = app.get("plotly_chart")[0].proto.spec
    guessing, *trees = map(float, re.findall(r"mean ([\d.]+) ", spec))
    assert guessing == pytest.approx(809 / 1_309, abs=0.01)  # each death is a false alarm that costs 1
    assert len(trees) == 3 and "in cost a row" in words(app.markdown)


def test_same_size_holds_every_contender_and_lookahead_joins_with_a_click():
    workspace = on_sample("Iris")
    app = open_app(workspace, "compare")
    labelled(app.button, "Lookahead").click()
    labelled(run(app).toggle, "Same size").set_value(True)
    labelled(run(app).number_input, "Leaves").set_value(3)
    table = run(app).dataframe[0].value
    assert dict(zip(table["Contender"], table["Leaves"], strict=True)) == dict.fromkeys(
        ["ID3", "C4.5", "CART", "Lookahead"], 3
    )
    assert "better than CART on this table" in words(app.markdown)


def on_towns():
    """A column of 300 labels, which tells nothing."""
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"town": [f"town {n % 300}" for n in range(1_500)], "size": np.arange(1_500) % 7})
    frame["sold"] = np.where(frame["size"] + random.normal(0, 2, 1_500) > 3, "yes", "no")
    return Workspace(Reading(Upload("towns.csv", frame.to_csv(index=False).encode())), "sold")


def test_no_contender_gets_a_crowded_column_until_it_is_asked_for():
    workspace = on_towns()
    app = open_app(workspace, "compare")
    assert "No contender gets “town”" in words(app.markdown)
    assert set(app.dataframe[0].value["Columns used"]) == {"1: size"}
    run(labelled(app.button, "Use anyway").click())
    assert "town" in app.dataframe[0].value["Columns used"][0]
    workspace.history.undo()
    assert set(run(app).dataframe[0].value["Columns used"]) == {"1: size"}
    workspace.choose("Remove", contenders=tuple(lineup_of(workspace).entries[2:]))
    assert "No contender gets" not in words(run(app).markdown)


def test_a_runaway_contender_is_left_out_and_the_others_go_on(monkeypatch):
    monkeypatch.setattr("explorer.learn.grower.MOST_NODES", 200)
    monkeypatch.setattr("explorer.learn.grower._NODES_AT_ONCE", 64)
    monkeypatch.setattr("explorer.learn.grower.MORE_NODES_PER_ROW", 0)
    workspace = on_towns()
    workspace.choose("Use", wanted=frozenset({"town"}))
    workspace.set_options("Depth", max_depth=2)
    lineup = lineup_of(workspace)
    lineup.set_options(lineup.entries[-1], "Depth", max_depth=2)
    workspace.state(CompareState).repeats = 2
    app = open_app(workspace, "compare")
    assert "ID3 is left out. The tree would have more than 200 nodes" in words(app.error)
    assert "CART" in app.dataframe[0].value["Contender"].iloc[-1]
    workspace.tabs["compare"] = "repeats"
    assert "All got the same 2 random splits" in words(run(app).caption)
    workspace.tabs["compare"] = "search"
    run(labelled(run(app).button, "Find a good tree").click())
    workspace.tabs["compare"] = "side_by_side"
    assert "CART" in run(app).dataframe[0].value["Contender"].iloc[-1]


@pytest.mark.slow
def test_the_search_tries_nothing_that_the_sidebar_would_grow_on_other_columns():
    app = open_app(on_towns(), "compare", "search")
    run(labelled(app.button, "Find a good tree").click())
    assert "ID3 and C4.5 were not tried" in words(app.caption)
    assert not app.dataframe[0].value["Settings"].str.match("ID3|C4.5").any()
