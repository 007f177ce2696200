"""What can take part in a comparison: a tree with any settings, and two yardsticks."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from explorer.base.arrays import Array
from explorer.base.errors import InputError
from explorer.evaluate.outcome import Outcome, Rows, outcome_of
from explorer.evaluate.study import Study
from explorer.learn.trainer import Trainer
from explorer.settings import ALGORITHMS, Settings
from explorer.tree.edit import Edit, checked_edits

ONE_LEAF: dict[str, Any] = {"max_depth": 0, "pruning": "none"}
MOST_INDICATORS = 32  # for one column; scikit-learn gets its rarer categories as one


@dataclass(frozen=True)
class OwnTree:
    settings: Settings
    edits: tuple[Edit, ...] = ()

    def test(self, trainer: Trainer, held: Array) -> Outcome:
        """Learn from the trainer's rows, and predict the `held` rows of its dataset."""
        return outcome_of(trainer.fit(self.settings, self.edits), Rows.of(trainer.data), held)


@dataclass(frozen=True)
class ScikitLearnTree:
    """scikit-learn's tree with its default settings, so unpruned."""

    def test(self, trainer: Trainer, held: Array) -> Outcome:
        return FittedYardstick(trainer).outcome(Rows.of(trainer.data), held)


Contender = OwnTree | ScikitLearnTree


class FittedYardstick:
    """scikit-learn's tree on a trainer's rows. It takes numbers only, so categories become indicators."""

    def __init__(self, trainer: Trainer) -> None:
        from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor  # slow to import

        data = trainer.data
        rows = trainer.rows
        self._schema = data.schema
        values = data.values[:, rows]
        weights = None if data.row_weights is None else data.row_weights[rows]
        self._inputs: list[tuple[int, float | None]] = []  # a column's index, and the category to indicate
        for column_index, column in enumerate(self._schema.columns):
            codes = _commonest(values[column_index]) if column.labels and not column.ordered else [None]
            self._inputs += [(column_index, code) for code in codes]
        kind = DecisionTreeRegressor if self._schema.regression else DecisionTreeClassifier
        self._tree = kind(random_state=0).fit(self._matrix(values), data.target[rows], weights)
        self.n_leaves, self.depth = int(self._tree.get_n_leaves()), int(self._tree.get_depth())
        self.used_columns = sorted({self._inputs[i][0] for i in set(self._tree.tree_.feature) if i >= 0})

    def outcome(self, rows: Rows, among: Array | None = None) -> Outcome:
        matrix = self._matrix(rows.values if among is None else rows.values[:, among])
        if self._schema.regression:
            predicted = self._tree.predict(matrix)
            return rows.outcome(predicted[:, None], predicted, True, among)
        probabilities = np.zeros((len(matrix), len(self._schema.classes)))
        probabilities[:, self._tree.classes_.astype(np.int64)] = self._tree.predict_proba(matrix)
        return rows.outcome(probabilities, probabilities.argmax(axis=1), False, among)

    def _matrix(self, values: Array) -> Array:
        matrix = np.empty((values.shape[1], len(self._inputs)), np.float32, order="F")
        largest = np.finfo(np.float32).max / (matrix.size + 1)  # scikit-learn sums the matrix to check it
        for i, (column_index, code) in enumerate(self._inputs):
            matrix[:, i] = (
                values[column_index].clip(-largest, largest) if code is None else values[column_index] == code
            )
        return matrix


def _commonest(codes: Array) -> list[float | None]:
    distinct, counts = np.unique(codes, return_counts=True)
    return list(distinct[np.argsort(-counts, kind="stable")[:MOST_INDICATORS]])


def usual_contenders(regression: bool) -> dict[str, dict[str, Any]]:
    """The three greedy algorithms or, as only CART predicts numbers, three sizes of it."""
    if not regression:
        return {
            name: {"algorithm": algorithm}
            for algorithm, name in ALGORITHMS.items()
            if algorithm != "lookahead"
        }
    return {
        "CART (unpruned)": {"pruning": "none"},
        "CART": {"pruning": "cost_complexity"},
        "CART (smaller)": {"pruning": "cost_complexity", "prefer_smaller": True},
    }


def make_contender(study: Study, given: Mapping[str, Any] | str) -> Contender:
    """From settings as `fit` takes them, `edits` included, or from "sklearn" or "baseline"."""
    if isinstance(given, Mapping):
        options = dict(given)
        edits = checked_edits(options.pop("edits", ()))
        return OwnTree(study.settings(options), edits)
    if given == "baseline":
        return OwnTree(study.settings(ONE_LEAF))
    if given == "sklearn":
        return ScikitLearnTree()
    raise InputError(f"A contender is a dict of settings, “sklearn” or “baseline”, not {given!r}.")
