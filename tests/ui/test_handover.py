"""The app that `explorer.show` opens has the model's very tree."""

import pickle

import pandas as pd
import pytest
from sklearn.datasets import load_diabetes, load_wine
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.tree import DecisionTreeRegressor, ExtraTreeClassifier

import explorer
from explorer.api.showing import _handover
from explorer.storage.saved import to_json
from explorer.ui.handover import workspace_of
from explorer.ui.samples import SAMPLES
from explorer.ui.shell import PAGES
from tests.data.test_division import customers
from tests.ui.app import open_app, reread, text_of, tree_of


def shown(data, target=None):
    return workspace_of(pickle.loads(pickle.dumps(_handover(data, target))))


def titanic(**options):
    return explorer.fit(explorer.read_table(SAMPLES["Titanic"].path), "outcome", **options)


def edited():
    return titanic().split(0, "age", 12).named("Who lived", {"age": "Years"}, {1: "Children"})


def loaded():
    model = edited()
    return explorer.load(to_json(model.fitted, model.exploration).encode(), SAMPLES["Titanic"].path)


def imported(estimator, load):
    X, y = load(return_X_y=True, as_frame=True)
    return explorer.from_sklearn(getattr(estimator.fit(X, y), "estimators_", [estimator])[0], X, y)


def validated():
    frame = pd.read_csv(SAMPLES["Titanic"].path).assign(outcome=lambda rows: rows["outcome"] == "died")
    return explorer.fit(frame[::2], "outcome", pruning="reduced_error", validation=frame[1::2])


MODELS = {
    "edited": edited,
    "loaded": loaded,
    "unpruned": lambda: titanic(algorithm="c45").unpruned,
    "held back": lambda: titanic(pruning="reduced_error"),
    "validated": validated,
    "groups": lambda: explorer.fit(customers(1), "left", groups="customer_id", max_depth=2, pruning="none"),
    "forest": lambda: imported(RandomForestClassifier(1, random_state=0), load_wine).make_leaf(1),
    "bootstrap": lambda: imported(RandomForestRegressor(1, max_depth=3, random_state=0), load_diabetes),
    "medians": lambda: imported(
        DecisionTreeRegressor(criterion="absolute_error", max_depth=1), load_diabetes
    ),
}


@pytest.mark.parametrize("kind", MODELS)
def test_it_is_the_models_tree(kind):
    model = MODELS[kind]()
    workspace = shown(model)
    for _ in range(2):
        tree = workspace.named(tree_of(workspace))
        assert (text_of(tree), tree.names, tree.edits) == (model.to_text(), model.fitted.names, model.edits)
        assert not workspace.has_work
        workspace.loaded = type(workspace.loaded)()  # as after a visit to another table


def test_the_app_prunes_the_imported_tree_and_not_one_of_its_own():
    X, y = load_wine(return_X_y=True, as_frame=True)
    whole, pruned = (ExtraTreeClassifier(random_state=0, ccp_alpha=alpha).fit(X, y) for alpha in (0, 0.03))
    workspace = shown(explorer.from_sklearn(whole, X, y))
    workspace.set_options("Prune", pruning="cost_complexity", alpha=0.03)
    assert tree_of(workspace).predict(X).tolist() == pruned.predict(X).tolist() != whole.predict(X).tolist()


def test_a_model_without_rows_opens_alone():
    model = pickle.loads(pickle.dumps(edited()))
    assert text_of(shown(model).opened.model) == model.to_text()


def test_a_frame_keeps_its_kinds_when_one_is_changed():
    frame = pd.DataFrame({"zip": ["01", "02"] * 5, "n": range(10), "y": ["a", "NA"] * 5})
    workspace = shown(frame, "y")
    assert (workspace.target, workspace.table.formats["y"].labels) == ("y", ("NA", "a"))
    reread(workspace, kinds={"n": "categorical"})
    assert set(workspace.table.kinds.values()) == {"categorical"}
    assert workspace.table.frame["zip"].tolist() == frame["zip"].tolist()
    assert workspace.table.frame["y"].tolist() == frame["y"].tolist()


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["validated", "bootstrap"])
def test_every_page_opens(kind):
    workspace = shown(MODELS[kind]())
    for page in PAGES:
        assert not open_app(workspace, page).error
