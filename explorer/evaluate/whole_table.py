"""Learning from every row of a table, as `fit` and `compare` do."""

from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_list_like

from explorer.data.encode import encode
from explorer.evaluate.holdout import Holdout
from explorer.learn.prune.validation import given_rows
from explorer.learn.trainer import Trainer
from explorer.table import Table, as_table


def trainer_for(
    data: Table | pd.DataFrame,
    target: str,
    task: str,
    ignore: Collection[str],
    holdout: Holdout,
    validation: Table | pd.DataFrame | None = None,
) -> Trainer:
    """`holdout` says how the trainer divides its rows; it sets none aside."""
    table, target = as_table(data), str(target)
    division = holdout.division(table, target)
    encoded = encode(data, target, task, [*listed(ignore), *holdout.left_out(division)])
    if division.codes is not None:
        division = division.take(np.flatnonzero(~np.isnan(encoded.schema.encode_target(table))))
    held = None if validation is None else given_rows(encoded.schema, validation)
    return Trainer(encoded, validation=held, division=division)


def listed(names: object) -> list[str]:
    """A lone name is one column, not a list of letters."""
    given: Any = names if is_list_like(names) else [] if names is None else [names]
    return [str(name) for name in given]
