"""The server of `explorer.show`, which gets its table and tree on standard input."""

import os
import pickle
import sys
import threading
from dataclasses import replace

from streamlit.web.cli import main as streamlit

from explorer.api.showing import LOOPBACK, Handover
from explorer.cli import streamlit_arguments
from explorer.storage.restore import resume
from explorer.storage.saved import read_saved
from explorer.ui.state.files import Reading, SavedFiles, Upload
from explorer.ui.state.opening import first_workspace
from explorer.ui.state.saved_work import work_of
from explorer.ui.state.workspace import Workspace

_received: Handover | None = None


def serve(port: int) -> None:
    global _received
    _received = pickle.load(sys.stdin.buffer)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    run, script, *flags = streamlit_arguments(["--port", str(port), "--no-browser"])
    # As a flag, the address outranks any environment variable.
    own = [f"--server.address={LOOPBACK}", "--logger.level=warning"]
    streamlit([run, script, *own, *flags], prog_name="streamlit")


def _end_with_parent() -> None:
    """The pipe closes however the parent ends."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


def handed_workspace() -> Workspace | None:
    """None unless `explorer.show` started this server."""
    return workspace_of(_received) if _received else None


def workspace_of(given: Handover) -> Workspace:
    source = Upload.of_table(given.table, "DataFrame") if given.table else None
    if given.saved_tree is None:
        return first_workspace(source, given.target)
    saved = read_saved(given.saved_tree.encode())
    if source is None or source.table is None:
        workspace = first_workspace(None, None)
        workspace.start_from(replace(workspace.history.present, alone=saved, opened=saved))
        return workspace
    found = resume(saved, source.table, given.validation, given.imported)
    validation = Upload.of_table(given.validation, "Validation rows") if given.validation else None
    work = work_of(SavedFiles(saved, source, None, validation), Reading(source), found, ())
    workspace = Workspace(work.reading, work.choices.target)
    workspace.loaded.hold(work, found.table, found.study)
    workspace.start_from(replace(workspace.history.present, work=work))
    return workspace
