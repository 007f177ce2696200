import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import mutual_info_score
from sklearn.tree import DecisionTreeRegressor

from explorer.evaluate.holdout import Holdout
from explorer.evaluate.study import Study
from explorer.profile.columns import profile_columns
from explorer.profile.gains import column_gains
from explorer.profile.leaks import Leak, find_leaks
from explorer.profile.traps import leak_traps, many_categories_trap, many_classes_trap, rare_class_trap
from explorer.table import as_table, read_table
from explorer.ui.samples import SAMPLES
from tests.benchmarks.tables import make_table

ROWS = 1_000


def customers(share=0.04):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(ROWS, 15))).add_prefix("x")
    frame["risk"] = frame["x0"] + random.normal(size=ROWS)
    frame["churn"] = np.where(frame["risk"] > frame["risk"].quantile(1 - share), "left", "stayed")
    return frame.drop(columns="risk"), frame["risk"], frame["churn"] == "left"


def leaks(frame, target="churn", **options):
    study = Study(as_table(frame), target, **options)
    return find_leaks(study.trainer.data, column_gains(study))


def test_gain_is_the_mutual_information_on_the_training_rows():
    frame = customers(0.3)[0].assign(high=lambda frame: np.where(frame["x0"] > 0, "yes", "no"))
    study = Study(as_table(frame), "churn")
    train = frame.take(study.train.numbers)
    bits = mutual_info_score(train["high"], train["churn"]) / np.log(2)
    assert column_gains(study)["high"] == pytest.approx(bits)


def test_gain_for_a_number_is_the_best_splits_r_squared():
    frame, risk, _ = customers()
    study = Study(as_table(frame.assign(risk=risk)), "risk")
    x, y = frame[["x0"]].take(study.train.numbers), risk.take(study.train.numbers)
    assert column_gains(study)["x0"] == pytest.approx(
        DecisionTreeRegressor(max_depth=1).fit(x, y).score(x, y)
    )


@pytest.mark.parametrize("share", [0.04, 0.5])
def test_columns_that_give_the_answer_away(share):
    frame, risk, left = customers(share)
    codes = np.arange(ROWS) % 3 + 3 * left
    frame = frame.assign(
        score=risk,
        status=[f"s{code}" for code in codes],
        closed=pd.Series(pd.date_range("2024", periods=ROWS)).where(left & (np.arange(ROWS) % 10 > 0)),
        renewal=frame["x1"].where(~left),
    )
    assert leaks(frame) == [
        Leak("score"),
        Leak("status"),
        Leak("closed", True, "left"),
        Leak("renewal", True, "stayed"),
    ]


@pytest.mark.parametrize("share", [0.5, 0.27, 0.04])
@pytest.mark.parametrize("as_number", [False, True])
def test_a_column_that_matches_the_target_in_98_percent_of_rows(share, as_number):
    frame, _, left = customers(share)
    rows = np.arange(ROWS)
    for name, wrong in {"copy": rows % 50 == 0, "hint": rows % 10 == 0}.items():
        frame[name] = (left ^ wrong) * 1.0 if as_number else np.where(left ^ wrong, "gone", "here")
    assert leaks(frame) == [Leak("copy")]


def test_a_numeric_code_for_thirty_classes():
    codes = np.arange(ROWS) % 30
    assert leaks(customers()[0].assign(code=codes, churn=[f"c{code}" for code in codes])) == [Leak("code")]


def test_a_skewed_number_and_its_logarithm():
    frame, risk, _ = customers()
    assert leaks(frame.assign(log_price=risk, price=np.exp(3 * risk)), "price") == [Leak("log_price")]


def test_many_small_categories_and_chance_gaps_are_no_leak():
    frame, _, left = customers()
    random = np.random.default_rng(1)
    frame["name"] = [f"n{number}" for number in range(ROWS)]
    frame["gaps"] = frame["x1"].where(random.random(ROWS) < 0.5)
    frame["seldom"] = frame["x1"].where(~left & (random.random(ROWS) < 0.1))
    assert leaks(frame) == []


def test_the_test_rows_have_no_say():
    frame, risk, _ = customers(0.3)
    frame["score"] = risk
    second = frame.assign(score=-risk, x1=risk)
    options = {"holdout": Holdout("file"), "test_table": as_table(second)}
    assert leaks(frame, **options) == [Leak("score")]
    alone = Study(as_table(frame), "churn", holdout=Holdout(share=0))
    assert column_gains(Study(as_table(frame), "churn", **options)).equals(column_gains(alone))


@pytest.mark.parametrize("sample", SAMPLES.values(), ids=SAMPLES)
def test_the_samples_have_no_traps(sample):
    table = read_table(sample.path)
    study = Study(table, sample.target)
    assert leak_traps(study, column_gains(study)) == []
    assert rare_class_trap(study, {}) is None
    assert many_classes_trap(table, profile_columns(table), sample.target, "auto") is None


def test_costs_mend_a_rare_class():
    study = Study(as_table(customers()[0]), "churn")
    trap = rare_class_trap(study, {})
    assert "“left” is rare: 30 of 750" in trap.text
    assert study.fit(trap.fix.options).settings.costs == (("left", "stayed", 24.0),)
    assert rare_class_trap(study, trap.fix.options) is None


def test_a_class_a_row():
    table = as_table(customers()[0].assign(name=[f"n{number}" for number in range(ROWS)]))
    profiles = profile_columns(table)
    assert many_classes_trap(table, profiles, "name", "auto").fix.target == "churn"
    assert many_classes_trap(table, profiles, "x0", "classification").fix.task == "regression"
    assert many_classes_trap(table, profiles, "x0", "auto") is None


def test_a_column_of_very_many_categories_is_named_and_ignoring_it_helps():
    frame = make_table(12_000, categories=1, levels=2_000)
    study = Study(as_table(frame), "y")
    textbook = {"max_grouped": 10_000}
    assert many_categories_trap(study.fit({})) is None
    trap = many_categories_trap(study.fit(textbook))
    assert trap.fix.ignore == "x0"
    mended = Study(as_table(frame), "y", ignore=["x0"])
    assert many_categories_trap(mended.fit(textbook)) is None
    assert mended.test_outcome(mended.fit({})).error < study.test_outcome(study.fit(textbook)).error - 0.05
