"""Turning what a user asks for at a node into a split."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_list_like

from explorer.base.arrays import Array
from explorer.base.errors import InputError
from explorer.data.schema import DAY, Column
from explorer.data.values import value_text
from explorer.learn.scores import NodeScores
from explorer.table.values import label_of
from explorer.tree.split import Split, split_at


def hand_split(
    scores: NodeScores, name: str, threshold: Any, groups: Sequence[Sequence[Any]] | None
) -> Split:
    column_index = scores.tree.schema.column_index(str(name))
    column = scores.tree.schema.columns[column_index]
    rows = scores.members[0]
    if len(rows) == 0:
        raise InputError("No training row reaches this node, so there is nothing to split.")
    if not column.ordered and (threshold if column.kind == "categorical" else groups) is not None:
        way = "groups of categories" if column.kind == "categorical" else "a threshold"
        raise InputError(f"“{name}” is {column.kind}, so it is split by {way}.")
    values = scores.plan.data.values[column_index].take(rows)
    known = ~np.isnan(values)
    if threshold is not None:
        return (_after_label if column.ordered else _at_threshold)(column, values[known], threshold)
    if groups is not None:
        return _into_groups(column, values[known], scores.plan.data.row_counts(rows[known]), groups)
    stump = scores.best_split(column_index, scores.start()).stump
    if len(stump) == 1:
        raise InputError(
            f"“{name}” offers no split of the rows here. Choose another column, or give a threshold."
        )
    return split_at(stump, 0)


def _at_threshold(column: Column, values: Array, threshold: Any) -> Split:
    if column.kind == "date" and isinstance(threshold, str) and not re.match(r"\s*\d{4}\D", threshold):
        # 01/03/2023 is two different days.
        raise InputError(f"“{threshold}” is not a date with the year first, such as 2024-03-31.")
    try:
        cut = _seconds(threshold) if column.kind == "date" else float(threshold)
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"“{threshold}” is not a {'date' if column.kind == 'date' else 'number'}.") from None
    if column.kind == "date" and cut % DAY == 0:
        cut += DAY - 1  # "on or before" a day includes all of it
    if len(values) == 0 or not values.min() <= cut < values.max():
        span = (
            " to ".join(value_text(end, column) for end in (values.min(), values.max()))
            if len(values)
            else "missing"
        )
        raise InputError(f"That threshold leaves one side empty: “{column.name}” is {span} here.")
    return Split(column.name, cuts=(cut,))


def _after_label(column: Column, codes: Array, threshold: Any) -> Split:
    """Ordered labels up to and including `threshold` go left."""
    label = label_of(threshold)
    if label not in column.codes:
        raise InputError(f"“{label}” is not one of the labels of “{column.name}”.")
    end = column.codes[label] + 1
    if len(codes) == 0 or not codes.min() < end <= codes.max():
        raise InputError(f"A cut after “{label}” leaves one side empty here. Choose another label.")
    return Split(column.name, groups=(column.labels[:end], column.labels[end:]))


def _seconds(moment: Any) -> float:
    """The time on the clock, as a column's dates are taken."""
    return float(pd.Timestamp(moment).tz_localize(None).timestamp() // 1)


def _into_groups(column: Column, codes: Array, row_counts: Array, groups: Sequence[Sequence[Any]]) -> Split:
    if not is_list_like(groups):
        raise InputError('groups must be a list of lists of categories, such as [["a"], ["b", "c"]].')
    given = (list(map(label_of, group if is_list_like(group) else [group])) for group in groups)
    chosen = [tuple(sorted(group, key=lambda label: column.codes.get(label, -1))) for group in given if group]
    listed = [label for group in chosen for label in group]
    for label in listed:
        if label not in column.codes:
            raise InputError(f"“{label}” is not a category of “{column.name}” among the training rows.")
    if len(set(listed)) < len(listed):
        raise InputError("A category can be in one group only.")
    if rest := tuple(sorted(column.codes.keys() - listed, key=column.codes.__getitem__)):
        chosen.append(rest)
    counts = np.bincount(codes.astype(np.int64), row_counts, len(column.labels))
    sizes = [sum(counts[column.codes[label]] for label in group) for group in chosen]
    if np.count_nonzero(sizes) < 2:
        raise InputError("Those groups send every row here the same way. Put some categories apart.")
    return Split(column.name, groups=tuple(chosen), other=len(chosen) - 1 if rest else int(np.argmax(sizes)))
