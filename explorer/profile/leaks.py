"""Columns that give the answer away, found on the training rows alone."""

from dataclasses import dataclass, replace
from itertools import compress

import numpy as np
import pandas as pd

from explorer.base.arrays import Array
from explorer.base.threads import map_threads
from explorer.data.encode import Dataset
from explorer.learn.trainer import Trainer
from explorer.tree.tree import Tree

FEWEST_ROWS = 20  # in a smaller table a perfect column is as likely a lesson as a leak
FEWEST_IN_GROUP = 5
SUSPECTS = 10  # a column that gives the answer away also has one of the largest gains
NEARLY_ALL = 0.95  # of the target's variation; an iris's petal width, honest and strong, explains about 0.9
FEW_MISSES = 0.03  # a column that matches in 98% of a table's rows can miss this many of its training rows
FEW_IN_A_CLASS = 0.1  # averaged over the classes, lest a column match by ignoring a rare one
CLOSE_TIE = 0.85  # the correlation reached by a column that is filled for three quarters of one rare class


@dataclass(frozen=True)
class Leak:
    column: str
    through_blanks: bool = False
    label: str | None = None  # the class that the blanks mark


def find_leaks(data: Dataset, gains: pd.Series) -> list[Leak]:
    """`gains` has a value for each of the dataset's columns."""
    if len(data) < FEWEST_ROWS or data.target.min() == data.target.max():
        return []
    column_indices = range(len(data.values))
    leaks = {
        column_index: leak
        for column_index in column_indices
        if (leak := _leak_through_blanks(data, column_index))
    }
    by_gain = np.argsort(-gains.to_numpy(), kind="stable").tolist()
    suspects = [column_index for column_index in by_gain if column_index not in leaks][:SUSPECTS]
    if data.schema.regression:
        # In ranks, a few extreme targets neither hide a copy nor make one of a column that marks them.
        data = replace(data, target=pd.Series(data.target).rank().to_numpy(copy=True))
    verdicts = map_threads(lambda column_index: _settles_alone(data, column_index), suspects, len(data))
    for column_index in compress(suspects, verdicts):
        leaks[column_index] = Leak(data.schema.columns[column_index].name)
    return [leaks[column_index] for column_index in sorted(leaks)]


def _leak_through_blanks(data: Dataset, column_index: int) -> Leak | None:
    column = data.schema.columns[column_index]
    if not column.has_missing:
        return None
    blank = np.isnan(data.values[column_index])
    if not FEWEST_IN_GROUP <= blank.sum() <= len(blank) - FEWEST_IN_GROUP:
        return None
    ties = _correlations(data, blank)
    if np.abs(ties).max() < CLOSE_TIE:
        return None
    if data.schema.regression:
        return Leak(column.name, through_blanks=True)
    # Of two classes, name the one for which the column is filled in.
    marked = ties.argmin() if len(ties) == 2 else np.abs(ties).argmax()
    return Leak(column.name, True, data.schema.labels[marked])


def _correlations(data: Dataset, blank: Array) -> Array:
    """Of being blank with the target or, for classes, with being each class."""
    if data.schema.regression:
        return np.corrcoef(blank, data.target)[0, 1:]
    n_classes = len(data.schema.classes)
    share = blank.mean()
    overall = np.bincount(data.classes, minlength=n_classes) / len(data)
    together = np.bincount(data.classes[blank], minlength=n_classes) / len(data)
    spread = np.sqrt(share * (1 - share) * overall * (1 - overall))
    return (together - share * overall) / np.where(spread > 0, spread, 1.0)


def _settles_alone(data: Dataset, column_index: int) -> bool:
    """Each row is judged by the others in its leaf, so that many small categories earn nothing."""
    tree = _tree_on(data, column_index)
    return _explained(tree) >= NEARLY_ALL or (not data.schema.regression and _matches(tree))


def _tree_on(data: Dataset, column_index: int) -> Tree:
    column = data.schema.columns[column_index]
    schema = data.schema
    trainer = Trainer(data.only(column_index))
    if column.kind == "categorical" and not column.ordered:
        limits = {"categories": "multiway", "max_depth": 1}
    else:
        depth = 6 if schema.regression else len(schema.classes).bit_length() + 1
        limits = {"max_depth": depth, "min_samples_leaf": FEWEST_IN_GROUP}
    criterion = "variance" if schema.regression else "gain"
    return trainer.fit(trainer.settings({"criterion": criterion, "pruning": "none", **limits})).tree


def _explained(tree: Tree) -> float:
    """The share of the target's variation."""
    mass = tree.mass("gini")
    rows = tree.rows[tree.is_leaf]
    within = mass[tree.is_leaf]
    left_out = np.where(
        rows > 1, within * (rows / np.maximum(rows - 1, 1)) ** 2, rows * mass[0] / tree.rows[0]
    )
    return float(1 - left_out.sum() / mass[0])


def _matches(tree: Tree) -> bool:
    """Whether nearly every row is in a leaf that stands for its class: holds more of it than of any other."""
    totals = tree.counts[0][tree.counts[0] > 0]
    counts = tree.counts[tree.is_leaf][:, tree.counts[0] > 0]
    runner_up = np.sort(counts / totals, axis=1)[:, -2:-1]
    hits = (counts * ((counts - 1) / totals > runner_up)).sum(axis=0)
    # Cuts among many values are fitted to these very rows, which saves about one miss for each.
    fitted = 0 if tree.schema.columns[0].labels else tree.n_leaves - 2
    misses = totals.sum() - hits.sum() + fitted
    return bool(misses <= FEW_MISSES * totals.sum() and 1 - (hits / totals).mean() <= FEW_IN_A_CLASS)
