"""Making a model: from a table, or from a saved file."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any, Literal

import pandas as pd

from explorer.api.model import Model
from explorer.data.roles import Roles
from explorer.evaluate.holdout import asked_for
from explorer.evaluate.study import Study
from explorer.storage.exploration import after_recount, exploration_of
from explorer.storage.restore import with_its_table
from explorer.storage.saved import read_saved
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
    frequency: str | None = None,
    weights: str | None = None,
    date_parts: bool | None = None,
    validation: Table | pd.DataFrame | None = None,
    edits: Sequence[Edit] = (),
    **settings: Any,
) -> Model:
    """Learn a tree from every row that has a target, leaving out identifiers and the columns in `ignore`.

    Checks made while learning keep the rows of one value of `groups` together or, with `order_by`, learn
    from the past and check on the future. A repeated identifier is the default; `groups=False` is none.
    `frequency` and `weights` name a column of counts and one of survey weights. `date_parts` adds each
    date's month, weekday and hour, as `order_by` does by default.
    `validation` gives the rows that validation_stop and reduced_error check on, instead of a random part.
    """
    roles = Roles(frequency, weights, date_parts)
    study = Study(data, target, task, ignore, asked_for(groups, order_by), None, roles, validation)
    return Model(study.fit(settings, edits), exploration_of(study, study.table.name), study)


def load(
    source: Source,
    table: Table | pd.DataFrame | Source | None = None,
    *,
    validation: Table | pd.DataFrame | None = None,
) -> Model:
    """Open a saved model. Alone it predicts and exports; with its `table` it can also be edited.

    `validation` is what `fit` was given under that name, if anything.
    """
    saved = read_saved(source)
    if table is None:
        return Model(saved.model, saved.exploration)
    if saved.model.is_recounted:
        saved = replace(saved, exploration=after_recount(saved.exploration))
    fitted, study = with_its_table(saved, table, validation)
    return Model(fitted, saved.exploration, study)
