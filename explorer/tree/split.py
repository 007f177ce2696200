"""A split in the user's own names and labels, independent of any one tree's codes."""

from dataclasses import dataclass, replace

import numpy as np

from explorer.base.arrays import Array
from explorer.base.errors import InputError
from explorer.data.schema import Schema
from explorer.kernels.records import KEY, NODE
from explorer.tree.tree import Tree


@dataclass(frozen=True)
class Split:
    """Either `cuts` (branch i takes values up to cut i, the last takes the rest) or `groups` of labels."""

    column: str
    cuts: tuple[float, ...] = ()  # dates are seconds since 1970; infinity parts known from missing values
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
    record, keys, children = tree.nodes[node], tree.keys_of(node), tree.children(node)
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
    node["column"], node["ordered"], node["other"] = (
        column_index,
        not split.groups,
        -1 if split.other is None else split.other,
    )
    node["n_children"], node["n_keys"] = split.n_branches, len(pairs)
    return node, np.array(sorted(pairs), dtype=KEY)
