import pandas as pd
import pytest

import explorer
from explorer.export.rules import dict_as_json
from explorer.ui.samples import SAMPLES
from tests.export.cases import staircase


@pytest.fixture(scope="module")
def weather():
    frame = pd.DataFrame(
        {"sky": ["sun", "sun", "rain", "rain", "rain"], "wind": [1, 9, 1, 2, 9], "play": ["yes"] * 4 + ["no"]}
    )
    return explorer.fit(frame, "play", algorithm="id3", discretize="none").split(0, "sky")


def test_text_and_dictionary(weather):
    assert weather.to_text() == (
        "sky = rain\n|   wind ≤ 5: yes (2 rows, 100% right)\n|   wind > 5: no (1 row, 100% right)\n"
        "sky = sun: yes (2 rows, 100% right)\n"
    )
    assert weather.to_dict() == {"sky": {"rain": {"wind": {"≤ 5": "yes", "> 5": "no"}}, "sun": "yes"}}


def test_one_leaf(weather):
    leaf = weather.make_leaf(0)
    assert (leaf.to_text(), leaf.to_dict()) == ("all rows: yes (5 rows, 80% right)\n", "yes")
    assert leaf.to_rules().to_numpy().tolist() == [["all rows", "yes", 5, 1, 0.8, 0.2]]


def test_rules_merge_ranges_and_keep_units():
    text = "price,y\n" + "".join(
        f"${price},{y}\n" for price, y in zip([10, 12, 20, 22, 30, 32], "aabbaa", strict=True)
    )
    rules = explorer.fit(explorer.read_table(text.encode()), "y").to_rules()
    assert rules["rule"].tolist() == ["price ≤ $16", "price > $16 and ≤ $26", "price > $26"]


@pytest.mark.parametrize("name", ["Iris", "Diabetes"])
def test_each_rules_figures_are_those_of_the_rows_that_meet_it(name):
    table, target = explorer.read_table(SAMPLES[name].path), SAMPLES[name].target
    for rule in explorer.fit(table, target, max_depth=1, pruning="none").to_rules().to_dict("records"):
        column, sign, cut = rule["rule"].rsplit(" ", 2)
        truth = table.frame[target][(table.frame[column] <= float(cut)) == (sign == "≤")]
        assert (rule["training_rows"], rule["training_coverage"]) == (
            len(truth),
            len(truth) / len(table.frame),
        )
        if name == "Iris":
            assert rule["training_accuracy"] == pytest.approx((truth == rule["prediction"]).mean())
        else:
            assert rule["training_rmse"] == pytest.approx(truth.std(ddof=0))


def test_a_very_deep_tree():
    model = staircase(3_000)[0]
    assert len(model.to_rules()) == 3_001
    assert len(model.to_text().splitlines()) == 6_000
    assert list(model.to_dict()) == ["x"]
    with pytest.raises(explorer.InputError, match="3,000 levels deep"):
        dict_as_json(model.fitted)
