from dataclasses import fields

import numpy as np
import pandas as pd
import pytest
from sklearn import config_context
from sklearn.compose import make_column_transformer
from sklearn.model_selection import GridSearchCV, GroupKFold, KFold, cross_val_predict, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from sklearn.utils.estimator_checks import parametrize_with_checks

import explorer
from explorer.settings import Settings
from explorer.ui.samples import SAMPLES
from tests.data.test_division import customers


@parametrize_with_checks([explorer.TreeClassifier(), explorer.TreeRegressor()])
@pytest.mark.slow
def test_scikit_learns_own_checks(estimator, check, monkeypatch):
    monkeypatch.setenv("SCIPY_ARRAY_API", "1")  # without it, the array API check skips
    check(estimator)


def test_every_setting_is_a_parameter():
    assert {field.name for field in fields(Settings)} <= explorer.TreeClassifier().get_params().keys()


@pytest.fixture(scope="module")
def titanic():
    frame = pd.read_csv(SAMPLES["Titanic"].path)
    return frame.drop(columns="outcome"), frame["outcome"]


@pytest.mark.parametrize("as_array", [False, True])
def test_raw_categories_and_gaps_give_the_tree_of_fit(titanic, as_array):
    X, y = titanic
    rows = X.to_numpy() if as_array else X
    estimator = explorer.TreeClassifier(algorithm="c45").fit(rows, y)
    model = explorer.fit(X.assign(outcome=y), "outcome", algorithm="c45")
    assert estimator.predict(rows).tolist() == model.predict(X).tolist()
    assert estimator.predict_proba(rows) == pytest.approx(model.predict_proba(X).to_numpy())
    assert estimator.feature_importances_ == pytest.approx(
        model.importance().reindex(X.columns, fill_value=0)
    )


def test_groups_reach_the_folds():
    frame = customers(1)
    X, y = frame[["plan", "age", "income"]], frame["left"]
    assert explorer.TreeClassifier().fit(X, y).model_.n_leaves > 40
    assert explorer.TreeClassifier().fit(X, y, groups=frame["customer_id"]).model_.n_leaves <= 4


def test_whole_number_weights_do_not_put_a_row_on_both_sides_of_a_fold():
    random = np.random.default_rng(0)
    X, y = random.random((300, 3)), random.integers(2, size=300)
    assert explorer.TreeClassifier().fit(X, y, sample_weight=np.full(300, 10)).model_.n_leaves <= 4


@pytest.mark.slow
def test_pipelines_and_searches_run_in_other_processes(titanic):
    pipeline = make_pipeline(FunctionTransformer(), explorer.TreeClassifier())
    search = GridSearchCV(
        pipeline, {"treeclassifier__max_leaves": [1, 4]}, cv=KFold(3, shuffle=True, random_state=0), n_jobs=2
    ).fit(*titanic)
    assert search.best_estimator_[-1].model_.n_leaves == 4
    diabetes = pd.read_csv(SAMPLES["Diabetes"].path)
    scores = cross_val_score(
        explorer.TreeRegressor(), diabetes.drop(columns="progression"), diabetes["progression"], n_jobs=2
    )
    assert scores.mean() > 0.2


def test_a_fold_with_a_constant_target_predicts_that_value():
    X, y = np.arange(12.0).reshape(-1, 1), np.array([0] * 8 + [1] * 4)
    for estimator in (explorer.TreeClassifier(), explorer.TreeRegressor()):
        assert cross_val_predict(estimator, X, y, cv=KFold(3))[8:].tolist() == [0] * 4
    weighted = explorer.TreeClassifier().fit(X, y, sample_weight=y)
    assert weighted.model_ is None
    assert weighted.predict_proba(X[:1]).tolist() == [[0, 1]]


def test_class_weights_may_name_a_class_that_a_fold_lacks():
    X, y = np.zeros((3, 1)), ["a", "a", "b"]
    weighted = explorer.TreeClassifier(class_weight={"a": 1, "b": 5, "c": 9}).fit(X, y)
    assert weighted.predict(X).tolist() == ["b"] * 3
    with pytest.raises(explorer.InputError, match="not a class"):
        explorer.TreeClassifier(class_weight={"a": 1, "B": 5}).fit(X, y)


def test_true_and_false_can_be_regressed_on():
    X, y = np.zeros((4, 1)), np.array([True, False, False, False])
    imported = explorer.from_sklearn(DecisionTreeRegressor().fit(X, y), X, y)
    assert explorer.TreeRegressor().fit(X, y).predict(X)[0] == imported.predict(X)[0] == 0.25


def test_a_column_transformers_sparse_output_is_taken(titanic):
    X, y = titanic
    encoder = make_column_transformer((OneHotEncoder(), ["sex", "class"]), sparse_threshold=1)
    ours = make_pipeline(encoder, explorer.TreeClassifier(pruning="none")).fit(X, y)
    rows = encoder.transform(X)
    theirs = DecisionTreeClassifier().fit(rows, y)
    assert ours.predict(X).tolist() == theirs.predict(rows).tolist()
    assert explorer.from_sklearn(theirs, rows, y).predict(rows).tolist() == ours.predict(X).tolist()


def test_metadata_routing_brings_groups_to_the_search_and_the_tree():
    frame = customers(1)
    with config_context(enable_metadata_routing=True):
        tree = explorer.TreeClassifier().set_fit_request(groups=True)
        search = GridSearchCV(make_pipeline(tree), {"treeclassifier__seed": np.arange(1)}, cv=GroupKFold(2))
        search.fit(frame[["plan", "age", "income"]], frame["left"], groups=frame["customer_id"])
    assert search.best_estimator_[-1].model_.n_leaves <= 4


def test_costs_may_name_a_class_that_a_fold_lacks():
    X = np.arange(90.0)[:, None] % 2
    y = np.where(np.arange(90) % 6 == 1, "b", "a")
    y[0] = "c"
    tree = explorer.TreeClassifier(costs={("b", "a"): 5, ("c", "a"): 2}, positive="c", pruning="none")
    with pytest.warns(UserWarning, match="y has no “c”"):
        predicted = cross_val_predict(tree, X, y, cv=KFold(3))
    assert predicted.tolist() == np.where(X[:, 0] == 1, "b", "a").tolist()
