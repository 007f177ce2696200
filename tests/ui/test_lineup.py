"""Contenders' names, and a pinned tree's independence."""

from explorer.data.roles import RowCondition
from explorer.ui.compare.lineup import CompareState, lineup_of
from tests.ui.app import labelled, on_sample, open_app, run, tree_of


def test_names_follow_the_settings_and_edits():
    workspace = on_sample("Titanic")
    lineup = lineup_of(workspace)
    lineup.set_options(lineup.entries[0], "Bins", discretize="equal_width", bins=3, max_depth=2)
    lineup.set_options(lineup.entries[1], "Prune", pruning="pessimistic")  # C4.5's own
    workspace.set_options("Weigh", class_weight=(("died", 2.0),))
    lineup.add(workspace.options, workspace.study().fit({}).make_leaf(1).edits, pinned=True)
    workspace.set_options("Weigh", class_weight=None)
    lineup.add({})  # a fifth
    assert list(lineup.named(1_000)) == [
        "ID3 (equal width, 3 bins, …)",
        "C4.5",
        "CART",
        "Edited CART (weighted)",
    ]
    workspace.set_target("age")
    assert list(lineup_of(workspace).named(1_000)) == ["CART (unpruned)", "CART", "CART (smaller)"]


def test_a_removed_contender_comes_back_with_undo():
    workspace = on_sample("Titanic")
    lineup = lineup_of(workspace)
    lineup.add({}, tree_of(workspace).make_leaf(1).edits, pinned=True)
    entries = lineup.entries
    app = run(open_app(workspace, "compare").button(key=f"remove {entries[-1].key}").click())
    assert lineup.entries == entries[:-1]
    run(labelled(app.button, "Undo: Remove").click())
    assert lineup.entries == entries


def test_what_is_chosen_for_a_class_waits_while_its_rows_are_left_out():
    workspace = on_sample("Penguins")
    kept, waiting = ("Adelie", "Gentoo", 3.0), ("Chinstrap", "Adelie", 5.0)
    chosen = {"costs": (kept, waiting), "class_weight": (("Chinstrap", 2.0),)}
    workspace.set_options("Costs", **chosen)
    lineup_of(workspace).add(workspace.options, pinned=True)
    workspace.set_roles("Leave out", left_out=(RowCondition("species", ("Chinstrap",)),))
    assert not open_app(workspace, "compare").error
    assert workspace.options == lineup_of(workspace).entries[-1].options == {"costs": (kept,)}
    workspace.set_roles("Bring back", left_out=())
    assert workspace.options == lineup_of(workspace).entries[-1].options == chosen


def test_at_one_size_regressions_usual_contenders_give_way_and_come_back():
    workspace = on_sample("Diabetes")
    workspace.state(CompareState).same_size = True
    assert list(lineup_of(workspace).named(1_000)) == ["CART", "Lookahead"]
    workspace.state(CompareState).same_size = False
    assert list(lineup_of(workspace).named(1_000)) == ["CART (unpruned)", "CART", "CART (smaller)"]
