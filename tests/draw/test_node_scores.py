import numpy as np
import pytest

from explorer.draw.node_scores import best_scores, node_scores_figure
from explorer.explain.scores import own_scores, split_scores
from tests.draw.trees import answers, fit, mixed_table, whole


def bars(model, node):
    scores = model.scores_at(node)
    return best_scores(model, scores, split_scores(scores), 4)


@pytest.mark.parametrize("missing", ["fractional", "learned"])
@pytest.mark.parametrize("classes", [0, 2, 3])
def test_a_greedy_splits_own_scores_are_those_that_the_grower_found(classes, missing):
    table = mixed_table(1, classes)[["MonthlyCharges", "region", "y"]]
    model = fit(table, max_depth=3, missing=missing)
    assert "MonthlyCharges" in [column.name for column in model.used_columns]
    for node in np.flatnonzero(~model.tree.is_leaf):
        scores = model.scores_at(node)
        own = own_scores(scores, model.tree).select_dtypes(float)
        assert own.to_numpy() == pytest.approx(scores.table.loc[own.index, own.columns].to_numpy())


@pytest.mark.parametrize("classes", [0, 2])
def test_every_split_of_a_search_has_one_marked_bar_even_below_the_tallest(classes):
    model = fit(mixed_table(0, classes), algorithm="lookahead", max_leaves=8)
    places = []
    for node in np.flatnonzero(~model.tree.is_leaf):
        top = bars(model, node)
        assert list(top.index[top["chosen"]]) == [model.tree.node(node).column.name]
        labels = node_scores_figure(model, node, top, dark=False).layout.yaxis.ticktext
        places += [place for place, label in enumerate(labels) if "✓" in label]
    assert len(places) == model.n_leaves - 1 and max(places) > 0


def test_a_cut_made_by_hand_has_its_own_bar_beside_the_columns_best():
    model = fit({"x": range(8), "y": list("aaaabbbb")}).split(0, "x", threshold=1)
    top = bars(model, 0)
    assert list(top["split"]) == ["≤ 3", "≤ 1"] and list(top["chosen"]) == [False, True]
    assert list(top["gini"]) == pytest.approx([0, 1 / 3])


def test_the_marked_bar_has_the_cut_that_the_branch_shows():
    model = fit({"x": [1.23456, 1.29876], "y": ["a", "b"]})
    assert list(bars(model, 0)["split"]) == answers(whole(model))[:1] == ["≤ 1.27"]


def test_every_bar_gives_its_cut_as_short_as_the_rows_allow():
    columns = {"a": [1.23456, 1.23456, 1.29876, 1.29876], "b": [7.11111, 7.11111, 7.11111, 7.98765]}
    model = fit(columns | {"y": list("ppqq")})
    assert bars(model, 0)["split"].tolist() == ["≤ 1.27", "≤ 7.55"]
