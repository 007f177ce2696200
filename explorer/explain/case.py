"""One case: what the tree predicts for it, and why."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from explorer.base.arrays import Array
from explorer.base.wording import count, joined, percent
from explorer.data.schema import DAY, UNSEEN, Column
from explorer.data.values import amount_text, display_name, value_text
from explorer.explain.conditions import answer_text, condition_text
from explorer.explain.short_cuts import worded_tree
from explorer.model import FittedTree
from explorer.tree.conditions import Condition, conditions_by_last_use
from explorer.tree.routing import leaves_of, outputs

MOST_LABELS = 4
_MOST_CLAUSES = 12


@dataclass(frozen=True, eq=False)
class Case:
    model: FittedTree
    values: Array  # (columns, 1), encoded

    @classmethod
    def of(cls, model: FittedTree, row: Mapping[str, Any]) -> "Case":
        """`row` gives values by column name. One that is None or left out is unknown."""
        schema = model.schema
        cells = {column.name: [row.get(column.name)] for column in schema.inputs(model.used_columns)}
        return cls(model, schema.encode(pd.DataFrame(cells, [0], dtype=object), model.tree.used_columns))

    @cached_property
    def outputs(self) -> Array:
        """Each class's probability, or the one number."""
        return outputs(self.model.tree, self.values)[0]

    @cached_property
    def predicted(self) -> float:
        """A class code or a number."""
        return self.model.decide(self.outputs[None])[0].item()

    @cached_property
    def leaves(self) -> dict[int, float]:
        """{leaf: the part of the case that reaches it}, largest first."""
        leaves, fractions = leaves_of(self.model.tree, self.values)
        return dict(sorted(zip(leaves.tolist(), fractions.tolist(), strict=True), key=lambda pair: -pair[1]))

    @cached_property
    def fractions(self) -> Array:
        """The part of the case that reaches each node."""
        at_leaves = np.zeros(len(self.model.tree))
        at_leaves[list(self.leaves)] = list(self.leaves.values())
        return self.model.tree.sum_upwards(at_leaves)

    @cached_property
    def asked(self) -> list[int]:
        """The indices of the columns that are tested on its way, from the top."""
        tree = self.model.tree
        return list(dict.fromkeys(tree.split_columns[(self.fractions > 0) & ~tree.is_leaf].tolist()))

    def value(self, column_index: int) -> float:
        return float(self.values[column_index, 0])

    def headline(self) -> str:
        schema = self.model.schema
        text = predicted_text(self.model, self.predicted)
        start = f"The tree predicts that {display_name(schema.target)} is"
        if schema.regression:
            return f"{start} {text}."
        return f"{start} “{text}”, with probability {percent(self.outputs[int(self.predicted)])}."

    def reasons(self) -> str:
        """Why, in a sentence or two."""
        tree = self.model.tree
        leaf = next(iter(self.leaves))
        if leaf == 0:
            return "The tree is a single leaf, so it says the same for every case."
        if len(self.leaves) == 1:
            return f"That is because {self._clauses(leaf)}. {self._evidence(leaf)}{self._adjustment()}"
        columns = [display_name(tree.schema.columns[column_index]) for column_index in self._shared_on()]
        return (
            f"With no usable value for {joined(columns, 5)}, the case follows {len(self.leaves):,} paths, "
            f"and the prediction is their weighted mean. {self._main_path()}{self._adjustment()}"
        )

    def _main_path(self) -> str:
        """The likeliest of the paths that bear the answer out. The likeliest of all may end in another."""
        predictions = self.model.node_predictions
        answer = predicted_text(self.model, self.predicted)
        if self.model.schema.regression:
            leaf, share = next(iter(self.leaves.items()))
            mean = predicted_text(self.model, predictions[leaf])
            return f"The likeliest ({percent(share)}) gives {mean}: there {self._clauses(leaf)}."
        agreeing = {leaf: share for leaf, share in self.leaves.items() if predictions[leaf] == self.predicted}
        if not agreeing:
            return f"No one path ends in “{answer}”, but it has the most weight over all of them."
        leaf, share = next(iter(agreeing.items()))
        if len(agreeing) == 1:
            return f"One path ({percent(share)}) ends in “{answer}”: there {self._clauses(leaf)}."
        return (
            f"Paths that end in “{answer}” take {percent(sum(agreeing.values()))} of it. "
            f"On the likeliest of those ({percent(share)}), {self._clauses(leaf)}."
        )

    def _shared_on(self) -> list[int]:
        tree = self.model.tree
        return list(dict.fromkeys(tree.split_columns[tree.children_sum(self.fractions > 0) > 1].tolist()))

    def _clauses(self, leaf: int) -> str:
        tree = worded_tree(self.model)
        if set(leaves_of(tree, self.values)[0].tolist()) != set(self.leaves):
            tree = self.model.tree  # the case lies between a cut and its short form
        conditions = conditions_by_last_use(tree, leaf)
        text = joined([self._clause(condition) for condition in conditions[-_MOST_CLAUSES:]])
        n_omitted = len(conditions) - _MOST_CLAUSES
        return f"{text} (after {count(n_omitted, 'earlier condition')})" if n_omitted > 0 else text

    def _clause(self, condition: Condition) -> str:
        column = condition.column
        known = condition.for_known_values()
        name = display_name(column)
        value = self.value(self.model.schema.column_index(column.name))
        if math.isnan(value) and condition.takes_only_missing:
            return f"{name} is unknown"
        if math.isnan(value) or (column.kind == "categorical" and value == UNSEEN):
            state = "unknown" if math.isnan(value) else "new to the tree"
            return f"{name} is {state} (taken as {condition_text(known, MOST_LABELS)})"
        if column.kind == "categorical":
            return f"{name} is {shown(value, column)}"
        return f"{name} is {shown(value, column)} ({answer_text(known, MOST_LABELS)})"

    def _evidence(self, leaf: int) -> str:
        tree = self.model.tree
        rows = count(tree.rows[leaf], "row" if self.model.is_recounted else "training row")
        if tree.rows[leaf] == 0:
            return "No training row was like it, so the tree falls back on the node above."
        if tree.schema.regression:
            return f"The prediction is the {'weighted ' * tree.is_weighted}mean of the {rows} like it."
        share = percent(tree.weighted_counts[leaf, int(self.predicted)] / tree.total_weights[leaf])
        share += " (weighted)" * tree.is_weighted
        return f"Of the {rows} like it, {share} were “{predicted_text(self.model, self.predicted)}”."

    def _adjustment(self) -> str:
        model = self.model
        words = " The probabilities include the class weights." * (model.settings.class_weight is not None)
        if model.costs is not None:
            return f"{words} The prediction is the class with the lowest expected cost."
        if model.settings.cutoff is None:
            return words
        label = model.schema.labels[model.positive]
        return f"{words} “{label}” is predicted from a probability of {100 * model.settings.cutoff:g}% up."


def predicted_text(model: FittedTree, predicted: float) -> str:
    schema = model.schema
    return amount_text(predicted, schema.target) if schema.regression else schema.labels[int(predicted)]


def shown(value: float, column: Column) -> str:
    """An encoded value in the user's terms."""
    if math.isnan(value):
        return "unknown"
    if column.kind == "categorical":
        return "a new category" if value == UNSEEN else column.labels[int(value)]
    is_midnight = column.kind == "date" and value % DAY == 0
    return value_text(value + (DAY - 1) * is_midnight, column)
