from dataclasses import replace
from itertools import combinations, pairwise

import networkx as nx
import numpy as np
import pytest

from explorer.draw.folding import Folding, whole_tree
from explorer.draw.layout import Slot, tidy_layout
from explorer.draw.look import Look, Marks
from explorer.draw.picture import fitting_view, make_picture
from explorer.draw.shapes import Box
from tests.benchmarks.tables import make_table
from tests.draw.trees import box_of, fit, mixed_table, sample, texts, whole


@pytest.mark.parametrize("seed", range(20))
def test_slots_of_any_size_keep_apart_and_in_order_and_parents_are_centred(seed):
    random = np.random.default_rng(seed)
    graph = nx.DiGraph([(int(random.integers(max(0, n - 2 - 2 * seed), n)), n) for n in range(1, 60)])
    slots = {0: Slot(50, 0, 30)}
    for parent, child in nx.bfs_edges(graph, 0):
        top = slots[parent].bottom + random.integers(5, 30)
        slots[child] = Slot(random.integers(20, 150), top, top + random.integers(20, 70))
    middles = tidy_layout(graph, 0, slots, gap=4)
    boxes = [Box(middles[n] - s.width / 2, s.top, s.width + 3.99, s.bottom - s.top) for n, s in slots.items()]
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))
    assert min(box.x for box in boxes) == pytest.approx(0)
    for node in graph:
        if children := [middles[child] for child in graph[node]]:
            assert all(a < b for a, b in pairwise(children))
            assert middles[node] == pytest.approx((children[0] + children[-1]) / 2)


def test_a_very_deep_tree_needs_no_recursion():
    slots = {n: Slot(10, 2 * n, 2 * n + 1) for n in range(1_500)}
    assert tidy_layout(nx.path_graph(1_500, nx.DiGraph), 0, slots, 1)[1_499] == 5


def check_legible(picture):
    boxes = [(box_of(text), text.text) for text in texts(picture)]
    assert min(text.size for text in texts(picture)) >= 11
    assert not [(a[1], b[1]) for a, b in combinations(boxes, 2) if a[0].overlaps(b[0])]
    for box, text in boxes:
        assert -1 <= box.x <= picture.width - box.width + 1, text
        assert 0 <= box.y <= picture.height - box.height, text
    if picture.layout == "tree":
        labels = [box_of(text) for branch in picture.branches for text in branch.texts]
        solid = [card.box for card in picture.cards] + labels
        assert not any(a.overlaps(b) for a, b in combinations(solid, 2))
        crossed = (Box(x, y, 0, 0) for branch in picture.branches for x, y in branch.line.points[1:-2])
        assert not any(point.overlaps(box) for point in crossed for box in solid)


@pytest.mark.parametrize("look", [Look(), Look(counts=True), Look("outline"), Look(width=340, height=560)])
@pytest.mark.parametrize(
    ("algorithm", "classes"), [("id3", 2), ("c45", 2), ("c45", 3), ("cart", 2), ("cart", 3), ("cart", 0)]
)
@pytest.mark.slow
def test_a_large_tree_opens_within_its_room_and_nothing_overlaps(algorithm, classes, look):
    model = fit(mixed_table(classes, classes), algorithm=algorithm)
    picture = make_picture(model, fitting_view(model, look), look)
    assert 7 <= len(picture.cards) < len(model.tree)
    assert picture.width <= look.width + 0.01
    assert picture.height <= look.height + 0.01
    check_legible(picture)


@pytest.mark.parametrize("classes", [2, 3, 0])
@pytest.mark.parametrize("seed", range(8))
@pytest.mark.slow
def test_sixteen_leaves_and_six_levels_are_whole_on_a_laptop(seed, classes):
    model = fit(mixed_table(seed, classes), max_leaves=16, max_depth=6)
    look = Look(width=1_026, height=430)
    picture = make_picture(model, fitting_view(model, look), look)
    assert [card.kind for card in picture.cards].count("leaf") == model.n_leaves == 16
    assert picture.width <= 1_026.01
    assert picture.height <= 430.01
    check_legible(picture)


@pytest.mark.parametrize("seed", range(4))
def test_sixteen_leaves_are_whole_in_a_third_of_the_page(seed):
    model = fit(mixed_table(seed), max_leaves=16, max_depth=6)
    look = Look(width=336, height=560)
    picture = make_picture(model, fitting_view(model, look), look)
    assert (picture.layout, len(picture.cards)) == ("outline", 31)
    check_legible(picture)


@pytest.mark.parametrize("layout", ["tree", "outline"])
def test_nodes_keep_their_places_while_a_tree_grows(layout):
    model = sample("Titanic")
    inner = np.flatnonzero(~model.tree.is_leaf).tolist()
    places = {}
    for n_made in range(len(inner) + 1):
        picture = whole(model, Marks(made=inner[:n_made]), layout=layout)
        assert [card.kind for card in picture.cards].count("leaf") == n_made + 1
        for card in picture.cards:
            place = (card.box.x + card.box.width / 2, card.box.y, picture.width, picture.height)
            assert places.setdefault(card.node, place) == pytest.approx(place)
        check_legible(picture)


def test_long_class_names_leave_an_outlines_headings_apart():
    table = mixed_table(0).replace({"left": "tested_positive", "stayed": "tested_negative"})
    check_legible(whole(fit(table, max_leaves=8), width=335))


def test_only_a_part_has_an_overview_which_picks_out_what_is_shown():
    model = sample("Titanic")
    assert not whole(model).extras
    picture = make_picture(model, Folding().unfold(0))
    lines = [shape for shape in picture.extras if hasattr(shape, "points")]
    assert len(lines) == len(model.tree) - 1
    assert sum(line.colour == picture.theme.accent for line in lines) == 2


def test_a_scale_enlarges_all_text_and_still_fits():
    look = replace(Look(), scale=1.4)
    model = fit(mixed_table(0))
    picture = make_picture(model, fitting_view(model, look), look)
    assert min(text.size for text in texts(picture)) >= 15
    assert picture.width <= look.width + 0.01


def test_a_branch_with_no_rows_is_drawn_only_in_a_whole_tree():
    tree = fit({"a": list("xxxxyyy"), "b": list("pqpqpqr"), "y": list("0101222")}, algorithm="id3").tree
    (empty,) = np.flatnonzero(tree.rows == 0)
    assert empty in whole_tree(tree).graph(tree)
    assert empty not in Folding().unfold(0).unfold(tree.parents[empty]).graph(tree)


def test_every_branch_of_a_wide_split_can_be_reached():
    tree = fit(make_table(3_000, 10, categories=1, levels=50)[["x0", "y"]], algorithm="id3").tree
    folding = Folding().unfold(0)
    shown, hidden = folding.branches(tree, 0)
    assert len(shown) == 6
    assert hidden[-1] in folding.reveal(tree, hidden[-1]).graph(tree)
    for _ in range(4):
        folding = folding.widen(0)
    assert set(folding.graph(tree)) == set(whole_tree(tree).graph(tree)) == set(range(51))


@pytest.mark.parametrize("seed", range(4))
def test_with_long_names_sixteen_leaves_fit_a_third_of_the_page_by_asking_once(seed):
    table = mixed_table(seed).rename(columns=lambda name: name if name == "y" else f"{name} at renewal")
    model = fit(table, max_leaves=16, max_depth=6)
    picture = whole(model, width=326, height=528, compact=True)
    assert len(picture.cards) == 31 and picture.height <= 528
    for card in picture.cards:
        asked = [text.text for text in card.texts if text.text.endswith("?")]
        assert asked == ([f"→ {model.tree.node(card.node).column.name}?"] if card.kind == "split" else [])
    check_legible(picture)
