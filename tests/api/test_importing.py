import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris
from sklearn.ensemble import GradientBoostingRegressor, RandomForestClassifier, RandomForestRegressor
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor, ExtraTreeClassifier

import explorer

MAKERS = {
    "classifier": lambda seed: DecisionTreeClassifier(max_depth=6, random_state=seed),
    "weighted": lambda seed: DecisionTreeClassifier(
        max_depth=4, class_weight={0: 1.3, 1: 2.7, 2: 1}, random_state=seed
    ),
    "best first": lambda seed: DecisionTreeClassifier(
        max_leaf_nodes=9, criterion="entropy", random_state=seed
    ),
    "extra": lambda seed: ExtraTreeClassifier(random_state=seed),
    "forest": lambda seed: RandomForestClassifier(1, max_depth=5, random_state=seed),
    "regressor": lambda seed: DecisionTreeRegressor(min_samples_leaf=3, random_state=seed),
    "regression forest": lambda seed: RandomForestRegressor(1, max_depth=5, random_state=seed),
}


def on_the_thresholds(tree, X, random):
    """Rows with a value at a threshold, or at the doubles and singles around it, or with none."""
    rows = []
    for column, threshold in zip(tree.feature, tree.threshold, strict=True):
        if column >= 0 and np.isfinite(threshold):
            singles = [
                float(np.nextafter(np.float32(threshold), np.float32(to)))
                for to in (-np.inf, threshold, np.inf)
            ]
            middles = [threshold, *singles, sum(singles[:2]) / 2, sum(singles[1:]) / 2]
            for value in [np.nan, *middles, *np.nextafter(middles, np.inf), *np.nextafter(middles, -np.inf)]:
                rows.append(X[random.integers(len(X), size=8)])
                rows[-1][:, column] = value
    return np.vstack([X, *rows])


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("kind", MAKERS)
@pytest.mark.slow
def test_it_predicts_exactly_as_the_original(kind, seed, tmp_path):
    random = np.random.default_rng(seed)
    X = (random.normal(size=(150, 4)) * [1, 1e-3, 1e6, 3]).round(4)
    signal = X[:, 0] + X[:, 3] / 3 + random.normal(size=150)
    y = signal if "regress" in kind else np.digitize(signal, [-0.5, 0.7])
    X[random.random(X.shape) < 0.15 * (seed % 2)] = np.nan
    fitted = MAKERS[kind](seed).fit(X, y)
    fitted = getattr(fitted, "estimators_", [fitted])[0]
    explorer.from_sklearn(fitted, X, y).save(tmp_path / "t.json")
    cases = on_the_thresholds(fitted.tree_, X, random)
    for model in (explorer.from_sklearn(fitted, X, y), explorer.load(tmp_path / "t.json")):
        assert model.n_leaves == fitted.get_n_leaves()
        for rows in (cases, cases.astype(np.float32)):
            assert model.predict(rows).tolist() == fitted.predict(rows).tolist()
        if "regress" not in kind:
            assert model.predict_proba(cases).to_numpy() == pytest.approx(fitted.predict_proba(cases))


@pytest.fixture(scope="module")
def iris():
    X, y = load_iris(return_X_y=True, as_frame=True)
    y = y.map(dict(enumerate(["setosa", "versicolor", "virginica"])))
    return DecisionTreeClassifier(random_state=0).fit(X, y), X, y


def test_it_can_be_scored_pruned_edited_and_exported(iris):
    fitted, X, y = iris
    model = explorer.from_sklearn(*iris)
    assert model.split_scores(0)["gini"].min() == pytest.approx(1 / 3)
    pruned = explorer.from_sklearn(*iris, pruning="cost_complexity", alpha=0.02)
    theirs = DecisionTreeClassifier(random_state=0, ccp_alpha=0.02).fit(X, y)
    assert pruned.predict(X).tolist() == theirs.predict(X).tolist()
    assert pruned.unpruned.to_text() == model.to_text() == model.split(2, X.columns[0]).undo().to_text()
    assert explorer.from_sklearn(*iris, max_leaves=3).n_leaves == 3
    assert model.make_leaf(2).n_leaves == 2
    module = {}
    exec(model.to_python(), module)
    assert [module["predict"](row) for row in X.to_dict("records")] == fitted.predict(X).tolist()


def test_times_in_nanoseconds_stay_a_column_of_numbers():
    times = 1_700_000_000 * 10**9 + np.arange(40) // 2 * 10**15 + np.arange(40) % 2
    X, y = pd.DataFrame({"time": times, "z": np.arange(40) % 3}), np.arange(40) // 10
    fitted = DecisionTreeClassifier().fit(X, y)
    assert explorer.from_sklearn(fitted, X, y).predict(X).tolist() == y.tolist()


def test_anything_else_is_refused_by_name(iris):
    fitted, X, y = iris
    for arguments, message in [
        ((RandomForestClassifier(2).fit(X, y), X, y), "RandomForestClassifier .* estimators_"),
        ((LinearRegression(), X, y), "LinearRegression"),
        ((DecisionTreeRegressor(), X, y), "not fitted"),
        ((DecisionTreeRegressor().fit(X, X), X, X), "4 targets"),
        ((make_pipeline(DecisionTreeClassifier()).fit(X, y), X, y), "Pipeline .* last step"),
        ((DecisionTreeClassifier(max_depth=2).fit(X[::2], y[::2]), X, y), "not the rows"),
        (
            (
                GradientBoostingRegressor(n_estimators=1).fit(X, X.sum(axis=1)).estimators_[0, 0],
                X,
                X.sum(axis=1),
            ),
            "residuals",
        ),
        ((fitted, X.iloc[:, ::-1], y), "same order"),
        ((fitted, X, pd.Series(np.roll(y, 50))), "not the rows"),
    ]:
        with pytest.raises(explorer.InputError, match=message):
            explorer.from_sklearn(*arguments)


def test_a_bootstrapped_regressor_opens_with_its_table_and_no_other(tmp_path):
    X, y = load_iris(return_X_y=True, as_frame=True)
    y = X.pop("petal width (cm)")
    theirs = RandomForestRegressor(1, max_depth=4, random_state=0).fit(X, y).estimators_[0]
    explorer.from_sklearn(theirs, X, y).save(tmp_path / "tree.json")
    loaded = explorer.load(tmp_path / "tree.json", X.join(y))
    expected = theirs.predict(X.to_numpy())
    assert loaded.predict(X) == pytest.approx(expected)
    assert loaded.make_leaf(0).undo().predict(X) == pytest.approx(expected)
    assert loaded.split_scores(0)["chosen"].sum() == 1
    with pytest.raises(explorer.InputError, match="did not learn from this table"):
        explorer.load(tmp_path / "tree.json", X.join(y.mask(y.index == 70, 1.0)))
