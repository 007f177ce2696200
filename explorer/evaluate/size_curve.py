"""Errors against tree size, along the sizes that cost-complexity pruning or the lookahead search gives."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from explorer.base.arrays import Array
from explorer.base.threads import map_threads
from explorer.data.partitions import Partition
from explorer.evaluate.metrics import beyond_noise
from explorer.evaluate.outcome import Outcome, Rows, counted_outcome, outcome_of, pooled
from explorer.evaluate.pruning_effect import Effect, figures_of, loss_of
from explorer.evaluate.study import Study
from explorer.learn.costs import Judge
from explorer.learn.learned import LearnedTree
from explorer.learn.lookahead.search import MOST_LEAVES
from explorer.learn.prune.weakest_link import Checks, PruningPath
from explorer.tree.counts import is_dense
from explorer.tree.routing import only_leaves, outputs
from explorer.tree.tree import Tree

MOST_SIZES = 50  # a large tree has thousands, of which the largest all look alike

Options = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Size:
    options: Options  # the settings to change in order to adopt it
    effect: Effect
    cross_validated: float  # the error or cost within the training rows


@dataclass(frozen=True, eq=False)
class SizeCurve:
    whole: LearnedTree  # unpruned, and grown on all the training rows
    sizes: tuple[Size, ...]  # smallest first
    _model_with: Callable[[Options], LearnedTree]

    def model_at(self, size: Size) -> LearnedTree:
        """What adopting the size gives."""
        return self._model_with(size.options)


class _Routed:
    """Rows that go down a grown tree once, and are then predicted at any alpha by looking up their leaf."""

    def __init__(self, path: PruningPath, rows: Rows, among: Array | None = None) -> None:
        self.path = path
        self.rows = rows
        self.among = np.arange(len(rows)) if among is None else among
        self._some = among

    @cached_property
    def _leaves(self) -> Array:
        return only_leaves(self.path.grown, self.rows.values, self._some)

    @cached_property
    def _shared(self) -> Array:
        return np.flatnonzero(self._leaves < 0)

    def outcome(self, model: LearnedTree, alpha: float) -> Outcome:
        """By `model`'s decision rule."""
        grown = self.path.grown
        leaves = self.path.leaves_at(alpha).take(self._leaves)
        found = (
            grown.outputs.take(leaves, axis=0) if is_dense(grown.stored_counts) else grown.outputs_at(leaves)
        )
        if len(self._shared):
            found[self._shared] = outputs(
                self.path.tree_at(alpha), self.rows.values, self.among[self._shared]
            )
        return self.rows.outcome(found, model.decide(found), model.schema.regression, self._some)


def size_curve(study: Study, model: LearnedTree) -> SizeCurve:
    """Every figure is worked out here, once, so that moving between sizes costs the same for any table."""
    whole = model.unpruned
    if len(whole.training.plan.rows) < len(study.train):  # its pruning rule held some rows back
        whole = study.trainer.fit(whole.settings, model.edits)
    return (
        _searched_sizes(study, whole)
        if model.settings.searches
        else _pruned_sizes(study, whole, model.n_leaves)
    )


def _pruned_sizes(study: Study, whole: LearnedTree, wanted_leaves: int) -> SizeCurve:
    pruning_path = _pruning_path(whole)
    checks = [_Routed(path, study.train, rows) for path, rows in _checks(study, whole)]
    training_rows, test_rows = (_Routed(pruning_path, rows) for rows in (study.train, study.test))
    limits = {
        "min_gain": whole.settings.min_gain,
        "max_grouped": whole.settings.max_grouped,
        "max_leaves": None,
    }

    def outcomes(model: LearnedTree, alpha: float) -> tuple[Outcome, Outcome, Outcome]:
        """On the training rows, on the test rows, and on each check's held-out rows by its own tree."""
        folds = [check.outcome(model, alpha) for check in checks]
        checked = pooled(folds, [check.among for check in checks], study.train)

        def on(own: _Routed) -> Outcome:
            """Edits are made again on each size, which then need not be a subtree of the whole."""
            return outcome_of(model, own.rows) if model.edits else own.outcome(model, alpha)

        train = counted_outcome(model, study.train) or on(training_rows)
        return train, on(test_rows) if len(study.test) else checked, checked

    whole_train, whole_test, _ = outcomes(whole, -np.inf)
    before = figures_of(whole, whole_train, whole_test)

    def model_with(options: Options) -> LearnedTree:
        """Without edits, nothing is grown and no row is read."""
        if whole.edits:
            return _refitted(whole, options)
        pruned = pruning_path.prune(options["alpha"])
        training = replace(whole.training, decisions=pruned.decisions)
        settings = replace(whole.settings, **options)
        return replace(
            whole, tree=pruned.tree, settings=settings, strength=options["alpha"], training=training
        )

    def size(alpha: float) -> Size:
        options = {"pruning": "cost_complexity", "alpha": alpha, **limits}
        sized = model_with(options)
        train, test, checked = outcomes(sized, alpha)
        effect = Effect(before, figures_of(sized, train, test), beyond_noise(whole_test, test, whole.costs))
        return Size(options, effect, loss_of(sized, checked).value)

    sizes = map_threads(size, _spread_alphas(pruning_path, wanted_leaves), len(study.train), report=True)
    return SizeCurve(whole, tuple(sizes), model_with)


def _searched_sizes(study: Study, whole: LearnedTree) -> SizeCurve:
    """Each size is a tree of its own, and none is pruned, so its figures before and after are the same."""
    limits = range(1, MOST_LEAVES + 1)

    def every_size(partition: Partition) -> tuple[Sequence[Tree], Array]:
        fit = partial(study.trainer.for_fold(partition[0]).fit, edits=whole.edits)
        return [fit(replace(whole.settings, max_leaves=limit)).tree for limit in limits], partition[1]

    if len(study.test):
        checks = study.trainer.size_checks(whole.settings)
    else:
        checks = map_threads(every_size, study.test_folds, study.trainer.data.values.size)

    def size(limit: int) -> Size:
        options = {"pruning": "none", "max_leaves": limit}
        sized = _refitted(whole, options)
        folds = [
            outcome_of(replace(sized, tree=trees[limit - 1]), study.train, rows) for trees, rows in checks
        ]
        checked = pooled(folds, [rows for _, rows in checks], study.train)
        test = outcome_of(sized, study.test) if len(study.test) else checked
        figures = figures_of(sized, outcome_of(sized, study.train), test)
        return Size(options, Effect(figures, figures, False), loss_of(sized, checked).value)

    sizes: dict[int, Size] = {}
    for found in map_threads(size, limits, len(study.train), report=True):
        sizes.setdefault(found.effect.after.leaves, found)
    return SizeCurve(whole, tuple(sizes[leaves] for leaves in sorted(sizes)), partial(_refitted, whole))


def _refitted(model: LearnedTree, options: Options) -> LearnedTree:
    return model.training.refit(replace(model.settings, **options), model.edits).named(model.names)


def _spread_alphas(pruning_path: PruningPath, wanted_leaves: int) -> list[float]:
    """Descending. Of too many sizes, the smallest all stay, and the rest thin out geometrically."""
    leaves = pruning_path.sum_over_leaves(pruning_path.grown.widths, pruning_path.alphas)[::-1]
    steps = np.arange(len(leaves))
    if len(steps) > MOST_SIZES:
        spread = np.geomspace(MOST_SIZES // 2, len(steps) - 1, MOST_SIZES // 2).round()
        steps = steps[(steps < MOST_SIZES // 2) | np.isin(steps, spread) | (leaves == wanted_leaves)]
    return pruning_path.alphas[::-1][steps].tolist()


def _checks(study: Study, whole: LearnedTree) -> Checks:
    """The folds that choose alpha; or, without test rows, those that stand in for them in `Study`."""
    trainer = study.trainer
    settings = whole.settings
    if len(study.test):
        return trainer.checks(settings, settings.criterion)

    def grow(partition: Partition) -> tuple[PruningPath, Array]:
        return _pruning_path(trainer.for_fold(partition[0]).fit(settings, whole.edits)), partition[1]

    return map_threads(grow, study.test_folds, trainer.data.values.size)


def _pruning_path(whole: LearnedTree) -> PruningPath:
    judge = Judge.of(whole.training.plan, whole.settings.costs)
    return PruningPath(whole.tree, whole.settings.criterion, judge)
