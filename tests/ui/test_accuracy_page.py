"""The Accuracy page, without a browser."""

import json

import pytest
from sklearn.metrics import confusion_matrix

from tests.ui.app import labelled, on_sample, open_app, run, tree_of, words


def matrices(app):
    traces = [json.loads(chart.proto.spec)["data"][0] for chart in app.get("plotly_chart")]
    cells = [trace["text"] for trace in traces if trace["type"] == "heatmap"]
    return [[[int(cell.replace(",", "")) for cell in row] for row in matrix] for matrix in cells]


def matrix_of(workspace):
    study = workspace.study()
    rows = study.table.frame.take(study.test.numbers)
    actual, predicted = rows[workspace.target], tree_of(workspace).predict(rows)
    return confusion_matrix(actual, predicted, labels=study.schema.labels).tolist()


@pytest.mark.parametrize("title", ["Titanic", "Iris"])
def test_the_matrix_counts_the_test_rows_before_and_after_pruning(title):
    workspace = on_sample(title)
    app = open_app(workspace, "accuracy")
    pruned = matrix_of(workspace)
    assert matrices(app) == [pruned]
    labelled(app.toggle, "Before pruning too").set_value(True)
    shown = matrices(run(app))
    workspace.set_options("Unpruned", pruning="none")
    assert shown == [matrix_of(workspace), pruned]


def test_a_cutoff_below_one_per_cent_can_be_typed_and_emptied():
    workspace = on_sample("Churn")
    app = open_app(workspace, "accuracy")
    labelled(app.number_input, "Cutoff").set_value(0.5)
    run(app)
    assert workspace.options["cutoff"] == 0.005 and labelled(app.slider, "Cutoff").value == 0.5
    assert matrices(app) == [matrix_of(workspace)]
    labelled(app.number_input, "Cutoff").set_value(None)
    run(app)
    assert "cutoff" not in workspace.options and labelled(app.number_input, "Cutoff").value == 50


@pytest.mark.parametrize(
    ("title", "shown"), [("Diabetes", "Predicted against actual"), ("Is it a fish?", "AUC")]
)
def test_a_number_and_a_tiny_table(title, shown):
    assert shown in words(open_app(on_sample(title), "accuracy").markdown)
