"""Making a tree from its splits."""

import numpy as np

from explorer.base.arrays import Array
from explorer.data.schema import Schema
from explorer.kernels.records import KEY, NODE
from explorer.tree.recount import recounted
from explorer.tree.split import Split, split_records
from explorer.tree.tree import CLOSE, Stop, Tree


class TreeBuilder:
    """Starts with one leaf, node 0. Split leaves in any order, then `build`, which numbers the nodes anew."""

    def __init__(self, schema: Schema, class_weight: Array | None = None, depth: int = 0) -> None:
        """`depth` is that of node 0, for a branch of a larger tree."""
        self._schema = schema
        self._class_weight = np.ones(len(schema.classes) or 1) if class_weight is None else class_weight
        self._depth = depth
        self._splits: dict[int, tuple[Split, range]] = {}
        self._n_nodes = 1

    def split(self, node: int, split: Split) -> range:
        """Split a leaf, and return its children. Missing values take `split.missing`, or the largest."""
        if node in self._splits or not 0 <= node < self._n_nodes:
            raise ValueError(f"node {node} is not a leaf")
        children = range(self._n_nodes, self._n_nodes + split.n_branches)
        self._splits[node] = (split, children)
        self._n_nodes = children.stop
        return children

    def build(
        self,
        values: Array,
        target: Array,
        rows: Array | None = None,
        frequency: Array | None = None,
        weights: Array | None = None,
    ) -> Tree:
        """The tree, with the counts of encoded rows; see `recounted`. A mixed leaf counts as pruned."""
        bare = self._without_rows()
        if self._schema.regression:  # distances from a point near the mean keep their digits when squared
            bare.means[:] = (target if rows is None else target[rows]).mean()
        tree = recounted(bare, values, target, rows, frequency, weights)
        undecided = ~tree.is_leaf & (tree.children_sum(tree.shares) == 0)
        for node in np.flatnonzero(undecided).tolist():
            children = tree.children(node)
            tree.shares[children[np.argmax(tree.total_weights[children])]] = 1.0
        if any(self._schema.columns[index].has_missing for index in tree.split_columns[undecided]):
            tree = recounted(tree, values, target, rows, frequency, weights)
        mass = tree.mass("gini")
        tree.stops[tree.is_leaf & (mass <= 1e-12 * mass[0])] = Stop.PURE
        tree.stops[tree.is_leaf & (tree.rows < CLOSE)] = Stop.EMPTY
        return tree

    def _without_rows(self) -> Tree:
        nodes = np.zeros(self._n_nodes, NODE)
        nodes["column"] = nodes["other"] = -1
        nodes["stop"] = Stop.PRUNED
        keys = [np.empty(0, KEY)]
        shares = np.zeros(self._n_nodes)
        shares[0] = 1.0
        n_keys = 0
        for node, (split, children) in self._splits.items():
            nodes[node : node + 1], own_keys = split_records(split, self._schema)
            nodes["first_child"][node] = children.start
            nodes["first_key"][node] = n_keys
            keys.append(own_keys)
            n_keys += len(own_keys)
            if split.missing is not None:
                shares[children[split.missing]] = 1.0
        nodes["share"] = shares
        nodes["width"] = 1
        nodes["depth"] = self._depth
        counts = np.zeros((self._n_nodes, len(self._class_weight)))
        tree = Tree(self._schema, nodes, counts, np.concatenate(keys, dtype=KEY), self._class_weight)
        return tree.cut().as_grown()
