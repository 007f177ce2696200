"""Errors against tree size, along the sizes that cost-complexity pruning can give."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from explorer.base.arrays import Array
from explorer.base.threads import map_threads
from explorer.evaluate.metrics import beyond_noise
from explorer.evaluate.outcome import Outcome
from explorer.evaluate.pruning_effect import Effect, figures_of
from explorer.evaluate.study import Study, outcome
from explorer.learn.learned import LearnedTree
from explorer.learn.prune.weakest_link import Checks, PruningPath
from explorer.tree.routing import outputs

MOST_SIZES = 50  # a large tree has thousands, of which the largest all look alike


@dataclass(frozen=True)
class Size:
    alpha: float
    effect: Effect
    cross_validated: float  # the error within the training rows


@dataclass(frozen=True, eq=False)
class SizeCurve:
    whole: LearnedTree  # unpruned, and grown on all the training rows
    pruning_path: PruningPath
    sizes: tuple[Size, ...] = ()  # smallest first

    def options_at(self, alpha: float) -> dict[str, Any]:
        """The settings to change in order to adopt a size, with the limits under which it was grown."""
        limits = {"min_gain": self.whole.settings.min_gain, "max_grouped": self.whole.settings.max_grouped}
        return {"pruning": "cost_complexity", "alpha": alpha, "max_leaves": None, **limits}

    def model_at(self, alpha: float) -> LearnedTree:
        """What those settings give. Without edits, nothing is grown and no row is read."""
        pruned, whole = self.pruning_path.prune(alpha), self.whole
        settings = replace(whole.settings, **self.options_at(alpha))
        if whole.edits:
            return whole.training.refit(settings, whole.edits)
        training = replace(whole.training, decisions=pruned.decisions)
        return replace(whole, tree=pruned.tree, settings=settings, strength=alpha, training=training)


def size_curve(study: Study, model: LearnedTree) -> SizeCurve:
    """Every figure is worked out here, once, so that moving between sizes costs the same for any table."""
    whole = model.unpruned
    if len(whole.training.plan.rows) < len(study.train):  # its pruning rule held some rows back
        whole = study.trainer.fit(whole.settings, model.edits)
    curve = SizeCurve(whole, PruningPath(whole.tree, whole.settings.criterion))
    checks = _checks(study, whole)

    def outcomes(sized: LearnedTree, alpha: float | None) -> tuple[Outcome, Outcome, Outcome]:
        checked = _checked(study, sized, checks, alpha)
        test = outcome(sized, study.test.values, study.test.target) if len(study.test) else checked
        return outcome(sized, study.train.values, study.train.target), test, checked

    whole_train, whole_test, _ = outcomes(whole, None)
    before = figures_of(whole, whole_train, whole_test)

    def size(alpha: float) -> Size:
        sized = curve.model_at(alpha)
        train, test, checked = outcomes(sized, alpha)
        effect = Effect(before, figures_of(sized, train, test), beyond_noise(whole_test, test))
        return Size(alpha, effect, checked.error)

    alphas = _spread_alphas(curve.pruning_path, model.n_leaves)
    return replace(curve, sizes=tuple(map_threads(size, alphas, len(study.train), report=True)))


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
    trainer, criterion = study.trainer, whole.settings.criterion
    if len(study.test):
        return trainer.checks(whole.settings, criterion)
    data = trainer.data

    def grow(partition: tuple[Array, Array]) -> tuple[PruningPath, Array]:
        return PruningPath(
            trainer.for_fold(partition[0]).fit(whole.settings, whole.edits).tree, criterion
        ), partition[1]

    return map_threads(grow, study.test_folds, data.values.size)


def _checked(study: Study, model: LearnedTree, checks: Checks, alpha: float | None) -> Outcome:
    """The held-out rows of each check, predicted by its tree at `alpha`, or unpruned."""
    found = np.concatenate(
        [
            outputs(
                pruning_path.grown if alpha is None else pruning_path.tree_at(alpha), study.train.values, rows
            )
            for pruning_path, rows in checks
        ]
    )
    truth = study.train.target[np.concatenate([rows for _, rows in checks])]
    return Outcome(model.schema.regression, truth, found, model.decide(found))
