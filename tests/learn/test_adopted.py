"""A saved tree stands for its settings, even where growing it again would give another."""

from dataclasses import replace

import numpy as np
import pytest

from explorer.data.encode import encode
from explorer.explain.pruning_reasons import removed_nodes
from explorer.learn.learner import BestScore, Given
from explorer.learn.trainer import Trainer
from tests.learn.tables import assert_same_tree, random_table
from tests.learn.test_edits import assert_within_grown_tree, outside

DATA = encode(random_table(1, gaps=0.05, n_rows=400), "y", "auto", ())


@pytest.mark.parametrize("options", [{}, {"algorithm": "c45"}, {"pruning": "reduced_error"}], ids=str)
@pytest.mark.parametrize("regrows", [True, False])
def test_the_saved_tree_comes_back_and_can_be_edited(options, regrows):
    trainer = Trainer(DATA)
    original = trainer.fit(
        trainer.settings(
            options
            | ({} if regrows else {"categories": "one_vs_rest", "min_samples_leaf": 4, "criterion": "gain"})
        )
    )
    saved = replace(original.without_rows(), settings=trainer.settings(options))
    trainer = Trainer(DATA)
    trainer.adopt(saved, original.training.plan.rows)
    model = trainer.fit(replace(saved.settings, cutoff=0.3))
    assert_same_tree(model.tree, saved.tree)
    assert model.reason_at(0) == (BestScore() if regrows else Given())
    assert model.strength == saved.strength
    assert_within_grown_tree(model)
    assert len(removed_nodes(model))
    node = np.flatnonzero(~model.tree.is_leaf)[-1]
    edited = model.split(node, "size")
    assert outside(edited.tree, node) == outside(model.tree, node)
    assert_same_tree(edited.undo().tree, saved.tree)
    assert_same_tree(edited.hand_back(node).tree, saved.tree)
