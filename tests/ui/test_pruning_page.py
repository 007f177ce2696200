"""The Pruning page, without a browser."""

from tests.ui.app import on_sample, open_app, run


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
