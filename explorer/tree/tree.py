"""The one tree type, for every algorithm and both tasks."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from explorer.base.arrays import Array
from explorer.base.errors import InputError
from explorer.data.schema import Column, Schema
from explorer.kernels import reshaping
from explorer.kernels.records import KEY, NODE
from explorer.kernels.routing import first_largest

# Probabilities closer than this are tied, so that the order in which they were summed never decides.
TIE = 1e-9


@dataclass(frozen=True, eq=False)
class Tree:
    """Nodes are numbered level by level from the root, 0. See `records.NODE` for their fields."""

    schema: Schema
    nodes: Array
    counts: Array  # (nodes, classes): training rows, without class weights; one column for regression
    keys: Array
    class_weight: Array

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
    def rows(self) -> Array:
        """Training rows at each node; fractional where missing values were shared out."""
        return self.counts.sum(axis=1)

    @cached_property
    def weighted(self) -> Array:
        return self.counts * self.class_weight

    @cached_property
    def outputs(self) -> Array:
        """What each node predicts: (nodes, classes) probabilities, or (nodes, 1) means."""
        if self.schema.regression:
            return self.nodes["mean"][:, None].copy()
        sources = np.where(self.rows > 0, np.arange(len(self)), self.nodes["parent"])
        weighted = self.weighted.take(sources, axis=0)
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

    def mass(self, criterion: str) -> Array:
        """Each node's weight times its impurity: squared error, Gini, or entropy in bits."""
        if self.schema.regression:
            return self.nodes["squared_error"].copy()
        return impurity(self.weighted, criterion) * self.weighted.sum(axis=1)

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
        parents, path = self.nodes["parent"], [int(node)]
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

    def cut(self, stop: Array | None = None) -> "Tree":
        """A tidy copy with a leaf wherever `stop` gives a reason. Each node keeps its `origin`."""
        stop = np.zeros(len(self), np.uint8) if stop is None else stop.astype(np.uint8)
        nodes, keys, source = (
            np.empty(len(self), NODE),
            np.empty(len(self.keys), KEY),
            np.empty(len(self), np.int64),
        )
        n_nodes, n_keys = reshaping.compact(self.nodes, self.keys, stop, nodes, keys, source)
        return replace(
            self, nodes=nodes[:n_nodes], counts=self.counts.take(source[:n_nodes], axis=0), keys=keys[:n_keys]
        )

    def as_grown(self) -> "Tree":
        """Make each node its own origin. Only for a tree that nothing else refers to yet."""
        self.nodes["origin"] = np.arange(len(self))
        return self


def graft(subtrees: list[Tree], joints: list[tuple[int, int]]) -> Tree:
    """One tree from many: the root of `subtrees[i + 1]` replaces `joints[i]`, which is (part, node)."""
    if not joints:
        return subtrees[0].cut()
    sizes = [len(subtree) for subtree in subtrees]
    starts, key_starts = np.cumsum([0, *sizes]), np.cumsum([0] + [len(subtree.keys) for subtree in subtrees])
    # As plain bytes, records are copied whole and not field by field.
    nodes = np.concatenate([subtree.nodes.view(np.uint8) for subtree in subtrees]).view(NODE)
    keys = np.concatenate([subtree.keys.view(np.uint8) for subtree in subtrees]).view(KEY)
    counts = np.concatenate([subtree.counts for subtree in subtrees])
    nodes["first_child"] += np.repeat(starts[:-1], sizes)
    nodes["first_key"] += np.repeat(key_starts[:-1], sizes)
    replaced = [starts[subtree] + node for subtree, node in joints]
    shares = nodes["share"][replaced]
    nodes[replaced], counts[replaced] = nodes[starts[1:-1]], counts[starts[1:-1]]
    nodes["share"][replaced] = shares
    return replace(subtrees[0], nodes=nodes, counts=counts, keys=keys).cut()


def impurity(weights: Array, criterion: str) -> Array:
    """The Gini index or, for any other criterion, the entropy in bits, along the last axis; 0 if empty."""
    totals = weights.sum(axis=-1, keepdims=True)
    shares = weights / np.where(totals > 0, totals, 1.0)
    if criterion == "gini":
        return (shares * (1.0 - shares)).sum(axis=-1)
    return (shares * np.log2(1.0 / np.where(shares > 1e-300, shares, 1.0))).sum(axis=-1)


def most_likely(probabilities: Array) -> Array:
    """The code of each row's most probable class; the first wins a tie."""
    codes = np.empty(len(probabilities), np.int64)
    first_largest(np.ascontiguousarray(probabilities), TIE, codes)
    return codes
