"""Odd DataFrames and damaged files, taken from reading to every export."""

import datetime
import random
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest

import explorer
from explorer import InputError
from explorer.storage.saved import to_json
from explorer.ui.samples import SAMPLES
from tests.export.cases import assert_same, python_rows
from tests.table.test_damage import mutate

EVEN = np.arange(40) % 2 == 0
LABELS = np.where(EVEN, "p", "q")
DAYS = pd.Series(pd.to_datetime(EVEN * 3, unit="D"))
TARGETS = {
    "bool": EVEN,
    "nullable bool": pd.array(EVEN, "boolean"),
    "nullable integer": pd.array(EVEN * 3, "Int64"),
    "mixed objects": pd.Series([1, "a"] * 20),
    "categories of integers": pd.Categorical(EVEN * 5),
    "beyond 64 bits": [10**30, 10**30 + 1] * 20,
}
COLUMNS = TARGETS | {
    "single precision": (EVEN * 0.1).astype(np.float32),
    "zoned dates": DAYS.dt.tz_localize("Asia/Tokyo"),
    "datetime objects": pd.Series([datetime.datetime(2020, 1, day) for day in (1, 2)] * 20, dtype=object),
    "infinity": np.where(EVEN, np.inf, 1.0),
    "largest floats": np.where(EVEN, 1e308, -1e308),
}


def assert_exports_agree(model, data):
    frame = getattr(data, "frame", data)
    module = {}
    exec(model.to_python(), module)
    assert_same(model, frame, [module["predict"](row) for row in python_rows(frame)])
    content = to_json(model.fitted, model.exploration).encode()
    for again in (explorer.load(content), explorer.load(content, data)):
        assert_same(model, frame, again.predict(frame))
    assert len(model.to_rules()) == model.tree.is_leaf.sum()
    assert len(model.predict(frame[:0])) == 0


@pytest.mark.parametrize("name", COLUMNS)
def test_a_column_of_any_dtype_predicts(name):
    frame = pd.DataFrame({"x": COLUMNS[name], "empty": None, "y": LABELS}).set_axis(np.arange(40)[::-1] // 2)
    model = explorer.fit(frame, "y")
    assert model.predict(frame).tolist() == LABELS.tolist()
    assert_exports_agree(model, frame)


@pytest.mark.parametrize("name", TARGETS)
def test_classes_keep_their_own_values_with_validation_rows(name):
    frame = pd.DataFrame({"x": LABELS, "y": TARGETS[name]})
    model = explorer.fit(frame, "y", pruning="reduced_error", validation=frame[:10])
    assert model.predict(frame).tolist() == frame["y"].tolist()


def test_validation_rows_are_never_learned_from():
    train = pd.DataFrame({"x": LABELS, "note": 1, "y": np.where(np.arange(40) < 4, np.inf, EVEN * 1.0)})
    held = pd.DataFrame({"x": ["p", "q", "new", "p", "q"], "y": [1, 0, 1, 7, None]})
    model = explorer.fit(train, "y", ignore=["note"], pruning="reduced_error", validation=held)
    assert model.tree.counts.tolist() == [[18, 18], [0, 18], [18, 0]]
    assert model.schema.columns[0].labels == ("p", "q")


def test_columns_may_be_named_by_numbers_and_ignored_singly():
    frame = pd.DataFrame({0: np.arange(40), 1: EVEN, 10: np.arange(40) % 3, 3: LABELS})
    for ignore in ([10], "10"):
        model = explorer.fit(frame, 3, ignore=ignore)
        assert [column.name for column in model.schema.columns] == ["0", "1"]
    assert model.split(0, 0, 4).tree.rows[1] == 5
    assert model.split(0, 1, groups=[True]).tree.rows[1] == 20
    assert len(explorer.compare(frame, 3, groups=10, repeats=2)) == 2


def test_a_zoned_threshold_is_the_time_on_the_clock():
    hours = pd.date_range("2024-03-01", periods=40, freq="h", tz="Asia/Tokyo")
    model = explorer.fit(pd.DataFrame({"at": hours, "y": LABELS}), "y")
    assert model.split(0, "at", hours[20]).tree.rows[1] == 21


@pytest.mark.parametrize(
    ("change", "options", "cause"),
    [
        ({"x": np.array(EVEN * 10**13, "M8[s]")}, {}, "outside the years"),
        ({}, {"alpha": 10**400}, "alpha must be"),
        ({}, {"edits": [1]}, "edits must be"),
        ({}, {"validation": pd.DataFrame({"x": [True], "y": [None]})}, "No validation row"),
    ],
)
def test_refusals_name_the_cause(change, options, cause):
    with pytest.raises(InputError, match=cause):
        explorer.fit(pd.DataFrame({"x": EVEN, "y": LABELS} | change), "y", **options)


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.slow
def test_a_mutated_table_gives_agreeing_exports_or_an_input_error(name):
    chance = random.Random(name)
    n_queries = n_predicted = 0
    lines = SAMPLES[name].path.read_bytes().splitlines()
    content = b"\n".join([lines[0], *lines[1 :: len(lines) // 60 + 1]])
    for _ in range(24):
        try:
            table = explorer.read_table(mutate(content, chance))
            algorithm = chance.choice(["cart", "cart", "c45", "id3"])
            model = explorer.fit(table, chance.choice(list(table.kinds)), algorithm=algorithm)
        except InputError:
            continue
        assert_exports_agree(model, table)
        assert model.to_html()
        with suppress(InputError):  # a zero byte
            n_queries += bool(model.to_sql())
        with suppress(InputError):  # a column that the damage renamed
            n_predicted += len(model.predict(explorer.read_table(content))) > 0
    assert n_queries and n_predicted
