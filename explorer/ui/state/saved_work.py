"""A workspace as saved work, and back. No Streamlit here."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from explorer.base.errors import InputError
from explorer.evaluate.study import Study
from explorer.storage.restore import exploration_of, overrides, read_its_table, regrow, task_of
from explorer.storage.saved import Exploration, Saved
from explorer.ui.state.files import Reading, Upload
from explorer.ui.state.work import Choices, Work
from explorer.ui.state.workspace import Workspace

Step = Callable[[], None]  # the slow part is over; this changes the workspace


def exploration(workspace: Workspace) -> Exploration | None:
    if workspace.opened:
        return workspace.opened.exploration
    reading = {name: value for name, value in workspace.reading.options.items() if value is not None}
    return Exploration(
        workspace.reading.source.name, reading, tuple(sorted(workspace.ignore)), workspace.holdout
    )


def reopening(workspace: Workspace, saved: Saved, table: Upload | None, test: Reading | None) -> Step:
    """Without `table`, the one in use is tried, and failing that the tree is opened alone."""
    if table is not None:
        return partial(workspace.use, "Open saved work", _restored(saved, table, test))
    if saved.model.schema.target.name in workspace.table.kinds or _is_named(saved, workspace.reading.source):
        with suppress(InputError):
            work = _restored(saved, workspace.reading.source, test or workspace.work.test_file)
            return partial(workspace.use, "Open saved work", work)
    return partial(workspace.open_alone, saved)


def _is_named(saved: Saved, source: Upload) -> bool:
    return saved.exploration is not None and saved.exploration.table_name == source.name


def _restored(saved: Saved, source: Upload, test: Reading | None) -> Work:
    model = saved.model
    table, options = read_its_table(saved, source.content, source.name)
    found, target, task = exploration_of(saved, table), model.schema.target.name, task_of(model)
    study = Study(table, target, task, found.ignore, found.holdout, test.table_like(table) if test else None)
    regrow(model, study)
    choices = Choices(target, task, frozenset(found.ignore), overrides(model.settings, study), model.edits)
    return Work(source.name, Reading(source, options), table.options.sheet, choices, (), found.holdout, test)
