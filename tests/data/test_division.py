"""One way of dividing rows serves every check."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import explorer
from explorer.data.dependence import by_default, by_groups, by_time
from explorer.data.division import Division
from explorer.evaluate.holdout import Holdout
from explorer.evaluate.metrics import beyond_noise, error_estimate
from explorer.evaluate.outcome import design_effect
from explorer.evaluate.search import find_good_tree
from explorer.evaluate.stability import resampled_splits
from explorer.evaluate.study import Study
from explorer.table import as_table


def customers(seed, n=300, signal=True, ids=str):
    """Twelve rows each. Only `plan` matters, so the best error is 25%; age and income tell who it is."""
    random = np.random.default_rng(seed)
    plan = random.choice(["basic", "plus"], n)
    people = pd.DataFrame(
        {
            "customer_id": [ids(1_000 * seed + i) for i in range(n)],
            "plan": plan,
            "age": random.normal(40, 10, n),
            "income": random.normal(50, 10, n),
            "left": random.random(n) < (np.where(plan == "basic", 0.75, 0.25) if signal else 0.5),
        }
    )
    rows = people.loc[people.index.repeat(12)].reset_index(drop=True)
    return rows.assign(month=rows.index % 12)


@pytest.mark.parametrize("ids", [str, int])
@pytest.mark.slow
def test_a_repeated_identifier_is_kept_whole_by_default(ids):
    known, new = customers(1, ids=ids), customers(2, 3_000, ids=ids)
    model = explorer.fit(known, "left")
    assert "groups='customer_id'" in repr(model)
    assert model.n_leaves <= 4
    assert (model.predict(new) != new["left"]).mean() < 0.29
    study = Study(as_table(known), "left")
    assert study.grouped_by_default == "customer_id"
    assert study.test_outcome(study.fit({})).error > 0.15
    assert explorer.compare(known, "left", repeats=10).mean().max() < 0.8


def test_the_default_grouping_can_be_undone():
    known = customers(1)
    assert explorer.fit(known, "left", groups=False, ignore="customer_id").n_leaves > 40
    assert explorer.compare(known, "left", repeats=2, groups=False)["CART"].min() > 0.95
    assert Study(as_table(known), "left", holdout=Holdout().ungrouped()).division.method == "random"


def test_noise_scores_as_noise_without_test_rows():
    study = Study(as_table(customers(3, signal=False)), "left", holdout=Holdout(share=0.0))
    assert study.test_outcome(study.fit({"pruning": "none"})).error > 0.4


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"store_id": 5}, None),
        ({"patient_id": 600}, None),
        ({"postcode": 100}, None),
        ({"patient_id": 100}, "patient_id"),
        ({"order_id": 300, "customerID": 100}, "customerID"),
    ],
)
def test_which_column_groups_by_default(columns, expected):
    frame = pd.DataFrame({name: np.arange(600) % n for name, n in columns.items()}).assign(y=[0, 1] * 300)
    assert by_default(as_table(frame), "y").column == expected


@pytest.mark.parametrize("method", ["groups", "latest"])
@pytest.mark.slow
def test_no_check_mixes_a_group_or_learns_from_the_future(method, monkeypatch):
    frame, seen = customers(4, 60), []
    column = "customer_id" if method == "groups" else "month"
    for name, original in (("splits", Division.splits), ("folds", Division.folds)):

        def spy(*arguments, original=original, name=name):
            assert arguments[0].column == column
            partitions = list(original(*arguments))
            seen.extend((arguments[0].codes[learn], arguments[0].codes[held]) for learn, held in partitions)
            return iter(partitions) if name == "splits" else partitions

        monkeypatch.setattr(Division, name, spy)
    study = Study(as_table(frame), "left", holdout=Holdout(method, column=column))
    keyword = {"groups" if method == "groups" else "order_by": column}
    for check in (
        lambda: study.fit({}),
        lambda: study.fit({"pruning": "reduced_error"}),
        lambda: study.test_folds,
        lambda: find_good_tree(study),
        lambda: explorer.compare(frame, "left", repeats=3, **keyword),
        lambda: explorer.compare(frame, "left", folds=3, **keyword),
        lambda: explorer.fit(frame, "left", **keyword),
    ):
        seen.clear()
        check()
        assert seen
        for learn, held in seen:
            if len(set(learn) | set(held)) > 1:
                assert learn.max() < held.min() if method == "latest" else not set(learn) & set(held)


def test_folds_of_groups_hold_out_every_row_but_the_blank_ones():
    division = by_groups(as_table(pd.DataFrame({"shop": [*"aabbccdd", None]})), "shop")
    held = np.concatenate([held for _, held in division.folds(np.arange(9), 10, 0)])
    assert sorted(held) == list(range(8))


def test_folds_by_time_cut_up_the_later_half():
    division = by_time(as_table(pd.DataFrame({"t": np.arange(100)[::-1]})), "t")
    folds = division.folds(np.arange(100), 5, 0)
    assert [(len(learn), len(held)) for learn, held in folds] == [(50 + 10 * i, 10) for i in range(5)]


def test_two_years_are_enough_though_one_is_left_to_prune_on():
    frame = customers(5, 40).assign(year=[2023, 2024] * 240).drop(columns="customer_id")
    study = Study(as_table(frame), "left", holdout=Holdout("latest", column="year"))
    assert (len(study.test), study.missed_share) == (240, True)
    assert study.fit({}).n_leaves > 1


def test_ties_that_leave_few_test_rows_are_noticed():
    frame = pd.DataFrame(
        {"year": [2020] * 300 + [2021] * 297 + [2022] * 3, "y": [0, 1] * 300, "t": range(600)}
    )
    assert Study(as_table(frame), "y", holdout=Holdout("latest", column="year")).missed_share
    assert not Study(as_table(frame), "y", holdout=Holdout("latest", column="t")).missed_share


def test_stability_resamples_whole_groups():
    study = Study(as_table(customers(6, 60, signal=False)), "left")
    scores = study.fit({}).scores_at(0)
    by_row, by_group = (
        resampled_splits(scores, 60, division)["cut"].nunique()
        for division in (Division(), study.trainer.division)
    )
    assert by_group > 1.5 * by_row


def test_one_way_only():
    with pytest.raises(explorer.InputError, match="not both"):
        explorer.fit(customers(1, 30), "left", groups="customer_id", order_by="month")


def test_an_interval_counts_customers_and_not_their_repeated_rows():
    study = Study(customers(2), "left")
    found = study.test_outcome(study.fit({}))
    n_wrong = round(found.error * 75)
    by_customer = stats.binomtest(n_wrong, 75).proportion_ci(method="wilson")
    assert error_estimate(found)[1:] == pytest.approx(tuple(by_customer), abs=0.002)
    assert design_effect(study.fit({})) == pytest.approx(12, rel=0.01)


def test_one_customer_is_within_noise_however_many_rows_they_have():
    study = Study(customers(2), "left")
    found = study.test_outcome(study.fit({}))
    one = found.groups == found.groups[np.argmin(found.losses)]
    worse = replace(found, predicted=np.where(one, 1 - found.predicted, found.predicted))
    assert not beyond_noise(found, worse)
    assert beyond_noise(replace(found, groups=None), replace(worse, groups=None))
