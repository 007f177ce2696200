"""The model that `fit` and `load` return.

Methods that draw import their code when called, since Plotly, networkx and Pillow are slow to import.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from os import PathLike
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from explorer.api.frames import as_frame, is_sparse
from explorer.base.arrays import Array
from explorer.base.files import write_whole
from explorer.base.wording import count
from explorer.data.schema import Schema
from explorer.evaluate.outcome import design_effect
from explorer.evaluate.recount import recount
from explorer.evaluate.segments import segments_on
from explorer.evaluate.study import Study
from explorer.explain.pruning_reasons import removed_nodes
from explorer.explain.scores import split_scores
from explorer.explain.segments import segments_frame
from explorer.export.python import to_python
from explorer.export.rules import to_dict, to_rules, to_text
from explorer.export.segment_sheet import segments_xlsx
from explorer.export.sql import ColumnTypes, to_sql
from explorer.learn.learned import with_rows
from explorer.model import FittedTree
from explorer.settings import Settings
from explorer.storage.exploration import Exploration, after_recount, with_every_row, with_grown_on
from explorer.storage.saved import to_json
from explorer.table import Table, as_table
from explorer.tree.edit import Edit
from explorer.tree.tree import Tree

if TYPE_CHECKING:
    from plotly.graph_objects import Figure


@dataclass(frozen=True, eq=False)
class Model:
    """A decision tree. It never changes: each edit returns a new one."""

    fitted: FittedTree
    exploration: Exploration = field(default_factory=Exploration)  # where its rows came from
    study: Study | None = None  # for as long as it has its rows

    def __repr__(self) -> str:
        holdout = self.exploration.holdout
        division = {"groups": f", groups={holdout.column!r}", "latest": f", order_by={holdout.column!r}"}
        start = (
            f"{self.settings.algorithm}, target={self.schema.target.name!r}{division.get(holdout.method, '')}"
        )
        return f"Model({start}, {count(self.n_leaves, 'leaf', 'leaves')})"

    def _repr_svg_(self) -> str:
        return self.to_svg()

    def __reduce__(self) -> tuple[type["Model"], tuple[FittedTree, Exploration]]:
        """A pickle, like a saved file, holds no rows."""
        alone = replace(self.fitted.without_rows(), design_effect=design_effect(self.fitted))
        return Model, (alone, with_grown_on(self.exploration, self.fitted))

    def __copy__(self) -> "Model":
        return self

    def __deepcopy__(self, _: object) -> "Model":
        return self

    @property
    def tree(self) -> Tree:
        return self.fitted.tree

    @property
    def schema(self) -> Schema:
        return self.fitted.schema

    @property
    def settings(self) -> Settings:
        return self.fitted.settings

    @property
    def edits(self) -> tuple[Edit, ...]:
        return self.fitted.edits

    @property
    def n_leaves(self) -> int:
        return self.fitted.n_leaves

    @property
    def depth(self) -> int:
        return self.fitted.depth

    @property
    def strength(self) -> float | None:
        """The alpha or minimum gain that pruning used."""
        return self.fitted.strength

    @property
    def unpruned(self) -> "Model":
        """The tree as grown, hand edits included."""
        return replace(self, fitted=with_rows(self.fitted).unpruned)

    @property
    def bins(self) -> dict[str, list[float]]:
        """Each discretized column's cuts. A column with none cannot be split on."""
        return with_rows(self.fitted).bins

    def predict(self, data: Table | pd.DataFrame | Array) -> Array:
        """One label or number a row, in the target's own values. Columns are matched by name."""
        return self.fitted.predict(self._named(data))

    def predict_proba(self, data: Table | pd.DataFrame | Array) -> pd.DataFrame:
        """A column a class."""
        return self.fitted.predict_proba(self._named(data))

    def apply(self, data: Table | pd.DataFrame | Array) -> Array:
        """Each row's leaf number. Where a missing value is shared among branches, it follows the largest."""
        return self.fitted.apply(self._named(data))

    def split_scores(self, node: int = 0) -> pd.DataFrame:
        """Each column's best split of the node's training rows, indexed by column.

        `gain` is in bits, `gini` is the Gini index after the split, and `penalty` is what C4.5 takes off
        the gain. `barred` names the rule, if any, that kept the column from being chosen. Regression has
        `variance_reduction` in place of the scores.
        """
        return split_scores(with_rows(self.fitted).scores_at(node))

    def importance(self) -> pd.Series:
        """Each column's share of the impurity that the tree's splits remove, largest first."""
        return self.fitted.importance()

    def removed(self) -> pd.DataFrame:
        """A row for each split that pruning removed, by its node number in `unpruned`, with the reason."""
        return removed_nodes(with_rows(self.fitted))

    def split(
        self, node: int, column: str, threshold: Any = None, groups: Sequence[Sequence[Any]] | None = None
    ) -> "Model":
        """A model with `node` split on `column`: at its best cut, at `threshold`, or into `groups` of labels.

        Labels in no group form one more branch. What lies below regrows.
        """
        return replace(self, fitted=with_rows(self.fitted).split(node, column, threshold, groups))

    def make_leaf(self, node: int) -> "Model":
        return replace(self, fitted=with_rows(self.fitted).make_leaf(node))

    def hand_back(self, node: int) -> "Model":
        """A model without the edits at and below `node`."""
        return replace(self, fitted=with_rows(self.fitted).hand_back(node))

    def round_cuts(self) -> "Model":
        """A model with round thresholds, wherever that hardly changes the training loss."""
        return replace(self, fitted=with_rows(self.fitted).round_cuts())

    def recount(self, data: Table | pd.DataFrame) -> "Model":
        """The same splits, with every count, rate and mean taken from these rows. It cannot be edited."""
        table = as_table(data)
        counted = recount(self.fitted, table, np.arange(len(table.frame)), self.exploration.holdout.groups)
        return Model(counted, with_every_row(after_recount(self.exploration)))

    def undo(self) -> "Model":
        return replace(self, fitted=with_rows(self.fitted).undo())

    def reset(self) -> "Model":
        return replace(self, fitted=with_rows(self.fitted).reset())

    def segments(
        self,
        data: Table | pd.DataFrame | None = None,
        test: Table | pd.DataFrame | None = None,
        positive: Any = None,
    ) -> pd.DataFrame:
        """A row a leaf, highest rate or mean first, counted on `data` or else on the training rows.

        `test` adds the same figures for other rows. `positive` is the class whose rate is given.
        """
        return segments_frame(segments_on(self.fitted, data, test, positive))

    def named(
        self,
        title: str | None = None,
        columns: Mapping[str, str] | None = None,
        segments: Mapping[int, str] | None = None,
    ) -> "Model":
        """A model shown with this title, {column: label} and {node: name}. An empty text removes one."""
        names = self.fitted.names if title is None else self.fitted.names.with_title(title)
        for column, label in (columns or {}).items():
            if column != self.schema.target.name:
                self.schema.column_index(column)  # refuses an unknown name
            names = names.with_column(column, label)
        for node, name in (segments or {}).items():
            names = names.with_segment(self.tree, node, name)
        return replace(self, fitted=self.fitted.named(names))

    def tree_figure(self, sideways: bool = False) -> "Figure":
        """The picture of `to_svg` as a Plotly figure, with each node's details on hover."""
        from explorer.api import figures

        return figures.tree_figure(self.fitted, sideways)

    def scores_figure(self, node: int = 0) -> "Figure":
        """`split_scores` as bars, best first."""
        from explorer.api import figures

        return figures.scores_figure(with_rows(self.fitted), node)

    def size_figure(self) -> "Figure":
        """Training and cross-validated error against the number of leaves, with this tree marked."""
        from explorer.api import figures

        learned = with_rows(self.fitted)
        assert self.study
        return figures.size_figure(learned, self.study)

    def to_text(self) -> str:
        """The tree as indented text."""
        return to_text(self.fitted)

    def to_rules(self) -> pd.DataFrame:
        """A row a leaf, indexed by node: its rule, prediction, coverage and accuracy."""
        return to_rules(self.fitted)

    def to_dict(self) -> Any:
        """{column: {branch: a subtree or a prediction}}"""
        return to_dict(self.fitted)

    def to_python(self) -> str:
        """The source of a module that defines `predict(row: dict)`, for typed values or the file's cells."""
        return to_python(self.fitted)

    def to_sql(
        self,
        table: str = "data",
        dialect: str = "sqlite",
        *,
        details: bool = False,
        columns: ColumnTypes | None = None,
    ) -> str:
        """A SELECT of the table's columns, then `prediction`, and with `details` `probability` and `leaf`.

        `columns` is "typed" or "text" (the file's own cells). SQLite's query takes both.
        """
        return to_sql(self.fitted, table, dialect, details=details, columns=columns)

    def to_svg(self, sideways: bool = False) -> str:
        from explorer.export.svg import to_svg

        return to_svg(self.fitted, sideways)

    def to_png(self, sideways: bool = False) -> bytes:
        from explorer.export.png import to_png

        return to_png(self.fitted, sideways)

    def to_html(self, test: Table | pd.DataFrame | None = None) -> str:
        """A report that opens offline and holds no rows. `test` gives unseen rows to check it on."""
        from explorer.export.report import to_html

        return to_html(self.fitted, segments=segments_on(self.fitted, test=test))

    def to_pptx(self, test: Table | pd.DataFrame | None = None) -> bytes:
        """Slides, with the tree as editable shapes. `test` is as for `to_html`."""
        from explorer.export.slides import to_pptx

        return to_pptx(self.fitted, segments=segments_on(self.fitted, test=test))

    def to_xlsx(self, test: Table | pd.DataFrame | None = None) -> bytes:
        """A workbook of the segments. `test` is as for `to_html`."""
        return segments_xlsx(segments_on(self.fitted, test=test))

    def save(self, path: str | PathLike[str]) -> None:
        """Write one JSON file for `explorer.load`. It holds no rows."""
        write_whole(path, to_json(self.fitted, self.exploration).encode())

    def _named(self, data: Table | pd.DataFrame | Array) -> Table | pd.DataFrame:
        """An array's columns are those that the tree could use, in order."""
        if not (isinstance(data, np.ndarray) or is_sparse(data)):
            return data
        return as_frame(data, [column.name for column in self.schema.inputs(self.schema.columns)])
