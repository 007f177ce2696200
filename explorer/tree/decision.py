"""How a row's probabilities become a class. Prediction, pruning, SQL and Python all follow this rule."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from explorer.base.arrays import Array
from explorer.kernels.routing import first_largest

# Probabilities closer than this are tied, so that the order in which they were summed never decides.
TIE = 1e-9


class Threshold(NamedTuple):
    """Of two classes, `code` is predicted where its probability is at least `least`."""

    code: int
    least: float


@dataclass(frozen=True)
class DecisionRule:
    """The likeliest class, of which the first wins a tie; or the class `positive` from `cutoff` up."""

    n_classes: int
    positive: int = 0
    cutoff: float | None = None

    @property
    def threshold(self) -> Threshold | None:
        """The whole rule, if there are two classes."""
        if self.n_classes != 2:
            return None
        if self.cutoff is None or self.cutoff == 0.5:  # one half asks for the likelier class, ties included
            return Threshold(0, 0.5 - TIE / 2)
        return Threshold(self.positive, self.cutoff - TIE)

    def decide(self, probabilities: Array) -> Array:
        """A class code for each row of the (rows, classes) probabilities."""
        if threshold := self.threshold:
            code, least = threshold
            return np.where(probabilities[:, code] >= least, code, 1 - code)
        codes = np.empty(len(probabilities), np.int64)
        first_largest(np.ascontiguousarray(probabilities), TIE, codes)
        return codes
