"""Yardsticks and edited trees on a study's own rows."""

import pytest
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.tree import DecisionTreeClassifier

import explorer
from explorer.evaluate.standings import scikit_learn_standing, standing
from explorer.evaluate.study import Study
from explorer.table import as_table
from explorer.ui.samples import SAMPLES

WINE = explorer.read_table(SAMPLES["Wine"].path).frame


def test_scikit_learn_on_the_same_training_and_test_rows():
    study = Study(as_table(WINE), "cultivar")
    x, y = WINE.drop(columns="cultivar"), WINE["cultivar"]
    train, test = study.train.numbers, study.test.numbers
    tree = DecisionTreeClassifier(random_state=0).fit(x.iloc[train], y.iloc[train])
    found = scikit_learn_standing(study)
    assert found.test.error == pytest.approx(1 - tree.score(x.iloc[test], y.iloc[test]))
    assert (found.train.error, found.n_leaves, found.depth) == (0, tree.get_n_leaves(), tree.get_depth())
    assert found.columns == list(x.columns[tree.feature_importances_ > 0])


def test_without_test_rows_scikit_learn_leaves_each_row_out():
    frame = WINE.iloc[::8]
    study = Study(as_table(frame), "cultivar")
    expected = cross_val_predict(
        DecisionTreeClassifier(random_state=0),
        frame.drop(columns="cultivar"),
        study.train.target,
        cv=LeaveOneOut(),
    )
    assert scikit_learn_standing(study).test.predicted.tolist() == expected.tolist()


def test_columns_are_listed_from_the_root_down():
    study = Study(explorer.read_table(SAMPLES["Weather"].path), "play")
    assert standing(study, study.fit({"algorithm": "id3"})).columns == ["outlook", "windy", "humidity"]
    assert standing(study, study.baseline).columns == []
