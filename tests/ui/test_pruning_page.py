"""The Pruning page, without a browser."""

import json
import re

import plotly.graph_objects as go
import pytest

from explorer.ui.settings_form import SettingsForm
from explorer.ui.tree_view import TreeViews
from tests.ui.app import labelled, on_sample, open_app, run, tree_of, words


@pytest.mark.slow
def test_adopting_a_method_keeps_a_typed_minimum_gain_and_is_one_step():
    workspace = on_sample("Iris")
    workspace.set_options("Minimum gain", min_gain=0.02, alpha=0.01)
    before = workspace.options
    app = open_app(workspace, "pruning", "methods")
    app.button(key="use Pessimistic").click()
    run(app)
    assert workspace.options == {"min_gain": 0.02, "pruning": "pessimistic"}
    assert app.button(key="use Pessimistic").label == "In use"
    workspace.history.undo()
    assert workspace.options == before


@pytest.mark.parametrize("algorithm", ["cart", "lookahead"])
@pytest.mark.slow
def test_the_size_that_is_previewed_is_the_one_adopted(algorithm):
    workspace = on_sample("Iris")
    workspace.set_options("Algorithm", algorithm=algorithm)
    app = open_app(workspace, "pruning")
    app.select_slider[0].set_value(1)
    assert re.search(r"Preview.*(leaves to 2;|With 2 leaves,)", words(run(app).markdown))
    labelled(app.button, "Use this size").click()
    assert "Preview" not in words(run(app).markdown) and tree_of(workspace).n_leaves == 2
    assert app.select_slider[0].options[app.select_slider[0].value] == "2 leaves (in use)"


def test_before_is_said_to_be_grown_on_fewer_rows():
    workspace = on_sample("Iris")
    workspace.set_options("Pruning", pruning="reduced_error")
    assert "the rest were held back to prune it" in words(open_app(workspace, "pruning").caption)


def test_the_sidebar_s_choice_of_method_keeps_a_typed_minimum_gain():
    workspace = on_sample("Iris")
    app = open_app(workspace, "pruning")
    run(app.number_input(key="settings min_gain").set_value(0.02))
    for method in ("merge_leaves", "pessimistic"):
        run(app.selectbox(key="settings pruning").set_value(method))
        assert workspace.options == {"min_gain": 0.02, "pruning": method}


def figures(app):
    return [json.loads(chart.proto.spec) for chart in app.get("plotly_chart")]


@pytest.mark.parametrize("title", ["Titanic", "Diabetes", "Weather"])
@pytest.mark.slow
def test_figures_that_skip_validation_would_pass_it(title):
    drawn = figures(open_app(on_sample(title), "pruning"))
    assert len(drawn) == 3
    for figure in drawn:
        go.Figure(figure)


def test_a_tree_that_lost_nothing_has_no_bars_for_before():
    shown = " ".join(html.proto.body for html in open_app(on_sample("Weather"), "pruning").get("html"))
    assert re.findall(r'"label">(.*?) <b>(.*?)<', shown) == [("Training", "0.0%"), ("Leave-one-out", "50.0%")]


def test_a_move_of_the_slider_leaves_the_size_curve_as_it_is():
    app = open_app(on_sample("Iris"), "pruning")
    before = figures(app)
    after = figures(run(app.select_slider[0].set_value(1)))
    assert [old == new for old, new in zip(before, after, strict=True)] == [True, False, False]


@pytest.mark.parametrize("leaves", [30, 60])
@pytest.mark.slow
def test_a_large_pruned_tree_accounts_for_every_leaf_that_was_kept_or_cut(leaves):
    workspace = on_sample("Diabetes")
    workspace.set_options("Leaves", max_leaves=leaves)
    texts = figures(open_app(workspace, "pruning"))[-1]["data"][-1]["text"]
    folded = [found for text in texts if (found := re.fullmatch(r"\+(\d+) kept of (\d+)", text))]
    cuts = [int(text.split()[0]) for text in texts if text.endswith(" cut")]
    picture = workspace.state(TreeViews).by_key["cuts"].picture
    n_shown = sum(card.kind == "leaf" for card in picture.cards)
    model = tree_of(workspace)
    assert bool(folded) == (leaves == 60)
    assert n_shown + sum(int(found[1]) for found in folded) == model.n_leaves
    n_grown = n_shown - len(cuts) + sum(cuts) + sum(int(found[2]) for found in folded)
    assert n_grown == model.unpruned.n_leaves


@pytest.mark.parametrize(
    ("options", "title"),
    [
        ({"algorithm": "id3"}, ["unpruned"]),
        ({"algorithm": "lookahead"}, ["automatic size"]),
        ({"max_leaves": 3}, ["up to 3 leaves"]),
    ],
)
def test_the_sidebar_calls_only_a_whole_tree_unpruned(options, title):
    workspace = on_sample("Iris")
    workspace.set_options("Settings", **options)
    assert SettingsForm.of(workspace).in_force()["pruning"] == title
