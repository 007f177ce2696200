"""A fitted tree, as the Python interface and the pages use it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from explorer.base.arrays import Array
from explorer.base.errors import InputError
from explorer.base.threads import map_threads
from explorer.data.schema import Column, Schema
from explorer.explain.pruning_reasons import removed_nodes
from explorer.kernels.records import BY_HAND
from explorer.learn.edits import Edit, path_to
from explorer.learn.hand import hand_split
from explorer.learn.plan import Plan
from explorer.learn.scores import NodeScores
from explorer.settings import Settings
from explorer.table import Table
from explorer.tree.routing import outputs
from explorer.tree.tree import TIE, Tree, most_likely

RARE = 0.2  # of two classes, one rarer than this is seldom a majority, so its rate says more
_CELLS_AT_ONCE = 2**20  # encoding and routing a table in pieces of this size stays in the processor's cache


@dataclass(frozen=True, eq=False)
class Training:
    """What a model knows only while its table is at hand."""

    plan: Plan
    grown: Tree  # before pruning, with the hand edits
    decisions: Array  # see `Pruned`
    refit: Callable[[Settings, Sequence[Edit]], "Model"]


@dataclass(frozen=True, eq=False)
class Model:
    tree: Tree
    settings: Settings
    edits: tuple[Edit, ...] = ()
    strength: float | None = None  # the alpha or minimum gain that pruning used
    _training: Training | None = field(default=None, repr=False)
    max_grouped: int | None = None  # the limit that growth used, given or chosen

    def __repr__(self) -> str:
        return f"Model({self.settings.algorithm}, target={self.schema.target.name!r}, {self.n_leaves} leaves)"

    @property
    def schema(self) -> Schema:
        return self.tree.schema

    @property
    def n_leaves(self) -> int:
        return self.tree.n_leaves

    @property
    def depth(self) -> int:
        return self.tree.depth

    @property
    def has_training(self) -> bool:
        return self._training is not None

    @property
    def training(self) -> Training:
        if self._training is None:
            raise InputError("A saved tree holds no rows. Open it with its table to do this.")
        return self._training

    @cached_property
    def unpruned(self) -> "Model":
        """The tree as grown, hand edits included."""
        growth = self.training.plan.settings
        settings = replace(
            self.settings, pruning="none", min_gain=growth.min_gain, max_grouped=growth.max_grouped
        )
        return Model(self.training.grown, settings, self.edits, None, self.training)

    @property
    def bins(self) -> dict[str, list[float]]:
        """Each discretized column's cuts. A column with none cannot be split on."""
        return {
            self.schema.columns[column_index].name: edges.tolist()
            for column_index, edges in self.training.plan.bins.items()
        }

    @property
    def positive(self) -> int:
        """The code of the class of interest: the one that the settings name, or else the rarest."""
        if self.settings.positive is not None:
            return self.schema.labels.index(self.settings.positive)
        counts = np.where(self.tree.counts[0] > 0, self.tree.counts[0], np.inf)
        return int(np.flatnonzero(counts == counts.min())[-1])

    @property
    def rare_class(self) -> int | None:
        """The code of the class of interest, if it is one of two and rare."""
        counts = self.tree.counts[0]
        return self.positive if len(counts) == 2 and counts[self.positive] < RARE * counts.sum() else None

    @property
    def used_columns(self) -> list[Column]:
        return [self.schema.columns[column_index] for column_index in self.tree.used_columns]

    def decide(self, outputs: Array) -> Array:
        """From rows of `Tree.outputs`, the predicted class codes or numbers."""
        if self.schema.regression:
            return outputs[:, 0]
        if self.settings.cutoff is None:
            return most_likely(outputs)
        return np.where(
            outputs[:, self.positive] >= self.settings.cutoff - TIE, self.positive, 1 - self.positive
        )

    @cached_property
    def node_predictions(self) -> Array:
        """The class code or number that each node predicts."""
        return self.decide(self.tree.outputs)

    def predict(self, data: Table | pd.DataFrame) -> Array:
        """One label or number a row, in the target's own values. Columns are matched by name."""
        predicted = self._in_pieces(data, self.decide)
        return predicted if self.schema.regression else pd.Series(self.schema.classes).to_numpy()[predicted]

    def predict_proba(self, data: Table | pd.DataFrame) -> pd.DataFrame:
        """A column a class."""
        if self.schema.regression:
            raise InputError(f"“{self.schema.target.name}” is a number, so it has no class probabilities.")
        probabilities = self._in_pieces(data, np.asarray)
        index = (data.frame if isinstance(data, Table) else data).index
        return pd.DataFrame(probabilities, index, list(self.schema.classes), copy=False)

    def _in_pieces(self, data: Table | pd.DataFrame, finish: Callable[[Array], Array]) -> Array:
        columns = {column_index: self.schema.columns[column_index] for column_index in self.tree.used_columns}
        frame = self.schema.typed(data, columns.values())
        encoders = {
            column_index: column.encoder(frame[column.name]) for column_index, column in columns.items()
        }
        size = max(_CELLS_AT_ONCE // len(self.schema.columns), 4_096)

        def piece(start: int) -> Array:
            values = np.empty((len(self.schema.columns), min(size, len(frame) - start)))
            for column_index, encoder in encoders.items():
                encoder(slice(start, start + size), values[column_index])
            return finish(outputs(self.tree, values))

        return np.concatenate(map_threads(piece, range(0, max(len(frame), 1), size), _CELLS_AT_ONCE))

    # The exports build on this module, so each method imports its own.

    def to_text(self) -> str:
        """The tree as indented text."""
        from explorer.export.rules import to_text

        return to_text(self)

    def to_rules(self) -> pd.DataFrame:
        """A row a leaf, indexed by node: its rule, prediction, coverage and accuracy."""
        from explorer.export.rules import to_rules

        return to_rules(self)

    def to_dict(self) -> Any:
        """{column: {branch: a subtree or a prediction}}"""
        from explorer.export.rules import to_dict

        return to_dict(self)

    def to_python(self) -> str:
        """The source of a module that defines `predict(row: dict)`, in which None is missing."""
        from explorer.export.python import to_python

        return to_python(self)

    def to_sql(self, table: str = "data", dialect: str = "sqlite") -> str:
        """A SELECT of the table's columns, then `prediction`."""
        from explorer.export.sql import to_sql

        return to_sql(self, table, dialect)

    def to_svg(self, sideways: bool = False) -> str:
        from explorer.export.svg import to_svg

        return to_svg(self, sideways)

    def to_png(self, sideways: bool = False) -> bytes:
        from explorer.export.png import to_png

        return to_png(self, sideways)

    def to_html(self) -> str:
        """A report that opens offline and holds no rows."""
        from explorer.export.report import to_html

        return to_html(self)

    def save(self, path: str | PathLike[str]) -> None:
        """Write one JSON file for `explorer.load`. It holds no rows."""
        from explorer.storage.saved import save

        save(self, path)

    def scores_at(self, node: int) -> NodeScores:
        return NodeScores(self.training.plan, self.tree, self.tree.check_node(node))

    def split_scores(self, node: int = 0) -> pd.DataFrame:
        """Each column's best split of the node's training rows, indexed by column.

        `gain` is in bits, `gini` is the Gini index after the split, and `penalty` is what C4.5 takes off
        the gain. `barred` names the rule, if any, that kept the column from being chosen. Regression has
        `variance_reduction` in place of the scores.
        """
        return self.scores_at(node).table

    def importance(self) -> pd.Series:
        """Each column's share of the impurity that the tree's splits remove, largest first."""
        tree, inner = self.tree, ~self.tree.is_leaf
        mass = tree.mass(self.settings.criterion)
        removed = np.maximum(mass - tree.children_sum(mass), 0.0)[inner]
        totals = np.bincount(tree.nodes["column"][inner], removed, len(self.schema.columns))
        shares = pd.Series(totals / (totals.sum() or 1.0), [column.name for column in self.schema.columns])
        return shares.sort_values(ascending=False, kind="stable").rename("importance")

    def removed(self) -> pd.DataFrame:
        """A row for each split that pruning removed, by its node number in `unpruned`, with the reason."""
        return removed_nodes(
            self.training.grown, self.tree, self.training.decisions, self.settings, self.strength
        )

    def split(
        self, node: int, column: str, threshold: Any = None, groups: Sequence[Sequence[Any]] | None = None
    ) -> "Model":
        """A model with `node` split on `column`: at its best cut, at `threshold`, or into `groups` of labels.

        Labels in no group form one more branch. What lies below regrows.
        """
        split = hand_split(self.scores_at(node), column, threshold, groups)
        return self._with(Edit(path_to(self.tree, node), split))

    def is_edited(self, node: int) -> bool:
        """Whether the node was split, or made a leaf, by hand."""
        record = self.tree.nodes[self.tree.check_node(node)]
        return bool(record["by_hand"] or record["stop"] == BY_HAND)

    def make_leaf(self, node: int) -> "Model":
        return self._with(Edit(path_to(self.tree, self.tree.check_node(node)), "leaf"))

    def hand_back(self, node: int) -> "Model":
        """A model without the edits at and below `node`."""
        return self._with(Edit(path_to(self.tree, self.tree.check_node(node)), "automatic"))

    def undo(self) -> "Model":
        return self.training.refit(self.settings, self.edits[:-1])

    def reset(self) -> "Model":
        return self.training.refit(self.settings, ())

    def _with(self, edit: Edit) -> "Model":
        return self.training.refit(self.settings, (*self.edits, edit))
