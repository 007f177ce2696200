"""C4.5's pruning against a plain recursive version of its rules."""

from dataclasses import replace
from statistics import NormalDist

import numpy as np
import pandas as pd
import pytest

import explorer
from explorer.base.threads import Cancelled, Job
from explorer.kernels.raising import estimated_errors
from explorer.kernels.records import RAISED
from explorer.learn.plan import Plan
from explorer.learn.prune.pessimistic import pessimistic
from explorer.tree.split import split_at
from tests.learn.brute_force import EVERY_BRANCH, branches_of, parts_by_node, row_weights
from tests.learn.tables import random_table


def upper_limit(n, errors, confidence):
    if n < 1e-6:
        return 0.0
    if errors < 1:
        return (1 - errors) * n * (1 - confidence ** (1 / n)) + errors * upper_limit(n, 1, confidence)
    if errors + 0.5 >= n:
        return max(n, errors)
    z, f = NormalDist().inv_cdf(1 - confidence), (errors + 0.5) / n
    return n * (f + z * z / (2 * n) + z * (f * (1 - f) / n + z * z / (4 * n * n)) ** 0.5) / (1 + z * z / n)


@pytest.mark.parametrize(
    ("n", "errors", "limit"),
    [(1, 0, 0.75), (6, 0, 1.2378), (16, 1, 2.4757), (14, 5, 6.7611), (3.4, 0.4, 1.5247)],
)
def test_the_error_estimate(n, errors, limit):
    z = NormalDist().inv_cdf(0.75)
    assert estimated_errors(float(n), float(errors), 0.25, z) == pytest.approx(limit, abs=1e-4)


def nested(tree, node=0):
    """None for a leaf, or a split and its children. A multiway split has a branch for every category."""
    if tree.is_leaf[node]:
        return None
    split, children = split_at(tree, node), [nested(tree, child) for child in tree.children(node)]
    if not split.groups:
        return replace(split, missing=None), children
    by_label = {group[0]: child for group, child in zip(split.groups, children, strict=True) if group}
    labels = tree.schema.columns[tree.nodes["column"][node]].labels
    groups = tuple((label,) for label in labels)
    return replace(split, groups=groups, other=None, missing=None), [by_label.get(label) for label in labels]


class Pruner:
    def __init__(self, frame, settings):
        self.cells, self.settings = {name: frame[name].to_numpy() for name in frame}, settings
        self.classes, self.weights = (
            pd.factorize(frame["y"])[0],
            row_weights(frame["y"], settings.class_weight),
        )

    def spread(self, split, parts):
        branches = branches_of(split, self.cells[split.column])
        unknown = branches == EVERY_BRANCH
        known = [parts * (branches == branch) for branch in range(split.n_branches)]
        return [own + parts * unknown * own.sum() / (parts[~unknown].sum() or 1) for own in known]

    def estimate(self, tree, parts):
        if tree:
            return sum(map(self.estimate, tree[1], self.spread(tree[0], parts)))
        counts = np.bincount(self.classes, parts * self.weights)
        return upper_limit(counts.sum(), counts.sum() - counts.max(), self.settings.confidence)

    def prune(self, tree, parts):
        if tree is None:
            return None
        below = self.spread(tree[0], parts)
        tree = tree[0], list(map(self.prune, tree[1], below))
        sizes = np.array([part @ self.weights for part in below])
        heaviest = tree[1][np.flatnonzero(sizes > sizes.max() - 1e-6)[-1]]
        keep, leaf = self.estimate(tree, parts), self.estimate(None, parts)
        raised = self.estimate(heaviest, parts) if self.settings.subtree_raising else np.inf
        if leaf <= min(keep, raised) + 0.1:
            return None
        return self.prune(heaviest, parts) if raised <= keep + 0.1 else tree


@pytest.mark.parametrize(
    "settings",
    [{}, {"subtree_raising": False}, {"confidence": 0.05}, {"class_weight": {"a": 3}}, {"criterion": "gini"}],
    ids=str,
)
@pytest.mark.slow
def test_replacement_and_raising(settings):
    n_raised = 0
    for seed in range(6):
        frame = random_table(seed, "three classes", gaps=0.1 * (seed % 2), n_rows=130)
        model = explorer.fit(frame, "y", algorithm="c45", **settings)
        expected = Pruner(frame, model.settings).prune(nested(model.unpruned.tree), np.ones(len(frame)))
        assert nested(model.tree) == expected
        parts = parts_by_node(model.tree, frame, "fractional")
        assert model.tree.rows == pytest.approx([part.sum() for part in parts.values()])
        assert len(model.removed()) == (~model.unpruned.tree.is_leaf).sum() - (~model.tree.is_leaf).sum()
        n_raised += (model.fitted.training.decisions["action"] == RAISED).sum()
    assert (n_raised > 0) == model.settings.subtree_raising


@pytest.mark.parametrize("missing", ["learned", "fractional"])
@pytest.mark.slow
def test_raising_along_chains_of_lopsided_splits(missing):
    n_raised = 0
    for seed in range(8):
        random = np.random.default_rng(seed)
        frame = pd.DataFrame(random.random((300, 12)) < 0.04).add_prefix("x").astype(float)
        frame["y"] = np.where(random.random(300) < 0.15 + 0.6 * frame[["x0", "x1"]].max(axis=1), "a", "b")
        frame["z"] = random.normal(size=300)
        model = explorer.fit(frame, "y", pruning="pessimistic", missing=missing)
        grown = model.unpruned.tree
        assert nested(model.tree) == Pruner(frame, model.settings).prune(nested(grown), np.ones(300))
        lopsided = grown.nodes["parent"][1:][grown.rows[1:] > 0.9 * grown.rows[grown.nodes["parent"][1:]]]
        n_raised += (model.fitted.training.decisions["action"][lopsided] == RAISED).sum()
    assert n_raised > 0


@pytest.mark.parametrize("seed", range(6))
def test_following_the_moved_rows_alone_decides_as_sending_all_down_again(seed, monkeypatch):
    random = np.random.default_rng(seed)
    frame = random_table(seed, ("two classes", "three classes")[seed % 2], n_rows=4_000)
    frame["town"] = pd.Categorical(random.integers(0, 150, len(frame)))
    frame["w"] = random.integers(1, 4, len(frame))
    options = {"pruning": "pessimistic", "max_grouped": 20, "missing": "fractional"}
    options |= {"class_weight": "balanced" if seed > 3 else None, "weights": "w" if seed % 3 == 0 else None}
    one = explorer.fit(frame, "y", **options)
    monkeypatch.setattr(Plan, "shares_rows", lambda *_: True)  # as if some value were missing
    other = explorer.fit(frame, "y", **options)
    assert (one.fitted.training.decisions["action"] == RAISED).sum() > 5
    assert one.tree.origins.tolist() == other.tree.origins.tolist()
    np.testing.assert_allclose(one.tree.counts, other.tree.counts)
    np.testing.assert_allclose(one.tree.shares, other.tree.shares)


def test_cancelled_pruning_gives_no_half_pruned_tree():
    model, job = explorer.fit(random_table(0, "three classes"), "y", algorithm="c45"), Job()
    job.cancel()
    with pytest.raises(Cancelled):
        job.run(lambda: pessimistic(model.unpruned.tree, model.fitted.training.plan, model.settings))


def test_a_branch_that_is_raised_to_the_root_starts_at_depth_0():
    random = np.random.default_rng(100)
    frame = pd.DataFrame({name: random.choice(list("aaabc"), 40) for name in "pqry"})
    model = explorer.fit(frame, "y", algorithm="id3", pruning="pessimistic")
    assert model.tree.split_columns[0] not in (-1, model.unpruned.tree.split_columns[0])
    assert model.tree.depths[0] == 0
