"""A table with its test rows set aside, and the models learned from the rest."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from explorer.base.arrays import Array
from explorer.base.cache import LruCache
from explorer.base.errors import InputError
from explorer.base.threads import map_threads
from explorer.data.dataset import Dataset
from explorer.data.encode import encode, listed_names, own_classes
from explorer.data.partitions import SMALL_TABLE, Partition
from explorer.data.roles import Roles
from explorer.data.schema import ClassValue, Schema
from explorer.evaluate.holdout import Holdout
from explorer.evaluate.outcome import Outcome, Rows, counted_outcome, outcome_of, pooled
from explorer.evaluate.preparation import UsableRows, amounts, clocks, sides_of, usable_rows, with_test_file
from explorer.evaluate.recount import recount
from explorer.learn.learned import LearnedTree
from explorer.learn.prune.validation import given_rows
from explorer.learn.trainer import N_FOLDS, Trainer
from explorer.model import FittedTree
from explorer.settings import Settings, make_settings
from explorer.table import Table, as_table
from explorer.table.conform import require_columns
from explorer.tree.edit import Edit


class Study:
    """The trainer never receives the test rows, so they cannot influence a tree."""

    def __init__(
        self,
        data: Table | pd.DataFrame,
        target: str,
        task: str = "auto",
        ignore: Collection[str] = (),
        holdout: Holdout | None = None,
        test_table: Table | None = None,
        roles: Roles | None = None,
        validation_table: Table | pd.DataFrame | None = None,
        classes: Mapping[str, ClassValue] | None = None,
    ) -> None:
        """`classes` gives the value to predict for each label; by default, that which a DataFrame has."""
        own = as_table(data)
        self.holdout = holdout or Holdout()
        self.roles = roles or Roles()
        self.ignore = tuple(listed_names(ignore))
        self.division = self.holdout.division(own, str(target))
        self.given = own, validation_table
        self.table = own
        if test_table is not None and self.holdout.method == "file":
            self.table = with_test_file(own, test_table, self._unused, self.roles)
        usable = usable_rows(self.table, str(target), task, self.roles, len(own.frame))
        self.task = usable.task
        self.sides = sides_of(usable, self.holdout, self.division)
        if classes is None and isinstance(data, pd.DataFrame):
            classes = own_classes(own, usable.target, data)
        self.trainer = self._trainer(usable, classes or {}, validation_table)
        self._models = LruCache(12)
        self._results = LruCache(24)

    @property
    def _unused(self) -> list[str]:
        marks_validation = [self.roles.validation.column] if self.roles.validation else []
        return [*self.ignore, *self.holdout.left_out(self.division), *marks_validation]

    def _trainer(
        self, usable: UsableRows, classes: Mapping[str, ClassValue], validation: Table | pd.DataFrame | None
    ) -> Trainer:
        training = self.sides.training
        data = self._encode(usable)
        data = replace(data, schema=data.schema.with_classes(classes), frequency=training.frequency)
        if validation is None and len(self.sides.validation):
            validation = self.table.frame.take(self.sides.validation)
        if isinstance(validation, Table):
            inputs = data.schema.inputs(data.schema.columns)
            require_columns("validation file", validation.kinds, [column.name for column in inputs])
        held = None if validation is None else given_rows(data.schema, validation)
        return Trainer(data, training.numbers if self._learns_from_all else None, held, training.division)

    @property
    def _learns_from_all(self) -> bool:
        """Whether the training rows are the table's, each once."""
        return self.roles.frequency is None and len(self.sides.training.numbers) == len(self.table.frame)

    def _encode(self, usable: UsableRows) -> Dataset:
        table = usable.table
        unused = self._unused
        dates = [name for name, kind in table.kinds.items() if kind == "date" and name not in unused]
        return encode(
            table,
            usable.target,
            usable.task,
            [*unused, *self.replaced_by_parts],
            None if self._learns_from_all else self.sides.training.numbers,
            frequency=self.roles.frequency,
            weights=self.roles.weights,
            date_parts=dates if self.has_date_parts else False,
        )

    @property
    def has_date_parts(self) -> bool:
        return self.division.method == "time" if self.roles.date_parts is None else self.roles.date_parts

    @cached_property
    def replaced_by_parts(self) -> list[str]:
        """The date that orders the rows, and its twins. Every later row lies beyond the last cut on them."""
        column = self.division.column
        if column is None or self.division.method != "time" or self.table.kinds[column] != "date":
            return []
        is_replaced = self.has_date_parts and not self.holdout.keep_column
        return clocks(self.table, column, self.sides.training.numbers) if is_replaced else []

    @cached_property
    def train(self) -> Rows:
        numbers = self.sides.training.numbers
        return replace(Rows.of(self.trainer.data, numbers), groups=self._groups(numbers))

    @cached_property
    def test(self) -> Rows:
        numbers = self.sides.test.numbers
        frequency = self.sides.test.frequency
        cells = self.table.frame.take(numbers)
        weights = amounts(self.table, self.roles, "weights", numbers)
        target = self.schema.encode_target(cells)
        return Rows(numbers, self.schema.encode(cells), target, frequency, weights, self._groups(numbers))

    def _groups(self, numbers: Array) -> Array | None:
        if self.division.method != "groups":
            return None
        return pd.factorize(self.table.frame[self.division.column].take(numbers))[0]

    @property
    def schema(self) -> Schema:
        return self.trainer.data.schema

    @property
    def n_rows(self) -> int:
        """The real training and test rows."""
        return self.sides.training.count + self.sides.test.count

    @property
    def grouped_by_default(self) -> str | None:
        """The identifier whose rows are kept together without the user's having asked."""
        return self.division.column if self.holdout.method in ("auto", "file") else None

    @property
    def missed_share(self) -> bool:
        """Whether ties in time leave the test rows far from the share that was asked for."""
        asked = self.holdout.share_of(self.n_rows)
        return self.holdout.method == "latest" and abs(self.test.count / self.n_rows - asked) > asked / 3

    @property
    def test_name(self) -> str:
        """What `test_outcome` measures: without test rows, each row on a tree grown without it."""
        if len(self.test):
            return "test"
        is_by_row = self.trainer.division.codes is None
        return "leave-one-out" if is_by_row and len(self.train) < SMALL_TABLE else "cross-validated"

    def settings(self, options: Mapping[str, Any]) -> Settings:
        settings = make_settings(self.schema, self.n_rows, options)
        if settings.cutoff is None:
            return settings
        if not self.baseline.has_two_classes:
            n_classes = np.count_nonzero(self.baseline.tree.root_counts)
            raise InputError(f"A cutoff needs two classes, and “{self.schema.target.name}” has {n_classes}.")
        return self.baseline.with_cutoff_class(settings)

    def fit(self, options: Mapping[str, Any], edits: Sequence[Edit] = ()) -> LearnedTree:
        """The same options and edits give the same object for as long as it is remembered."""
        settings = self.settings(options)
        return self._models.get((settings, tuple(edits)), lambda: self.trainer.fit(settings, edits))

    def train_outcome(self, model: FittedTree) -> Outcome:
        """For totals: its lines need not be the rows."""
        rows = self.train
        return self._results.get(
            ("train", model), lambda: counted_outcome(model, rows) or outcome_of(model, rows)
        )

    def test_outcome(self, model: FittedTree) -> Outcome:
        if len(self.test):
            return self._results.get(("test", model), lambda: outcome_of(model, self.test))
        if model is self.baseline:  # a left-out row would tip the vote against itself
            return outcome_of(model, self.train, self.checked_rows)

        def test(trainer: Trainer, held: Array) -> Outcome:
            return outcome_of(trainer.fit(model.settings, model.edits), self.train, held)

        return self._results.get(("folds", model), lambda: self.cross_validated(test))

    def recounted(self, model: FittedTree) -> FittedTree:
        """The same splits, with their figures taken from every row in use. No row is left to test it on."""
        groups = self.division.column if self.division.method == "groups" else None
        return recount(model, self.table, self.rows_in_use, groups)

    @property
    def rows_in_use(self) -> Array:
        """Of the table, ascending."""
        return np.unique(
            np.concatenate([self.sides.divided.numbers, self.sides.validation, self.test.numbers])
        )

    @cached_property
    def whole_table(self) -> "Study":
        """For repeats: the same study with no rows set aside."""
        own, validation_table = self.given
        holdout = replace(self.holdout, share=0.0, saved=None)
        target = self.schema.target.name
        return Study(own, target, self.task, self.ignore, holdout, None, self.roles, validation_table)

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
        return pooled(found, [held for _, held in self.test_folds], self.train)
