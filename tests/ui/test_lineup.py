"""Contenders' names, and a pinned tree's independence."""

from explorer.ui.compare.lineup import lineup_of
from explorer.ui.samples import SAMPLES
from explorer.ui.state.files import Reading, Upload
from explorer.ui.state.workspace import Workspace


def test_names_follow_the_settings_and_edits():
    workspace = Workspace(Reading(Upload.of_sample(SAMPLES["Titanic"])))
    lineup = lineup_of(workspace)
    lineup.entries[0].options |= {"discretize": "equal_width", "bins": 3, "max_depth": 2}
    lineup.entries[1].options |= {"pruning": "pessimistic"}  # C4.5's own
    workspace.set_options("Weigh", class_weight=(("died", 2.0),))
    lineup.add(workspace.options, workspace.study().fit({}).make_leaf(1).edits, pinned=True)
    workspace.history.undo()
    lineup.add({})  # a fifth
    assert list(lineup.named(1_000)) == [
        "ID3 (equal width, 3 bins, …)",
        "C4.5",
        "CART",
        "Edited CART (weighted)",
    ]
    assert lineup_of(workspace) is lineup
    workspace.set_target("age")
    assert list(lineup_of(workspace).named(1_000)) == ["CART (unpruned)", "CART", "CART (smaller)"]
