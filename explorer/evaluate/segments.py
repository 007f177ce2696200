"""A tree's leaves as segments, highest rate or mean first, on the training rows and on others."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from explorer.base.arrays import Array
from explorer.base.errors import InputError
from explorer.data.values import display_name
from explorer.evaluate.node_figures import NodeFigures, figures_on, rows_with_target, tree_figures
from explorer.evaluate.outcome import Rows, design_effect
from explorer.evaluate.study import Study
from explorer.learn.learned import LearnedTree
from explorer.model import FittedTree
from explorer.table import Table

_NEARLY_ALL = 0.95


@dataclass(frozen=True, eq=False)
class Segments:
    """The tables are indexed by leaf, and both are in the order that `figures` gives."""

    model: FittedTree
    # The class whose rate is given; 0 for regression. With None, it is each segment's own prediction.
    rate_of: int | None
    figures: NodeFigures
    test_figures: NodeFigures | None = None

    @cached_property
    def codes(self) -> Array:
        """By node, the class whose rate is given."""
        return (
            self.model.node_predictions
            if self.rate_of is None
            else np.full(len(self.model.tree), self.rate_of)
        )

    @cached_property
    def values(self) -> Array:
        """By node, the rate or mean."""
        return self.figures.values_of(self.codes)

    @cached_property
    def leaves(self) -> Array:
        """Of equal rates the larger comes first, and leaves with no rows come last."""
        leaves = np.flatnonzero(self.model.tree.is_leaf)
        return leaves[np.lexsort((-self.figures.rows[leaves], -self.values[leaves]))]

    @property
    def overall(self) -> float:
        return float(self.values[0])

    @cached_property
    def has_gains(self) -> bool:
        """Whether there is a total to take shares of. Mixed signs, or mixed classes, have none."""
        return self.rate_of is not None and self.overall > 0 and not (self.values[self.leaves] < 0).any()

    @cached_property
    def table(self) -> pd.DataFrame:
        return self._table(self.figures)

    @cached_property
    def test_table(self) -> pd.DataFrame | None:
        return None if self.test_figures is None else self._table(self.test_figures)

    def largest(self, most: int) -> Array:
        """Up to `most` of the leaves with rows, still in order."""
        rows = self.table["rows"]
        return self.leaves[np.isin(self.leaves, rows[rows > 0].nlargest(most).index)]

    @property
    def n_leading(self) -> int:
        """How many of the first segments hold nearly all that lies above the overall rate or mean."""
        excess = np.nan_to_num(self.values[self.leaves] - self.overall)
        excess[np.abs(excess) <= 1e-9 * abs(self.overall)] = 0.0
        running = np.append(0.0, (excess * self.figures.weights[self.leaves]).cumsum())
        return int(np.argmax(running >= _NEARLY_ALL * running.max()))

    def _table(self, figures: NodeFigures) -> pd.DataFrame:
        regression = self.model.schema.regression
        values = figures.values_of(self.codes)
        low, high = figures.intervals(self.codes)
        shares = figures.weights / figures.weights[0]
        by_node = {"rows": figures.rows, "share": shares, "mean" if regression else "rate": values}
        by_node |= {"low": low, "high": high}
        if figures.spreads is not None:
            medians = np.full(len(values), np.nan) if figures.medians is None else figures.medians
            by_node |= {"median": medians, "spread": figures.spreads}
        table = pd.DataFrame(by_node).loc[self.leaves].rename_axis("leaf")
        if self.has_gains:
            table["lift"] = values[self.leaves] / (values[0] or np.nan)
            gains = (table["lift"] * table["share"]).mask((table["share"] == 0) & (values[0] != 0), 0.0)
            table["share_of_total" if regression else "share_of_positives"] = gains
            table["cumulative_share"] = table["share"].cumsum()
            table["cumulative_gain"] = gains.cumsum()
        return table.assign(few_rows=figures.is_few[self.leaves])


def segments_of(model: FittedTree, study: Study | None = None, rate_of: int | None = None) -> Segments:
    """On the training rows and, with a study that has some, on its test rows."""
    figures = tree_figures(model.tree)
    if isinstance(model, LearnedTree):
        plan = model.training.plan
        figures = figures.with_medians(model.tree, Rows.of(plan.data), plan.rows)
    effect = design_effect(model)
    test = _measured(model, study.test).clustered(effect) if study and len(study.test) else None
    return Segments(model, class_code(model) if rate_of is None else rate_of, figures.clustered(effect), test)


def segments_on(
    model: FittedTree,
    data: Table | pd.DataFrame | None = None,
    test: Table | pd.DataFrame | None = None,
    positive: object = None,
) -> Segments:
    """See `Model.segments`."""

    def counted(rows: Table | pd.DataFrame) -> NodeFigures:
        return _measured(model, rows_with_target(model, rows)).clustered(design_effect(model))

    figures = segments_of(model).figures if data is None else counted(data)
    return Segments(model, class_code(model, positive), figures, None if test is None else counted(test))


def _measured(model: FittedTree, rows: Rows) -> NodeFigures:
    return figures_on(model.tree, rows).with_medians(model.tree, rows)


def class_code(model: FittedTree, positive: object = None) -> int | None:
    """Of a class given by its value or its label. By default the class of interest, if there is one."""
    schema = model.schema
    if positive is None:
        if schema.regression or model.has_two_classes or model.settings.positive is not None:
            return 0 if schema.regression else model.positive
        # On a scale, people ask about its top.
        return int(np.flatnonzero(model.tree.counts[0])[-1]) if schema.target.ordered else None
    for known in (schema.classes, schema.labels):
        if positive in known:
            return known.index(positive)
    raise InputError(f"“{positive}” is not a class of “{display_name(schema.target)}”.")
