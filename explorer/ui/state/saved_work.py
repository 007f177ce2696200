"""A workspace as saved work, and back. No Streamlit here."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from explorer.base.errors import InputError
from explorer.storage.exploration import Exploration, exploration_of
from explorer.storage.restore import overrides, reopen, task_of
from explorer.storage.saved import Saved
from explorer.ui.state.files import Reading, Upload
from explorer.ui.state.work import Choices, Work
from explorer.ui.state.workspace import Workspace

Step = Callable[[], None]  # the slow part is over; this changes the workspace


def exploration(workspace: Workspace) -> Exploration:
    if workspace.opened:
        return workspace.opened.exploration
    test_file = workspace.work.test_file
    test_name = test_file.source.name if test_file else None
    return exploration_of(workspace.study(), workspace.reading.source.name, test_name)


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
    return saved.exploration.table_name == source.name


def _restored(saved: Saved, source: Upload, test: Reading | None) -> Work:
    model = saved.model
    found = reopen(saved, source.content, source.name, test.source.content if test else None)
    ignore, options = frozenset(found.exploration.ignore), overrides(model.settings, found.study)
    choices = Choices(model.schema.target.name, task_of(model), ignore, options, model.edits, model.names)
    reading = Reading(source, found.reading)
    return Work(source.name, reading, found.table.options.sheet, choices, (), found.exploration.holdout, test)
