"""Every column's best split at one node, found by the grower itself, and the sums behind its scores."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from explorer.base.arrays import Array
from explorer.base.threads import map_threads
from explorer.kernels.records import CLOSE
from explorer.learn.grower import NodeRows, grow_stump, node_rows
from explorer.learn.plan import Plan
from explorer.tree.routing import rows_at
from explorer.tree.tree import Tree, impurity

# Why a column could not be chosen, whatever its score.
NO_SPLIT, LEAF_SIZE, PENALTY, BELOW_AVERAGE = (
    "no split",
    "leaf size",
    "threshold penalty",
    "below average gain",
)


@dataclass(frozen=True, eq=False)
class Arithmetic:
    """A split's scores from its weighted counts."""

    branches: Array  # (branches, classes)
    shared_out: Array  # by class: rows whose value is missing and that go down every branch

    @property
    def known_share(self) -> float:
        return float(self.branches.sum() / (self.branches.sum() + self.shared_out.sum()))

    def before(self, criterion: str) -> float:
        return float(impurity(self.branches.sum(axis=0), criterion))

    def after(self, criterion: str) -> float:
        return float(impurity(self.branches, criterion) @ self.branches.sum(axis=1) / self.branches.sum())

    def fall(self, criterion: str) -> float:
        return max(self.known_share * (self.before(criterion) - self.after(criterion)), 0.0)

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
    barred: str = ""
    gain_without_limits: float = 0.0


@dataclass(frozen=True, eq=False)
class NodeScores:
    """The training rows at a node of a tree that was grown by `plan`."""

    plan: Plan
    tree: Tree
    node: int

    @cached_property
    def members(self) -> tuple[Array, Array]:
        """The rows, and the part of each that is here."""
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
        if self.plan.settings.criterion == "gain_ratio":
            for column_index, competes in enumerate(grow_stump(self.plan, start)[1]["competes"]):
                best_split = best_splits[column_index]
                if not competes and not best_split.barred and best_split.gain > CLOSE:
                    barred = PENALTY if best_split.gain - best_split.penalty <= CLOSE else BELOW_AVERAGE
                    best_splits[column_index] = replace(best_split, barred=barred)
        return best_splits

    def best_split(self, column_index: int, start: NodeRows) -> BestSplit:
        stump, (found,) = grow_stump(self.plan, start, column_index)
        free, barred = found, ""
        if (
            len(stump) == 1
            or self.plan.settings.min_samples_leaf > 1
            or self.plan.settings.criterion == "gain_ratio"
        ):
            free_stump, (free,) = grow_stump(self.plan, start, column_index, limits=False)
            if len(stump) == 1:
                stump, found, barred = free_stump, free, LEAF_SIZE if len(free_stump) > 1 else NO_SPLIT
        arithmetic = None if stump.schema.regression else self.arithmetic(stump, 0)
        return BestSplit(
            stump, max(found["gain"], 0.0), found["penalty"], arithmetic, barred, max(free["gain"], 0.0)
        )

    def arithmetic(self, tree: Tree, node: int) -> Arithmetic:
        """For the split that a node of `tree` makes of these rows."""
        shared: Array = np.zeros(tree.counts.shape[1])
        if tree.is_leaf[node]:
            return Arithmetic(tree.weighted[node : node + 1], shared)
        data, column_index, children = self.plan.data, tree.nodes["column"][node], tree.children(node)
        if self.plan.settings.missing == "fractional" and data.schema.columns[column_index].has_missing:
            rows, fractions = self.members
            missing = np.isnan(data.values[column_index].take(rows))
            if not missing.all():
                shared = (
                    np.bincount(data.classes[rows[missing]], fractions[missing], len(shared))
                    * tree.class_weight
                )
        branches = tree.weighted[children] - tree.nodes["share"][children, None] * shared
        return Arithmetic(np.where(branches > 1e-9, branches, 0.0), shared)

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row a column; see `Model.split_scores`."""
        schema, chosen = self.tree.schema, self.tree.nodes["column"][self.node]
        records = []
        for column_index, best_split in enumerate(self.best_splits):
            sums = best_split.arithmetic
            scores = {"variance_reduction": best_split.gain}
            if sums is not None:
                scores = {"gain": sums.fall("gain"), "gain_ratio": sums.gain_ratio, "gini": sums.gini}
                scores |= {"split_info": sums.split_info, "penalty": best_split.penalty}
            records.append({**scores, "chosen": column_index == chosen, "barred": best_split.barred})
        names = pd.Index([column.name for column in schema.columns][: len(records)], name="column")
        score_names = (
            ["variance_reduction"]
            if schema.regression
            else ["gain", "gain_ratio", "gini", "split_info", "penalty"]
        )
        return pd.DataFrame(records, index=names, columns=[*score_names, "chosen", "barred"])
