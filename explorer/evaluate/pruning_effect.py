"""What pruning changed, in figures."""

from dataclasses import dataclass

from explorer.evaluate.metrics import Estimate, beyond_noise, cost_estimate, error_estimate, mean_class_error
from explorer.evaluate.outcome import Outcome
from explorer.evaluate.study import Study
from explorer.learn.learned import LearnedTree
from explorer.model import FittedTree


@dataclass(frozen=True)
class Figures:
    leaves: int
    depth: int
    train: Estimate
    test: Estimate  # see `Study.test_name`
    by_class: float | None = None  # the classes' mean test error, if weights or a cutoff aim at that
    is_cost: bool = False  # errors have costs, so `train` and `test` are the cost of a row


@dataclass(frozen=True)
class Effect:
    before: Figures
    after: Figures
    beyond_noise: bool  # the change in test error or cost


def loss_of(model: FittedTree, outcome: Outcome) -> Estimate:
    """What the tree is judged by: the cost of a row if errors have costs, and otherwise the error."""
    return error_estimate(outcome) if model.costs is None else cost_estimate(outcome, model.costs)


def figures_of(model: LearnedTree, train: Outcome, test: Outcome) -> Figures:
    weighs = model.settings.class_weight is not None or model.settings.cutoff is not None
    by_class = mean_class_error(test) if weighs else None
    estimates = loss_of(model, train), loss_of(model, test)
    return Figures(model.n_leaves, model.depth, *estimates, by_class, model.costs is not None)


def measure(study: Study, model: LearnedTree) -> Figures:
    return figures_of(model, study.train_outcome(model), study.test_outcome(model))


def effect_of(study: Study, model: LearnedTree) -> Effect:
    differs = beyond_noise(study.test_outcome(model.unpruned), study.test_outcome(model), model.costs)
    return Effect(measure(study, model.unpruned), measure(study, model), differs)
