import numpy as np
import pandas as pd
import pytest

from explorer.base.wording import shorten_apart, text_width
from explorer.draw.axes import between_values
from explorer.draw.folding import Folding
from explorer.draw.look import Look, Marks
from explorer.draw.picture import make_picture
from explorer.draw.tree import tree_figure
from tests.draw.trees import answers, fit, sample, whole, words


def test_a_split_asks_once_and_every_node_gives_the_rate_of_one_class():
    picture = whole(fit({"sky": ["sun"] * 6 + ["rain"] * 4, "y": list("nnnnny") + list("yyyn")}))
    assert answers(picture) == ["rain", "sun"]
    assert list(map(words, picture.cards)) == [
        ["sky", "40%"],
        ["75%", "4 rows", "→ y"],
        ["17%", "6 rows", "→ n"],
    ]
    assert "y = y" in picture.caption


def test_class_counts_are_one_switch_away():
    root = whole(sample("Weather", algorithm="id3"), counts=True).cards[0]
    assert words(root)[-1] == "5 no · 9 yes"


def test_more_classes_have_bars_in_proportion():
    root = whole(fit({"x": range(8), "y": list("aaaabbcc")})).cards[0]
    widths = np.array([bar.width for bar in root.bars])
    assert widths / widths.sum() == pytest.approx([0.5, 0.25, 0.25])


def test_large_numbers_are_grouped_and_a_leaf_gives_its_spread():
    table = {"x": [1e11, 1.1e11, 3e11, 3.1e11], "y": [100_000.5, 120_000.5, 500_000.5, 500_000.5]}
    picture = whole(fit(table, max_depth=1, task="regression"))
    assert answers(picture) == ["≤ 205,000,000,000", "> 205,000,000,000"]
    assert words(picture.cards[1]) == ["110,000", "± 10,000", "2 rows"]


def test_a_group_is_named_by_its_largest_member_and_listed_in_full():
    towns = [f"Little Snoring {n}" for n in range(14)]
    picture = whole(fit({"town": towns + [towns[4]] * 9, "y": [0] * 7 + [1] * 7 + [0] * 9}))
    assert answers(picture)[0].startswith("Little Snoring 4")
    assert set(picture.groups[0].labels) == set(towns[:7])
    assert all(town in " ".join(picture.cards[1].hover) for town in towns[:7])


def test_all_but_one_of_many_labels_are_told_by_that_one():
    towns = [f"town {n}" for n in range(30)] * 2
    picture = whole(fit({"town": towns, "y": [town == "town 7" for town in towns]}))
    assert (set(answers(picture)), len(picture.groups)) == ({"town 7", "≠ town 7"}, 0)


def test_few_labels_are_named_rather_than_negated_and_gaps_are_told():
    picture = whole(fit({"spots": ["no", "dark", "pale", "tiny", None], "y": [1, 0, 0, 0, 0]}))
    assert sorted(answers(picture)) == ["dark, pale or tiny or missing", "no"]


def test_other_means_only_the_category_of_that_name():
    table = {"age": [1] * 8 + [9] * 8, "home": ["own"] * 5 + ["other"] * 3 + ["rent"] * 8}
    picture = whole(fit(table | {"y": list("aaaaabbb") + ["c"] * 8}))
    assert sorted(answers(picture)[2:]) == ["other", "own +1"]


def test_a_narrow_picture_is_centred_in_the_narrowest_chart():
    picture = whole(fit({"x": [1, 1], "y": [0, 1]}))
    layout = tree_figure(picture).layout
    low, high = layout.xaxis.range
    assert picture.width < layout.width == high - low == 150
    assert (low + high) / 2 == pytest.approx(picture.width / 2, abs=1)


def test_long_names_wrap_and_lose_nothing():
    question = "How satisfied were you with the delivery of your order in the last 24 months?"
    assert " ".join(words(whole(fit({question: [1, 2], "y": [0, 1]})).cards[0])[:-1]) == question


def test_the_branches_of_a_wide_split_read_differently():
    areas = [f"华东地区第{i}销售分公司直属营业部及其下属网点" for i in range(12)]
    model = fit({"area": pd.Categorical(areas), "y": list("ab") * 6}, algorithm="id3")
    assert {answer.replace(" ", "") for answer in answers(whole(model, layout="tree"))} == set(areas)


def test_dates_stay_whole():
    model = fit({"last seen": pd.to_datetime(["2025-09-15", "2025-09-17"]), "y": [0, 1]})
    assert answers(whole(model))[0] == "≤ 2025-09-16"


@pytest.mark.parametrize("algorithm", ["cart", "c45"])
@pytest.mark.parametrize("seed", range(5))
def test_a_shortened_threshold_moves_no_row(seed, algorithm):
    random = np.random.default_rng(seed)
    values = random.normal(size=200) * 10.0 ** random.integers(-3, 9)
    is_low = values <= np.quantile(values, random.uniform(0.2, 0.8))
    model = fit({"x": values, "y": is_low}, algorithm=algorithm)
    drawn = float(answers(whole(model))[0].removeprefix("≤ ").replace(",", ""))
    assert ((values <= drawn) == is_low).all()
    assert drawn != model.tree.node(0).cuts[0]


def test_a_threshold_is_shortened_only_where_the_rows_are_known():
    model = fit({"x": [1.23456, 1.29876], "y": [0, 1]})
    assert answers(whole(model))[0] == "≤ 1.27"
    assert answers(whole(model.without_rows()))[0] == "≤ 1.26666"


def test_hover_keeps_a_deep_nodes_own_condition_and_marks_what_it_omits():
    steps = {f"step {i}": [int(row == i) for row in range(14)] for i in range(13)}
    model = fit(steps | {"y": [1] * 13 + [0]})
    first, second = (card.hover for card in whole(model).cards[-2:])
    assert first[:9] != second[:9]
    assert "5 earlier conditions" in " ".join(first)


def test_a_tag_is_faded_only_if_all_that_it_hides_is():
    model = sample("Titanic")
    cut, kept = model.tree.children(0)
    faded = np.array([cut in model.tree.path(node)[:-1] for node in range(len(model.tree))])
    picture = make_picture(model, Folding().unfold(0), marks=Marks(faded))
    bright = {
        card.node: card.texts[0].colour == picture.theme.accent
        for card in picture.cards
        if card.kind == "tag"
    }
    assert bright == {cut: False, kept: True}


@pytest.mark.parametrize("layout", ["tree", "outline"])
def test_a_folded_node_whose_branches_were_cut_reads_as_a_leaf(layout):
    model = sample("Titanic")
    faded = model.tree.depths > 1
    picture = make_picture(model, Folding().unfold(0), Look(layout), marks=Marks(faded, lit={1, 2}))
    assert [words(card) for card in picture.cards if card.kind == "tag"] == [["2 cut"], ["4 cut"]]
    assert "died" in " ".join(words(picture.card_of(2)))


def test_thousands_are_grouped_but_years_are_not():
    cuts = [answers(whole(fit({"x": [x, x + 1], "y": [0, 1]})))[0] for x in (1_216, 1_999)]
    assert cuts == ["≤ 1,216", "≤ 1999"]


def test_names_that_differ_only_in_the_middle_stay_apart():
    short = shorten_apart([f"家用电器与智能设备类别第{i}号产品线" for i in range(10, 20)], 8)
    assert all(f"第{i}号" in text for i, text in zip(range(10, 20), short, strict=True))
    assert max(map(text_width, short)) <= 8
    assert shorten_apart(["class a", "class b"], 8) == ["class a", "class b"]


def test_names_are_never_cut_in_the_middle():
    names = [f"Purchases made in the last {n} months" for n in (12, 24)] + [
        "Above-ground living area in feet"
    ]
    assert shorten_apart(names, 10.6) == ["…last 12 months", "…last 24 months", "Above-ground living…"]


def test_labels_that_no_row_has_at_a_node_are_not_named():
    lines = ["none"] * 4 + ["fibre"] * 4
    model = fit({"line": lines, "backup": ["no line"] * 2 + ["yes"] * 4 + ["no"] * 2, "y": list("aaaaccbb")})
    assert sorted(answers(whole(model))[2:]) in (["no", "yes or other"], ["no or other", "yes"])


def test_a_whole_number_cut_is_drawn_between_its_rows():
    assert between_values(np.array([3.0]), np.array([3, np.nan, 4])) == [3.5]
    assert between_values(np.array([3.0]), np.array([2.9, 3.1])) == [3]
