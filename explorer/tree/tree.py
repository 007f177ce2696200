"""The one tree type, for every algorithm and both tasks."""

from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property

import numpy as np

from explorer.base.arrays import Array, copied
from explorer.base.errors import InputError
from explorer.data.schema import Column, Schema
from explorer.kernels import records, reshaping
from explorer.kernels.records import CLOSE as CLOSE
from explorer.kernels.records import KEY, NODE
from explorer.tree.counts import StoredCounts, dense, masses, taken


class Stop(IntEnum):
    """Why a node is a leaf."""

    SPLIT = records.SPLIT
    PURE = records.PURE
    FEW_ROWS = records.FEW_ROWS
    DEPTH = records.DEPTH
    NO_GAIN = records.NO_GAIN
    LOW_GAIN = records.LOW_GAIN
    EMPTY = records.EMPTY
    COLLAPSED = records.COLLAPSED
    PRUNED = records.PRUNED
    BY_HAND = records.BY_HAND


@dataclass(frozen=True, eq=False)
class Tree:
    """Nodes are numbered level by level from the root, 0. See `records.NODE` for their fields."""

    schema: Schema
    nodes: Array
    stored_counts: StoredCounts  # see `counts`; dense if there are survey weights
    keys: Array
    class_weight: Array
    # With survey weights, (nodes, classes + 1): each class's summed weights, then the summed squared weights.
    survey: Array | None = None

    def __len__(self) -> int:
        return len(self.nodes)

    @cached_property
    def is_leaf(self) -> Array:
        return self.nodes["column"] < 0

    @cached_property
    def n_leaves(self) -> int:
        """Counting one for each empty branch, as Weka does."""
        return int(self.nodes["width"][self.is_leaf].sum())

    @property
    def depth(self) -> int:
        return int(self.nodes["depth"][-1])

    @cached_property
    def counts(self) -> Array:
        """(nodes, classes): real training rows, without any weights; one column for regression.

        This can be large for a grown tree of many classes, and `rows`, `mass` and `cut` do without it.
        """
        return dense(self.stored_counts)

    @property
    def root_counts(self) -> Array:
        """`counts[0]`, without working out the rest."""
        return dense(self.stored_counts[:1])[0]

    @cached_property
    def rows(self) -> Array:
        """Training rows at each node; fractional where missing values were shared out."""
        return self.stored_counts.sum(axis=1)

    @property
    def is_weighted(self) -> bool:
        """Whether the training rows had survey weights."""
        return self.survey is not None

    @property
    def weighted_counts(self) -> Array:
        """`counts` under the survey weights, which add up to the rows at the root. Rates come from these."""
        return self.counts if self.survey is None else self.survey[:, :-1]

    @property
    def weighted_root_counts(self) -> Array:
        return self.weighted_counts[0] if self.is_weighted else self.root_counts

    @cached_property
    def total_weights(self) -> Array:
        """`rows` under the survey weights."""
        return self.weighted_counts.sum(axis=1) if self.is_weighted else self.rows

    @cached_property
    def effective_rows(self) -> Array:
        """Kish's effective sample size: how many unweighted rows would give a rate as precisely."""
        if self.survey is None:
            return self.rows
        return self.total_weights**2 / np.where(self.rows > 0, self.survey[:, -1], 1.0)

    @cached_property
    def weighted(self) -> Array:
        """`counts` under both survey and class weights, as growth and pruning see them."""
        return self.weighted_counts * self.class_weight

    @cached_property
    def nearest_with_rows(self) -> Array:
        """Each node itself or, if no training row reached it, the nearest ancestor that one did."""
        nearest = np.arange(len(self))
        while (empty := (self.rows[nearest] <= 0) & (nearest > 0)).any():
            nearest[empty] = self.parents[nearest[empty]]
        return nearest

    @cached_property
    def outputs(self) -> Array:
        """What each node predicts: (nodes, classes) probabilities, or (nodes, 1) means."""
        return self.outputs_at(np.arange(len(self)))

    def outputs_at(self, nodes: Array) -> Array:
        """Those rows of `outputs`, without working out or keeping the rest."""
        if self.schema.regression:
            return self.means[nodes, None]
        counts = self.weighted_counts if self.is_weighted else self.stored_counts
        weighted = dense(taken(counts, self.nearest_with_rows[nodes])) * self.class_weight
        weighted /= weighted.sum(axis=1, keepdims=True)
        return weighted

    @cached_property
    def used_columns(self) -> list[int]:
        return np.flatnonzero(np.bincount(self.nodes["column"] + 1)[1:]).tolist()

    @property
    def columns_from_the_top(self) -> list[Column]:
        column_indices = dict.fromkeys(self.nodes["column"][~self.is_leaf].tolist())
        return [self.schema.columns[column_index] for column_index in column_indices]

    @cached_property
    def leaves_below(self) -> Array:
        return self.sum_upwards(self.nodes["width"] * self.is_leaf).astype(np.int64)

    @cached_property
    def largest_children(self) -> Array:
        """Of each split, the first child with the most rows."""
        by_size = np.lexsort((-self.rows, self.parents))[1:]
        return by_size[np.diff(self.parents[by_size], prepend=-1) != 0]

    def node(self, number: int) -> "Node":
        return Node(self, self.check_node(number))

    @property
    def parents(self) -> Array:
        """-1 at the root."""
        return self.nodes["parent"]

    @property
    def depths(self) -> Array:
        return self.nodes["depth"]

    @property
    def origins(self) -> Array:
        """Each node's number in the grown tree."""
        return self.nodes["origin"]

    @property
    def split_columns(self) -> Array:
        """The index of each node's column; -1 at a leaf."""
        return self.nodes["column"]

    @property
    def shares(self) -> Array:
        """The fraction that each node takes of a row whose value is missing at its parent."""
        return self.nodes["share"]

    @property
    def widths(self) -> Array:
        """The leaves that each leaf counts as: an empty one stands for all categories its parent lacks."""
        return self.nodes["width"]

    @property
    def stops(self) -> Array:
        """Each a `Stop`."""
        return self.nodes["stop"]

    @property
    def means(self) -> Array:
        """For regression."""
        return self.nodes["mean"]

    @property
    def squared_errors(self) -> Array:
        """For regression: summed over the training rows."""
        return self.nodes["squared_error"]

    def cuts_on(self, column_index: int, among: Array | None = None) -> Array:
        """The distinct finite cuts on a number or date column, ascending; with a mask, at those nodes."""
        at = (self.split_columns == column_index) & (True if among is None else among)
        cuts = self.keys["value"][np.repeat(at, self.nodes["n_keys"])]
        return np.unique(cuts[np.isfinite(cuts)])

    def with_shares(self, shares: Array) -> "Tree":
        """A copy that divides missing values in another way."""
        nodes = copied(self.nodes)
        nodes["share"] = shares
        return replace(self, nodes=nodes)

    def mass(self, criterion: str) -> Array:
        """Each node's weight times its impurity: squared error, Gini, or entropy in bits."""
        if self.schema.regression:
            return self.nodes["squared_error"].copy()
        return masses(
            self.weighted_counts if self.is_weighted else self.stored_counts, self.class_weight, criterion
        )

    def check_node(self, node: int) -> int:
        if not (isinstance(node, int | np.integer) and 0 <= node < len(self)):
            raise InputError(f"The tree has no node {node}; its nodes are 0 to {len(self) - 1}.")
        return int(node)

    def children(self, node: int) -> range:
        record = self.nodes[node]
        return range(record["first_child"], record["first_child"] + record["n_children"])

    def keys_of(self, node: int) -> Array:
        record = self.nodes[node]
        return self.keys[record["first_key"] : record["first_key"] + record["n_keys"]]

    def path(self, node: int) -> list[int]:
        """The nodes from the root to `node`."""
        parents = self.parents
        path = [int(node)]
        while path[-1] > 0:
            path.append(int(parents[path[-1]]))
        return path[::-1]

    def sum_upwards(self, amounts: Array) -> Array:
        """For each node, the sum of `amounts` (a value or a row for each node) over its subtree."""
        totals = np.array(amounts, dtype=np.float64, order="C")
        reshaping.add_upwards(self.nodes, totals.reshape(len(self), -1))
        return totals

    def children_sum(self, amounts: Array) -> Array:
        """For each node, the sum of `amounts` over its children."""
        return np.bincount(self.nodes["parent"][1:], amounts[1:], len(self))

    def least_downwards(self, amounts: Array) -> Array:
        """For each node, the least of `amounts` on its path."""
        least = np.array(amounts, dtype=np.float64)
        reshaping.least_downwards(self.nodes, least)
        return least

    def depth_first_places(self) -> Array:
        """Each node's place in an order that keeps every branch together."""
        places = np.zeros(len(self), np.int64)
        reshaping.depth_first(self.nodes, self.sum_upwards(np.ones(len(self))), places)
        return places

    def cut(self, stop: Array | None = None) -> "Tree":
        """A tidy copy with a leaf wherever `stop` gives a reason. Each node keeps its `origin`."""
        stop = np.zeros(len(self), np.uint8) if stop is None else stop.astype(np.uint8)
        nodes = np.empty(len(self), NODE)
        keys = np.empty(len(self.keys), KEY)
        source = np.empty(len(self), np.int64)
        n_nodes, n_keys = reshaping.compact(self.nodes, self.keys, stop, nodes, keys, source)
        return replace(self.with_counts_of(source[:n_nodes]), nodes=nodes[:n_nodes], keys=keys[:n_keys])

    def with_counts_of(self, source: Array) -> "Tree":
        """A copy in which node i has the counts of node `source[i]`. The caller rearranges `nodes` alike."""
        survey = None if self.survey is None else self.survey.take(source, axis=0)
        return replace(self, stored_counts=taken(self.stored_counts, source), survey=survey)

    def as_grown(self) -> "Tree":
        """Make each node its own origin. Only for a tree that nothing else refers to yet."""
        self.nodes["origin"] = np.arange(len(self))
        return self


@dataclass(frozen=True)
class Node:
    """A view of one node. Outside the engine, trees are read through this and `Tree`'s named arrays."""

    tree: Tree
    number: int

    @property
    def column_index(self) -> int:
        """-1 at a leaf."""
        return int(self.tree.split_columns[self.number])

    @property
    def column(self) -> Column:
        """The column that an inner node splits on."""
        if self.tree.is_leaf[self.number]:
            raise ValueError(f"node {self.number} is a leaf")
        return self.tree.schema.columns[self.column_index]

    @property
    def cuts(self) -> Array:
        """Ascending; branch i takes the values up to cut i. Infinity divides known from missing values."""
        keys = self.tree.keys_of(self.number)["value"]
        return keys if self.tree.nodes["ordered"][self.number] else keys[:0]

    @property
    def branch_by_code(self) -> dict[int, int]:
        """The branch of each category that the split lists."""
        keys = [] if self.tree.nodes["ordered"][self.number] else self.tree.keys_of(self.number).tolist()
        return {int(code): branch for code, branch in keys}

    @property
    def other_branch(self) -> int | None:
        """The branch of a category that is not listed; None if that counts as missing."""
        other = int(self.tree.nodes["other"][self.number])
        return other if other >= 0 else None

    @property
    def stop(self) -> Stop:
        return Stop(int(self.tree.stops[self.number]))

    @property
    def is_edited(self) -> bool:
        """Whether it was split, or made a leaf, by hand."""
        return bool(self.tree.nodes["by_hand"][self.number]) or self.stop == Stop.BY_HAND

    @property
    def spread(self) -> float:
        """For regression, the standard deviation of its training rows."""
        weight = self.tree.total_weights[self.number]
        return float(np.sqrt(self.tree.squared_errors[self.number] / (weight or 1.0)))
