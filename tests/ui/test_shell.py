"""The sidebar, Undo and the messages that every page has."""

import pytest

from explorer.evaluate.holdout import Holdout
from explorer.ui.shell import PAGES
from explorer.ui.state.opening import first_workspace
from explorer.ui.state.workspace import Workspace
from tests.ui.app import labelled, literal, on_sample, open_app, run, tree_of, upload, words

VISITS = upload(
    "visits.csv",
    "patient_id,year,dose,class",
    *(f"P{n // 4},{2020 + (n > 396)},{n * 7 % 23},{'ab'[n // 4 % 2]}" for n in range(400)),
)


def group_titles(app):
    return [literal(group.label).replace("\N{NO-BREAK SPACE}", " ") for group in app.sidebar.expander]


@pytest.mark.parametrize("page", PAGES)
@pytest.mark.slow
def test_every_page_has_one_undo_that_says_what_it_undoes(page):
    workspace = on_sample("Weather")
    app = open_app(workspace, page)
    run(labelled(app.sidebar.number_input, "Maximum depth").set_value(1))
    (undo,) = (button for button in app.button if button.label.startswith("Undo"))
    assert literal(undo.label) == "Undo: Maximum depth 1"
    run(undo.click())
    assert labelled(app.sidebar.number_input, "Maximum depth").value is None


def test_a_closed_group_shows_what_is_in_force():
    workspace = on_sample("Titanic")
    workspace.set_options(
        "Found", max_depth=3, max_grouped=4, discretize="equal_width", bins=3, confidence=0.1
    )
    workspace.change("Share", holdout=Holdout(share=0.4))
    pruning, bins, more = group_titles(open_app(workspace, groups_open=False))
    assert "· cost-complexity, depth 3]" in pruning  # the confidence is another method's
    assert "· equal width, 3 bins]" in bins
    assert "· 40% test, grouping up to 4]" in more


def test_a_method_keeps_the_minimum_gain_and_an_algorithm_says_that_it_resets_it():
    workspace = on_sample("Titanic")
    workspace.set_options("Gain", min_gain=0.01)
    app = open_app(workspace)
    run(app.sidebar.selectbox(key="settings pruning").set_value("reduced_error"))
    assert workspace.options["min_gain"] == 0.01
    run(app.sidebar.button_group(key="settings algorithm").set_value("c45"))
    assert words(app.toast) == "This reset reduced error and gain 0.01. Undo goes back."


def test_a_guessed_target_is_called_a_guess_until_one_is_chosen():
    app = open_app(Workspace(VISITS))
    assert "A guess" in words(app.sidebar.caption)
    run(app.sidebar.selectbox(key="target").set_value("dose"))
    assert "A guess" not in words(app.sidebar.caption)


def test_a_wrong_target_leaves_the_data_page_working():
    app = open_app(first_workspace(VISITS.source, "Wrong"), "data")
    assert "no column “Wrong”" in words(app.warning)
    assert "The tree predicts “class”" in words(app.markdown)


@pytest.mark.parametrize("page", ["data", "tree"])
def test_the_default_grouping_is_said_and_undone_with_one_click(page):
    workspace = Workspace(VISITS)
    app = open_app(workspace, page)
    assert "same “patient_id” are kept together" in words(app.markdown)
    run(labelled(app.button, "Treat rows as unrelated").click())
    assert workspace.study().division.method == "random"
    assert "kept together" not in words(app.markdown)


@pytest.mark.slow
def test_a_class_that_is_never_predicted_gets_a_cost_with_one_click():
    lines = (f"{n % 5},{'yes' if n % 5 == 0 and n // 5 % 4 == 0 else 'no'}" for n in range(2_000))
    workspace = Workspace(upload("rare.csv", "plan,churn", *lines))
    run(labelled(open_app(workspace).button, "Predict “yes” from 10%").click())
    assert workspace.options == {"costs": (("yes", "no", 9.0),)}
    assert 1 in tree_of(workspace).node_predictions


def test_ties_that_leave_few_latest_rows_are_said():
    workspace = Workspace(VISITS)
    workspace.change("Latest", holdout=Holdout("latest", column="year"))
    assert "the latest are 3 of 400 rows, not the 25% asked for" in words(open_app(workspace).markdown)
