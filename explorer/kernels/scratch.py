"""The working memory of one call of the growth loop."""

from typing import NamedTuple

import numpy as np

from explorer.base.arrays import Array
from explorer.kernels.counting import FilledCells
from explorer.kernels.records import FIRST_GROUP, Accumulators, Groups, Problem


class Scratch(NamedTuple):
    """NumPy makes it, since it asks for large memory pages and numba does not."""

    accumulators: Accumulators
    cells: FilledCells
    groups: Groups
    taken: Array  # the branch of each member
    branch: Array  # the same by row
    sides: Array  # a bit a row
    spare: Array  # as long as one list of the task
    sizes: Array  # by branch
    shares: Array  # by branch
    cursors: Array  # by branch or by distinct value


def make_scratch(problem: Problem, size: int, widest: int) -> Scratch:
    """For a task of `size` entries, in which no split has more than `widest` branches."""
    n_rows = len(problem.target)
    n_classes = len(problem.class_weight)
    n_values = int(problem.columns["n_values"].max())
    sums = np.empty((FIRST_GROUP + widest, n_classes + 2))
    shared = (problem.class_weight, problem.xlogx, sums)
    cell_rules = problem.rules.copy()
    cell_rules["weighted"] = True
    cell_target, cell_rows, cell_weights, cell_values = np.empty((4, min(n_values * n_classes, size) + 1))
    cell_weights = cell_weights if len(problem.weights) else problem.weights
    cell_table = Accumulators(cell_rules[0], cell_target, cell_rows, cell_weights, *shared)
    return Scratch(
        accumulators=Accumulators(
            problem.rules[0], problem.target, np.empty(n_rows), problem.weights, *shared
        ),
        cells=FilledCells(cell_table, np.empty(len(cell_values), np.int64), cell_values),
        groups=Groups(
            np.empty(widest, np.int64),
            np.empty(widest, np.int64),
            np.empty(widest, np.int64),
            np.empty(widest),
        ),
        taken=np.empty(size, np.uint32),
        branch=np.empty(n_rows, np.uint32),
        sides=np.empty(n_rows // 64 + 1, np.int64),
        spare=np.empty(size, np.int64),
        sizes=np.empty(widest + 1, np.int64),
        shares=np.empty(widest + 1),
        cursors=np.empty(max(widest + 1, n_values), np.uint64),
    )
