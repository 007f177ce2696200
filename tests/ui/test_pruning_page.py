"""The Pruning page, without a browser."""

import re

import pytest

from tests.ui.app import labelled, on_sample, open_app, run, tree_of, words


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
