"""A table with its test rows set aside, and the models learned from the rest."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from explorer.base.arrays import Array
from explorer.base.cache import LruCache
from explorer.base.errors import InputError
from explorer.base.threads import map_threads
from explorer.data.encode import describe_target, encode
from explorer.data.partitions import SMALL_TABLE, Partition
from explorer.data.schema import Schema
from explorer.evaluate.holdout import Holdout
from explorer.evaluate.whole_table import trainer_for
from explorer.learn.learned import LearnedTree
from explorer.learn.trainer import N_FOLDS, Trainer
from explorer.model import FittedTree
from explorer.settings import Settings, make_settings
from explorer.table import Table
from explorer.table.combine import stack
from explorer.tree.edit import Edit
from explorer.tree.routing import outputs, tally


@dataclass(frozen=True, eq=False)
class Rows:
    """Some rows of a study's table, encoded."""

    numbers: Array  # places in the table's frame
    values: Array  # (columns, rows)
    target: Array  # floats: numbers or class codes

    def __len__(self) -> int:
        return len(self.numbers)


@dataclass(frozen=True, eq=False)
class Outcome:
    """A model's predictions for some rows, beside the truth."""

    regression: bool
    truth: Array
    outputs: Array  # (rows, classes) probabilities, or (rows, 1) values
    predicted: Array  # class codes or numbers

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
        return float(np.sqrt(self.losses.mean()) if self.regression else self.losses.mean())


def outcome(model: FittedTree, values: Array, target: Array, rows: Array | None = None) -> Outcome:
    found = outputs(model.tree, values, rows)
    return Outcome(
        model.schema.regression, target if rows is None else target[rows], found, model.decide(found)
    )


class Study:
    """The trainer never receives the test rows, so they cannot influence a tree."""

    def __init__(
        self,
        table: Table,
        target: str,
        task: str = "auto",
        ignore: Collection[str] = (),
        holdout: Holdout | None = None,
        test_table: Table | None = None,
    ) -> None:
        self.holdout = holdout or Holdout()
        self.task = "regression" if describe_target(table, target, task).regression else "classification"
        self.division = self.holdout.division(table, target)
        self.ignore = tuple(ignore)
        self._own_table = table
        left_out = [*ignore, *self.holdout.left_out(self.division)]
        has_file = test_table is not None and self.holdout.method == "file"
        self.table = _with_test_file(table, test_table, left_out) if test_table and has_file else table
        described = describe_target(self.table, target, self.task)
        numbers = described.encode_target(self.table)
        rows = np.flatnonzero(~np.isnan(numbers))
        if has_file:
            train, test = rows[rows < len(table.frame)], rows[rows >= len(table.frame)]
        else:
            strata = None if described.regression else np.nan_to_num(numbers).astype(np.int64)
            train, test = self.holdout.divide(rows, len(numbers), self.division, strata)
        if len(train) < 2:
            raise InputError("Fewer than two rows are left to learn from. Lower the test share.")
        data = encode(self.table, target, self.task, left_out, train)
        self.trainer = Trainer(data, division=self.division.take(train))
        self.train = Rows(train, data.values, data.target)
        self.test = Rows(test, data.schema.encode(self.table.frame.take(test)), numbers[test])
        self._models, self._results = LruCache(12), LruCache(24)

    @property
    def schema(self) -> Schema:
        return self.trainer.data.schema

    @property
    def n_rows(self) -> int:
        """Those with a target."""
        return len(self.train) + len(self.test)

    @property
    def grouped_by_default(self) -> str | None:
        """The identifier whose rows are kept together without the user's having asked."""
        return self.division.column if self.holdout.method in ("auto", "file") else None

    @property
    def missed_share(self) -> bool:
        """Whether ties in time leave the test rows far from the share that was asked for."""
        asked = self.holdout.share_of(self.n_rows)
        return self.holdout.method == "latest" and abs(len(self.test) / self.n_rows - asked) > asked / 3

    @property
    def test_name(self) -> str:
        """What `test_outcome` measures: without test rows, each row on a tree grown without it."""
        if len(self.test):
            return "test"
        return (
            "leave-one-out"
            if len(self.train) < SMALL_TABLE and self.division.codes is None
            else "cross-validated"
        )

    def settings(self, options: Mapping[str, Any]) -> Settings:
        return make_settings(self.schema, self.n_rows, options)

    def fit(self, options: Mapping[str, Any], edits: Sequence[Edit] = ()) -> LearnedTree:
        """The same options and edits give the same object for as long as it is remembered."""
        settings = self.settings(options)
        return self._models.get((settings, tuple(edits)), lambda: self.trainer.fit(settings, edits))

    def train_outcome(self, model: FittedTree) -> Outcome:
        return self._results.get(
            ("train", model), lambda: outcome(model, self.train.values, self.train.target)
        )

    def test_outcome(self, model: FittedTree) -> Outcome:
        if len(self.test):
            return self._results.get(
                ("test", model), lambda: outcome(model, self.test.values, self.test.target)
            )
        if model is self.baseline:  # a left-out row would tip the vote against itself
            return outcome(model, self.train.values, self.train.target, self.checked_rows)

        def test(trainer: Trainer, held: Array) -> Outcome:
            return outcome(
                trainer.fit(model.settings, model.edits), self.train.values, self.train.target, held
            )

        return self._results.get(("folds", model), lambda: self.cross_validated(test))

    def test_tally(self, model: FittedTree) -> Array | None:
        """The test rows at each node, if there are any; see `tally`."""
        if not len(self.test):
            return None
        return self._results.get(
            ("tally", model), lambda: tally(model.tree, self.test.values, self.test.target)
        )

    @cached_property
    def whole_table(self) -> Trainer:
        """For repeats: a trainer of the training and test rows together, which divides them as this does."""
        return trainer_for(self._own_table, self.schema.target.name, self.task, self.ignore, self.holdout)

    @cached_property
    def baseline(self) -> FittedTree:
        """Always guessing the commonest class, or the mean."""
        return self.trainer.fit(self.trainer.settings({"max_depth": 0, "pruning": "none"}))

    @cached_property
    def test_folds(self) -> list[Partition]:
        """The folds that stand in for test rows where there are none."""
        n_folds = len(self.train) if len(self.train) < SMALL_TABLE else N_FOLDS
        return self.trainer.division.folds(
            self.trainer.rows, n_folds, self.holdout.seed, self.trainer.data.strata
        )

    @cached_property
    def checked_rows(self) -> Array:
        """The training rows that `test_folds` hold out: all, but for blank groups and the earlier times."""
        return np.unique(np.concatenate([held for _, held in self.test_folds]))

    def cross_validated(self, test: Callable[[Trainer, Array], Outcome]) -> Outcome:
        """Pool what `test` gives for each fold's held-out rows, with a trainer of the other rows."""
        data = self.trainer.data
        found = map_threads(
            lambda partition: test(self.trainer.for_fold(partition[0]), partition[1]),
            self.test_folds,
            data.values.size,
        )
        order = np.unique(np.concatenate([held for _, held in self.test_folds]), return_index=True)[1]
        pooled = np.concatenate([one.outputs for one in found])[order]
        predicted = np.concatenate([one.predicted for one in found])[order]
        return Outcome(data.schema.regression, data.target[self.checked_rows], pooled, predicted)


def _with_test_file(table: Table, test_table: Table, left_out: Collection[str]) -> Table:
    """The rows of both. The test file needs only the columns in use."""
    blank = {name: None for name in left_out if name not in test_table.kinds}
    return stack(table, replace(test_table, frame=test_table.frame.assign(**blank)))
