"""A workspace as saved work, and back. No Streamlit here."""

from contextlib import suppress
from dataclasses import replace

from explorer.base.cache import LruCache
from explorer.base.errors import InputError
from explorer.storage.restore import exploration_of, overrides, read_its_table, regrow, task_of
from explorer.storage.saved import Exploration, Saved, read_saved
from explorer.table import read_table
from explorer.ui.workspace import Reading, Upload, Workspace

OPENED = "opened exploration"  # in `Workspace.view`, so that a tree opened alone is saved again in full


def exploration(workspace: Workspace) -> Exploration | None:
    if workspace.opened:
        return workspace.view.get(OPENED)
    reading = {name: value for name, value in workspace.reading.options.items() if value is not None}
    return Exploration(
        workspace.reading.source.name, reading, tuple(sorted(workspace.ignore)), workspace.holdout
    )


def reopened(workspace: Workspace, content: bytes, table: Upload | None, test: bytes | None) -> Workspace:
    """The workspace after opening a saved file; `workspace` is left as it is.

    Without `table`, the one in use is tried, and failing that the tree is opened alone.
    """
    saved = read_saved(content)
    if table is not None:
        return _restored(workspace, saved, table, test)
    if saved.model.schema.target.name in workspace.table.kinds or _is_named(saved, workspace.reading.source):
        with suppress(InputError):
            return _restored(workspace, saved, workspace.reading.source, test)
    return replace(workspace, opened=saved.model, view={OPENED: saved.exploration})


def with_its_table(workspace: Workspace, table: Upload) -> Workspace | None:
    """If a saved tree is open alone and was grown from `table`, the workspace with the two together."""
    if workspace.opened:
        with suppress(InputError):
            return _restored(workspace, Saved(workspace.opened, exploration(workspace)), table, None)
    return None


def _is_named(saved: Saved, source: Upload) -> bool:
    return saved.exploration is not None and saved.exploration.table_name == source.name


def _restored(workspace: Workspace, saved: Saved, source: Upload, test: bytes | None) -> Workspace:
    model, (table, options) = saved.model, read_its_table(saved, source.content, source.name)
    found, reading = exploration_of(saved, table), Reading(source, options)
    test_table = workspace.test_table if source is workspace.reading.source else None
    if test is not None:
        test_table = read_table(test, formats=table.formats)
    restored = replace(
        workspace,
        reading=reading,
        upload=workspace.upload if source.sample else reading,
        table=table,
        target=model.schema.target.name,
        task=task_of(model),
        ignore=frozenset(found.ignore),
        holdout=found.holdout,
        test_table=test_table if found.holdout.method == "file" else None,
        edits=model.edits,
        opened=None,
        refused=None,
        view={},
        _studies=LruCache(1),  # its own, so that a refusal leaves the study in use
    )
    study = restored.study()
    regrow(model, study)
    restored.options = overrides(model.settings, study)
    return restored
