import numpy as np
import pandas as pd
import pytest

import explorer
from explorer.explain.case import Case
from explorer.explain.changes import changes
from tests.export.cases import python_rows, random_case

LOANS = pd.DataFrame(
    {"income": [10, 20, 60, 70, 80, 90, 15, 25], "home": list("oorrooor"), "approved": list("nnnnyynn")}
)


@pytest.fixture(scope="module")
def model():
    return (
        explorer.fit(LOANS, "approved", missing="fractional").split(0, "income", 40).split(2, "home").fitted
    )


def test_reasons_and_the_smallest_change(model):
    case = Case.of(model, {"income": 42, "home": "o"})
    assert case.headline() == "The tree predicts that approved is “y”, with probability 100%."
    assert case.reasons() == (
        "That is because income is 42 (> 40) and home is o. Of the 2 training rows like it, 100% were “y”."
    )
    assert list(map(str, changes(case))) == [
        "If income were ≤ 40 instead of 42, the tree would say “n”.",
        "If home were r instead of o, the tree would say “n”.",
    ]


def test_an_unknown_value_follows_every_path_by_weight(model):
    case = Case.of(model, {"home": "o"})
    assert list(case.leaves.values()) == [0.5, 0.5]
    assert case.outputs.tolist() == [0.5, 0.5]
    assert case.fractions[:3].tolist() == [1, 0.5, 0.5]
    assert "no usable value for income, the case follows 2 paths" in case.reasons()
    assert str(changes(case)[0]) == "If income were > 40 instead of unknown, the tree would say “y”."


def test_one_leaf(model):
    case = Case.of(model.make_leaf(0), {})
    assert ("single leaf" in case.reasons(), changes(case)) == (True, [])


@pytest.mark.parametrize("seed", range(16))
@pytest.mark.slow
def test_changes_work_and_no_value_of_the_table_is_nearer(seed):
    model, rows, _ = random_case(seed)
    model = getattr(model, "fitted", model)
    values = model.schema.encode(rows)
    for row in python_rows(rows[95:105]):
        case = Case.of(model, row)
        assert case.reasons().endswith(".")
        found = {change.column: change.value for change in changes(case)}
        for column_index in model.tree.used_columns:
            column, now = model.schema.columns[column_index], case.value(column_index)
            tried = np.unique(values[column_index][values[column_index] >= (0 if column.labels else -np.inf)])
            tried = np.append(tried, found.get(column.name, now))
            trials = np.repeat(case.values, len(tried), axis=1)
            trials[column_index] = tried
            predicted = model.decide(explorer.tree.routing.outputs(model.tree, trials))
            differs = ~np.isclose(predicted, case.predicted, rtol=1e-12, atol=0)
            assert differs[-1] == differs.any() == (column.name in found)
            if differs.any() and not column.labels and not np.isnan(now + tried[-1]):
                assert abs(tried[-1] - now) <= np.abs(tried[differs] - now).min() + (column.kind == "date")


def test_with_all_values_unknown_the_path_described_ends_in_the_answer():
    """The largest leaf says "y", but three smaller ones together say "n"."""
    frame = pd.DataFrame({"x": [*"aaaa", *"bbb", *"cc", "d"], "y": [*"yyyy", *"nnnnnn"]})
    case = Case.of(explorer.fit(frame, "y", algorithm="id3").fitted, {})
    assert "“n”, with probability 60%" in case.headline()
    assert case.reasons().endswith(
        "Paths that end in “n” take 60% of it. "
        "On the likeliest of those (30%), x is unknown (taken as x = b)."
    )


def test_a_category_may_be_named_like_a_phrase():
    frame = pd.DataFrame({"x": ["missing"] * 3 + ["is new"] * 2, "y": [*"aaabb"]})
    model = explorer.fit(frame, "y", algorithm="id3")
    assert "x is unknown (taken as x = missing)" in Case.of(model.fitted, {}).reasons()
    assert model.to_dict() == {"x": {"is new": "b", "missing": "a"}}
