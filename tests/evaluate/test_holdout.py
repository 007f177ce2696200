"""The four ways to choose test rows."""

import numpy as np
import pandas as pd
import pytest

from explorer.base.errors import InputError
from explorer.evaluate.holdout import Holdout
from explorer.evaluate.study import Study
from explorer.table import as_table


def visits(rows=400):
    random = np.random.default_rng(0)
    return pd.DataFrame(
        {
            "day": np.datetime64("2024-01-01", "us") + random.integers(40, size=rows).astype("m8[D]"),
            "customer": [f"c{number}" for number in random.integers(40, size=rows)],
            "spend": random.normal(size=rows),
            "left": np.where(np.arange(rows) % 10 == 0, "yes", "no"),
        }
    )


def parts(frame, second=None, **holdout):
    study = Study(as_table(frame), "left", holdout=Holdout(**holdout), test_table=second)
    assert not set(study.train.numbers) & set(study.test.numbers)
    assert len(study.train) + len(study.test) == study.table.frame["left"].count()
    return study.table.frame.take(study.train.numbers), study.table.frame.take(study.test.numbers)


def test_by_default_a_random_quarter_keeps_the_class_shares():
    for seed in range(5):
        assert parts(visits(), seed=seed)[1]["left"].value_counts().to_dict() == {"no": 90, "yes": 10}


def test_without_stratifying_the_shares_vary():
    assert len({(parts(visits(), seed=s, stratify=False)[1]["left"] == "yes").sum() for s in range(5)}) > 1


def test_the_seed_decides_the_rows():
    first, again, other = (list(parts(visits(), seed=seed)[1].index) for seed in (1, 1, 2))
    assert first == again != other


def test_a_small_table_has_test_rows_only_on_request():
    assert len(parts(visits(20))[1]) == 0
    assert len(parts(visits(20), share=0.5)[1]) == 10


def test_rows_without_a_target_are_in_neither_part():
    frame = visits()
    frame.loc[:39, "left"] = None
    train, test = parts(frame)
    assert (len(train), len(test)) == (270, 90)


def test_the_latest_rows_all_come_after_the_training_rows():
    frame = visits()
    frame.loc[:9, "day"] = pd.NaT
    train, test = parts(frame, method="latest", column="day")
    assert train["day"].max() < test["day"].min()
    assert train["day"].isna().sum() == 10
    assert len(test) == pytest.approx(100, abs=15)


def test_a_last_day_that_holds_most_rows_is_the_test_part():
    frame = visits()
    frame.loc[100:, "day"] = pd.Timestamp("2025-01-01")
    assert list(parts(frame, method="latest", column="day")[1].index) == list(range(100, 400))


def test_no_group_is_on_both_sides():
    frame = visits()
    frame.loc[:9, "customer"] = None
    for seed in range(5):
        train, test = parts(frame, method="groups", column="customer", seed=seed)
        assert not set(train["customer"]) & set(test["customer"])
        assert (test["customer"].nunique(), train["customer"].isna().sum()) == (10, 10)


def test_a_second_file_is_the_test_part():
    second = visits(50).assign(spend=99.0)
    train, test = parts(visits(), as_table(second), method="file")
    assert (len(train), list(test["spend"])) == (400, [99.0] * 50)


@pytest.mark.parametrize(
    ("holdout", "message"),
    [
        ({"method": "latest"}, "Choose the column"),
        ({"method": "latest", "column": "customer"}, "two different dates"),
        ({"method": "groups", "column": "shop"}, "two groups"),
        ({"method": "latest", "column": "day", "share": 1.5}, "share of test rows"),
        ({"method": "oldest"}, "one of"),
    ],
)
def test_refusals(holdout, message):
    with pytest.raises(InputError, match=message):
        parts(visits().assign(shop="one"), **holdout)
