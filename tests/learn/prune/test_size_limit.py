"""`max_leaves` against every subtree of the grown tree."""

from itertools import product

import numpy as np
import pandas as pd
import pytest

import explorer
from explorer.learn.edits import protected_nodes
from explorer.learn.prune.pruned import Action
from tests.learn.tables import assert_same_tree, random_table


def least_by_size(tree, cost, node=0):
    """The least cost of each number of leaves, by trying every combination of the children's."""
    found = {}
    if tree.is_leaf[node] or not protected_nodes(tree)[node]:
        found[tree.widths[node]] = cost[node]
    if not tree.is_leaf[node]:
        for parts in product(*(least_by_size(tree, cost, child).items() for child in tree.children(node))):
            size, total = map(sum, zip(*parts, strict=True))
            found[size] = min(total, found.get(size, np.inf))
    return found


@pytest.mark.parametrize("edited", [False, True])
@pytest.mark.parametrize(
    ("target", "options"),
    [
        ("two classes", {}),
        ("number", {}),
        ("three classes", {"algorithm": "c45"}),
        ("three classes", {"algorithm": "id3", "discretize": "equal_width"}),
        ("two classes", {"algorithm": "c45", "pruning": "pessimistic"}),
    ],
)
@pytest.mark.slow
def test_each_size_is_the_best_subtree(target, options, edited):
    frame, options = random_table(3, target, gaps=0.05, n_rows=150), options | {"max_depth": 4}
    whole = explorer.fit(frame, "y", **{"pruning": "none"} | options)
    whole = whole.split(2, "size") if edited else whole
    criterion = whole.settings.criterion
    least = least_by_size(whole.tree, whole.tree.mass(criterion))
    for size in range(1, whole.n_leaves + 2):
        tree = explorer.fit(frame, "y", max_leaves=size, edits=whole.edits, **options).tree
        room = max(size, min(least))
        assert tree.n_leaves <= room
        best = min(cost for leaves, cost in least.items() if leaves <= room)
        assert tree.mass(criterion)[tree.is_leaf].sum() == pytest.approx(best)
        assert tree.nodes["by_hand"].sum() == edited


def test_it_turns_the_presets_pruning_off():
    frame = random_table(0, n_rows=300)
    automatic = explorer.fit(frame, "y")
    assert explorer.fit(frame, "y", max_leaves=automatic.n_leaves + 5).n_leaves > automatic.n_leaves
    assert_same_tree(explorer.fit(frame, "y", max_leaves=automatic.n_leaves).tree, automatic.tree)
    assert_same_tree(explorer.fit(frame, "y", max_leaves=99, pruning="cost_complexity").tree, automatic.tree)


def test_its_cuts_have_their_own_action():
    model = explorer.fit(random_table(0, n_rows=300), "y", max_leaves=2).fitted
    decisions, grown = model.training.decisions, model.training.grown
    assert np.flatnonzero(decisions["action"] == Action.LIMITED).tolist() == [1, 2]
    assert decisions["without"][1:3] == pytest.approx(grown.mass("gini")[1:3])


def test_a_tree_of_thousands_of_leaves():
    frame = pd.DataFrame({"x": np.arange(3_001), "y": np.where(np.arange(3_001) % 2, "odd", "even")})
    assert explorer.fit(frame, "y", max_leaves=2_000).n_leaves == 2_000
