"""Choosing how many categories `subsets` may group.

Among hundreds of categories some grouping always fits by chance. It wins the first splits, and pruning
can then only cut the tree back to its root.
"""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from explorer.base.arrays import Array
from explorer.base.threads import map_threads
from explorer.data.encode import Dataset
from explorer.learn.prune.weakest_link import Checks, held_out_loss, row_errors, sum_and_noise

MANY_CATEGORIES = 30
TRIAL_DEPTH = 10  # the harm shows in the first levels, so a large table's trials stop there
_LIMITS = (20, 100, 500, 2_000, 10_000)
_IN_EVERY_FOLD = 0.7  # the share of a column's categories that a fold can be expected to keep


def limits_to_try(data: Dataset, rows: Array) -> list[int]:
    """Descending: one that bars nothing, then one just under each crowded column, if there is any."""
    crowded = [
        column_index
        for column_index, column in enumerate(data.schema.columns)
        if len(column.labels) > MANY_CATEGORIES and not column.ordered
    ]
    rows = data.taking_part(rows)
    counts = [_count_categories(data, column_index, rows) for column_index in crowded]
    counts = [count for count in counts if count > MANY_CATEGORIES]
    if not counts:
        return []
    limits = {max(limit for limit in _LIMITS if limit < _IN_EVERY_FOLD * count) for count in counts}
    return [10 ** len(str(2 * max(counts))), *sorted(limits, reverse=True)]


def _count_categories(data: Dataset, column_index: int, rows: Array) -> int:
    """Among `rows` alone, since the dataset may also hold the test rows."""
    if len(rows) == len(data):
        return len(data.schema.columns[column_index].labels)
    codes = data.values[column_index].take(rows)
    return int(np.count_nonzero(np.bincount(codes[codes >= 0].astype(np.int64))))


def choose_limit(limits: Sequence[int], checks_with: Callable[[int], Checks], data: Dataset) -> int:
    """The first limit, unless the best one's pruned trees predict held-out rows better beyond noise."""
    checks = [checks_with(limit) for limit in limits]  # all with the same held-out rows
    errors = map_threads(partial(_errors_when_pruned, data=data), checks, len(data))
    best = int(np.argmin([sum_and_noise(by_row, checks[0], data)[0] for by_row in errors]))
    saved, noise = sum_and_noise(errors[0] - errors[best], checks[0], data)
    return limits[best if saved > noise else 0]


def _errors_when_pruned(checks: Checks, data: Dataset) -> Array:
    alphas = checks[0][0].alphas
    return row_errors(checks, alphas[held_out_loss(checks, alphas, data).argmin()], data)
