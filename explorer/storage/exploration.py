"""How a file became a tree's training rows."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from explorer.data.roles import Roles
from explorer.data.row_set import RowSet
from explorer.evaluate.holdout import Holdout
from explorer.evaluate.study import Study
from explorer.learn.learned import LearnedTree
from explorer.model import FittedTree

Purpose = Literal["test_file", "validation_file"]


@dataclass(frozen=True)
class SecondFile:
    """A file of test or validation rows. Its columns are typed as the table's are."""

    reading: Mapping[str, Any] = field(default_factory=dict)  # options of `read_table`
    checksum: int | None = None  # CRC-32 of its bytes


@dataclass(frozen=True)
class Exploration:
    """The target and the task are in the tree's schema."""

    table_name: str = ""
    reading: Mapping[str, Any] = field(default_factory=dict)  # options of `read_table`
    ignore: tuple[str, ...] = ()
    holdout: Holdout = field(default_factory=Holdout)
    test_file: str | None = None  # its name, if a second file gave the test rows
    roles: Roles = field(default_factory=Roles)
    validation_file: str | None = None  # its name, if a second file gave the validation rows
    grown_on: RowSet | None = None  # of the training rows, if pruning held some back
    second_files: Mapping[Purpose, SecondFile] = field(default_factory=dict)
    from_version_1: bool = False  # then `reading` lacks what was guessed

    @property
    def has_test_rows(self) -> bool:
        return self.holdout.saved is not None or self.test_file is not None


def exploration_of(
    study: Study, table_name: str, test_file: str | None = None, validation_file: str | None = None
) -> Exploration:
    """With every guess written down, so that a later release's defaults cannot change the rows."""
    holdout = study.holdout.settled(study.division)
    sides = study.sides
    if sides.is_test.any():
        holdout = holdout.saving(sides.divided, sides.is_test)
    has_test_file = holdout.method == "file" and sides.test.count > 0
    return Exploration(
        table_name,
        study.table.reading,
        study.ignore,
        holdout,
        (test_file or "") if has_test_file else None,
        replace(study.roles, date_parts=study.has_date_parts),
        validation_file,
    )


def with_grown_on(found: Exploration, model: FittedTree) -> Exploration:
    """For a model that is about to lose its rows."""
    if not isinstance(model, LearnedTree):
        return found
    plan = model.training.plan
    is_some = len(plan.rows) < len(plan.data)
    return replace(found, grown_on=RowSet.of(plan.rows, len(plan.data)) if is_some else None)


def after_recount(found: Exploration) -> Exploration:
    """For a tree that `Study.recounted` gave: no rows are set aside any more."""
    holdout = replace(found.holdout, share=0.0, saved=None)
    if holdout.method == "file":
        holdout = Holdout("random" if holdout.keep_column else "auto", 0.0, holdout.seed)
    roles = replace(found.roles, validation=None)
    files = dict(found.second_files)
    files.pop("test_file", None)
    return replace(found, holdout=holdout, test_file=None, roles=roles, grown_on=None, second_files=files)


def with_every_row(found: Exploration) -> Exploration:
    return replace(found, roles=replace(found.roles, left_out=(), picked_out=()))
