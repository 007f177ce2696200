"""A fitted tree: plain data that predicts and pickles, and holds no rows."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from explorer.base.arrays import Array
from explorer.base.errors import InputError
from explorer.base.threads import map_threads
from explorer.data.schema import Column, Schema
from explorer.data.values import display_name
from explorer.settings import Settings
from explorer.table import Table
from explorer.tree.decision import DecisionRule, cost_matrix, without_unseen
from explorer.tree.edit import Edit
from explorer.tree.names import Names
from explorer.tree.routing import in_batches, outputs
from explorer.tree.tree import Tree

RARE = 0.2  # of two classes, one rarer than this is seldom a majority, so its rate says more
_CELLS_AT_ONCE = 2**20  # encoding and routing a table in pieces of this size stays in the processor's cache


@dataclass(frozen=True, eq=False, repr=False)
class FittedTree:
    tree: Tree
    settings: Settings
    edits: tuple[Edit, ...] = ()
    strength: float | None = None  # the alpha or minimum gain that pruning used
    max_grouped: int | None = None  # the limit that growth used, given or chosen
    names: Names = field(default=Names(), kw_only=True)  # set by `named`
    is_recounted: bool = field(default=False, kw_only=True)  # its figures include what were the test rows
    design_effect: float = field(default=1.0, kw_only=True)  # kept for when the rows are gone; see `Outcome`
    # For words: saving and recounting shorten the cuts while they have the rows.
    short_keys: Array | None = field(default=None, kw_only=True)

    def without_rows(self) -> "FittedTree":
        return FittedTree(**{each.name: getattr(self, each.name) for each in fields(FittedTree)})

    def named(self, names: Names) -> Self:
        """The same tree, shown in people's own words."""
        if names == self.names:
            return self
        earlier = Names(columns=tuple((column, "") for column, _ in self.names.columns))
        schema = names.relabel(earlier.relabel(self.schema))
        return replace(self, tree=replace(self.tree, schema=schema), names=names)

    @property
    def title(self) -> str:
        return self.names.title or f"What predicts {display_name(self.schema.target)}"

    @cached_property
    def segment_names(self) -> dict[int, str]:
        """By node."""
        return self.names.by_node(self.tree)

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
    def positive(self) -> int:
        """The code of the class of interest: the one that the settings name, or else the rarest."""
        if self.settings.positive is not None:
            return self.schema.labels.index(self.settings.positive)
        counts = np.where(self.tree.root_counts > 0, self.tree.weighted_root_counts, np.inf)
        return int(np.flatnonzero(counts == counts.min())[-1])

    @property
    def negative(self) -> int:
        """The code of the commonest other class."""
        counts = self.tree.weighted_root_counts
        return int(np.where(np.arange(len(counts)) == self.positive, -1.0, counts).argmax())

    @cached_property
    def has_two_classes(self) -> bool:
        """A further class that only test rows have does not count."""
        return len(self.schema.classes) == 2 or np.count_nonzero(self.tree.root_counts) == 2

    def with_cutoff_class(self, settings: Settings) -> Settings:
        """With a cutoff's class named, since in a fold or after a recount another one can be the rarer."""
        if settings.cutoff is None or settings.positive is not None:
            return settings
        return replace(settings, positive=self.schema.labels[self.positive])

    @property
    def rare_class(self) -> int | None:
        """The code of the class of interest, if it is one of two and rare."""
        counts = self.tree.weighted_root_counts
        is_rare = self.has_two_classes and counts[self.positive] < RARE * counts.sum()
        return self.positive if is_rare else None

    @property
    def used_columns(self) -> list[Column]:
        return [self.schema.columns[column_index] for column_index in self.tree.used_columns]

    @cached_property
    def costs(self) -> Array | None:
        """(actual, predicted) by class code, if the settings give errors their costs."""
        return cost_matrix(self.settings.costs, self.schema.labels)

    @cached_property
    def decision_rule(self) -> DecisionRule:
        costs = without_unseen(self.costs, self.tree.root_counts > 0)
        return DecisionRule(
            len(self.schema.classes), self.positive, self.settings.cutoff, costs, self.negative
        )

    def decide(self, outputs: Array) -> Array:
        """From rows of `Tree.outputs`, the predicted class codes or numbers."""
        return outputs[:, 0] if self.schema.regression else self.decision_rule.decide(outputs)

    @cached_property
    def node_predictions(self) -> Array:
        """The class code or number that each node predicts."""
        return self.decide(self.tree.outputs)

    def predict(self, data: Table | pd.DataFrame) -> Array:
        """One label or number a row, in the target's own values. Columns are matched by name."""
        predicted = self._in_pieces(data, lambda values: self.decide(outputs(self.tree, values)))
        return predicted if self.schema.regression else pd.Series(self.schema.classes).to_numpy()[predicted]

    def predict_proba(self, data: Table | pd.DataFrame) -> pd.DataFrame:
        """A column a class."""
        if self.schema.regression:
            raise InputError(f"“{self.schema.target.name}” is a number, so it has no class probabilities.")
        probabilities = self._in_pieces(data, lambda values: outputs(self.tree, values))
        index = (data.frame if isinstance(data, Table) else data).index
        return pd.DataFrame(probabilities, index, list(self.schema.classes), copy=False)

    def apply(self, data: Table | pd.DataFrame) -> Array:
        """Each row's leaf. Where a missing value is shared among branches, it follows the largest."""
        return self._in_pieces(data, self.leaves_of)

    def leaves_of(self, values: Array) -> Array:
        """`apply` for encoded values, shaped (columns, rows)."""
        leaves = np.empty(values.shape[1], np.int64)
        for batch, arrivals in in_batches(self.undivided, values):
            leaves[batch] = arrivals.leaves
        return leaves

    @cached_property
    def undivided(self) -> Tree:
        """The tree with every missing value sent whole down the largest branch, the first of equals."""
        tree = self.tree
        by_size = np.lexsort((-tree.shares, tree.parents))
        is_largest = np.diff(tree.parents[by_size], prepend=-2) != 0
        shares = np.zeros(len(tree))
        shares[by_size[is_largest]] = 1.0
        return tree.with_shares(shares)

    def _in_pieces(self, data: Table | pd.DataFrame, route: Callable[[Array], Array]) -> Array:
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
            return route(values)

        return np.concatenate(map_threads(piece, range(0, max(len(frame), 1), size), _CELLS_AT_ONCE))

    def importance(self) -> pd.Series:
        """Each column's share of the impurity that the tree's splits remove, largest first."""
        tree = self.tree
        inner = ~tree.is_leaf
        mass = tree.mass(self.settings.criterion)
        removed = np.maximum(mass - tree.children_sum(mass), 0.0)[inner]
        totals = np.bincount(tree.split_columns[inner], removed, len(self.schema.columns))
        shares = pd.Series(totals / (totals.sum() or 1.0), [column.name for column in self.schema.columns])
        return shares.sort_values(ascending=False, kind="stable").rename("importance")
