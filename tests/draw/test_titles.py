import pandas as pd

import explorer
from explorer.draw.cards import short_names, title_lines
from explorer.tree.conditions import branch_conditions


def titles(frame, width=10):
    model = explorer.fit(frame, "y", pruning="none", max_depth=1)
    names = short_names(model.schema, [], width)
    return [title_lines(c, names[c.column.name], width) for c in branch_conditions(model.tree, 0)]


def test_a_label_is_never_rewritten_as_a_sign():
    frame = pd.DataFrame({"the time of the visit": ["afternoon, or later on", "morning"], "y": [0, 1]})
    assert titles(frame)[0][1].startswith("= after")


def test_dates_and_counts_stay_whole():
    days = pd.DataFrame({"last seen": pd.to_datetime(["2025-09-15", "2025-09-17"]), "y": [0, 1]})
    assert titles(days)[0] == ["last seen", "≤ 2025-09-16"]
    towns = pd.DataFrame({"town": [f"Little Snoring {n}" for n in range(14)], "y": [0] * 7 + [1] * 7})
    assert [lines[1][-3:] for lines in titles(towns)] == [" +6", " +6"]


def test_long_column_names_keep_what_tells_them_apart():
    question = "How satisfied were you with the {} of your last order?"
    frame = pd.DataFrame({question.format("delivery"): [1, 2], question.format("packing"): 1, "y": [0, 1]})
    assert "delivery" in titles(frame)[0][0]


def test_missing_values_are_not_swallowed_by_a_negation():
    frame = pd.DataFrame(
        {"spots": ["coloured", "dark brown", "absent", "speckled", None], "y": [1, 0, 0, 0, 0]}
    )
    assert ["spots ≠ coloured, or is missing"] in titles(frame, 40)
