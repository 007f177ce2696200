"""The smallest change of one value that would alter a prediction."""

import math
from dataclasses import dataclass

import numpy as np

from explorer.base.arrays import Array
from explorer.base.threads import current_job
from explorer.data.schema import Column
from explorer.data.values import display_name
from explorer.explain.case import Case, predicted_text, shown
from explorer.explain.conditions import answer_text
from explorer.learn.learned import LearnedTree
from explorer.tree.conditions import Condition
from explorer.tree.routing import leaves_of, outputs

_ARRIVALS_AT_ONCE = 20_000  # a case with unknown values can reach every leaf
_SAMPLE = 10_000


@dataclass(frozen=True)
class Change:
    column: str  # its display name
    now: str
    to: str  # such as "≤ 2.45" or "red"
    prediction: str
    value: float  # encoded: the nearest that has the effect
    size: float  # in standard deviations of the column; another category, or a first value, counts as 1
    is_amount: bool  # the prediction is a number, not a class

    def __str__(self) -> str:
        answer = self.prediction if self.is_amount else f"“{self.prediction}”"
        return f"If {self.column} were {self.to} instead of {self.now}, the tree would say {answer}."


def changes(case: Case) -> list[Change]:
    """For each column that alone can alter the prediction, the nearest value that does; smallest first."""
    found = (_nearest(case, column_index) for column_index in case.asked)
    return sorted((change for change in found if change), key=lambda change: change.size)


def _nearest(case: Case, column_index: int) -> Change | None:
    model = case.model
    column = case.model.schema.columns[column_index]
    now = case.value(column_index)
    by_label = column.kind == "categorical"
    cuts = np.empty(0) if by_label else _cuts_on_the_way(case, column_index)
    candidates = np.arange(len(column.labels), dtype=float) if by_label else _beside(cuts, column, now)
    at_once = max(_ARRIVALS_AT_ONCE // (len(case.leaves) + len(case.values)), 1)
    for start in range(0, len(candidates), at_once):
        current_job().check()
        tried = candidates[start : start + at_once]
        values = np.repeat(case.values, len(tried), axis=1)
        values[column_index] = tried
        predicted = model.decide(outputs(model.tree, values))
        for first in np.flatnonzero(~np.isclose(predicted, case.predicted, rtol=1e-12, atol=0))[:1]:
            value = float(tried[first])
            to = shown(value, column) if by_label else _range_text(column, cuts, value)
            size = (
                1.0
                if by_label or math.isnan(value - now)
                else abs(value - now) / _spread(case, column_index, cuts)
            )
            text = predicted_text(model, predicted[first])
            return Change(
                display_name(column), shown(now, column), to, text, value, size, model.schema.regression
            )
    return None


def _cuts_on_the_way(case: Case, column_index: int) -> Array:
    """The column's cuts at every node that the case can reach by changing that column alone."""
    tree = case.model.tree
    values = case.values.copy()
    values[column_index] = np.nan
    on_column = tree.split_columns[tree.parents] == column_index
    leaves, _ = leaves_of(tree.with_shares(np.where(on_column, 1.0, tree.shares)), values)
    return tree.cuts_on(column_index, tree.sum_upwards(np.bincount(leaves, minlength=len(tree))) > 0)


def _beside(cuts: Array, column: Column, now: float) -> Array:
    """The value of each interval between cuts that is closest to `now`, closest first."""
    if not len(cuts):  # the splits only ask whether it is known
        return np.array([0.0 if math.isnan(now) else math.nan])
    above = np.floor(cuts) + 1 if column.kind == "date" else np.nextafter(cuts, np.inf)
    if math.isnan(now):
        return np.append(cuts, above[-1])
    values = np.where(cuts < now, cuts, above)
    return values[np.argsort(np.abs(values - now), kind="stable")]


def _range_text(column: Column, cuts: Array, value: float) -> str:
    if not len(cuts):
        return "unknown" if math.isnan(value) else "known"
    interval = int(np.searchsorted(cuts, value))
    low, high = [-math.inf, *cuts.tolist(), math.inf][interval : interval + 2]
    return answer_text(Condition(column, low, high, missing=0.0))


def _spread(case: Case, column_index: int, cuts: Array) -> float:
    """A tree without its table has only its cuts to give a scale."""
    known = np.append(cuts, [0.0, case.value(column_index)])
    if isinstance(case.model, LearnedTree):
        values = case.model.training.plan.data.values[column_index]
        known = values[:: len(values) // _SAMPLE + 1]
    known = known[~np.isnan(known)]
    return float(known.std() if len(known) else 0.0) or 1.0
