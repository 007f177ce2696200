"""Finding a visitor's workspace again after a reload.

A workspace is filed under a secret in the browser's cookie together with a name in the tab's URL. So each
tab keeps its own, and the URL alone gives another browser nothing.
"""

import re
import secrets
import sys
import threading
from collections import OrderedDict

import streamlit as st

from explorer.base.errors import InputError
from explorer.cli import parse
from explorer.ui.samples import SAMPLES
from explorer.ui.state.files import Reading, Refusal, Upload
from explorer.ui.state.workspace import Workspace
from explorer.ui.window import watch_window

MOST_WORKSPACES = 16
MOST_BYTES = 4 * 2**30
_COOKIE = "tree_explorer"

_kept: OrderedDict[tuple[str, str], Workspace] = OrderedDict()
_lock = threading.Lock()


def current_workspace() -> Workspace:
    state = st.session_state
    if "workspace" not in state:
        state["address"] = (
            _token(st.context.cookies.get(_COOKIE), 16),
            _token(st.query_params.get("tab"), 4),
        )
        state["workspace"] = _kept.get(state["address"]) or _first_workspace()
    secret, tab = state["address"]
    if st.query_params.get("tab") != tab:
        st.query_params["tab"] = tab
    watch_window(f"{_COOKIE}={secret}; path=/; SameSite=Strict")
    keep(state["address"], state["workspace"])
    return state["workspace"]


def keep(address: tuple[str, str], workspace: Workspace) -> None:
    """File a workspace, and forget those idle longest. An open tab still holds its own."""
    with _lock:
        _kept[address] = workspace
        _kept.move_to_end(address)
        while len(_kept) > 1 and (
            len(_kept) > MOST_WORKSPACES or sum(w.size() for w in _kept.values()) > MOST_BYTES
        ):
            _kept.popitem(last=False)


def _token(offered: object, n_bytes: int) -> str:
    """What the browser offered, if it has the form of one of ours, or else a new one."""
    ours = isinstance(offered, str) and re.fullmatch(f"[0-9a-f]{{{2 * n_bytes}}}", offered)
    return str(offered) if ours else secrets.token_hex(n_bytes)


def _first_workspace() -> Workspace:
    """The Titanic sample, unless the command named a file."""
    sample = Reading(Upload.of_sample(SAMPLES["Titanic"]))
    command = parse(sys.argv[1:] if sys.argv[0].endswith("app.py") else [])
    if command.file is None:
        return Workspace(sample, command.target)
    reading = Reading(Upload(command.file.name, command.file.read_bytes()))
    try:
        return Workspace(reading, command.target)
    except InputError as error:
        workspace = Workspace(sample)
        workspace.refused = Refusal(reading, str(error))
        return workspace
