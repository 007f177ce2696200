"""A split in the user's own names and labels, independent of any one tree's codes."""

from dataclasses import dataclass, replace

import numpy as np

from explorer.base.arrays import Array, copied
from explorer.base.errors import InputError
from explorer.data.schema import Schema
from explorer.kernels.records import KEY, NODE
from explorer.tree.tree import Tree


@dataclass(frozen=True)
class Split:
    """Either `cuts` (branch i takes values up to cut i, the last takes the rest) or `groups` of labels."""

    column: str
    cuts: tuple[float, ...] = ()  # dates are seconds since 1970; infinity divides known from missing values
    groups: tuple[tuple[str, ...], ...] = ()
    other: int | None = None  # the branch of a label in no group; None treats it as missing
    missing: int | None = None  # the branch that takes missing values whole, if one does

    @property
    def n_branches(self) -> int:
        return len(self.groups) or len(self.cuts) + 1

    @property
    def test(self) -> "Split":
        """Equal for splits that send every known value the same way. Labels of `other` go without saying."""
        groups = tuple(() if branch == self.other else group for branch, group in enumerate(self.groups))
        return replace(self, groups=groups, missing=None)


def split_at(tree: Tree, node: int) -> Split:
    """The split of an inner node."""
    record = tree.nodes[node]
    keys = tree.keys_of(node)
    children = tree.children(node)
    column = tree.schema.columns[record["column"]]
    takers = np.flatnonzero(tree.nodes["share"][children.start : children.stop])
    missing = int(takers[0]) if len(takers) == 1 else None
    if record["ordered"]:
        return Split(column.name, cuts=tuple(keys["value"].tolist()), missing=missing)
    groups: list[list[str]] = [[] for _ in children]
    for code, branch in keys.tolist():
        groups[branch].append(column.labels[int(code)])
    other = int(record["other"]) if record["other"] >= 0 else None
    return Split(column.name, groups=tuple(map(tuple, groups)), other=other, missing=missing)


def split_records(split: Split, schema: Schema) -> tuple[Array, Array]:
    """A split as one node record and its keys. Labels that the schema lacks are left out."""
    column_index = schema.column_index(split.column)
    column = schema.columns[column_index]
    if bool(split.groups) != (column.kind == "categorical"):
        raise InputError(
            f"A split on “{split.column}” no longer fits its kind, {column.kind}. Undo that edit."
        )
    pairs = [(cut, branch) for branch, cut in enumerate(split.cuts)]
    for branch, group in enumerate(split.groups):
        pairs += [(column.codes[label], branch) for label in group if label in column.codes]
    node = np.zeros(1, NODE)
    node["column"] = column_index
    node["ordered"] = not split.groups
    node["other"] = -1 if split.other is None else split.other
    node["n_children"] = split.n_branches
    node["n_keys"] = len(pairs)
    return node, np.array(sorted(pairs), dtype=KEY)


def with_label_splits(tree: Tree) -> Tree:
    """Each cut along the codes of ordered labels, rewritten as a split that lists every label's branch.

    Learners search such a column as numbers; everything after them sees ordinary groups of categories.
    """
    at_codes = tree.nodes["ordered"] & tree.schema.is_ordered[tree.split_columns]
    if not at_codes.any():
        return tree
    nodes = copied(tree.nodes)
    keys = [tree.keys]
    for column_index, n_cuts in set(nodes[["column", "n_keys"]][at_codes].tolist()):
        at = np.flatnonzero(at_codes & (nodes["column"] == column_index) & (nodes["n_keys"] == n_cuts))
        cuts = tree.keys["value"][nodes["first_key"][at, None] + np.arange(n_cuts)]
        codes = np.arange(len(tree.schema.columns[column_index].labels))
        listed = np.zeros((len(at), len(codes)), KEY)
        listed["value"] = codes
        listed["branch"] = (cuts[:, :, None] < codes).sum(axis=1)
        nodes["first_key"][at] = sum(map(len, keys)) + np.arange(len(at)) * len(codes)
        nodes["n_keys"][at] = len(codes)
        keys.append(listed.ravel())
    nodes["ordered"][at_codes] = False
    return replace(tree, nodes=nodes, keys=np.concatenate(keys, dtype=KEY)).cut()
