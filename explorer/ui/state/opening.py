"""Reading a file into a workspace: as a new table, as the same table another way, or as saved work.

Each function does the slow part without changing the workspace, so that it can be cancelled, and returns
the quick step that does change it.
"""

from collections.abc import Callable, Mapping
from dataclasses import replace
from difflib import get_close_matches
from functools import partial

from explorer.base.errors import InputError
from explorer.base.wording import quoted
from explorer.storage.saved import read_saved
from explorer.table import Table
from explorer.ui.samples import SAMPLES
from explorer.ui.state.files import FILE_OPTIONS, Reading, Refusal, SavedFiles, Upload
from explorer.ui.state.saved_work import reopening
from explorer.ui.state.workspace import Workspace


def first_workspace(file: Upload | None, target: str | None) -> Workspace:
    """On the file that the command named, or else on the Titanic sample."""
    titanic = Reading(Upload.of_sample(SAMPLES["Titanic"]))
    if file and file.is_saved_work:
        workspace = Workspace(titanic)
        workspace.request(Reading(file))
        return workspace
    reading = Reading(file) if file else titanic
    try:
        workspace = Workspace(reading, target)
    except InputError as error:
        workspace = Workspace(titanic)
        workspace.refused = Refusal(reading, str(error))
        return workspace
    if target and target != workspace.target:
        close = get_close_matches(target.lower(), names := {n.lower(): n for n in workspace.table.kinds}, 1)
        hint = f" Did you mean “{names[close[0]]}”?" if close else ""
        workspace.notes.append(
            f"{reading.source.name} has no column “{target}”, so the target is “{workspace.target}”.{hint}"
        )
    return workspace


def opening(workspace: Workspace, reading: Reading) -> Callable[[], None]:
    source = reading.source
    if source.is_saved_work:
        return reopening(workspace, SavedFiles(read_saved(source.content)))
    if workspace.opened:
        return reopening(workspace, SavedFiles(workspace.opened, source))
    if source != workspace.reading.source:
        return partial(workspace.adopt, reading, reading.table())
    return _rereading(workspace, reading)


def _rereading(workspace: Workspace, reading: Reading) -> Callable[[], None]:
    changed = {n for n in FILE_OPTIONS if reading.options.get(n) != workspace.reading.options.get(n)}
    if "sheet" in changed:
        # A sheet that was refused may come with another header row.
        sheet = Reading(reading.source, {n: one for n, one in reading.options.items() if n in changed})
        table = sheet.table()
        if table.options.sheet != workspace.work.sheet:  # another table, with its own choices
            return partial(workspace.adopt, sheet, table)
    if not changed:
        return partial(workspace.adopt, reading, reading.table())
    # The columns may have other names now, and a choice for a column that isn't there would be refused.
    # Rows are counted from the header, so their numbers may be others too.
    reading = reading.without("note_rows", "total_rows") if changed - {"sheet", "encoding"} else reading
    by_column = [name for name, value in reading.options.items() if isinstance(value, Mapping)]
    table = reading.without(*by_column).table()
    reading, gone = _for_columns_of(table, reading)
    table = reading.table() if by_column else table
    chosen = workspace.choices
    decided = workspace.ignore | (set() if chosen.is_guess else {chosen.target})
    gone |= decided - table.kinds.keys()

    def step() -> None:
        workspace.adopt(reading, table)
        if gone:
            workspace.notes.append(
                f"Read this way, the table has no column {quoted(sorted(gone))}, so what you chose for "
                "that no longer applies. Undo goes back."
            )

    return step


def _for_columns_of(table: Table, reading: Reading) -> tuple[Reading, set[str]]:
    """Without the choices for columns that the table lacks, and the names of those."""
    options = dict(reading.options)
    gone = set()
    for name, value in reading.options.items():
        if isinstance(value, Mapping):
            gone |= value.keys() - table.kinds.keys()
            options[name] = {column: one for column, one in value.items() if column in table.kinds}
    return replace(reading, options=options), gone
