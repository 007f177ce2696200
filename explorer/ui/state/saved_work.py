"""A workspace as saved work, and back."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from explorer.base.errors import InputError
from explorer.storage.exploration import Exploration, exploration_of
from explorer.storage.restore import NeedsTestFile, Reopened, overrides, reopen, task_of
from explorer.ui.state.files import Reading, SavedFiles, Upload
from explorer.ui.state.work import Choices, SavedTree, Work
from explorer.ui.state.workspace import Workspace

Change = Callable[[], None]  # the slow part is over; this changes the workspace


def exploration(workspace: Workspace) -> Exploration:
    if workspace.opened:
        return workspace.opened.exploration
    work = workspace.work
    names = (file.source.name if file else None for file in (work.test_file, work.validation_file))
    return exploration_of(workspace.study(), work.reading.source.name, *names)


def reopening(workspace: Workspace, files: SavedFiles) -> Change:
    """Without a table, the one in use is tried, and failing that the tree is opened alone."""
    if files.table is not None:
        return _with_table(workspace, files, files.table)
    work = workspace.work
    found = files.saved.exploration
    source = work.reading.source
    if files.saved.model.schema.target.name in workspace.table.kinds or found.table_name == source.name:
        test = _if_named(work.test_file, found.test_file)
        validation = _if_named(work.validation_file, found.validation_file)
        with suppress(InputError):
            return _with_table(workspace, SavedFiles(files.saved, source, test, validation), source)
    return partial(workspace.open_alone, "Open a saved tree", files.saved)


def _if_named(file: Reading | None, name: str | None) -> Upload | None:
    return file.source if file and file.source.name == name else None


def _with_table(workspace: Workspace, files: SavedFiles, source: Upload) -> Change:
    """Nothing is restored until every file is there, since the figures would be other ones."""
    ask = partial(setattr, workspace, "awaited", files)
    test, validation = (file.content if file else None for file in (files.test, files.validation))
    try:
        found = reopen(files.saved, source.content, source.name, test, validation)
    except NeedsTestFile:
        return ask
    if files.lacks_validation:
        return ask
    work = work_of(files, Reading(source, found.reading), found, workspace.works)

    def restore() -> None:
        workspace.loaded.hold(work, found.table, found.study)
        workspace.use("Open saved work", work)

    return restore


def work_of(files: SavedFiles, reading: Reading, found: Reopened, known: tuple[Work, ...]) -> Work:
    """Earlier work on the same table keeps its other targets."""
    model = files.saved.model
    explored = found.exploration
    fresh = Work.begin(reading, found.table, model.schema.target.name, {})
    choices = Choices(
        target=model.schema.target.name,
        task=task_of(model),
        ignore=frozenset(explored.ignore),
        wanted=fresh.crowded.difference(explored.ignore),
        options=overrides(model.settings, found.study),
        edits=model.edits,
        names=model.names,
    )
    earlier = next((work for work in known if work.is_same_table(fresh)), None)
    if earlier:  # a saved file has no contenders to replace these with
        replaced = earlier.with_target(found.table, choices.target, choices.task).choices
        choices = replace(choices, contenders=replaced.contenders)
    work = replace(
        earlier.with_choices(choices) if earlier else replace(fresh, choices=choices),
        reading=reading,
        crowded=fresh.crowded,
        holdout=explored.holdout,
        roles=explored.roles,
        test_file=Reading(files.test) if files.test else None,
        validation_file=Reading(files.validation) if files.validation else None,
    )
    return work.choosing(saved=SavedTree(work.rows_key, model, found.grown_on, found.study.trainer.imported))
