"""Whether a tree's segments still hold on later rows."""

from dataclasses import dataclass
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
import pandas as pd

from explorer.base.arrays import Array
from explorer.evaluate.node_figures import NodeFigures, figures_on, rows_with_target
from explorer.evaluate.outcome import Rows, design_effect, outcome_of
from explorer.evaluate.paired import CONFIDENCE
from explorer.evaluate.segments import segments_of
from explorer.evaluate.study import Study
from explorer.model import FittedTree
from explorer.table import Table

# In standard deviations of one row. With enough rows any change is beyond chance, however little it matters.
SMALLEST_SHIFT = 0.1


@dataclass(frozen=True, eq=False)
class Drift:
    model: FittedTree
    # By leaf, in the segments' order: rows_now, share_then, share_now, share_shifted, then, now, shifted,
    # few_rows, and rate_of: the class whose rate `then` and `now` are.
    table: pd.DataFrame
    n_rows: float
    n_left_out: int  # for having no target, or a class that the tree never saw
    has_test_rows: bool
    bias: float | None  # for regression: the mean of the prediction less the truth


def drift_of(model: FittedTree, later: Table | pd.DataFrame, study: Study | None = None) -> Drift:
    segments = segments_of(model, study)
    rows = rows_with_target(model, later)
    then = segments.figures
    now = figures_on(model.tree, rows).clustered(design_effect(model))
    codes = segments.codes
    leaves = segments.leaves[(then.rows + now.rows)[segments.leaves] > 0]
    limit = _limit(n_tests=2 * len(leaves))
    few = then.is_few | now.is_few
    shift = _shift(_values(then, codes), _values(now, codes), limit)
    shifted = ~few & (shift != 0)
    if test := segments.test_figures:
        # A tree picks its segments for their extreme training figures, so even like rows fall short of those.
        shifted &= (test.rows == 0) | (_shift(_values(test, codes), _values(now, codes), _limit(1)) == shift)
    by_node = {
        "rows_now": now.rows,
        "share_then": _shares(then).value,
        "share_now": _shares(now).value,
        "share_shifted": _shift(_shares(then), _shares(now), limit) != 0,
        "then": _values(then, codes).value,
        "now": _values(now, codes).value,
        "shifted": shifted,
        "few_rows": few,
        "rate_of": codes,
    }
    table = pd.DataFrame(by_node).loc[leaves].rename_axis("leaf")
    n_left_out = len(later.frame if isinstance(later, Table) else later) - len(rows)
    bias = _bias(model, rows) if model.schema.regression else None
    return Drift(model, table, rows.count, n_left_out, test is not None, bias)


class _Measure(NamedTuple):
    """By node."""

    value: Array
    n_rows: Array
    spread: Array | None = None  # of a mean; that of a rate follows from the rate


def _values(figures: NodeFigures, codes: Array) -> _Measure:
    return _Measure(figures.values_of(codes), figures.effective_rows, figures.spreads)


def _shares(figures: NodeFigures) -> _Measure:
    return _Measure(figures.weights / figures.weights[0], figures.effective_rows[:1])


def _shift(before: _Measure, after: _Measure, limit: float) -> Array:
    """1 for a rise and -1 for a fall of more than `limit` standard errors, if it matters; otherwise 0."""
    with np.errstate(divide="ignore", invalid="ignore"):  # a segment with no rows shows no change
        if before.spread is None or after.spread is None:
            rate = (before.value * before.n_rows + after.value * after.n_rows) / (
                before.n_rows + after.n_rows
            )
            spread = np.sqrt(np.maximum(rate * (1 - rate), 0.0))
        else:
            spread = np.maximum(before.spread, after.spread)
        least = spread * np.maximum(limit * np.sqrt(1 / before.n_rows + 1 / after.n_rows), SMALLEST_SHIFT)
    change = after.value - before.value
    return np.where(np.abs(change) > least + 1e-9 * np.abs(before.value), np.sign(change), 0)


def _limit(n_tests: int) -> float:
    """In standard errors: so wide that chance alone flags any of so many figures in one file of twenty."""
    return -NormalDist().inv_cdf((1 - CONFIDENCE) / (2 * n_tests))


def _bias(model: FittedTree, rows: Rows) -> float:
    outcome = outcome_of(model, rows)
    return outcome.mean(outcome.predicted - outcome.truth)
