"""Whether a tree's segments still hold on later rows."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from explorer.base.arrays import Array
from explorer.evaluate.node_figures import NodeFigures, Sample, sample_figures, sample_of
from explorer.evaluate.paired import CONFIDENCE
from explorer.evaluate.segments import segments_of
from explorer.evaluate.study import Study
from explorer.model import FittedTree
from explorer.table import Table
from explorer.tree.routing import outputs

# In standard deviations of one row. With enough rows any change is beyond chance, however little it matters.
SMALLEST_SHIFT = 0.1


@dataclass(frozen=True, eq=False)
class Drift:
    model: FittedTree
    # By leaf, in the segments' order: rows_now, share_then, share_now, share_shifted, then, now, shifted,
    # few_rows and, for classes, rate_of: the class whose rate `then` and `now` are.
    table: pd.DataFrame
    n_rows: float
    n_left_out: int  # for having no target, or a class that the tree never saw
    has_test_rows: bool
    bias: float | None  # for regression: the mean of the prediction less the truth


def drift_of(model: FittedTree, later: Table | pd.DataFrame, study: Study | None = None) -> Drift:
    segments, sample = segments_of(model, study), sample_of(model, later)
    then, now, nodes = segments.figures, sample_figures(model.tree, sample), np.arange(len(model.tree))
    many_classes = len(model.schema.classes) > 2
    codes = model.node_predictions if many_classes else np.full(len(nodes), segments.rate_of)
    leaves = segments.leaves[(then.rows + now.rows)[segments.leaves] > 0]
    limit = _limit(2 * len(leaves))
    share_then, share_now = then.weights / then.weights[0], now.weights / now.weights[0]
    sizes = then.effective_rows[0], now.effective_rows[0]
    few = then.is_few | now.is_few
    by_node = {
        "rows_now": now.rows,
        "share_then": share_then,
        "share_now": share_now,
        "share_shifted": _differs(
            share_now - share_then, _pooled(share_then, share_now, *sizes), *sizes, limit
        ),
        "then": then.values[nodes, codes],
        "now": now.values[nodes, codes],
        "shifted": ~few & _value_shifted(then, segments.test_figures, now, codes, limit),
        "few_rows": few,
    }
    table = pd.DataFrame(by_node if model.schema.regression else by_node | {"rate_of": codes})
    n_left_out = 0 if sample.rows is None else len(sample.target) - len(sample.rows)
    bias = _bias(model, sample) if model.schema.regression else None
    has_test_rows = segments.test_figures is not None
    return Drift(model, table.loc[leaves].rename_axis("leaf"), now.rows[0], n_left_out, has_test_rows, bias)


def _value_shifted(
    then: NodeFigures, test: NodeFigures | None, now: NodeFigures, codes: Array, limit: float
) -> Array:
    """A tree picks its segments for their extreme training figures, so even like rows fall short of those.

    Only what lies beyond the test rows' figure as well is a shift.
    """
    trained, tested, later = (each.values[np.arange(len(codes)), codes] for each in (then, test or then, now))
    nearest = np.clip(later, np.fmin(trained, tested), np.fmax(trained, tested))
    sizes = then.effective_rows, now.effective_rows
    if then.spreads is None or now.spreads is None:
        spread = _pooled(nearest, later, *sizes)
    else:
        spread = np.maximum(then.spreads, now.spreads)
    return _differs(later - nearest, spread, *sizes, limit)


def _pooled(first: Array, second: Array, n_first: Array, n_second: Array) -> Array:
    """The standard deviation of one row, if two rates are the same."""
    rate = (first * n_first + second * n_second) / (n_first + n_second)
    return np.sqrt(np.maximum(rate * (1 - rate), 0.0))


def _differs(change: Array, spread: Array, n_first: Array, n_second: Array, limit: float) -> Array:
    with np.errstate(divide="ignore", invalid="ignore"):  # a segment with no rows shows no change
        chance = limit * np.sqrt(1 / n_first + 1 / n_second)
        return np.abs(change) > spread * np.maximum(chance, SMALLEST_SHIFT)


def _limit(n_tests: int) -> float:
    """In standard errors: so wide that chance alone flags any of the figures in one file of twenty."""
    from scipy import special  # slow to import

    return float(-special.ndtri((1 - CONFIDENCE) / (2 * n_tests)))


def _bias(model: FittedTree, sample: Sample) -> float:
    misses = outputs(model.tree, sample.values)[:, 0] - sample.target
    return float(np.average(misses[sample.rows], weights=sample.row_weights[sample.rows]))
