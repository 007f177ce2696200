"""Joining a saved tree to its rows. They are routed and counted; the tree is not grown again."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from explorer.base.arrays import Array, copied
from explorer.base.errors import InputError
from explorer.data.dataset import Dataset
from explorer.data.row_set import RowSet
from explorer.evaluate.study import Study
from explorer.learn.learned import LearnedTree
from explorer.learn.prune.validation import BY_VALIDATION
from explorer.learn.trainer import Trainer
from explorer.model import FittedTree
from explorer.tree.recount import recounted
from explorer.tree.tree import Tree

_SINGLE_PRECISION = 2e-7  # a target may have been stored in it once, and not the next time


class OtherRows(InputError):
    def __init__(self, cause: str) -> None:
        super().__init__(f"The saved tree did not learn from this table: {cause}. Give the original table.")


def attach(model: FittedTree, trainer: Trainer, grown_on: RowSet | None = None) -> LearnedTree:
    """From now on the trainer gives the saved tree for its settings and edits."""
    tree = _on_columns_of(model.tree, trainer.data)
    for rows in _possible_rows(model, trainer, grown_on):
        if _have_same_figures(_counted_on(tree, trainer.data, rows), tree, trainer.data):
            return adopt(model, trainer, rows)
    n_learned = round(tree.rows[0])
    if model.is_recounted and n_learned != trainer.data.count():
        raise OtherRows(f"it was recounted on {n_learned:,} rows, and this gives {trainer.data.count():,}")
    if model.settings.pruning not in BY_VALIDATION and n_learned != trainer.data.count():
        raise OtherRows(f"it had {n_learned:,} training rows, and this gives {trainer.data.count():,}")
    raise OtherRows("other rows reach its leaves")


def before_recount(model: FittedTree, study: Study, grown_on: RowSet | None) -> FittedTree:
    """The tested tree that a recounted one came from: the same splits, counted on the training rows."""
    data = study.trainer.data
    tree = _on_columns_of(model.tree, data)
    whole = study.recounted(replace(model, tree=tree)).tree
    if not _have_same_figures(whole, tree, data):
        raise OtherRows("other rows reach its leaves")
    rows = next(_possible_rows(model, study.trainer, grown_on))
    return replace(model, tree=_counted_on(tree, data, rows), is_recounted=False)


def adopt(model: FittedTree, trainer: Trainer, rows: Array) -> LearnedTree:
    """As `attach`, where it is already known that the tree grew on these `rows`."""
    trainer.adopt(replace(model, tree=_on_columns_of(model.tree, trainer.data)), rows)
    return trainer.fit(model.settings, model.edits).named(model.names)


def _on_columns_of(tree: Tree, data: Dataset) -> Tree:
    """The same tree in the table's schema, whose columns and labels may be numbered otherwise."""
    schema = data.schema
    if schema.labels != tree.schema.labels:
        raise OtherRows(f"“{schema.target.name}” has other classes")
    by_name = {column.name: column_index for column_index, column in enumerate(schema.columns)}
    if absent := [
        tree.schema.columns[i].name for i in tree.used_columns if tree.schema.columns[i].name not in by_name
    ]:
        raise OtherRows(f"“{absent[0]}” cannot be split on")
    indices = np.array([*(by_name.get(column.name, -1) for column in tree.schema.columns), -1])
    nodes = copied(tree.nodes)
    keys = tree.keys.copy()
    key_columns = np.repeat(nodes["column"], nodes["n_keys"])
    for column_index in tree.used_columns:
        saved = tree.schema.columns[column_index]
        found = schema.columns[indices[column_index]]
        codes = np.array([found.codes.get(label, -1) for label in saved.labels], dtype=np.int64)
        if (saved.kind, saved.ordered) != (found.kind, found.ordered) or (
            np.diff(codes, prepend=-1) <= 0
        ).any():
            raise OtherRows(f"“{saved.name}” has other values")
        if saved.labels:  # a recounted tree's rows have labels that it never learned
            own = key_columns == column_index
            keys["value"][own] = codes[keys["value"][own].astype(np.int64)]
    nodes["column"] = indices[nodes["column"]]
    return replace(tree, schema=schema, nodes=nodes, keys=keys)


def _possible_rows(model: FittedTree, trainer: Trainer, grown_on: RowSet | None) -> Iterator[Array]:
    if grown_on and grown_on.n_rows == len(trainer.data):
        yield np.flatnonzero(grown_on.mask())
    yield trainer.rows
    if model.settings.pruning in BY_VALIDATION:
        # Drawn again, for a table that has been sorted since; and at random, as version 1 drew them.
        stump = replace(model.settings, max_depth=0)
        for drawer in (trainer, Trainer(trainer.data)):
            yield drawer.fit(stump).training.plan.rows


def _counted_on(tree: Tree, data: Dataset, rows: Array) -> Tree:
    return recounted(tree, data.values, data.target, rows, data.frequency, data.scaled_weights(rows))


def _have_same_figures(again: Tree, tree: Tree, data: Dataset) -> bool:
    return bool(
        np.allclose(again.counts, tree.counts)
        and np.allclose(again.weighted_counts, tree.weighted_counts)
        and _targets_agree(tree, again, _SINGLE_PRECISION * np.abs(data.target).max())
    )


def _targets_agree(tree: Tree, again: Tree, slack: float) -> bool:
    """An imported tree's means can be of a bootstrap sample, but its errors about them are its rows'."""
    shifts = again.means - tree.means
    weights = np.maximum(tree.total_weights, 1e-300)
    spreads = np.sqrt(again.squared_errors / weights + shifts**2)
    return bool(
        (np.abs(shifts) <= slack).all()
        or np.allclose(spreads, np.sqrt(tree.squared_errors / weights), rtol=0, atol=slack)
    )
