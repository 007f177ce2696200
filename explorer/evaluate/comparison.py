"""Scoring contenders on the same partitions of a table, each learned afresh inside every one."""

from collections.abc import Collection, Mapping
from itertools import count, islice
from typing import Any, Literal

import numpy as np
import pandas as pd

from explorer.base.arrays import Array
from explorer.base.errors import InputError
from explorer.base.threads import N_THREADS, current_job, map_threads
from explorer.data.partitions import Partition
from explorer.data.roles import Roles
from explorer.evaluate.contenders import ONE_LEAF, make_contender, usual_contenders
from explorer.evaluate.holdout import asked_for
from explorer.evaluate.scheme import Scheme
from explorer.evaluate.study import Study
from explorer.learn.trainer import Trainer
from explorer.table import Table
from explorer.tree.decision import cost_matrix

Contenders = Mapping[str, Mapping[str, Any] | str]

_AT_ONCE = 4 * N_THREADS  # partitions in memory: a thousand of a large table would fill it


def compare(
    data: Table | pd.DataFrame,
    target: str,
    *,
    contenders: Contenders | None = None,
    repeats: int = 100,
    test_size: float = 0.25,
    folds: int | None = None,
    seed: int = 0,
    stratify: bool = True,
    groups: str | Literal[False] | None = None,
    order_by: str | None = None,
    frequency: str | None = None,
    weights: str | None = None,
    date_parts: bool | None = None,
    costs: Mapping[tuple[Any, Any], float] | None = None,
    task: str = "auto",
    ignore: Collection[str] = (),
) -> pd.DataFrame:
    """Test accuracy, RMSE for regression, or with costs the cost of a row: a row a split (or a fold), a
    column a contender.

    A contender is a dict of the settings that `fit` takes, or one of the yardsticks "sklearn" and
    "baseline". The keywords from `groups` on are as in `fit`. Pass the result to `verdict`.
    `costs` judge all, and go to each tree that has no costs or cutoff of its own. Without them, any costs
    that the contenders have judge all.
    """
    scheme = Scheme(repeats, test_size, folds, seed, stratify)
    roles = Roles(frequency, weights, date_parts)
    study = Study(data, target, task, ignore, asked_for(groups, order_by), roles=roles)
    entered = _checked(contenders, study.schema.regression)
    own = {name: given for name, given in entered.items() if isinstance(given, Mapping)}
    if costs is None:
        tables = {study.settings({"costs": given.get("costs")}).costs for given in own.values()} - {None}
        if len(tables) > 1:
            raise InputError("The contenders have different costs. Give compare the costs= to judge them by.")
        judged_by = next(iter(tables), None)
    else:
        judged_by = study.settings({"costs": costs}).costs or ()
        plain = [name for name, given in own.items() if given.get("costs") is given.get("cutoff") is None]
        entered |= {name: {**own[name], "costs": costs} for name in plain}
    # Under costs, the best guess need not be the commonest class.
    entered |= {name: ONE_LEAF | {"costs": judged_by} for name in entered if entered[name] == "baseline"}
    return score(study, entered, scheme, cost_matrix(judged_by, study.schema.labels))


def _checked(contenders: Contenders | None, regression: bool) -> dict[str, Mapping[str, Any] | str]:
    contenders = usual_contenders(regression) if contenders is None else contenders
    if not isinstance(contenders, Mapping) or not contenders:
        raise InputError("contenders must be a dict from each contender's name to its settings.")
    return dict(contenders)


def score(
    study: Study,
    contenders: Contenders | None,
    scheme: Scheme,
    costs: Array | None = None,
) -> pd.DataFrame:
    """The scores as `compare` returns them, with what `verdict` needs in their `attrs`.

    They come from the study's training rows, so give it one with no test rows, such as its `whole_table`.
    With (actual, predicted) `costs`, a score is the cost of a row.
    """
    whole = study.trainer
    data = whole.data
    regression = whole.data.schema.regression
    contenders = _checked(contenders, regression)
    made = [make_contender(study, given) for given in contenders.values()]
    job = current_job()
    done = count(1)

    def test_all(partition: Partition) -> list[float]:
        # One trainer for all, so that trees which differ in pruning grow once.
        trainer = Trainer(data, partition[0], whole.validation, whole.division)
        outcomes = [contender.test(trainer, partition[1]) for contender in made]
        job.progress = next(done) / (scheme.folds or scheme.repeats)
        return [outcome.error if costs is None else outcome.cost(costs) for outcome in outcomes]

    errors: list[list[float]] = []
    sizes = np.zeros(2)
    partitions = scheme.divide(whole)
    while batch := list(islice(partitions, _AT_ONCE)):
        errors += map_threads(test_all, batch, data.values.size)
        sizes += np.sum([(data.count(learn), data.count(held)) for learn, held in batch], axis=0)
    index = pd.RangeIndex(len(errors), name="repeat" if scheme.folds is None else "fold")
    metric = "rmse" if regression else "accuracy" if costs is None else "cost"
    scores = pd.DataFrame(1.0 - np.array(errors) if metric == "accuracy" else errors, index, list(contenders))
    scores.attrs = {
        "metric": metric,
        "test_size": float(sizes[1] / sizes.sum()),
    }
    if whole.division.column is not None:
        scores.attrs["groups" if whole.division.method == "groups" else "order_by"] = whole.division.column
    return scores
