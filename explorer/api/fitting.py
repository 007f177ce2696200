"""Making a model: from a table, or from a saved file."""

from collections.abc import Collection, Sequence
from typing import Any, Literal

import pandas as pd

from explorer.api.model import Model
from explorer.evaluate.holdout import asked_for
from explorer.evaluate.whole_table import trainer_for
from explorer.storage.restore import restore
from explorer.table import Table
from explorer.table.source import Source
from explorer.tree.edit import Edit


def fit(
    data: Table | pd.DataFrame,
    target: str,
    *,
    task: str = "auto",
    ignore: Collection[str] = (),
    groups: str | Literal[False] | None = None,
    order_by: str | None = None,
    validation: Table | pd.DataFrame | None = None,
    edits: Sequence[Edit] = (),
    **settings: Any,
) -> Model:
    """Learn a tree from every row that has a target, leaving out identifiers and the columns in `ignore`.

    Checks made while learning keep the rows of one value of `groups` together or, with `order_by`, learn
    from the past and check on the future. A repeated identifier is the default; `groups=False` is none.
    `validation` gives the rows that validation_stop and reduced_error check on, instead of a random part.
    """
    trainer = trainer_for(data, target, task, ignore, asked_for(groups, order_by), validation)
    return Model(trainer.fit(trainer.settings(settings), edits))


def load(
    source: Source,
    table: Table | pd.DataFrame | Source | None = None,
    *,
    validation: Table | pd.DataFrame | None = None,
) -> Model:
    """Open a saved model. Alone it predicts and exports; with its `table` it can also be edited.

    `validation` is what `fit` was given under that name, if anything.
    """
    return Model(restore(source, table, validation))
