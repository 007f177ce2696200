"""Every column's best split at one node, found by the grower itself, and the sums behind its scores."""

from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property

import numpy as np
import pandas as pd

from explorer.base.arrays import Array
from explorer.base.threads import map_threads
from explorer.kernels.impurity import falls_in_mass
from explorer.kernels.records import CLOSE
from explorer.learn.blocks import NodeRows
from explorer.learn.grower import grow_stump, node_rows
from explorer.learn.plan import Plan
from explorer.learn.rules import growth_rules
from explorer.tree.counts import impurity
from explorer.tree.routing import rows_at
from explorer.tree.tree import Tree


class Barred(StrEnum):
    """Why a column could not be chosen, whatever its score."""

    NONE = ""
    NO_SPLIT = "no split"
    LEAF_SIZE = "leaf size"
    PENALTY = "threshold penalty"
    BELOW_AVERAGE = "below average gain"


def split_gains(criterion: str, totals: Array, weights: Array, node_weight: float) -> Array:
    """The gain of each split, as the grower works it out.

    `weights` is (splits, branches). `totals` has one more axis, for each class's weight or, for regression,
    the weighted sum of the target. Rows that go down every branch count only in `node_weight`.
    """
    sums = np.zeros((*weights.shape, totals.shape[2] + 2))
    sums[..., :-2] = totals
    sums[..., -2] = weights
    falls = np.empty(len(sums))
    falls_in_mass(growth_rules(criterion).impurity, sums, falls)
    return np.maximum(falls, 0.0) / node_weight


@dataclass(frozen=True, eq=False)
class Arithmetic:
    """A split's scores from its weighted counts."""

    branches: Array  # (branches, classes)
    shared_out: Array  # by class: rows whose value is missing and that go down every branch

    def before(self, criterion: str) -> float:
        return float(impurity(self.branches.sum(axis=0), criterion))

    def after(self, criterion: str) -> float:
        return float(impurity(self.branches, criterion) @ self.branches.sum(axis=1) / self.branches.sum())

    def fall(self, criterion: str) -> float:
        """The gain: `before` less `after`, times the share of the rows that take a single branch."""
        split = self.branches[None]
        node_weight = self.branches.sum() + self.shared_out.sum()
        return float(split_gains(criterion, split, split.sum(axis=2), node_weight)[0])

    @cached_property
    def split_info(self) -> float:
        return float(impurity(np.append(self.branches.sum(axis=1), self.shared_out.sum()), "gain"))

    @property
    def gain_ratio(self) -> float:
        return self.fall("gain") / self.split_info if self.split_info > 0 else 0.0

    @property
    def gini(self) -> float:
        """The node's Gini index less its fall: with nothing missing, the branches' weighted Gini."""
        return max(
            float(impurity(self.branches.sum(axis=0) + self.shared_out, "gini")) - self.fall("gini"), 0.0
        )


@dataclass(frozen=True, eq=False)
class BestSplit:
    """One column's best split at a node."""

    stump: Tree  # a lone leaf if the column has none
    gain: float  # the fall in the criterion's impurity, as the grower found it
    penalty: float
    arithmetic: Arithmetic | None  # for classes
    barred: Barred = Barred.NONE
    gain_without_limits: float = 0.0

    @property
    def has_gain(self) -> bool:
        return self.gain > CLOSE


@dataclass(frozen=True, eq=False)
class NodeScores:
    """The training rows at a node of a tree that was grown by `plan`."""

    plan: Plan
    tree: Tree
    node: int

    @cached_property
    def members(self) -> tuple[Array, Array]:
        """The rows, and the fraction of each that is here."""
        return rows_at(self.tree, self.node, self.plan.data.values, self.plan.rows)

    def start(self) -> NodeRows:
        return node_rows(self.plan, *self.members, depth=0)

    @cached_property
    def best_splits(self) -> list[BestSplit]:
        """By column."""
        columns = range(len(self.tree.schema.columns))
        if len(self.members[0]) == 0:
            return []
        start = self.start()
        best_splits = map_threads(
            lambda column_index: self.best_split(column_index, start), columns, start.size
        )
        if self.plan.rules.by_ratio:
            for column_index, competes in enumerate(grow_stump(self.plan, start)[1]["competes"]):
                best_split = best_splits[column_index]
                if not competes and not best_split.barred and best_split.has_gain:
                    cancelled = best_split.gain - best_split.penalty <= CLOSE
                    barred = Barred.PENALTY if cancelled else Barred.BELOW_AVERAGE
                    best_splits[column_index] = replace(best_split, barred=barred)
        return best_splits

    def best_split(self, column_index: int, start: NodeRows) -> BestSplit:
        stump, (found,) = grow_stump(self.plan, start, column_index)
        free = found
        barred = Barred.NONE
        if len(stump) == 1 or self.plan.settings.min_samples_leaf > 1 or self.plan.rules.side_share > 0:
            free_stump, (free,) = grow_stump(self.plan, start, column_index, limits=False)
            if len(stump) == 1:
                stump = free_stump
                found = free
                barred = Barred.LEAF_SIZE if len(free_stump) > 1 else Barred.NO_SPLIT
        arithmetic = None if stump.schema.regression else self.arithmetic(stump, 0)
        return BestSplit(
            stump, max(found["gain"], 0.0), found["penalty"], arithmetic, barred, max(free["gain"], 0.0)
        )

    def arithmetic(self, tree: Tree, node: int) -> Arithmetic:
        """For the split that a node of `tree` makes of these rows."""
        shared: Array = np.zeros(tree.counts.shape[1])
        if tree.is_leaf[node]:
            return Arithmetic(tree.weighted[node : node + 1], shared)
        data = self.plan.data
        column_index = tree.split_columns[node]
        children = tree.children(node)
        if self.plan.settings.missing == "fractional" and data.schema.columns[column_index].has_missing:
            rows, fractions = self.members
            missing = np.isnan(data.values[column_index].take(rows))
            if not missing.all():
                weights = self.plan.row_weights(rows[missing], fractions[missing])
                shared = np.bincount(data.classes[rows[missing]], weights, len(shared)) * tree.class_weight
        branches = tree.weighted[children] - tree.nodes["share"][children, None] * shared
        return Arithmetic(np.where(branches > 1e-9, branches, 0.0), shared)

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row a column; see `Model.split_scores`."""
        schema = self.tree.schema
        chosen = self.tree.split_columns[self.node]
        records = []
        for column_index, best_split in enumerate(self.best_splits):
            sums = best_split.arithmetic
            scores = {"variance_reduction": best_split.gain}
            if sums is not None:
                scores = {"gain": sums.fall("gain"), "gain_ratio": sums.gain_ratio, "gini": sums.gini}
                scores |= {"split_info": sums.split_info, "penalty": best_split.penalty}
            records.append({**scores, "chosen": column_index == chosen, "barred": best_split.barred.value})
        names = pd.Index([column.name for column in schema.columns][: len(records)], name="column")
        score_names = (
            ["variance_reduction"]
            if schema.regression
            else ["gain", "gain_ratio", "gini", "split_info", "penalty"]
        )
        return pd.DataFrame(records, index=names, columns=[*score_names, "chosen", "barred"])
