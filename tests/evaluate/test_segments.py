"""Segments and their shifts, against pandas and SciPy on the rows themselves."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import explorer
from explorer.evaluate.drift import drift_of
from explorer.evaluate.node_rows import segment_rows
from explorer.evaluate.segments import segments_of, segments_on
from explorer.evaluate.study import Study
from explorer.explain.drift import bias_sentence, drift_sentence, drift_table
from explorer.explain.segments import holding_sentence, lead_sentence, segments_frame
from explorer.table import as_table
from explorer.ui.samples import SAMPLES
from tests.data.test_division import customers

RATES = {"a": 0.05, "b": 0.1, "c": 0.4, "d": 0.7}


def staff(seed, n=2_000, rates=RATES, shares=(0.5, 0.3, 0.15, 0.05)):
    random = np.random.default_rng(seed)
    team = pd.Series(random.choice(list(rates), n, p=shares))
    left = np.where(random.random(n) < team.map(rates), "yes", "no")
    return pd.DataFrame({"team": team, "left": left, "pay": 100 * team.map(rates) + random.exponential(9, n)})


def by_team(frame, target="left", **options):
    unused = "pay" if target == "left" else "left"
    return explorer.fit(
        frame, target, ignore=[unused], categories="multiway", pruning="none", **options
    ).fitted


@pytest.mark.parametrize("prefix", ["", "test_"])
def test_rates_intervals_lift_and_gains(prefix):
    train, test = staff(0), staff(1, 300)
    table = segments_frame(segments_on(by_team(train), None, test, None))
    frame = test if prefix else train
    left = (frame.left == "yes").groupby(frame.team).agg(["sum", "size"]).loc[[*"dcba"]]
    wilson = [stats.binomtest(hits, n).proportion_ci(method="wilson") for hits, n in left.to_numpy()]
    expected = {
        "rows": left["size"],
        "share": left["size"] / len(frame),
        "rate": left["sum"] / left["size"],
        "low": [interval.low for interval in wilson],
        "high": [interval.high for interval in wilson],
        "lift": left["sum"] / left["size"] / (frame.left == "yes").mean(),
        "share_of_positives": left["sum"] / left["sum"].sum(),
        "cumulative_gain": left["sum"].cumsum() / left["sum"].sum(),
        "few_rows": left["size"] < 20,
    }
    assert table["rule"].tolist() == [f"team = {team}" for team in "dcba"]
    for name, values in expected.items():
        assert table[prefix + name].tolist() == pytest.approx(list(values)), name


def test_the_lead_sentence_and_its_check_on_test_rows():
    train, test = staff(0), staff(1)
    segments = segments_on(by_team(train), None, test, None)
    top, later = (frame.team.isin(["c", "d"]) for frame in (train, test))
    assert lead_sentence(segments) == (
        f"Two segments, {top.mean():.0%} of rows, hold {top[train.left == 'yes'].mean():.0%} "
        "of all cases where left is “yes”."
    )
    assert holding_sentence(segments).endswith(
        f"{later.mean():.0%}, and hold {later[test.left == 'yes'].mean():.0%}."
    )
    assert lead_sentence(segments_of(by_team(train, max_depth=0))).startswith("No segment stands out")


def test_a_number_has_a_median_a_spread_and_an_interval():
    frame = staff(0)
    pay, table = frame.groupby("team").pay, segments_of(by_team(frame, "pay")).table.iloc[::-1]
    assert table["median"].tolist() == pytest.approx(pay.median().tolist())
    assert table["spread"].tolist() == pytest.approx(pay.std(ddof=0).tolist())
    assert table["low"].tolist() == pytest.approx(
        [stats.ttest_1samp(x, 0).confidence_interval().low for _, x in pay]
    )
    signed = segments_of(by_team(frame.assign(pay=frame.pay - 30), "pay"))
    high, rest = (frame.pay[frame.team.isin([*teams])].mean() - 30 for teams in ("cd", "ab"))
    assert "lift" not in signed.table
    assert lead_sentence(signed).endswith(f"a mean pay of {high:.4g}, against {rest:.4g} in the rest.")


def test_counted_and_weighted_rows():
    frame = staff(0)[["team", "left"]]
    options = {"categories": "multiway", "pruning": "none"}
    counted = frame.value_counts().reset_index()
    plain = explorer.fit(frame, "left", **options).segments(test=frame)
    pd.testing.assert_frame_equal(
        explorer.fit(counted, "left", frequency="count", **options).segments(test=counted), plain
    )
    frame["w"] = np.random.default_rng(0).uniform(1, 90, len(frame))
    table = explorer.fit(frame, "left", weights="w", **options).segments(test=frame).iloc[::-1]
    weights = frame.groupby("team").w
    rates = frame.w.where(frame.left == "yes").groupby(frame.team).sum() / weights.sum()
    for prefix in ("", "test_"):
        assert table[f"{prefix}rate"].tolist() == pytest.approx(rates.tolist())
        assert table[f"{prefix}rows"].tolist() == weights.size().tolist()
    assert (table["high"] - table["low"] > (plain["high"] - plain["low"]).iloc[::-1]).all()


def test_another_class_and_bad_input():
    frame = staff(0)
    model = by_team(frame)
    assert segments_frame(segments_on(model, frame, None, "no"))["rule"].iloc[0] == "team = a"
    with pytest.raises(explorer.InputError, match="not a class"):
        segments_on(model, None, None, "maybe")
    with pytest.raises(explorer.InputError, match="No row has a value"):
        segments_on(model, frame.assign(left="maybe"), None, None)
    with pytest.raises(explorer.InputError, match="left"):
        segments_on(model, frame[["team"]], None, None)


@pytest.mark.parametrize("algorithm", ["cart", "c45"])
def test_a_segments_rows_add_up_to_its_figures(algorithm):
    study = Study(explorer.read_table(SAMPLES["Titanic"].path), SAMPLES["Titanic"].target)
    segments = segments_of(model := study.fit({"algorithm": algorithm}), study)
    for leaf in segments.leaves:
        rows = segment_rows(model, study, leaf)
        sizes = rows.assign(part=rows.get("counts for", 1)).groupby("used for")["part"].sum()
        assert sizes.get("training", 0) == pytest.approx(segments.table["rows"][leaf])
        assert sizes.get("test", 0) == pytest.approx(segments.test_table["rows"][leaf])
        assert rows["sex"].tolist() == study.table.frame["sex"].take(rows["row"] - 1).tolist()


def test_only_real_shifts_are_flagged():
    model = by_team(staff(0, 20_000))
    alike = [drift_of(model, staff(seed)) for seed in range(1, 41)]
    assert sum(drift.table[["shifted", "share_shifted"]].any(axis=None) for drift in alike) <= 3
    assert drift_sentence(alike[0]).startswith("It still holds")
    drift = drift_of(model, staff(1, 4_000, RATES | {"b": 0.3}, (0.4, 0.3, 0.25, 0.05)))
    assert [row[:2] for row in drift_table(drift).rows] == [
        ["team = c", "▲ Share up"],
        ["team = b", "▲ Rate up"],
        ["team = a", "▼ Share down"],
        ["team = d", "Holds"],
    ]


def test_a_rate_that_only_overfitting_raised_is_no_shift():
    def noise(seed, n):
        random = np.random.default_rng(seed)
        return pd.DataFrame(random.normal(size=(n, 20))).add_prefix("x").assign(y=random.random(n) < 0.5)

    study = Study(as_table(noise(0, 1_200)), "y")
    model, later = study.fit({"max_leaves": 12, "min_samples_leaf": 40}), noise(1, 20_000)
    assert drift_of(model, later).table["shifted"].any()
    assert not drift_of(model, later, study).table["shifted"].any()


def test_the_bias_of_a_number_leaves_out_rows_with_no_target():
    model, later = by_team(staff(0), "pay"), staff(1)
    later["pay"] = (later.pay + 5).mask(later.index < 10)
    drift = drift_of(model, later)
    assert drift.bias == pytest.approx((model.predict(later) - later.pay).mean())
    assert (drift.n_left_out, drift.table["shifted"].sum()) == (10, 4)
    assert bias_sentence(drift).endswith("too low.")


def test_test_rows_without_a_case_or_all_at_zero_give_no_false_figure():
    frame = staff(0)
    segments = segments_on(by_team(frame), test=frame[frame.team != "d"].assign(left="no"))
    assert holding_sentence(segments) == "No test row is “yes”, so this could not be checked."
    later = segments_on(by_team(frame, "pay"), test=frame.assign(pay=0.0)).test_table
    assert later["mean"].tolist() == [0, 0, 0, 0]


def test_a_scale_is_ranked_by_its_top_class():
    scale = ["low", "fair", "high"]
    frame = pd.DataFrame(
        {"x": range(9), "y": pd.Categorical(np.repeat(scale, [4, 2, 3]), scale, ordered=True)}
    )
    assert explorer.fit(frame, "y").segments()["prediction"].iloc[0] == "high"


def test_of_many_classes_each_segment_gives_the_rate_of_its_own():
    frame = explorer.read_table(SAMPLES["Iris"].path).frame
    model = explorer.fit(frame, "species", max_leaves=3)
    right, table = pd.Series(model.predict(frame) == frame["species"]), model.segments()
    assert table["rate"].to_dict() == pytest.approx(right.groupby(model.apply(frame)).mean().to_dict())
    assert "lift" not in table and "lift" in model.segments(positive="virginica")
    assert lead_sentence(segments_of(model.fitted)).startswith(f"With 3 segments, {right.mean():.0%} of rows")


def test_twelve_copies_of_a_customer_give_the_interval_of_one():
    study = Study(customers(0), "left")
    segments = segments_of(study.fit({"max_leaves": 2}), study)
    for table in (segments.table, segments.test_table):
        for rows, rate, low, high in table[["rows", "rate", "low", "high"]].to_numpy():
            people = stats.binomtest(round(rate * rows / 12), round(rows / 12)).proportion_ci(method="wilson")
            assert (low, high) == pytest.approx(tuple(people), abs=0.005)


def test_grouped_intervals_are_as_wide_in_python_and_without_the_rows(tmp_path):
    frame = customers(0)
    model = explorer.fit(frame, "left", max_leaves=2)
    model.save(tmp_path / "tree.json")
    others = [explorer.load(tmp_path / "tree.json"), pickle.loads(pickle.dumps(model)), model.recount(frame)]
    study = Study(frame, "left")
    tables = [model.segments(frame), segments_of(study.recounted(study.fit({"max_leaves": 2}))).table]
    for table in [*tables, *(each.segments() for each in [model, *others])]:
        for rows, rate, low, high in table[["rows", "rate", "low", "high"]].to_numpy():
            people = stats.binomtest(round(rate * rows / 12), round(rows / 12)).proportion_ci(method="wilson")
            assert (low, high) == pytest.approx(tuple(people), abs=0.005)
    both = model.segments(test=frame)
    assert both["test_low"].tolist() == pytest.approx(both["low"].tolist())


def test_a_recounted_segment_has_all_its_rows():
    frame = staff(0)
    study = Study(frame, "left")
    model = study.recounted(study.fit({"max_leaves": 3}))
    leaves = model.apply(frame)
    for leaf in set(leaves):
        assert segment_rows(model, study, leaf)["row"].tolist() == list(np.flatnonzero(leaves == leaf) + 1)
