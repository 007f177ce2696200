"""A tree's arrays in a saved file.

The kernels check no index, so positions are never read from a file: they are worked out from the
numbers of children and keys, and every other index is checked here.
"""

from typing import Any

import numpy as np

from explorer.base.arrays import Array
from explorer.data.encode import LARGEST_TARGET
from explorer.data.schema import DATES, Schema
from explorer.kernels.records import BY_HAND, KEY, NODE
from explorer.storage.damage import Damaged
from explorer.tree.split import Split
from explorer.tree.tree import Tree

INFINITY = "inf"  # JSON has no such number
_FIELDS = ("column", "n_children", "n_keys", "other", "by_hand", "stop", "width", "origin", "share")
_REGRESSION_FIELDS = ("mean", "squared_error")
_LARGEST = 2**31 - 1


def tree_to_plain(tree: Tree) -> dict[str, Any]:
    names = _FIELDS + (_REGRESSION_FIELDS if tree.schema.regression else ())
    return {name: tree.nodes[name].tolist() for name in names} | {
        "counts": tree.counts.ravel().tolist(),
        "key_values": [INFINITY if value == np.inf else value for value in tree.keys["value"].tolist()],
        "key_branches": tree.keys["branch"].tolist(),
        "class_weight": tree.class_weight.tolist(),
        "survey": None if tree.survey is None else tree.survey.ravel().tolist(),
    }


def tree_from_plain(saved: Any, schema: Schema) -> Tree:
    _require(isinstance(saved, dict) and isinstance(saved.get("column"), list), "it holds no tree")
    nodes = _nodes(saved, schema)
    n_outputs = len(schema.classes) or 1
    _link(nodes)
    values = _numbers(saved, "key_values", nodes["n_keys"].sum(dtype=np.int64), -np.finfo(float).max, np.inf)
    keys = np.zeros(len(values), KEY)
    keys["value"] = values
    keys["branch"] = _numbers(saved, "key_branches", len(keys), 0, _LARGEST, whole=True)
    nodes["first_key"] = np.cumsum(nodes["n_keys"]) - nodes["n_keys"]
    counts = _numbers(saved, "counts", len(nodes) * n_outputs, 0, 1e12).reshape(-1, n_outputs)
    survey = None
    if saved.get("survey") is not None:
        survey = _numbers(saved, "survey", len(nodes) * (n_outputs + 1), 0, 1e25).reshape(len(nodes), -1)
    tree = Tree(schema, nodes, counts, keys, _numbers(saved, "class_weight", n_outputs, 0, 1e12), survey)
    _check_splits(tree)
    with np.errstate(invalid="ignore"):
        _require(tree.rows[0] > 0 and np.isfinite(tree.outputs).all(), "a node has no rows to predict from")
    return tree


def short_cuts_to_plain(tree: Tree, worded: Tree) -> list[tuple[int, float]]:
    """The keys that read shorter than they are. Only the rows can tell which, and a saved tree has none."""
    keys = np.flatnonzero(worded.keys["value"] != tree.keys["value"])
    return list(zip(keys.tolist(), worded.keys["value"][keys].tolist(), strict=True))


def short_keys_from_plain(short_cuts: list[tuple[int, float]], tree: Tree) -> Array:
    keys = tree.keys.copy()
    columns = np.repeat(tree.split_columns, tree.nodes["n_keys"])
    for key, cut in short_cuts:
        _require(
            0 <= key < len(keys) and tree.schema.columns[columns[key]].kind == "numeric",
            "it shortens a cut that does not exist",
        )
        keys["value"][key] = cut
    return keys


def check_split(split: Split, schema: Schema) -> None:
    """A hand edit's split is handed to the growth kernel as it is."""
    cuts = np.array(split.cuts)
    labels = [label for group in split.groups for label in group]
    kinds = {column.name: column.kind for column in schema.columns}
    _require(
        bool(split.cuts) != bool(split.groups)
        and _ascending_cuts(cuts, kinds.get(split.column) == "date")
        and len(set(labels)) == len(labels)
        and split.n_branches > 1
        and all(b is None or 0 <= b < split.n_branches for b in (split.other, split.missing)),
        "a hand edit's split makes no sense",
    )


def _ascending_cuts(cuts: Array, dates: bool) -> bool:
    return bool((cuts[1:] > cuts[:-1]).all() and (cuts > -np.inf).all() and (not dates or _are_dates(cuts)))


def _are_dates(cuts: Array) -> bool:
    return bool((((cuts >= DATES[0]) & (cuts <= DATES[1])) | (cuts == np.inf)).all())


def _require(holds: Any, cause: str) -> None:
    if not holds:
        raise Damaged(cause)


def _numbers(
    saved: dict[str, Any], name: str, size: int, low: float, high: float, whole: bool = False
) -> Array:
    values = saved.get(name)
    if not isinstance(values, list) or len(values) != size:
        raise Damaged(f"the tree's “{name}” is absent or has the wrong length")
    if high == np.inf:
        values = [np.inf if value == INFINITY else value for value in values]
    allowed = {int, bool} if whole else {int, float}
    _require(set(map(type, values)) <= allowed, f"the tree's “{name}” holds the wrong kind of value")
    try:
        numbers = np.array(values, dtype=np.float64)
    except OverflowError:
        raise Damaged(f"the tree's “{name}” is out of range") from None
    _require(((numbers >= low) & (numbers <= high)).all(), f"the tree's “{name}” is out of range")
    return numbers


def _nodes(saved: dict[str, Any], schema: Schema) -> Array:
    nodes = np.zeros(len(saved["column"]), NODE)
    ranges = {
        "column": (-1, len(schema.columns) - 1),
        "other": (-1, _LARGEST),
        "by_hand": (0, 1),
        "stop": (0, BY_HAND),
        "share": (0, 1 + 1e-9),
        "mean": (-2 * LARGEST_TARGET, 2 * LARGEST_TARGET),
        "squared_error": (0, 1e250),
    }
    for name in _FIELDS + (_REGRESSION_FIELDS if schema.regression else ()):
        low, high = ranges.get(name, (0, _LARGEST))
        nodes[name] = _numbers(saved, name, len(nodes), low, high, whole=NODE[name].kind != "f")
    nodes["ordered"] = np.array([*(c.kind != "categorical" for c in schema.columns), False])[nodes["column"]]
    return nodes


def _link(nodes: Array) -> None:
    """Fill in children, parents and depths, given that nodes are numbered level by level."""
    sizes = nodes["n_children"].astype(np.int64)
    numbers = np.arange(len(nodes))
    first = 1 + np.cumsum(sizes) - sizes
    _require(
        sizes.sum() + 1 == len(nodes)
        and (first > numbers).all()
        and ((sizes > 0) == (nodes["column"] >= 0)).all(),
        "its nodes do not form a tree",
    )
    nodes["first_child"], nodes["parent"] = first, np.append(-1, np.repeat(numbers, sizes))
    depths = [0]
    for parent in nodes["parent"][1:].tolist():
        depths.append(depths[parent] + 1)
    nodes["depth"] = depths


def _check_splits(tree: Tree) -> None:
    nodes = tree.nodes
    values = tree.keys["value"]
    inner = ~tree.is_leaf
    owners = np.repeat(np.arange(len(tree)), nodes["n_keys"])
    columns = nodes["column"][owners]
    by_label = ~nodes["ordered"][owners]
    n_labels = np.array([len(column.labels) for column in tree.schema.columns])[columns[by_label]]
    is_date = np.array([column.kind == "date" for column in tree.schema.columns])[columns]
    codes = values[by_label]
    _require(
        inner[owners].all()
        and (nodes["n_keys"] == nodes["n_children"] - 1)[nodes["ordered"]].all()
        and (nodes["other"] < nodes["n_children"]).all()
        and (tree.keys["branch"] < nodes["n_children"][owners]).all(),
        "a split leads to a branch that does not exist",
    )
    _require(
        (values[1:] > values[:-1])[owners[1:] == owners[:-1]].all()
        and ((codes >= 0) & (codes < n_labels) & (codes == np.floor(codes))).all()
        and _are_dates(values[is_date]),
        "a split's cuts or categories make no sense",
    )
    totals = np.bincount(nodes["parent"][1:], nodes["share"][1:], len(tree))
    _require(
        (np.abs(totals[inner] - 1) < 1e-6).all(), "a split's shares of a missing value do not add up to 1"
    )
