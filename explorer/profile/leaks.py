"""Columns that give the answer away, found on the training rows alone."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from explorer.base.arrays import Array
from explorer.base.threads import map_threads
from explorer.data.encode import Dataset
from explorer.learn.trainer import Trainer

FEWEST_ROWS = 20  # in a smaller table a perfect column is as likely a lesson as a leak
FEWEST_IN_GROUP = 5
SUSPECTS = 10  # a column that gives the answer away also has one of the largest gains
NEARLY_ALL = 0.95  # of the target's variation; an iris's petal width, honest and strong, explains about 0.9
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
    shares = map_threads(lambda column_index: _explained_alone(data, column_index), suspects, len(data))
    for column_index, share in zip(suspects, shares, strict=True):
        if share >= NEARLY_ALL:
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
    n_classes, share = len(data.schema.classes), blank.mean()
    overall = np.bincount(data.classes, minlength=n_classes) / len(data)
    together = np.bincount(data.classes[blank], minlength=n_classes) / len(data)
    spread = np.sqrt(share * (1 - share) * overall * (1 - overall))
    return (together - share * overall) / np.where(spread > 0, spread, 1.0)


def _explained_alone(data: Dataset, column_index: int) -> float:
    """The share of the target's variation that a small tree on one column explains.

    Each row is judged by the others in its leaf, so that many small categories earn nothing.
    """
    column = data.schema.columns[column_index]
    schema = replace(data.schema, columns=(column,))
    trainer = Trainer(
        replace(data, schema=schema, values=data.values[[column_index]], lists=data.lists[[column_index, -1]])
    )
    if column.kind == "categorical":
        limits = {"categories": "multiway", "max_depth": 1}
    else:
        depth = 6 if schema.regression else len(schema.classes).bit_length() + 1
        limits = {"max_depth": depth, "min_samples_leaf": FEWEST_IN_GROUP}
    growth, measure = ("variance", "variance") if schema.regression else ("gain", "gini")
    tree = trainer.fit(trainer.settings({"criterion": growth, "pruning": "none", **limits})).tree
    mass = tree.mass(measure)
    rows, within = tree.rows[tree.is_leaf], mass[tree.is_leaf]
    left_out = np.where(rows > 1, within * (rows / np.maximum(rows - 1, 1)) ** 2, rows * mass[0] / len(data))
    return float(1 - left_out.sum() / mass[0])
