"""What pruning changed, in figures."""

from dataclasses import dataclass

from explorer.evaluate.metrics import Estimate, beyond_noise, error_estimate, mean_class_error
from explorer.evaluate.outcome import Outcome
from explorer.evaluate.study import Study
from explorer.learn.learned import LearnedTree


@dataclass(frozen=True)
class Figures:
    leaves: int
    depth: int
    train: Estimate
    test: Estimate  # see `Study.test_name`
    by_class: float | None = None  # the classes' mean test error, if weights or a cutoff aim at that
    cost: float | None = None  # of a test row, if errors have costs


@dataclass(frozen=True)
class Effect:
    before: Figures
    after: Figures
    beyond_noise: bool  # the change in test error


def figures_of(model: LearnedTree, train: Outcome, test: Outcome) -> Figures:
    weighs = model.settings.class_weight is not None or model.settings.cutoff is not None
    by_class = mean_class_error(test) if weighs else None
    cost = None if model.costs is None else test.cost(model.costs)
    return Figures(model.n_leaves, model.depth, error_estimate(train), error_estimate(test), by_class, cost)


def measure(study: Study, model: LearnedTree) -> Figures:
    return figures_of(model, study.train_outcome(model), study.test_outcome(model))


def effect_of(study: Study, model: LearnedTree) -> Effect:
    differs = beyond_noise(study.test_outcome(model.unpruned), study.test_outcome(model))
    return Effect(measure(study, model.unpruned), measure(study, model), differs)
