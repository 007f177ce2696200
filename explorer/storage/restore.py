"""Opening saved work, alone or with the table that it was grown from."""

from dataclasses import asdict, replace
from typing import Any

import numpy as np
import pandas as pd

from explorer.base.errors import InputError
from explorer.base.wording import quoted
from explorer.evaluate.holdout import Holdout
from explorer.evaluate.study import Study
from explorer.evaluate.whole_table import trainer_for
from explorer.learn.prune.validation import BY_VALIDATION
from explorer.model import FittedTree
from explorer.settings import Settings
from explorer.storage.saved import Exploration, Saved, read_saved
from explorer.table import Table, as_table, read_table
from explorer.table.source import Source
from explorer.tree.split import Split, split_at
from explorer.tree.tree import Tree


def restore(
    source: Source, table: Table | pd.DataFrame | Source | None, validation: Table | pd.DataFrame | None
) -> FittedTree:
    """See `explorer.load`."""
    saved = read_saved(source)
    if table is None:
        return saved.model
    if not isinstance(table, Table | pd.DataFrame):
        table = read_its_table(saved, table)[0]
    model, exploration = saved.model, exploration_of(saved, as_table(table))
    target = model.schema.target.name
    if saved.exploration is not None:
        return regrow(
            model, Study(as_table(table), target, task_of(model), exploration.ignore, exploration.holdout)
        )
    trainer = trainer_for(table, target, task_of(model), exploration.ignore, Holdout("random"), validation)
    trainer.reuse_choices(model)
    return _if_same(trainer.fit(model.settings, model.edits), model)


def read_its_table(saved: Saved, source: Source, name: str | None = None) -> tuple[Table, dict[str, Any]]:
    """The table, read as it was for the saved tree, and the reading options that this took."""
    schema, reading = saved.model.schema, dict(saved.exploration.reading if saved.exploration else {})
    table = read_table(source, name=name, **reading)
    # A target that was read as an identifier is saved as categorical, so those two do not differ.
    typed = schema.columns + (schema.target,) * (table.kinds.get(schema.target.name) != "identifier")
    kinds = {c.name: c.kind for c in typed if table.kinds.get(c.name, c.kind) != c.kind}
    if kinds:
        reading["kinds"] = {**reading.get("kinds", {}), **kinds}
        table = read_table(source, name=name, **reading)
    return table, reading


def exploration_of(saved: Saved, table: Table) -> Exploration:
    """What the file says or, for a model saved from Python, every row. Only the saved columns are used."""
    schema = saved.model.schema
    names = dict.fromkeys(column.name for column in (*schema.columns, schema.target))
    if absent := [name for name in names if name not in table.kinds]:
        raise InputError(f"The table has no column {quoted(absent)}, so the tree was not grown from it.")
    found = saved.exploration or Exploration(table.name, holdout=Holdout(share=0.0))
    others = (name for name in table.kinds if name not in names)
    ignore = (name for name in others if name in found.ignore or table.kinds[name] != "identifier")
    return replace(found, ignore=tuple(ignore))


def regrow(model: FittedTree, study: Study) -> FittedTree:
    """A saved model grown again, with all that the table adds."""
    study.trainer.reuse_choices(model)
    return _if_same(study.fit(asdict(model.settings), model.edits), model)


def overrides(settings: Settings, study: Study) -> dict[str, Any]:
    """The fewest options that give `settings`, so that a change of algorithm still changes the preset."""
    options = {name: value for name, value in asdict(settings).items() if value is not None}
    for name in [name for name in options if name != "algorithm"]:
        fewer = {other: value for other, value in options.items() if other != name}
        options = fewer if study.settings(fewer) == settings else options
    return options


def task_of(model: FittedTree) -> str:
    return "regression" if model.schema.regression else "classification"


def _if_same(regrown: FittedTree, saved: FittedTree) -> FittedTree:
    if not _same_tree(regrown.tree, saved.tree):
        by_validation = saved.settings.pruning in BY_VALIDATION
        raise InputError(
            "This table grows a different tree from the saved one, so its rows are not those that the tree "
            "learned from. Give the original table, or open the saved file alone."
            + " If it was fitted in Python with validation=, give explorer.load the same."
            * by_validation
        )
    return regrown


def _same_tree(one: Tree, other: Tree) -> bool:
    return (
        one.counts.shape == other.counts.shape
        and one.schema.labels == other.schema.labels
        and np.array_equal(one.nodes["n_children"], other.nodes["n_children"])
        and np.allclose(one.counts, other.counts)
        and np.allclose(one.outputs, other.outputs, atol=1e-9 * np.abs(other.outputs).max())
        and _splits(one) == _splits(other)
    )


def _splits(tree: Tree) -> list[tuple[Split, int | None]]:
    splits = (split_at(tree, node) for node in np.flatnonzero(~tree.is_leaf).tolist())
    return [(split.test, split.missing) for split in splits]
