"""The ladder of subtrees, and the choice of alpha by cross-validation."""

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeRegressor

import explorer
from explorer.data.encode import encode
from explorer.learn.prune.weakest_link import PruningPath
from explorer.learn.trainer import Trainer
from tests.learn.tables import assert_same_tree, random_table


def test_alpha_is_scikit_learns_ccp_alpha():
    random = np.random.default_rng(0)
    x = pd.DataFrame(random.integers(0, 1_000, (300, 3)))
    y = np.sin(x[0] / 100) + random.normal(size=300)
    path = DecisionTreeRegressor(min_samples_leaf=8).cost_complexity_pruning_path(x, y)
    pruning_path = PruningPath(
        explorer.fit(x.assign(y=y), "y", pruning="none", min_samples_leaf=8).tree, "variance"
    )
    assert pruning_path.steps == pytest.approx(path.ccp_alphas)
    assert pruning_path.sum_over_leaves(pruning_path.risk, pruning_path.alphas) == pytest.approx(
        path.impurities
    )


def test_each_alpha_of_the_ladder_gives_a_smaller_tree():
    frame = random_table(0, "three classes", gaps=0.1, n_rows=150)
    pruning_path = PruningPath(explorer.fit(frame, "y", categories="multiway", pruning="none").tree, "gini")
    sizes = pruning_path.sum_over_leaves(pruning_path.grown.nodes["width"], pruning_path.alphas)
    assert (np.diff(sizes) < 0).all() and sizes[-1] == 1
    for alpha, step, size in zip(pruning_path.alphas, pruning_path.steps, sizes, strict=True):
        assert pruning_path.tree_at(alpha).n_leaves == size
        assert_same_tree(pruning_path.tree_at(step), pruning_path.prune(alpha).tree)


@pytest.mark.parametrize("target", ["three classes", "number"])
@pytest.mark.slow
def test_alpha_has_the_lowest_cross_validated_squared_error_or_is_within_a_standard_error(target):
    frame = random_table(3, target, gaps=0.05, n_rows=200)
    trainer = Trainer(encode(frame, "y"))
    settings = trainer.settings({"max_depth": 4})
    model = trainer.fit(settings)
    alphas = PruningPath(model.unpruned.tree, settings.criterion).alphas
    truth = frame[["y"]].to_numpy() if target == "number" else pd.get_dummies(frame["y"]).to_numpy()
    losses = np.full((len(alphas), len(frame)), np.nan)
    for _, held in trainer.checks(settings, settings.criterion):
        fold = Trainer(trainer.data, np.setdiff1d(trainer.rows, held))
        for step, alpha in enumerate(alphas):
            pruned = fold.fit(fold.settings({"max_depth": 4, "alpha": alpha}))
            predict = pruned.predict if target == "number" else pruned.predict_proba
            found = np.reshape(predict(frame.iloc[held]), (len(held), -1))
            losses[step, held] = ((found - truth[held]) ** 2).sum(axis=1)
    means = losses.mean(axis=1)
    best = np.flatnonzero(means < means.min() + 1e-12)[-1]
    within = np.flatnonzero(means <= means[best] + losses[best].std() / np.sqrt(len(frame)))[-1]
    assert within > best
    assert model.strength == alphas[best]
    assert explorer.fit(frame, "y", max_depth=4, prefer_smaller=True).strength == alphas[within]


def test_labels_that_only_other_rows_have_change_no_fold():
    frame = random_table(0, n_rows=120)
    other = frame.astype({"colour": object})
    other.loc[100:, "colour"] = "a new one, which sorts first"
    trainers = [Trainer(encode(table, "y"), np.arange(100)) for table in (frame, other)]
    one, two = ([held.tolist() for _, held in t.checks(t.settings({}), "gini")] for t in trainers)
    assert one == two
