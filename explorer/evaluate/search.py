"""Finding a good tree: settings tried by cross-validation on the training rows alone."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, Literal

import numpy as np

from explorer.base.arrays import Array
from explorer.base.threads import map_threads
from explorer.data.partitions import Partition
from explorer.data.schema import Schema
from explorer.evaluate.contenders import ONE_LEAF
from explorer.evaluate.outcome import outcome_of
from explorer.evaluate.scheme import Scheme
from explorer.evaluate.study import Study
from explorer.learn.costs import Judge
from explorer.learn.learned import LearnedTree
from explorer.learn.trainer import LARGE_TABLE, N_FOLDS
from explorer.settings import PRESETS, Settings, choices

Options = dict[str, Any]

# What the user wants, not how to get it.
KEPT_OPTIONS = ("class_weight", "positive", "cutoff", "costs", "seed")
_DEPTHS = (1, 2, 3, 4, 6)
_SEARCHED_SIZES = (3, 4, 6, 8, 12, 16)


@dataclass(frozen=True, eq=False)
class Trial:
    options: Options
    n_leaves: int  # when learned from all the training rows
    error: float  # the share of rows wrong, never weighted by class, or the RMSE
    loss: float  # what trials are judged by; see `Search.loss_name`
    standard_error: float  # of the loss


@dataclass(frozen=True, eq=False)
class Search:
    trials: list[Trial]
    n_folds: int
    # For classes the loss sees probabilities: with a rare class, no tree makes fewer errors than one leaf.
    loss_name: Literal["RMSE", "Brier score", "class-weighted Brier score", "cost of a row"]

    @property
    def best(self) -> Trial:
        return min(self.trials, key=lambda trial: (trial.loss, trial.n_leaves))

    @property
    def noise_limit(self) -> float:
        """A loss up to here is within one standard error of the best."""
        return self.best.loss + self.best.standard_error

    @property
    def choice(self) -> Trial:
        """The smallest tree within noise of the best."""
        limit = self.noise_limit
        close = [trial for trial in self.trials if trial.loss <= limit]
        return min(close, key=lambda trial: (trial.n_leaves, trial.loss))


def find_good_tree(study: Study, options: Mapping[str, Any] | None = None, multiway: bool = True) -> Search:
    """Try every candidate on the same folds. Of `options`, only the `KEPT_OPTIONS` apply.

    Without `multiway`, the algorithms that give every label a branch are not tried.
    """
    data = study.trainer.data
    kept = {name: value for name, value in (options or {}).items() if name in KEPT_OPTIONS}
    families = [[candidate | kept for candidate in family] for family in _families(data.schema, multiway)]
    settings = [[study.settings(candidate) for candidate in family] for family in families]
    partitions = _folds(study, settings[0][0].seed)
    leaf = study.fit(ONE_LEAF | kept)
    judge = Judge.of(leaf.training.plan, leaf.settings.costs)
    weights = (judge.weighed(leaf.tree) if judge.costs is None else leaf.tree).class_weight[data.classes]
    row_weights = np.ones(len(data)) if data.row_weights is None else data.row_weights
    weights = weights * row_weights

    def figures(model: LearnedTree, held: Array) -> tuple[int, float, float]:
        found = outcome_of(model, study.train, held)
        if judge.costs is not None:
            losses = found.costs(judge.costs)
        elif judge.factors is not None:  # a weighted score rewards the weighted probabilities
            losses = outcome_of(
                replace(model, tree=judge.weighed(model.tree)), study.train, held
            ).squared_errors
        else:
            losses = found.squared_errors
        return model.n_leaves, float(found.losses @ row_weights[held]), float(losses @ weights[held])

    def test(task: tuple[list[Settings], Partition]) -> list[tuple[int, float, float]]:
        family, (rows, held) = task
        return [figures(model, held) for model in map(study.trainer.for_fold(rows).fit, family)]

    # The last partition learns from every row, which gives the size of the tree that would be adopted.
    tasks = list(product(settings, [*partitions, (study.trainer.rows, study.trainer.rows[:0])]))
    results = iter(map_threads(test, tasks, data.values.size, report=True))
    n_held = sum(row_weights[held].sum() for _, held in partitions)
    fold_weights = np.array([weights[held].sum() for _, held in partitions])
    regression = data.schema.regression
    trials = []
    for family in families:
        found = np.array([next(results) for _ in range(len(partitions) + 1)])
        for candidate, (n_leaves, errors, losses) in zip(family, found.transpose(1, 2, 0), strict=True):
            loss, noise = _loss_and_noise(losses[:-1], fold_weights, regression)
            error = loss if regression else float(errors.sum() / n_held)
            trials.append(Trial(candidate, int(n_leaves[-1]), error, loss, noise))
    if regression:
        return Search(trials, len(partitions), "RMSE")
    if judge.costs is not None:
        return Search(trials, len(partitions), "cost of a row")
    is_weighted = leaf.settings.class_weight is not None or leaf.costs is not None
    return Search(trials, len(partitions), "class-weighted Brier score" if is_weighted else "Brier score")


def _families(schema: Schema, multiway: bool) -> list[list[Options]]:
    """Some shallow trees, then families that differ in pruning or size alone and so grow once."""
    prunings: list[Options] = [{"pruning": "cost_complexity", "prefer_smaller": True}]
    prunings += [{"pruning": method} for method in choices("pruning", schema.regression)]
    cuts: list[Options] = [{}]
    if any(column.kind != "categorical" for column in schema.columns):
        learned = "best_gain" if schema.regression else "mdl"
        cuts = [{"discretize": method} for method in ("none", "equal_frequency", learned)]
    # A tie goes to the first: the default, CART.
    algorithms = [name for name in choices("algorithm", schema.regression)[::-1] if name != "lookahead"]
    algorithms = [name for name in algorithms if multiway or PRESETS[name].get("categories") != "multiway"]
    families = [
        [{"algorithm": algorithm} | cut | pruning for pruning in prunings]
        for algorithm, cut in product(algorithms, cuts)
    ]
    families.append([{"algorithm": "lookahead", "max_leaves": size} for size in _SEARCHED_SIZES])
    return [[ONE_LEAF, *({"max_depth": depth, "pruning": "none"} for depth in _DEPTHS)], *families]


def _folds(study: Study, seed: int) -> list[Partition]:
    n_rows = len(study.train)  # with more rows, fewer folds measure as well
    n_folds = N_FOLDS if n_rows < LARGE_TABLE // 10 else 5 if n_rows < LARGE_TABLE else 3
    return list(Scheme(folds=n_folds, seed=seed).divide(study.trainer))


def _loss_and_noise(losses: Array, sizes: Array, regression: bool) -> tuple[float, float]:
    """From each fold's summed loss and weight, the loss over all rows and its standard error."""
    mean = losses.sum() / sizes.sum()
    noise = (losses / sizes).std(ddof=1) / np.sqrt(len(sizes)) if len(sizes) > 1 else 0.0
    if regression:
        return float(np.sqrt(mean)), float(np.sqrt(mean + noise) - np.sqrt(mean))
    return float(mean), float(noise)
