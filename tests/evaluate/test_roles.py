"""Counts, survey weights, seasons and the choice of rows, from the table to the figures."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import metrics as sk

import explorer
from explorer.data.roles import Roles, RowCondition
from explorer.evaluate import metrics
from explorer.evaluate.difference import disagreement
from explorer.evaluate.holdout import Holdout
from explorer.evaluate.study import Study
from explorer.export.rules import to_text
from explorer.settings import ALGORITHMS, choices
from explorer.storage.exploration import after_recount, exploration_of
from explorer.storage.restore import reopen
from explorer.storage.saved import read_saved, to_json
from explorer.table import as_table


def people(n=600, seed=0):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "area": random.choice(list("abcd"), n),
            "age": random.integers(2, 7, n) * 10,
            "w": random.lognormal(size=n).round(2) + 0.01,
        }
    )
    chance = 0.15 + 0.4 * (frame["area"] == "a") + 0.3 * (frame["age"] > 40)
    return frame.assign(y=np.where(random.random(n) < chance, "yes", "no"))


def counted(scale=1):
    counts = people().groupby(["area", "age", "y"]).size().rename("n") * scale
    return counts.reset_index()


def repeated(frame):
    return frame.loc[frame.index.repeat(frame["n"])].drop(columns="n").reset_index(drop=True)


@pytest.mark.parametrize("pruning", [None, *choices("pruning", regression=False)])
@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.slow
def test_counts_give_the_tree_and_the_test_error_of_the_repeated_rows(algorithm, pruning):
    options = {"algorithm": algorithm, "pruning": pruning}
    one, other = Study(counted(), "y", roles=Roles(frequency="n")), Study(repeated(counted()), "y")
    assert to_text(one.fit(options)) == to_text(other.fit(options))
    assert (one.train.count, one.test.count) == (450, 150)
    assert one.test_outcome(one.fit(options)).error == other.test_outcome(other.fit(options)).error


def test_large_counts_are_divided_without_being_repeated():
    frame = counted(scale=10**6)
    study = Study(frame, "y", roles=Roles(frequency="n"))
    assert study.n_rows == 600 * 10**6
    assert len(study.train) + len(study.test) == 40 * len(frame)
    assert np.bincount(study.test.numbers, study.test.frequency) / frame["n"].to_numpy() == pytest.approx(
        0.25, abs=0.01
    )
    model = study.fit({})
    assert model.tree.rows[0] == study.train.count
    best = frame.groupby(["area", "age"])["n"].agg(lambda n: n.sum() - n.max()).sum() / study.n_rows
    estimate = metrics.error_estimate(study.test_outcome(model))
    assert (estimate.low, estimate.high) == pytest.approx((best, best), abs=0.001)
    assert explorer.compare(frame, "y", frequency="n", repeats=3)["CART"].mean() == pytest.approx(
        1 - best, abs=0.001
    )


def test_every_test_figure_is_weighted_as_scikit_learn_weighs_it():
    frame = people()
    study = Study(frame, "y", roles=Roles(weights="w"))
    model, test = study.fit({}), frame.iloc[study.test.numbers]
    found, pair, weights = study.test_outcome(model), (test["y"], model.predict(test)), test["w"]
    assert found.error == pytest.approx(1 - sk.accuracy_score(*pair, sample_weight=weights))
    assert metrics.confusion(found) / 150 == pytest.approx(
        sk.confusion_matrix(*pair, sample_weight=weights, normalize="all")
    )
    chances = model.predict_proba(test)["yes"]
    assert metrics.roc(found, 1).area == pytest.approx(
        sk.roc_auc_score(test["y"], chances, sample_weight=weights)
    )
    effective = weights.sum() ** 2 / (weights**2).sum()
    interval = stats.binomtest(round(found.error * effective), round(effective)).proportion_ci(
        method="wilson"
    )
    assert found.effective_rows == pytest.approx(effective)
    assert metrics.error_estimate(found)[1:] == pytest.approx(tuple(interval), abs=0.01)


@pytest.mark.parametrize("pruning", ["cost_complexity", "reduced_error", "validation_stop"])
def test_pruning_judges_under_the_weights(pruning):
    """Unweighted, `x` says nothing; the rows that weigh most follow it."""
    frame = pd.DataFrame({"x": [0, 1, 0, 1] * 100, "y": list("abba") * 100, "w": [9, 9, 1, 1] * 100})
    assert explorer.fit(frame, "y", weights="w", pruning=pruning).n_leaves == 2


@pytest.mark.parametrize(
    ("weights", "message"), [(-1.0, "negative"), (np.nan, "missing"), (0.0, "0 in every row")]
)
def test_bad_weights_are_named(weights, message):
    with pytest.raises(explorer.InputError, match=message):
        explorer.fit(people().assign(w=weights), "y", weights="w")


def seasons():
    days = pd.Series(pd.date_range("2020-01-01", periods=1_000))
    price = 100 + 50 * days.dt.month.isin([6, 7, 8]) + np.random.default_rng(0).normal(0, 3, 1_000)
    return pd.DataFrame({"day": days, "day_number": np.arange(1_000) / 365, "price": price})


def test_with_the_latest_rows_seasons_replace_the_date():
    latest = Holdout("latest", column="day")
    study = Study(seasons(), "price", holdout=latest)
    assert [column.name for column in study.schema.columns] == ["day (month)", "day (weekday)"]
    assert study.test_outcome(study.fit({})).error < 4
    plain = Study(seasons(), "price", holdout=latest, roles=Roles(date_parts=False))
    assert plain.test_outcome(plain.fit({})).error > 20
    model = explorer.fit(seasons(), "price", order_by="day")
    assert model.predict(pd.DataFrame({"day": [pd.Timestamp("2031-07-04")]})) == pytest.approx([150], abs=2)


def test_rows_are_left_out_by_condition_or_by_number():
    frame = people()
    conditions = (RowCondition("area", ("a",)), RowCondition("age", low=50.0))
    study = Study(
        frame, "y", holdout=Holdout(share=0.0), roles=Roles(left_out=conditions, picked_out=(3, 4, 5))
    )
    kept = frame.drop([3, 4, 5]).query("area != 'a' and age < 50")
    assert study.train.numbers.tolist() == kept.index.tolist()
    assert to_text(study.fit({})) == explorer.fit(kept, "y").to_text()


def test_a_class_that_is_left_out_is_no_class():
    study = Study(people(), "area", roles=Roles(left_out=(RowCondition("area", ("a", "b")),)))
    assert study.schema.labels == ("c", "d")


def test_validation_rows_come_from_a_column():
    frame = people().assign(part=["grow", "grow", "check"] * 200)
    study = Study(
        frame, "y", holdout=Holdout(share=0.0), roles=Roles(validation=RowCondition("part", ("check",)))
    )
    grow, check = (frame[frame["part"] == part].drop(columns="part") for part in ("grow", "check"))
    expected = explorer.fit(grow, "y", pruning="reduced_error", validation=check)
    assert to_text(study.fit({"pruning": "reduced_error"})) == expected.to_text()


def test_a_recount_keeps_the_splits_and_takes_its_figures_from_all_rows():
    frame = people()
    study = Study(frame, "y")
    model = study.fit({})
    again = study.recounted(model)
    leaves = model.apply(frame)
    assert again.is_recounted and again.apply(frame).tolist() == leaves.tolist()
    rates = (frame["y"] == "yes").groupby(leaves).mean()
    assert again.tree.outputs[rates.index, 1] == pytest.approx(rates.to_numpy())
    in_python = explorer.fit(frame.iloc[study.train.numbers], "y").recount(frame)
    assert in_python.to_text() == to_text(again)


@pytest.mark.parametrize(
    ("frame", "target", "holdout", "roles"),
    [
        (counted(), "y", Holdout(), Roles(frequency="n")),
        (counted(10**4), "y", Holdout(), Roles(frequency="n")),
        (
            people(),
            "y",
            Holdout(),
            Roles(weights="w", left_out=(RowCondition("area", ("b",)),), picked_out=(1,)),
        ),
        (people(), "age", Holdout(), Roles(weights="w", validation=RowCondition("area", ("b",)))),
        (seasons(), "price", Holdout("latest", column="day"), Roles()),
    ],
)
def test_roles_are_saved(frame, target, holdout, roles):
    content = frame.to_csv(index=False).encode()
    study = Study(explorer.read_table(content), target, holdout=holdout, roles=roles)
    model, found = study.fit({}), exploration_of(study, "t.csv")
    again = reopen(read_saved(to_json(model, found).encode()), content, "t.csv")
    assert to_text(again.model) == to_text(model)
    assert again.study.test_outcome(again.model).error == study.test_outcome(model).error
    if roles.validation is None:
        whole = study.recounted(model)
        again = reopen(read_saved(to_json(whole, after_recount(found)).encode()), content, "t.csv")
        assert to_text(again.model) == to_text(whole)


def test_a_test_file_needs_only_the_columns_in_use():
    frame = people()
    second = as_table(frame[["area", "y"]].tail(100))
    study = Study(frame.head(500), "y", "auto", ["age"], Holdout("file"), second, Roles(weights="w"))
    model = study.fit({})
    assert study.test_outcome(model).error == (model.predict(second) != frame["y"].tail(100)).mean()


@pytest.mark.parametrize("scale", [1, 1_000])
def test_two_trees_disagree_on_people_and_not_on_lines(scale):
    study = Study(counted(scale), "y", roles=Roles(frequency="n"))
    models = {"tree": study.fit({}), "guess": study.baseline}
    found = disagreement(study, models)
    tree, guess = (study.test_outcome(model).error for model in models.values())
    assert found.n_tested == pytest.approx(150 * scale, rel=0.01)
    assert found.n_differing == sum(found.wins)
    assert (found.wins[0] - found.wins[1]) / found.n_tested == pytest.approx(guess - tree)
    assert found.rows.index.is_unique
