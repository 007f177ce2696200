import json

import pandas as pd
import pytest

import explorer
from explorer.ui.bookmark import Bookmark
from explorer.ui.samples import SAMPLES
from explorer.ui.tree.toolbar import sizes_to_offer
from tests.ui.app import on_sample, open_app, run, tree_of


def test_a_bookmark_falls_back_to_an_ancestor_and_finds_its_node_again():
    table = explorer.read_table(SAMPLES["Titanic"].path)
    full, stump = (explorer.fit(table, "outcome", max_depth=depth).fitted.tree for depth in (3, 1))
    node, bookmark = len(full) - 1, Bookmark()
    bookmark.move_to(full, node)
    ancestor = bookmark.find_in(stump)
    assert ancestor == full.path(node)[1]
    bookmark.move_to(stump, ancestor)
    assert bookmark.find_in(full) == node


def test_the_slider_offers_every_small_size_and_reaches_the_largest_in_few_steps():
    sizes = sizes_to_offer(1_056, 77)
    assert {*range(1, 33), 77, 1_056} <= set(sizes)
    assert len(sizes) < 55


def test_the_leaves_slider_limits_the_tree_and_the_way_back_gives_the_automatic_size():
    workspace = on_sample("Titanic")
    app = open_app(workspace)
    app.select_slider(key="leaves").set_value(3)
    run(app)
    assert tree_of(workspace).n_leaves == 3
    app.button(key="automatic-size").click()
    assert run(app).select_slider(key="leaves").value == tree_of(workspace).n_leaves == 7


def test_variance_reduction_is_drawn_as_a_share_of_the_nodes_variance():
    workspace = on_sample("Diabetes")
    figure = json.loads(open_app(workspace).get("plotly_chart")[-1].proto.spec)
    model = tree_of(workspace)
    values, target = workspace.study().train.values, pd.Series(workspace.study().train.target)
    sides = target.groupby(values[model.tree.split_columns[0]] <= model.tree.node(0).cuts[0])
    assert figure["data"][0]["x"][0] == pytest.approx(sides.transform("mean").var() / target.var())
