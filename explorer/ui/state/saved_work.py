"""A workspace as saved work, and back."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from explorer.base.errors import InputError
from explorer.storage.exploration import Exploration, Purpose, SecondFile, exploration_of
from explorer.storage.restore import NeedsTestFile, Reopened, overrides, reopen, task_of
from explorer.storage.saved import Saved
from explorer.tree.edit import to_replay
from explorer.ui.samples import SAMPLES
from explorer.ui.state.files import FILE_OPTIONS, Reading, SavedFiles, Upload
from explorer.ui.state.work import Choices, SavedTree, Work
from explorer.ui.state.workspace import Workspace

Change = Callable[[], None]  # the slow part is over; this changes the workspace


def exploration(workspace: Workspace) -> Exploration:
    if workspace.opened:
        return workspace.opened.exploration
    work = workspace.work
    readings = _second_readings(work)
    names = (file.source.name if file else None for file in (work.test_file, work.validation_file))
    found = exploration_of(workspace.study(), work.reading.source.name, *names)
    files = {}
    for purpose, reading in readings.items():
        table = workspace.loaded.second_table(work, reading)
        guessed = {name: one for name, one in table.reading.items() if name in FILE_OPTIONS} if table else {}
        files[purpose] = SecondFile({**reading.options, **guessed}, reading.source.checksum)
    return replace(found, second_files=files)


def _second_readings(work: Work) -> dict[Purpose, Reading]:
    both: dict[Purpose, Reading | None] = {
        "test_file": work.test_file_in_use,
        "validation_file": work.validation_file,
    }
    return {purpose: reading for purpose, reading in both.items() if reading}


def reopening(workspace: Workspace, files: SavedFiles) -> Change:
    """Without a table, those at hand are tried, and failing that the tree is opened alone."""
    if files.table is not None:
        return _with_table(workspace, files, files.table)
    saved = files.saved
    for source in _likely_tables(workspace, saved):
        with suppress(InputError):
            return _with_table(workspace, SavedFiles(saved, source), source)
    return partial(workspace.open_alone, "Open a saved tree", saved)


def _likely_tables(workspace: Workspace, saved: Saved) -> list[Upload]:
    """The table in use if it has the target, and any in the sidebar's list with the name that was saved."""
    name = saved.exploration.table_name
    likely = [workspace.reading.source] if saved.model.schema.target.name in workspace.table.kinds else []
    likely += [work.reading.source for work in workspace.works if work.reading.source.name == name]
    likely += [Upload.of_sample(sample) for title, sample in SAMPLES.items() if title == name]
    return list(dict.fromkeys(likely))


def _with_table(workspace: Workspace, files: SavedFiles, source: Upload) -> Change:
    """The tree stays alone until every file is there, since the figures would be other ones."""
    files = files.with_known([source, *(one.source for one in _second_readings(workspace.work).values())])
    saved = files.saved

    def ask() -> None:
        workspace.open_alone("Open a saved tree", saved)
        workspace.awaited = files

    test, validation = (file.content if file else None for file in (files.test, files.validation))
    try:
        found = reopen(saved, source.content, source.name, test, validation)
    except NeedsTestFile:
        return ask
    if files.lacks_validation:
        return ask
    work = work_of(files, Reading(source, found.reading), found, workspace.works)

    def restore() -> None:
        replaces_edits = _replaces_edits(work, workspace.works)
        workspace.loaded.hold(work, found.table, found.study)
        workspace.restore(work, saved, saved.model.is_recounted and not found.model.is_recounted)
        if replaces_edits:
            workspace.notes.append("The saved tree replaces your hand edits. Undo brings them back.")
        for purpose, reading in _second_readings(work).items():
            file = saved.exploration.second_files.get(purpose)
            if file and file.checksum != reading.source.checksum:
                workspace.notes.append(
                    f"{reading.source.name} is not the {purpose.replace('_', ' ')} that the work was saved "
                    "with, or has changed since, so figures may differ."
                )

    return restore


def _replaces_edits(work: Work, known: tuple[Work, ...]) -> bool:
    new = work.choices
    return any(
        (old.target, old.task) == (new.target, new.task)
        and to_replay(old.edits) not in ((), to_replay(new.edits))
        for earlier in known
        if earlier.is_same_table(work)
        for old in (earlier.choices, *earlier.other_targets)
    )


def work_of(files: SavedFiles, reading: Reading, found: Reopened, known: tuple[Work, ...]) -> Work:
    """Earlier work on the same table keeps its other targets."""
    model = found.model.without_rows()
    seconds = found.second_readings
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
        test_file=Reading(files.test, seconds.get("test_file", {})) if files.test else None,
        validation_file=Reading(files.validation, seconds.get("validation_file", {}))
        if files.validation
        else None,
    )
    return work.choosing(saved=SavedTree(work.rows_key, model, found.grown_on, found.study.trainer.imported))
