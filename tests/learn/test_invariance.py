"""What must not change a tree: the order of rows, the test rows, threads and earlier fits."""

import numpy as np
import pandas as pd
import pytest

import explorer
from explorer.base import threads
from explorer.evaluate.holdout import Holdout
from explorer.evaluate.study import Study
from explorer.learn import grower
from explorer.settings import CHOICES, choices
from explorer.table import as_table
from tests.learn.tables import assert_same_tree, random_table

SETTINGS = [
    *(("three classes", {"algorithm": name}) for name in CHOICES["algorithm"]),
    *(("two classes", {"pruning": name, "class_weight": "balanced"}) for name in CHOICES["pruning"]),
    *(("three classes", {"discretize": name, "missing": "fractional"}) for name in CHOICES["discretize"]),
    *(("number", {"pruning": name, "missing": "fractional"}) for name in choices("pruning", regression=True)),
    ("number", {"categories": "one_vs_rest", "prefer_smaller": True}),
]


@pytest.mark.parametrize(("target", "settings"), SETTINGS, ids=str)
@pytest.mark.slow
def test_row_order_does_not_matter(target, settings):
    frame = random_table(1, target, gaps=0.1, n_rows=250)
    trees = [
        explorer.fit(rows, "y", **settings).tree for rows in (frame, frame.sample(frac=1, random_state=0))
    ]
    assert len(trees[0]) > 1
    assert_same_tree(*trees)


@pytest.mark.parametrize(("target", "settings"), SETTINGS, ids=str)
@pytest.mark.slow
def test_changing_the_test_rows_never_changes_the_tree(target, settings):
    frame, holdout = random_table(2, target, gaps=0.1, n_rows=250), Holdout(stratify=False)
    study = Study(as_table(frame), "y", holdout=holdout)
    other = random_table(3, target, gaps=0.4, n_rows=250)
    other = other.assign(size=other["size"] * 100, count=other["count"] + 0.5, colour="amber")
    tested = pd.Series(frame.index.isin(study.test.numbers))
    changed = Study(as_table(frame.mask(tested, other, axis=0)), "y", holdout=holdout)
    assert not np.array_equal(changed.test.target, study.test.target)
    assert_same_tree(study.fit(settings).tree, changed.fit(settings).tree)


@pytest.mark.parametrize(
    ("target", "settings"),
    [
        ("two classes", {}),
        ("three classes", {"algorithm": "c45"}),
        ("number", {"missing": "fractional", "pruning": "none", "max_depth": 6}),
    ],
    ids=str,
)
def test_threads_do_not_change_the_tree(target, settings, monkeypatch):
    frame, trees = random_table(4, target, gaps=0.05, n_rows=48_000), []
    frame["noise"] = np.random.default_rng(0).random(len(frame))  # or equal rows would merge into a few
    asked = set()
    monkeypatch.setattr(grower, "work_off", lambda *task: asked.add(task[-1]) or threads.work_off(*task))
    for n_threads in (1, 8):
        monkeypatch.setattr(threads, "N_THREADS", n_threads)
        monkeypatch.setattr(grower, "N_THREADS", n_threads)
        trees.append(explorer.fit(frame, "y", **settings).tree)
        assert max(asked) == n_threads
    assert_same_tree(*trees)


def test_what_a_study_remembers_does_not_change_a_later_tree():
    table = as_table(random_table(5, "two classes", gaps=0.1, n_rows=200))
    study = Study(table, "y")
    for pruning in CHOICES["pruning"]:
        for more in ({}, {"seed": 7}, {"min_gain": 0.02}, {"prefer_smaller": True, "validation_size": 0.4}):
            options = {"pruning": pruning, **more}
            assert_same_tree(study.fit(options).tree, Study(table, "y").fit(options).tree)
