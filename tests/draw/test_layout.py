from itertools import combinations, pairwise

import networkx as nx
import numpy as np
import pytest

import explorer
from explorer.draw.folding import Folding, whole_tree
from explorer.draw.layout import tidy_layout
from explorer.draw.picture import TAG_HEIGHT, fitting_view, make_picture
from explorer.draw.theme import LIGHT, class_colours
from tests.benchmarks.tables import make_table


@pytest.mark.parametrize("seed", range(40))
def test_nodes_keep_apart_and_in_order_and_parents_are_centred(seed):
    random = np.random.default_rng(seed)
    graph = nx.DiGraph([(int(random.integers(max(0, n - 2 - seed), n)), n) for n in range(1, 80)])
    places = tidy_layout(graph, 0)
    level = [0]
    while level:
        assert all(places[b][0] - places[a][0] >= 1 - 1e-9 for a, b in pairwise(level))
        for node in level:
            if children := list(graph[node]):
                assert places[node][0] == pytest.approx(
                    (places[children[0]][0] + places[children[-1]][0]) / 2
                )
                assert {places[child][1] for child in children} == {places[node][1] + 1}
        level = [child for node in level for child in graph[node]]
    assert min(place for place, _ in places.values()) == pytest.approx(0)


def test_a_very_deep_tree_needs_no_recursion():
    assert tidy_layout(nx.path_graph(3_000, nx.DiGraph), 0)[2_999] == (0, 2_999)


@pytest.mark.parametrize("sideways", [False, True])
@pytest.mark.parametrize("algorithm", ["id3", "c45", "cart"])
@pytest.mark.parametrize("seed", range(3))
def test_the_opening_view_is_small_and_nothing_overlaps(seed, algorithm, sideways):
    frame = make_table(3_000, 10, classes=3, categories=seed * 2, levels=50 // (seed + 1), seed=seed)
    model = explorer.fit(frame, "y", algorithm=algorithm, pruning="none")
    folding = fitting_view(model.tree, 1_100, 440, sideways=sideways)
    picture = make_picture(model, folding, class_colours(model.schema.labels), LIGHT)
    assert 3 <= len(picture.cards) <= 27
    assert picture.width <= 1_110
    boxes = [(card.x, card.y, picture.card_width, picture.card_height) for card in picture.cards]
    boxes += [(tag.x, tag.y, tag.width, TAG_HEIGHT) for tag in picture.tags]
    for (x0, y0, w0, h0), (x1, y1, w1, h1) in combinations(boxes, 2):
        assert x0 + w0 <= x1 or x1 + w1 <= x0 or y0 + h0 <= y1 or y1 + h1 <= y0


def test_every_branch_of_a_wide_split_can_be_reached():
    frame = make_table(3_000, 10, categories=1, levels=50)[["x0", "y"]]
    tree = explorer.fit(frame, "y", algorithm="id3").tree
    folding = Folding().unfold(0)
    shown, hidden = folding.branches(tree, 0)
    assert len(shown) == 6
    assert hidden[-1] in folding.reveal(tree, hidden[-1]).graph(tree)
    for _ in range(4):
        folding = folding.widen(0)
    assert set(folding.graph(tree)) == set(whole_tree(tree).graph(tree)) == set(range(51))
