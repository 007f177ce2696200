"""Where two trees part, and the rows on which their predictions differ."""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from explorer.base.arrays import Array
from explorer.base.wording import free_name
from explorer.evaluate.study import Study
from explorer.model import FittedTree
from explorer.tree.routing import in_batches, rows_at
from explorer.tree.split import split_at
from explorer.tree.tree import Stop, Tree

Pair = tuple[int, int]  # a node of the first tree, and the one that stands for the same rows in the second


def divergences(first: Tree, second: Tree, values: Array) -> Iterator[Pair]:
    """The nodes at which the trees begin to treat the training rows in `values` differently, highest first.

    Two splits on one column count as the same if they divide its known values alike: "≤ 1.9" and
    "≤ 2.45" do when nothing lies between.
    """
    waiting = deque([(0, 0)])
    while waiting:
        pair = waiting.popleft()
        if first.split_columns[pair[0]] != second.split_columns[pair[1]]:
            yield pair
        elif not first.is_leaf[pair[0]]:
            children = _matching_children(first, second, pair, values)
            if children is None:
                yield pair
            else:
                waiting.extend(children)


def first_divergence(first: Tree, second: Tree, values: Array) -> Pair | None:
    return next(divergences(first, second, values), None)


def parting_nodes(trees: Sequence[Tree], values: Array) -> list[list[int]]:
    """For each tree, the nodes at which the top that all of them share ends."""
    found: list[set[int]] = [set() for _ in trees]
    for one, other in combinations(range(len(trees)), 2):
        for ours, theirs in divergences(trees[one], trees[other], values):
            found[one].add(ours)
            found[other].add(theirs)
    return [
        sorted(node for node in nodes if nodes.isdisjoint(tree.path(node)[:-1]))
        for tree, nodes in zip(trees, found, strict=True)
    ]


def shares_from(source: Tree, node: int, tree: Tree, values: Array) -> Array:
    """By node of `tree`: the share of its rows in `values` that reach `node` in `source`."""
    rows, fractions = rows_at(source, node, values)
    chosen = np.zeros(values.shape[1])
    chosen[rows] = fractions
    totals = np.zeros(len(tree))
    from_node = np.zeros(len(tree))
    for batch, (positions, leaves, fractions) in in_batches(tree, values):
        totals += np.bincount(leaves, fractions, len(tree))
        from_node += np.bincount(leaves, fractions * chosen[batch][positions], len(tree))
    totals = tree.sum_upwards(totals)
    return tree.sum_upwards(from_node) / np.where(totals > 0, totals, 1.0)


def _matching_children(first: Tree, second: Tree, pair: Pair, values: Array) -> list[Pair] | None:
    one, other = pair
    if split_at(first, one).test == split_at(second, other).test:
        return list(zip(first.children(one), second.children(other), strict=True))
    known = np.flatnonzero(~np.isnan(values[first.split_columns[one]]))
    ours = _child_taken(first, one, values, known)
    theirs = _child_taken(second, other, values, known)
    codes = np.unique((ours * len(second) + theirs)[(ours >= 0) & (theirs >= 0)])
    pairs = [divmod(code, len(second)) for code in codes.tolist()]
    return pairs if 1 < len(pairs) == len({a for a, _ in pairs}) == len({b for _, b in pairs}) else None


def _child_taken(tree: Tree, node: int, values: Array, rows: Array) -> Array:
    """The child of `node` that each row reaches, or -1."""
    depths = tree.depths
    children = tree.children(node)
    top = tree.cut(
        np.where(depths > depths[node], Stop.PRUNED, 0)
    )  # nodes down to that level keep their numbers
    taken = np.full(values.shape[1], -1)
    for batch, (positions, leaves, _) in in_batches(top, values, rows):
        below = (children.start <= leaves) & (leaves < children.stop)
        taken[batch[positions[below]]] = leaves[below]
    return taken[rows]


@dataclass(frozen=True, eq=False)
class Disagreement:
    rows: pd.DataFrame  # the truth, each prediction, then the table's cells; indexed by row, from 1
    n_differing: int  # real rows, as are the figures below
    n_tested: int
    wins: tuple[int, int]  # the rows on which each is right or, for a number, closer


def disagreement(study: Study, models: Mapping[str, FittedTree]) -> Disagreement:
    """The rows of `Study.test_outcome` for which two models predict differently; numbers by widest gap."""
    first, second = (study.test_outcome(model) for model in models.values())
    numbers = study.test.numbers if len(study.test) else study.train.numbers[study.checked_rows]
    gaps = np.abs(first.predicted - second.predicted)
    differ = np.flatnonzero(gaps > (1e-9 * first.truth.std() if first.regression else 0))
    if first.regression:
        differ = differ[np.argsort(-gaps[differ], kind="stable")]
    cells = study.table.frame.take(numbers[differ])
    cells.index = pd.Index(numbers[differ] + 1, name="row")
    target = study.schema.target.name
    labels = np.array(study.schema.labels, dtype=object)
    says = pd.DataFrame(index=cells.index)
    for name, found in zip(models, (first, second), strict=True):
        heading = free_name(f"{name} says", cells.columns)
        says[heading] = found.predicted[differ] if first.regression else labels[found.predicted[differ]]
    rows = pd.concat([cells[[target]], says, cells.drop(columns=target)], axis=1)
    lead = second.losses[differ] - first.losses[differ]
    counts = np.ones(len(differ)) if first.frequency is None else first.frequency[differ]
    wins = (int(counts[lead > 0].sum()), int(counts[lead < 0].sum()))
    # A line of a table of counts is held in several parts.
    return Disagreement(rows[~rows.index.duplicated()], int(counts.sum()), first.count, wins)
