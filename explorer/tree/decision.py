"""How a row's probabilities become a class. Prediction, pruning, SQL and Python all follow this rule."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from explorer.base.arrays import Array
from explorer.kernels.routing import first_largest

# Probabilities closer than this are tied, so that the order in which they were summed never decides.
TIE = 1e-9

Costs = tuple[tuple[str, str, float], ...]  # the actual label, the predicted one, and what that error costs


def cost_matrix(costs: Costs | None, labels: Sequence[str]) -> Array | None:
    """(actual, predicted), by class code. An error that is not listed costs 1."""
    if costs is None:
        return None
    matrix = 1.0 - np.eye(len(labels))
    for actual, predicted, cost in costs:
        matrix[labels.index(actual), labels.index(predicted)] = cost
    return matrix


def without_unseen(costs: Array | None, is_seen: Array) -> Array | None:
    """With the worst cost for predicting a class that no training row has, so that it never is.

    Such a class comes from the test rows. Of two classes it is never predicted as it is.
    """
    if costs is None or len(costs) == 2:
        return costs
    return np.where(is_seen, costs, costs.max())


def least_costs(weights: Array, costs: Array | None) -> Array:
    """For each row of class weights, the cost of its best prediction; without costs, its errors."""
    return weights.sum(axis=1) - weights.max(axis=1) if costs is None else (weights @ costs).min(axis=1)


class Threshold(NamedTuple):
    """Of two classes, `code` is predicted from the probability `least` up, and `other` below it."""

    code: int
    least: float
    other: int


@dataclass(frozen=True)
class DecisionRule:
    """The likeliest class; or the class `positive` from `cutoff` up; or that of the lowest expected cost.

    The first class wins a tie.
    """

    n_classes: int
    positive: int = 0
    cutoff: float | None = None
    costs: Array | None = field(default=None, compare=False)  # see `cost_matrix`
    negative: int = 1  # what `positive` is told from, by a cutoff

    @property
    def payoffs(self) -> Array | None:
        """With costs, the class with the largest of `probabilities @ payoffs` is predicted."""
        return None if self.costs is None else 1.0 - self.costs / self.costs.max()

    def cutoff_of(self, code: int) -> float:
        """Of two classes, the probability from which this one is predicted."""
        if self.costs is not None:
            other = self.positive + self.negative - code
            false_alarm, miss = self.costs[other, code], self.costs[code, other]
            return float(false_alarm / ((false_alarm + miss) or 1.0))
        cutoff = 0.5 if self.cutoff is None else self.cutoff
        return cutoff if code == self.positive else 1.0 - cutoff

    @property
    def threshold(self) -> Threshold | None:
        """The whole rule, if there are two classes or a cutoff."""
        if self.n_classes != 2 and self.cutoff is None:
            return None
        if self.cutoff is None or self.cutoff == 0.5:  # one half asks for the likelier class, ties included
            first, second = sorted((self.positive, self.negative))
            return Threshold(first, self.cutoff_of(first) - TIE / 2, second)
        return Threshold(self.positive, self.cutoff - TIE, self.negative)

    def decide(self, probabilities: Array) -> Array:
        """A class code for each row of the (rows, classes) probabilities."""
        if threshold := self.threshold:
            code, least, other = threshold
            return other + (code - other) * (probabilities[:, code] >= least)  # quicker than np.where
        codes = np.empty(len(probabilities), np.int64)
        scores = probabilities if self.payoffs is None else probabilities @ self.payoffs
        first_largest(np.ascontiguousarray(scores), TIE, codes)
        return codes
