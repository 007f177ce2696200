"""A model's predictions for some rows, beside the truth."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from explorer.base.arrays import Array
from explorer.data.amounts import scaled_weights
from explorer.data.dataset import Dataset
from explorer.learn.learned import LearnedTree
from explorer.model import FittedTree
from explorer.tree.counts import is_dense
from explorer.tree.routing import outputs


@dataclass(frozen=True, eq=False)
class Rows:
    """Some rows of a study's table, encoded."""

    numbers: Array  # in the table's frame; a row of a table of counts can come several times
    values: Array  # (columns, rows)
    target: Array  # floats: numbers or class codes
    frequency: Array | None = None  # how many real rows each stands for
    weights: Array | None = None  # survey weights, as in the table
    groups: Array | None = None  # each row's group, if rows are divided by groups; -1 for none

    @classmethod
    def of(cls, data: Dataset, numbers: Array | None = None) -> "Rows":
        numbers = np.arange(len(data)) if numbers is None else numbers
        return cls(numbers, data.values, data.target, data.frequency, data.weights)

    def __len__(self) -> int:
        return len(self.numbers)

    @property
    def count(self) -> int:
        """The real rows, which is what a page should say."""
        return len(self) if self.frequency is None else int(self.frequency.sum())

    @cached_property
    def row_weights(self) -> Array | None:
        """What each row counts for in a rate or an error, scaled to add up to `count`."""
        return _row_weights(self.frequency, self.weights)

    def outcome(self, found: Array, predicted: Array, regression: bool, among: Array | None) -> "Outcome":
        """For predictions of the rows `among`, by default all."""
        some = slice(None) if among is None else among
        frequency = None if self.frequency is None else self.frequency[some]
        weights = None if self.weights is None else self.weights[some]
        groups = None if self.groups is None else self.groups[some]
        return Outcome(regression, self.target[some], found, predicted, frequency, weights, groups)


@dataclass(frozen=True, eq=False)
class Outcome:
    regression: bool
    truth: Array
    outputs: Array  # (rows, classes) probabilities, or (rows, 1) values
    predicted: Array  # class codes or numbers
    frequency: Array | None = None
    weights: Array | None = None
    groups: Array | None = None

    @property
    def count(self) -> int:
        """The real rows."""
        return len(self.truth) if self.frequency is None else int(self.frequency.sum())

    @cached_property
    def row_weights(self) -> Array | None:
        """As `Rows.row_weights`; this is scikit-learn's `sample_weight`."""
        return _row_weights(self.frequency, self.weights)

    @property
    def effective_rows(self) -> float:
        """Kish's effective sample size, for intervals and tests."""
        if self.row_weights is None or self.weights is None:
            return float(self.count)
        each = self.row_weights if self.frequency is None else self.row_weights / self.frequency
        return float(self.count**2 / (self.row_weights @ each))

    def design_effect(self, amounts: Array) -> float:
        """How many times more uncertain the mean of `amounts` is because the rows of a group are alike.

        It is the variance between the groups' sums over that between independent rows, and at least 1.
        """
        if self.groups is None:
            return 1.0
        own = self.groups.max(initial=0) + 1 + np.arange(len(amounts))
        groups = np.unique(np.where(self.groups < 0, own, self.groups), return_inverse=True)[1]
        n_groups = groups.max() + 1
        deviations = (amounts - self.mean(amounts)) / (np.abs(amounts).max() or 1.0)
        variance = self.mean(deviations**2)
        if n_groups < 2 or variance < 1e-24:  # nothing shows how alike they are, so a group counts once
            return max(self.effective_rows / n_groups, 1.0)
        sums = np.bincount(groups, deviations * (1.0 if self.row_weights is None else self.row_weights))
        between = (sums @ sums) / self.count**2 * n_groups / (n_groups - 1)
        return max(float(between * self.effective_rows / variance), 1.0)

    def mean(self, amounts: Array) -> float:
        """Of an amount for each row."""
        return float(np.average(amounts, weights=self.row_weights))

    @cached_property
    def losses(self) -> Array:
        """By row: 0 or 1, or the squared error."""
        return (self.predicted - self.truth) ** 2 if self.regression else (self.predicted != self.truth) * 1.0

    @property
    def squared_errors(self) -> Array:
        """By row: of the number, or of the probabilities. Their mean is scikit-learn's Brier score."""
        if self.regression:
            return self.losses
        right = self.outputs[np.arange(len(self.truth)), self.truth.astype(np.int64)]
        summed = np.einsum("rc,rc->r", self.outputs, self.outputs) - 2 * right + 1
        return summed / 2 if self.outputs.shape[1] == 2 else summed

    @property
    def error(self) -> float:
        """The share of rows that are wrong, or the root mean squared error."""
        return self.mean(self.losses) ** (0.5 if self.regression else 1)

    def costs(self, costs: Array) -> Array:
        """By row, for (actual, predicted) `costs`."""
        return costs[self.truth.astype(np.int64), self.predicted]

    def cost(self, costs: Array) -> float:
        """The mean cost of a row."""
        return self.mean(self.costs(costs))


def outcome_of(model: FittedTree, rows: Rows, among: Array | None = None) -> Outcome:
    found = outputs(model.tree, rows.values, among)
    return rows.outcome(found, model.decide(found), model.schema.regression, among)


def counted_outcome(model: FittedTree, training: Rows) -> Outcome | None:
    """On the training rows, from the counts in the leaves, which saves sending the rows down a large tree.

    It has a line for each class in each leaf. None where those counts do not tell the whole story.
    """
    tree = model.tree
    if not isinstance(model, LearnedTree) or model.is_recounted or not is_dense(tree.stored_counts):
        return None
    plan = model.training.plan
    differ_by_class_alone = (
        not tree.schema.regression and training.groups is None and training.weights is None
    )
    if not differ_by_class_alone or len(plan.rows) != len(training) or plan.shares_rows(tree.nodes):
        return None
    leaves = np.flatnonzero(tree.is_leaf)
    lines, classes = tree.counts[leaves].nonzero()
    found = tree.outputs_at(leaves[lines])
    frequency = tree.counts[leaves[lines], classes].round()  # class weights leave traces of rounding
    return Outcome(False, classes.astype(np.float64), found, model.decide(found), frequency)


def design_effect(model: FittedTree, rows: Rows | None = None) -> float:
    """What to divide a node's rows by for its interval, as the rows of one group miss alike.

    By default it is measured on the training rows.
    """
    if rows is None:
        if not isinstance(model, LearnedTree):
            return model.design_effect
        rows = replace(Rows.of(model.training.plan.data), groups=model.training.groups)
    if rows.groups is None:
        return 1.0
    found = outcome_of(model, rows)
    if found.regression:
        return found.design_effect(found.truth - found.predicted)
    return found.design_effect((found.truth == model.positive) - found.outputs[:, model.positive])


def pooled(outcomes: Sequence[Outcome], helds: Sequence[Array], rows: Rows) -> Outcome:
    """The outcomes of several folds, each for its held-out `rows`, as one in the rows' own order."""
    if len(outcomes) == 1:
        return outcomes[0]
    among, order = np.unique(np.concatenate(helds), return_index=True)
    found = np.concatenate([one.outputs for one in outcomes])[order]
    predicted = np.concatenate([one.predicted for one in outcomes])[order]
    return rows.outcome(found, predicted, outcomes[0].regression, among)


def _row_weights(frequency: Array | None, weights: Array | None) -> Array | None:
    if weights is None or not len(weights):
        return frequency
    return scaled_weights(weights, frequency) * (1.0 if frequency is None else frequency)
