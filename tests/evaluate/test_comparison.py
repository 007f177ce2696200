"""`explorer.compare` against plain loops over `fit` and over scikit-learn."""

import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyClassifier
from sklearn.metrics import accuracy_score, root_mean_squared_error
from sklearn.model_selection import KFold, ShuffleSplit, StratifiedKFold, StratifiedShuffleSplit
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import explorer
from explorer.base.threads import Cancelled, Job
from explorer.evaluate import comparison
from explorer.evaluate.contenders import usual_contenders
from explorer.ui.samples import SAMPLES
from tests.benchmarks.tables import make_table


def sample(title):
    return explorer.read_table(SAMPLES[title].path).frame


def by_hand(frame, target, splitter, predict, metric=accuracy_score):
    """The score of `predict(training rows, test rows)` on each of scikit-learn's partitions."""
    parts = [(frame.iloc[np.sort(a)], frame.iloc[b]) for a, b in splitter.split(frame, frame[target])]
    return [metric(test[target], predict(train, test)) for train, test in parts]


def fitted(target, settings):
    return lambda train, test: explorer.fit(train, target, **settings).predict(test)


@pytest.mark.parametrize(("discretize", "expected"), [("mean", 0.733), ("best_gain", 0.703)])
@pytest.mark.slow
def test_id3_on_iris_with_one_cut_a_column(discretize, expected):
    contenders = {"ID3": {"algorithm": "id3", "discretize": discretize}}
    scores = explorer.compare(sample("Iris"), "species", contenders=contenders, repeats=1000, stratify=False)
    assert scores.shape == (1000, 1)
    assert scores["ID3"].mean() == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize(
    ("options", "splitter"),
    [
        ({"repeats": 4}, StratifiedShuffleSplit(4, test_size=0.25, random_state=3)),
        ({"repeats": 4, "stratify": False, "test_size": 0.4}, ShuffleSplit(4, test_size=0.4, random_state=3)),
        ({"folds": 4}, StratifiedKFold(4, shuffle=True, random_state=3)),
        ({"folds": 4, "stratify": False}, KFold(4, shuffle=True, random_state=3)),
    ],
)
@pytest.mark.slow
def test_bins_and_pruning_are_learned_from_each_training_part_alone(options, splitter):
    frame = sample("Penguins")
    contenders = usual_contenders(False) | {
        "binned": {"discretize": "equal_frequency", "pruning": "reduced_error"},
        "weighted": {"class_weight": "balanced", "pruning": "entropy_loss"},
    }
    scores = explorer.compare(frame, "species", contenders=contenders, seed=3, **options)
    assert list(scores) == list(contenders)
    for name, settings in contenders.items():
        assert scores[name].tolist() == pytest.approx(
            by_hand(frame, "species", splitter, fitted("species", settings))
        )


def test_regression_is_scored_by_rmse_also_on_threads():
    frame = make_table(2_500, columns=10, classes=0, missing=0.05, categories=2)
    contenders = {"shallow": {"max_depth": 3}, "deep": {"pruning": "none"}}
    scores = explorer.compare(frame, "y", contenders=contenders, repeats=11)
    splitter = ShuffleSplit(11, test_size=0.25, random_state=0)
    for name, settings in contenders.items():
        expected = by_hand(frame, "y", splitter, fitted("y", settings), root_mean_squared_error)
        assert scores[name].tolist() == pytest.approx(expected)
    assert scores.attrs == {"metric": "rmse", "test_size": 0.25}


def test_hand_edits_are_replayed_in_every_repeat():
    frame = sample("Iris")
    edited = explorer.fit(frame, "species", max_depth=1).split(0, "sepal width (cm)", threshold=3.0)
    settings = {"max_depth": 1, "edits": edited.edits}
    scores = explorer.compare(
        frame, "species", contenders={"edited": settings, "automatic": {"max_depth": 1}}, repeats=5
    )
    splitter = StratifiedShuffleSplit(5, test_size=0.25, random_state=0)
    assert scores["edited"].tolist() == pytest.approx(
        by_hand(frame, "species", splitter, fitted("species", settings))
    )
    assert scores["edited"].mean() < scores["automatic"].mean()


@pytest.mark.parametrize(
    ("title", "yardstick", "estimator"),
    [
        ("Wine", "sklearn", DecisionTreeClassifier(random_state=0)),
        ("Wine", "baseline", DummyClassifier()),
        ("Diabetes", "sklearn", DecisionTreeRegressor(random_state=0)),
    ],
)
def test_yardsticks(title, yardstick, estimator):
    target = SAMPLES[title].target
    frame = sample(title)
    frame = frame.select_dtypes("number").assign(**{target: frame[target]})

    def predict(train, test):
        return estimator.fit(train.drop(columns=target), train[target]).predict(test.drop(columns=target))

    metric = root_mean_squared_error if title == "Diabetes" else accuracy_score
    scores = explorer.compare(frame, target, contenders={"it": yardstick}, repeats=5, stratify=False)
    expected = by_hand(frame, target, ShuffleSplit(5, test_size=0.25, random_state=0), predict, metric)
    assert scores["it"].tolist() == pytest.approx(expected)


def test_scikit_learn_gets_categories_gaps_and_huge_numbers():
    colour = np.resize(["red", "green", "blue", None], 200)
    frame = pd.DataFrame({"colour": colour, "huge": np.resize([1e300, np.nan, -1e300], 200)})
    frame["y"] = np.where(colour == "green", "yes", "no")
    assert (explorer.compare(frame, "y", contenders={"it": "sklearn"}, repeats=3)["it"] == 1).all()


@pytest.mark.parametrize("title", ["Titanic", "Diabetes"])
@pytest.mark.slow
def test_nothing_beats_the_baseline_on_shuffled_labels(title):
    frame, target = sample(title).drop(columns="name", errors="ignore"), SAMPLES[title].target
    frame[target] = np.random.default_rng(0).permutation(frame[target])
    trees = usual_contenders(title == "Diabetes") | {"cut": {"discretize": "best_gain"}, "sklearn": "sklearn"}
    scores = explorer.compare(frame, target, contenders=trees | {"baseline": "baseline"}, repeats=30)
    for name in trees:
        assert explorer.verdict(scores, name, "baseline").winner != name


def test_groups_are_never_divided():
    """Each person's label is random, so only a tree that has met the person can know it."""
    random = np.random.default_rng(0)
    people = pd.DataFrame({"person": np.arange(200), "y": random.choice(["a", "b"], 200)})
    frame = pd.concat([people.assign(trait=people["person"])] * 6, ignore_index=True)
    frame.loc[:30, "y"] = None
    options = {"contenders": {"CART": {"pruning": "none"}}, "repeats": 20}
    assert explorer.compare(frame, "y", **options)["CART"].mean() > 0.98
    assert explorer.compare(frame, "y", groups="person", **options)["CART"].mean() < 0.6


def test_a_tiny_table_leaves_each_row_out_once():
    scores = explorer.compare(sample("Is it a fish?"), "fish", folds=10)
    assert scores.shape == (5, 3) and list(scores) == ["ID3", "C4.5", "CART"]
    assert scores.attrs["test_size"] == pytest.approx(0.2)


def test_progress_is_reported_and_cancelling_stops_the_work(monkeypatch):
    job, seen, trainer = Job(), [], comparison.Trainer

    def watched(*arguments, **keywords):
        seen.append(job.progress)
        if len(seen) == 21:
            job.cancel()
        return trainer(*arguments, **keywords)

    monkeypatch.setattr(comparison, "Trainer", watched)
    with pytest.raises(Cancelled):
        job.run(lambda: explorer.compare(sample("Iris"), "species", repeats=100))
    assert seen == [None, *(done / 100 for done in range(1, 21))]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"repeats": 0}, "repeats must be"),
        ({"repeats": 1001}, "from 1 to 1,000"),
        ({"repeats": 2.5}, "whole number"),
        ({"folds": 1}, "folds must be"),
        ({"seed": -1}, "seed must be"),
        ({"test_size": 25}, "between 0 and 1"),
        ({"test_size": "half"}, "between 0 and 1"),
        ({"groups": "field"}, "no column named “field”"),
        ({"contenders": {}}, "contenders must be"),
        ({"contenders": ["id3"]}, "contenders must be"),
        ({"contenders": {"a": "forest"}}, "A contender is"),
        ({"contenders": {"a": {"depth": 2}}}, "no setting named “depth”"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(explorer.InputError, match=message):
        explorer.compare(sample("Iris"), "species", **options)
