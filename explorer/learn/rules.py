"""The rules of growth that come with each criterion. Ask these, and never the criterion's name."""

from dataclasses import dataclass

import numpy as np

from explorer.base.arrays import Array
from explorer.kernels.records import CLOSE, ENTROPY, GINI, RULES, VARIANCE


@dataclass(frozen=True)
class GrowthRules:
    impurity: int  # whose fall is a split's gain
    # Sums taken in another order differ by rounding, so gains that differ by less than this are tied.
    # For regression it is a share of the node's variance.
    tie: float = 1e-12
    by_ratio: bool = False  # the highest gain ratio wins, among the columns of at least average gain
    threshold_penalty: bool = False  # a cut's gain loses log2(cuts to choose from) / rows
    side_share: float = 0.0  # each side of a cut needs this share of the average class's rows
    two_large_branches: bool = False  # only two branches of a multiway split need `min_samples_leaf` rows
    cuts_at_values: bool = False  # a cut is lowered from the midpoint to a training value
    collapses: bool = False  # a subtree that saves no training error is dropped


# As in Weka's J48.
C45 = GrowthRules(
    ENTROPY,
    tie=CLOSE,
    by_ratio=True,
    threshold_penalty=True,
    side_share=0.1,
    two_large_branches=True,
    cuts_at_values=True,
    collapses=True,
)
_BY_CRITERION = {
    "gini": GrowthRules(GINI),
    "gain": GrowthRules(ENTROPY),
    "gain_ratio": C45,
    "variance": GrowthRules(VARIANCE, tie=1e-11),
}


def growth_rules(criterion: str) -> GrowthRules:
    if criterion not in _BY_CRITERION:
        raise ValueError(f"no rules of growth for the criterion {criterion!r}")
    return _BY_CRITERION[criterion]


def rules_record(rules: GrowthRules) -> Array:
    """One `RULES` record for the kernels. The fields that come from other settings are left at 0."""
    record = np.zeros(1, RULES)
    for name in ("impurity", "tie", "by_ratio", "threshold_penalty", "side_share", "two_large_branches"):
        record[name] = getattr(rules, name)
    return record
