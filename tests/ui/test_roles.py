"""Counts, weights, date parts and the choice of rows, on the pages."""

import datetime
from itertools import product

import numpy as np
import pandas as pd
import pytest

import explorer
from explorer.evaluate.holdout import Holdout
from explorer.table import as_table
from explorer.ui.data.state import DataState
from explorer.ui.samples import SAMPLES
from explorer.ui.state.files import Reading, Upload
from explorer.ui.state.role_guess import RoleGuess, role_guesses
from explorer.ui.state.workspace import Workspace
from tests.ui.app import labelled, on_sample, open_app, run, text_of, tree_of, words

CHANCE = np.random.default_rng(0)
COUNTED = pd.DataFrame(
    product(["flat", "house"], ["north", "south"], ["sad", "glad"]), columns=["home", "side", "mood"]
).assign(Freq=[40, 10, 35, 15, 5, 45, 12, 38])
DAYS = pd.DataFrame({"day": pd.date_range("2021-01-01", periods=1_200)})
DAYS["busy"] = np.where(DAYS["day"].dt.day_of_week > 4, "yes", "no")


def on_frame(frame, target=None):
    return Workspace(Reading(Upload("table.csv", frame.to_csv(index=False).encode())), target)


def test_a_cross_tabulation_is_counted_without_being_asked_and_says_so():
    workspace = on_frame(COUNTED)
    workspace.change("All", holdout=Holdout(share=0.0))
    assert (workspace.target, workspace.n_rows, workspace.study().n_rows) == ("mood", 200, 200)
    repeated = COUNTED.loc[COUNTED.index.repeat(COUNTED["Freq"])].drop(columns="Freq")
    assert text_of(tree_of(workspace)) == explorer.fit(repeated, "mood").to_text()
    app = open_app(workspace, "data", "test_rows")
    assert "“Freq” counts 200 cases" in words(app.sidebar.markdown)


def test_a_count_can_still_be_the_target():
    workspace = on_frame(COUNTED)
    workspace.set_target("Freq", "regression")
    assert workspace.study().n_rows == workspace.n_rows == 8
    workspace.set_target("mood")
    assert workspace.study().n_rows == 200


@pytest.mark.parametrize(
    ("name", "values", "role"),
    [
        ("n", [1, 4], "frequency"),
        ("Count", [1.5, 4], "weights"),
        ("fnlwgt", [1200, 400], "weights"),
        ("sampling_weight", [0.5, 2], "weights"),
        ("birth_weight", [3.1, 3.4], None),
        ("count", [-1, 4], None),
        ("weight", [1, np.nan], None),
        ("discount", [1, 4], None),
    ],
)
def test_roles_are_guessed_from_names_and_values(name, values, role):
    assert role_guesses(as_table(pd.DataFrame({name: values}))) == [RoleGuess(name, role)] * bool(role)


def test_a_weight_beside_a_height_is_no_survey_weight():
    assert role_guesses(as_table(pd.DataFrame({"height": [147, 175], "weight": [62, 59.7]}))) == []


@pytest.mark.parametrize("page", ["data", "tree"])
@pytest.mark.slow
def test_a_weight_that_the_tree_splits_on_is_named_and_takes_one_click(page):
    weight = CHANCE.uniform(1, 3, 200).round(2)
    frame = pd.DataFrame(
        {"age": CHANCE.integers(18, 80, 200), "weight": weight, "vote": np.where(weight > 2, "a", "b")}
    )
    workspace = on_frame(frame)
    app = open_app(workspace, page)
    assert "“weight” may be a survey weight" in words(app.warning)
    run(labelled(app.button, "Use it as weights").click())
    assert workspace.study().schema.weights == "weight"
    assert "Weighted by “weight”" in words(app.sidebar.markdown)
    workspace.history.undo()
    run(labelled(run(app).button, "No").click())
    assert "survey weight" not in words(app.warning)


def test_a_bad_weight_is_named_and_can_be_taken_back():
    workspace = on_sample("Titanic")
    app = open_app(workspace, "data", "rows")
    run(labelled(app.selectbox, "Survey weights").set_value("age"))
    assert "The weight “age” is missing in row" in words(app.error)
    run(labelled(app.selectbox, "Survey weights").set_value(None))
    assert not app.error


@pytest.mark.slow
def test_rows_are_left_out_by_conditions_and_brought_back():
    workspace, frame = on_sample("Titanic"), pd.read_csv(SAMPLES["Titanic"].path)
    app = open_app(workspace, "data", "rows")
    run(labelled(app.selectbox, "Leave out").set_value("class"))
    labelled(app.multiselect, "is one of").set_value(["3rd"])
    run(labelled(app.button, "Leave them out").click())
    run(labelled(app.selectbox, "Leave out").set_value("age"))
    labelled(app.number_input, "up to").set_value(12)
    labelled(app.checkbox, "or is missing").check()
    run(labelled(app.button, "Leave them out").click())
    n_kept = ((frame["class"] != "3rd") & (frame["age"] > 12)).sum()
    assert workspace.study().n_rows == workspace.n_rows == n_kept
    assert "Left out where age is up to 12, or missing" in words(app.markdown)
    assert f"{1_309 - n_kept} rows left out" in words(
        run(app.switch_page("pages/predict.py")).sidebar.markdown
    )
    run(labelled(run(app.switch_page("pages/data.py")).button, "Bring back").click())
    assert workspace.study().n_rows == (frame["age"] > 12).sum()


def test_a_range_of_dates_includes_its_last_day():
    workspace = on_frame(DAYS)
    app = open_app(workspace, "data", "rows")
    labelled(app.date_input, "up to").set_value(datetime.date(2021, 1, 31))
    run(labelled(app.button, "Leave them out").click())
    assert workspace.study().n_rows == 1_200 - 31


def test_date_parts_come_with_the_latest_rows_and_can_be_switched_off():
    workspace = on_frame(DAYS)
    workspace.change("Latest", holdout=Holdout("latest", column="day"))
    app = open_app(workspace, "data", "rows")
    assert [column.name for column in tree_of(workspace).used_columns] == ["day (weekday)"]
    run(labelled(app.checkbox, "Offer each date").uncheck())
    assert [column.name for column in workspace.study().schema.columns] == ["day"]


def test_validation_rows_come_from_a_column():
    workspace = on_sample("Titanic")
    workspace.state(DataState).validate_by = "class"
    app = open_app(workspace, "data", "test_rows")
    run(app.selectbox(key="validation source").set_value("column"))
    labelled(app.multiselect, "is one of").set_value(["2nd"])
    run(labelled(app.button, "Use these").click())
    run(labelled(app.button, "Prune by reduced error").click())
    assert "Validating on 277 rows" in words(app.caption)
    assert tree_of(workspace).tree.rows[0] == len(workspace.study().train)
    assert workspace.n_rows == workspace.study().n_rows == 1_309 - 277


def test_a_recount_keeps_the_splits_says_what_it_is_and_ends():
    workspace = on_sample("Titanic")
    tested = tree_of(workspace).tree
    app = open_app(workspace, "data", "test_rows")
    run(labelled(app.button, "Recount on all rows").click())
    recounted = workspace.opened.model.tree
    assert (recounted.rows[0], list(recounted.split_columns)) == (1_309, list(tested.split_columns))
    assert "No test error remains" in words(run(app.switch_page("pages/tree.py")).sidebar.caption)
    run(labelled(app.button, "Back to the tested tree").click())
    assert workspace.opened is None


def test_crowded_columns_stay_out_of_multiway_trees_until_they_are_asked_for():
    frame = pd.DataFrame({"town": [f"town {n % 300}" for n in range(3_000)], "size": np.arange(3_000) % 7})
    workspace = on_frame(frame.assign(sold=np.where(frame["size"] > 3, "yes", "no")))

    def columns():
        return [column.name for column in workspace.study().schema.columns]

    assert columns() == ["town", "size"]
    workspace.set_options("ID3", algorithm="id3")
    app = open_app(workspace)
    assert (columns(), "each get a branch: “town”" in words(app.markdown)) == (["size"], True)
    run(labelled(app.button, "Use anyway").click())
    assert columns() == ["town", "size"]
