"""Scoring contenders on the same partitions of a table, each learned afresh inside every one."""

from collections.abc import Collection, Mapping
from itertools import count, islice
from typing import Any

import numpy as np
import pandas as pd

from explorer.base.arrays import Array
from explorer.base.errors import InputError
from explorer.base.threads import N_THREADS, current_job, map_threads
from explorer.data.encode import Dataset, encode
from explorer.data.partitions import Partition
from explorer.evaluate.contenders import Contender, make_contender, usual_contenders
from explorer.evaluate.holdout import group_codes
from explorer.evaluate.scheme import Scheme
from explorer.learn.trainer import Trainer
from explorer.table import Table, as_table

_AT_ONCE = 4 * N_THREADS  # partitions in memory: a thousand of a large table would fill it


def compare(
    data: Table | pd.DataFrame,
    target: str,
    *,
    contenders: Mapping[str, Mapping[str, Any] | str] | None = None,
    repeats: int = 100,
    test_size: float = 0.25,
    folds: int | None = None,
    seed: int = 0,
    stratify: bool = True,
    groups: str | None = None,
    task: str = "auto",
    ignore: Collection[str] = (),
) -> pd.DataFrame:
    """Test accuracy, or RMSE for regression: a row a random split (or a fold), a column a contender.

    A contender is a dict of the settings that `fit` takes, or one of the yardsticks "sklearn" and
    "baseline". `groups` names a column whose equal values are never divided. Pass the result to `verdict`.
    """
    scheme, table = Scheme(repeats, test_size, folds, seed, stratify), as_table(data)
    encoded = encode(table, target, task, ignore)
    if contenders is None:
        contenders = usual_contenders(encoded.schema.regression)
    if not isinstance(contenders, Mapping) or not contenders:
        raise InputError("contenders must be a dict from each contender's name to its settings.")
    codes = None
    if groups is not None:
        codes = group_codes(
            table, str(groups), np.flatnonzero(~np.isnan(encoded.schema.encode_target(table)))
        )
    made = {name: make_contender(encoded.schema, len(encoded), given) for name, given in contenders.items()}
    return score(encoded, made, scheme, codes)


def score(
    data: Dataset, contenders: Mapping[str, Contender], scheme: Scheme, groups: Array | None = None
) -> pd.DataFrame:
    """The scores as `compare` returns them, with what `verdict` needs in their `attrs`."""
    total, partitions = scheme.divide(data, groups)
    job, done = current_job(), count(1)

    def test_all(partition: Partition) -> list[float]:
        trainer = Trainer(data, partition[0])  # one for all, so that trees which differ in pruning grow once
        errors = [contender.test(trainer, partition[1]).error for contender in contenders.values()]
        job.progress = next(done) / total
        return errors

    errors, n_held = [], 0
    while batch := list(islice(partitions, _AT_ONCE)):
        errors += map_threads(test_all, batch, data.values.size)
        n_held += sum(len(held) for _, held in batch)
    index = pd.RangeIndex(total, name="repeat" if scheme.folds is None else "fold")
    regression = data.schema.regression
    scores = pd.DataFrame(errors if regression else 1.0 - np.array(errors), index, list(contenders))
    scores.attrs = {
        "metric": "rmse" if regression else "accuracy",
        "test_size": n_held / (total * len(data)),
    }
    return scores
