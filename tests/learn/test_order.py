"""Ordered labels against the same column as numbers, and the parts of dates against columns made by hand."""

import numpy as np
import pandas as pd
import pytest

import explorer
from explorer.data.encode import encode
from explorer.tree.split import split_at
from tests.learn.tables import learned, random_table

SCALE = ["never", "seldom", "at times", "often", "mostly", "always"]


def as_labels(frame):
    return frame.assign(
        count=pd.Categorical.from_codes(frame["count"].fillna(-1).astype(int), SCALE, ordered=True)
    )


@pytest.mark.parametrize("gaps", [0.0, 0.15])
@pytest.mark.parametrize(
    ("target", "settings"),
    [
        ("two classes", {}),
        ("three classes", {"algorithm": "c45"}),
        ("two classes", {"algorithm": "id3"}),
        ("three classes", {"algorithm": "id3", "discretize": "equal_width", "pruning": "pessimistic"}),
        ("three classes", {"discretize": "equal_frequency"}),
        ("number", {"pruning": "none", "categories": "one_vs_rest"}),
    ],
    ids=str,
)
def test_ordered_labels_give_the_tree_of_their_codes(target, settings, gaps):
    numbers, new = (random_table(seed, target, gaps, n_rows=600).drop(columns="size") for seed in (1, 2))
    numbers = numbers.assign(count=numbers["count"].where(numbers["y"] != "a", numbers["count"] // 3))
    rows = np.flatnonzero(numbers["count"] != 3)  # a label that no training row has keeps its position
    settings = {"alpha": 0.003} | settings
    by_number, by_label = (
        learned(encode(frame, "y", rows=rows), **settings) for frame in (numbers, as_labels(numbers))
    )
    tree = by_label.tree
    assert tree.split_columns.tolist() == by_number.tree.split_columns.tolist()
    np.testing.assert_allclose(tree.counts, by_number.tree.counts)
    assert by_label.predict(as_labels(new)).tolist() == by_number.predict(new).tolist()
    splits = [
        split_at(tree, node)
        for node in np.flatnonzero(tree.split_columns == tree.schema.column_index("count"))
    ]
    assert splits
    assert all([label for group in split.groups for label in group] == SCALE for split in splits)


def test_a_hand_split_cuts_after_a_label_and_can_be_edited_below():
    frame = as_labels(random_table(0, n_rows=200))
    model = explorer.fit(frame, "y", pruning="none").split(0, "count", "at times")
    assert split_at(model.tree, 0).groups == (tuple(SCALE[:3]), tuple(SCALE[3:]))
    assert model.make_leaf(1).tree.rows[1] == (frame["count"] <= "at times").sum()
    grouped = model.split(0, "count", groups=[["always", "never"]])
    assert split_at(grouped.tree, 0).groups == (("never", "always"), tuple(SCALE[1:5]))
    for label, words in [("always", "one side empty"), ("daily", "not one of the labels")]:
        with pytest.raises(explorer.InputError, match=words):
            model.split(0, "count", label)


def test_an_ordered_target_keeps_its_order():
    frame = as_labels(random_table(0))
    assert explorer.fit(frame, "count").predict_proba(frame).columns.tolist() == SCALE


def bookings(seed, unit="h"):
    random = np.random.default_rng(seed)
    at = pd.Series(pd.Timestamp("1968-06-01") + pd.to_timedelta(random.integers(0, 30_000, 400), unit))
    price = 50 * at.dt.month.isin([6, 7, 8]) + 20 * (at.dt.day_of_week > 4) + 10 * (at.dt.hour > 17)
    return pd.DataFrame({"at": at.mask(random.random(400) < 0.05), "y": price + random.normal(size=400)})


def test_date_parts_give_the_tree_of_columns_made_by_hand():
    def by_hand(frame):
        return frame.assign(m=frame["at"].dt.month, w=frame["at"].dt.day_of_week, h=frame["at"].dt.hour)

    model = learned(encode(bookings(0), "y", date_parts=True), alpha=1.0)
    expected = learned(encode(by_hand(bookings(0)), "y"), alpha=1.0)
    assert {"at (month)", "at (weekday)", "at (hour)"} <= {column.name for column in model.used_columns}
    assert [column.name for column in model.schema.inputs(model.used_columns)] == ["at"]
    new = bookings(1)
    assert model.predict(new[["at"]].astype(str)).tolist() == expected.predict(by_hand(new)).tolist()


def test_the_parts_of_a_date_are_named_as_on_a_calendar():
    schema = encode(bookings(0), "y", date_parts=True).schema
    typed = schema.typed(pd.DataFrame({"at": ["2024-02-29 23:10", None]}), schema.columns[1:])
    assert typed.iloc[0].tolist() == ["February", "Thursday", 23]
    assert typed.iloc[1].isna().all()


@pytest.mark.parametrize(
    ("options", "names"),
    [
        ({"date_parts": True}, ["at", "at (month)", "at (weekday)", "x"]),
        ({"date_parts": True, "ignore": "at"}, ["x"]),
        ({"date_parts": ["at"], "ignore": ["at", "at (weekday)"]}, ["at (month)", "x"]),
    ],
)
def test_which_parts_whole_days_get(options, names):
    schema = encode(bookings(0, "D").assign(x=1), "y", **options).schema
    assert [column.name for column in schema.columns] == names


def test_only_dates_have_parts():
    with pytest.raises(explorer.InputError, match="“x” is not one"):
        encode(bookings(0).assign(x=1), "y", date_parts=["x"])
