"""The Accuracy page, without a browser."""

import json
import re

import pytest
from sklearn.metrics import confusion_matrix

from explorer.ui.state.files import Reading, Upload
from explorer.ui.state.workspace import Workspace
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
@pytest.mark.slow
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


@pytest.mark.slow
def test_a_cost_replaces_the_cutoff_and_is_counted_on_the_test_rows():
    workspace = on_sample("Titanic")
    workspace.set_options("Set the cutoff", cutoff=0.3)
    app = open_app(workspace, "accuracy")
    labelled(app.number_input, "Cost of survived predicted as died").set_value(4.0)
    run(app)
    assert workspace.options == {"costs": (("survived", "died", 4.0),)}
    (_, false_alarms), (missed, _) = matrix_of(workspace)
    said = re.search(
        r"errors cost ([\d.]+) a row, against ([\d.]+) for always guessing “survived”", words(app.markdown)
    )
    assert list(map(float, said.groups())) == pytest.approx(
        [(false_alarms + 4 * missed) / 328, 203 / 328], abs=1e-3
    )
    assert labelled(app.slider, "Cutoff").value == 20
    assert "the lowest cost" in words(open_app(workspace, "compare").markdown)
    workspace.history.undo()
    assert workspace.options == {"cutoff": 0.3}


def test_costs_of_zero_for_every_error_are_refused_and_lose_nothing():
    workspace = on_sample("Titanic")
    app = open_app(workspace, "accuracy")
    for error in ("survived predicted as died", "died predicted as survived"):
        labelled(app.number_input, f"Cost of {error}").set_value(0.0)
        run(app)
    assert workspace.options == {"costs": (("survived", "died", 0.0),)}
    assert app.warning


def test_with_many_classes_one_error_is_priced_at_a_time():
    content = "x,y\n" + "".join(f"{row % 7},{'abcdefg'[row % 7]}\n" for row in range(70))
    workspace = Workspace(Reading(Upload("letters.csv", content.encode())), "y")
    app = open_app(workspace, "accuracy")
    labelled(app.selectbox, "Actual").select("c")
    labelled(run(app).number_input, "Cost").set_value(3.0)
    assert "“c” predicted as “a” costs 3." in words(run(app).caption)
