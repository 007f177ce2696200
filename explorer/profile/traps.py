"""Things in a table that would make its tree mislead, each with the change that mends it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from explorer.base.arrays import Array
from explorer.data.encode import task_of
from explorer.evaluate.study import Study
from explorer.learn.learned import LearnedTree
from explorer.profile.columns import Profile
from explorer.profile.leaks import Leak, find_leaks
from explorer.table import Table

RARE = 0.1  # of the commonest class's rows
FEWEST_CLASSES = 10  # fewer are no trap, however few the rows
MOST_SUGGESTED_CLASSES = 20
_HIGHEST_COST = 1_000_000  # that the settings take
ALARMING_CATEGORIES = 500


@dataclass(frozen=True)
class Fix:
    """`label` says what it does. The other fields are the changes, where set."""

    label: str
    ignore: str | None = None
    target: str | None = None
    task: str | None = None
    options: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Trap:
    text: str
    fix: Fix | None


def leak_traps(study: Study, gains: pd.Series) -> list[Trap]:
    target = study.schema.target.name
    return [
        Trap(
            f"{_describe_leak(leak, target)} Ignore it if it is only known afterwards.",
            Fix("Ignore this column", ignore=leak.column),
        )
        for leak in find_leaks(study.trainer.data, gains)
    ]


def _describe_leak(leak: Leak, target: str) -> str:
    start = f"“{leak.column}” may give the answer away:"
    if not leak.through_blanks:
        return f"{start} alone, it predicts “{target}” almost perfectly."
    answer = f"“{target}”" if leak.label is None else f"whether “{target}” is “{leak.label}”"
    return f"{start} being blank or not nearly settles {answer}."


def rare_class_trap(study: Study, options: Mapping[str, Any]) -> Trap | None:
    """None once errors have costs, the classes are weighted or the cutoff is set."""
    if study.schema.regression or any(
        options.get(name) is not None for name in ("costs", "class_weight", "cutoff")
    ):
        return None
    data = study.trainer.data
    counts = np.bincount(data.classes, data.frequency).astype(np.int64)
    rare = np.flatnonzero((counts > 0) & (counts < RARE * counts.max()))
    if not len(rare):
        return None
    rarest = rare[counts[rare].argmin()]
    others = {1: "", 2: " So is one other class."}.get(len(rare), f" So are {len(rare) - 1:,} other classes.")
    return Trap(
        f"“{study.schema.labels[rarest]}” is rare: {counts[rarest]:,} of {counts.sum():,} training rows."
        f"{others} A tree can score well without ever predicting it.",
        _rare_class_fix(study.schema.labels, counts, rare),
    )


def _rare_class_fix(labels: Sequence[str], counts: Array, rare: Array) -> Fix:
    """Costs leave the probabilities true, but nobody could read a table of them for very many classes."""
    if len(labels) > MOST_SUGGESTED_CLASSES:
        return Fix("Weigh classes equally", options={"class_weight": "balanced"})
    costs = tuple(
        (labels[code], other, float(min(round(counts.max() / counts[code]), _HIGHEST_COST)))
        for code in rare
        for other in labels
        if other != labels[code]
    )
    return Fix("Make a miss cost more", options={"costs": costs})


def many_categories_trap(model: LearnedTree) -> Trap | None:
    """With so many categories, some grouping of them fits by chance, and crowds out the real splits."""
    plan = model.training.plan
    used = model.training.grown.used_columns
    columns = [
        model.schema.columns[column_index] for column_index in used if not plan.splits_singly(column_index)
    ]
    crowded = max(columns, key=lambda column: len(column.labels), default=None)
    if crowded is None or len(crowded.labels) < ALARMING_CATEGORIES:
        return None
    return Trap(
        f"“{crowded.name}” has {len(crowded.labels):,} categories. Splits on it can fit by chance and "
        "crowd out better columns, so the tree may do better without it.",
        Fix("Ignore this column", ignore=crowded.name),
    )


def many_classes_trap(table: Table, profiles: Mapping[str, Profile], target: str, task: str) -> Trap | None:
    """Needs no study, since a target with too many classes is refused one."""
    profile = profiles[target]
    rows = round((1 - profile.missing) * len(table.frame))
    if profile.distinct < FEWEST_CLASSES or 2 * profile.distinct <= rows or table.kinds[target] == "date":
        return None
    if task == "regression" or task_of(table, target, task) == "regression":
        return None
    text = (
        f"“{target}” has {profile.distinct:,} classes in {rows:,} rows, nearly one a row. "
        "A tree could only learn the rows by heart."
    )
    if table.kinds[target] == "numeric":
        return Trap(text, Fix("Predict it as a number", task="regression"))
    others = [
        name
        for name, other in profiles.items()
        if name != target and table.kinds[name] in ("categorical", "numeric") and other.distinct > 1
    ]
    few = [name for name in others if profiles[name].distinct <= min(MOST_SUGGESTED_CLASSES, rows // 2)]
    numbers = [name for name in others if table.kinds[name] == "numeric"]
    choices = few or numbers
    return Trap(text, Fix(f"Predict “{choices[-1]}”", target=choices[-1], task="auto") if choices else None)
