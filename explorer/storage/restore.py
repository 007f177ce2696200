"""Opening saved work with the table that it was grown from."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from explorer.base.arrays import Array
from explorer.base.errors import InputError
from explorer.base.wording import quoted
from explorer.data.date_parts import PART_LABELS, part_name
from explorer.evaluate.study import Study
from explorer.learn.imported import ImportedTree
from explorer.learn.learned import LearnedTree
from explorer.model import FittedTree
from explorer.settings import Settings
from explorer.storage import version_1
from explorer.storage.attach import OtherRows, adopt, attach, before_recount
from explorer.storage.exploration import Exploration, Purpose, SecondFile
from explorer.storage.saved import Saved
from explorer.storage.saved_columns import read_as_saved, typed_as_saved
from explorer.table import Table, read_table
from explorer.table.source import Source, load_bytes

Result = TypeVar("Result")


class NeedsTestFile(InputError):
    def __init__(self, name: str) -> None:
        named = f", {quoted([name])}" if name else ""
        super().__init__(f"This work was tested on a second file{named}. Give that file too.")


@dataclass(frozen=True, eq=False)
class Reopened:
    table: Table
    reading: dict[str, Any]  # the options of `read_table` that gave it
    exploration: Exploration
    study: Study  # its trainer has adopted the saved tree
    model: LearnedTree
    second_readings: Mapping[Purpose, Mapping[str, Any]]  # as `reading`

    @property
    def grown_on(self) -> Array:
        return self.model.training.plan.rows


def reopen(
    saved: Saved, content: bytes, name: str, test: bytes | None = None, validation: bytes | None = None
) -> Reopened:
    """For the app, with the test rows. A tree that was recounted on those gives the tested tree."""
    explored = saved.exploration
    lacks_test = explored.test_file is not None and test is None
    given: dict[Purpose, bytes | None] = {"test_file": test, "validation_file": validation}

    def with_reading(options: Mapping[str, Any]) -> Reopened:
        table, reading = _read(saved, content, name, options)
        found = _for_table(saved, table)
        seconds = {
            purpose: _read_second(second, found.second_files.get(purpose, SecondFile()), table)
            for purpose, second in given.items()
            if second is not None
        }
        test_table, validation_table = (seconds[one][0] if one in seconds else None for one in given)
        study = _study(saved.model, table, found, test_table, validation_table)
        model = saved.model
        if model.is_recounted and found.has_test_rows:
            if lacks_test:  # its counts cannot be checked without those rows
                raise NeedsTestFile(explored.test_file or "")
            model = before_recount(model, study, found.grown_on)
        readings = {purpose: options for purpose, (_, options) in seconds.items()}
        return Reopened(table, reading, found, study, attach(model, study.trainer, found.grown_on), readings)

    reopened = _first_that_fits(with_reading, _readings(explored))
    if lacks_test:
        raise NeedsTestFile(explored.test_file or "")
    return reopened


def _read(
    saved: Saved, content: bytes, name: str | None, options: Mapping[str, Any]
) -> tuple[Table, dict[str, Any]]:
    try:
        return read_as_saved(saved.model.schema, content, name, options)
    except InputError:
        _for_table(saved, read_table(content))  # if it is another table, that is the cause to name
        raise


def _read_second(content: bytes, file: SecondFile, first: Table) -> tuple[Table, Mapping[str, Any]]:
    """And the options that this took."""
    return _first_that_fits(
        lambda options: (read_table(content, formats=first.formats, **options), options), [file.reading, {}]
    )


def resume(saved: Saved, table: Table, validation: Table | None, imported: ImportedTree | None) -> Reopened:
    """For `explorer.show`, whose table is the model's own. An imported tree's means may not be its rows'."""
    found = _for_table(saved, table)
    study = _study(saved.model, table, found, None, validation)
    study.trainer.imported = imported
    rows = np.flatnonzero(found.grown_on.mask()) if found.grown_on else study.trainer.rows
    return Reopened(table, {}, found, study, adopt(saved.model, study.trainer, rows), {})


def with_its_table(
    saved: Saved, data: Table | pd.DataFrame | Source, validation: Table | pd.DataFrame | None
) -> tuple[LearnedTree, Study]:
    """For `explorer.load`, which has no use for the test rows."""
    model = saved.model
    schema = saved.model.schema

    def attached(table: Table) -> tuple[LearnedTree, Study]:
        found = _for_table(saved, table)
        study = _study(model, table, found, None, validation)
        return attach(model, study.trainer, found.grown_on), study

    if isinstance(data, Table | pd.DataFrame):
        return attached(typed_as_saved(data, schema))
    read = partial(_read, saved, bytes(load_bytes(data)[0]), None)
    return _first_that_fits(lambda options: attached(read(options)[0]), _readings(saved.exploration))


def overrides(settings: Settings, study: Study) -> dict[str, Any]:
    """The fewest options that give `settings`, so that a change of algorithm still changes the preset."""
    options = {name: value for name, value in asdict(settings).items() if value is not None}
    for name in [name for name in options if name != "algorithm"]:
        fewer = {other: value for other, value in options.items() if other != name}
        options = fewer if study.settings(fewer) == settings else options
    return options


def task_of(model: FittedTree) -> str:
    return "regression" if model.schema.regression else "classification"


def _study(
    model: FittedTree,
    table: Table,
    found: Exploration,
    test_table: Table | None,
    validation: Table | pd.DataFrame | None,
) -> Study:
    schema = model.schema
    return Study(
        table,
        schema.target.name,
        task_of(model),
        found.ignore,
        found.holdout,
        test_table,
        found.roles,
        validation,
        classes=dict(zip(schema.labels, schema.classes, strict=True)),
    )


def _readings(found: Exploration) -> Iterable[Mapping[str, Any]]:
    """As recorded. If the table has been saved again since, in another encoding say, it is guessed afresh."""
    return version_1.readings(found.reading) if found.from_version_1 else [found.reading, {}]


def _first_that_fits(attempt: Callable[[Any], Result], ways: Iterable[Any]) -> Result:
    errors = []
    for way in ways:
        try:
            return attempt(way)
        except InputError as error:
            errors.append(error)
    raise errors[0]


def _for_table(saved: Saved, table: Table) -> Exploration:
    """Only the saved columns are used, whatever others the table has gained."""
    schema = saved.model.schema
    found = saved.exploration
    names = dict.fromkeys(column.input.name for column in (*schema.columns, schema.target))
    if absent := [name for name in names if name not in table.kinds]:
        raise OtherRows(f"it has no column {quoted(absent)}")
    in_roles = [
        *found.roles.columns,
        *found.holdout.left_out(found.holdout.division(table, schema.target.name)),
    ]
    unused = (name for name in table.kinds if name not in names and name not in in_roles)
    ignore = (name for name in unused if name in found.ignore or table.kinds[name] != "identifier")
    parts = {part_name(name, part) for name in names for part in PART_LABELS} - table.kinds.keys()
    return replace(found, ignore=tuple(sorted([*ignore, *parts.intersection(found.ignore)])))
