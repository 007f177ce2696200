"""Finding a visitor's workspace again after a reload.

A workspace is filed under a secret in the browser's cookie together with a name in the tab's URL. So each
tab keeps its own, and the URL alone gives another browser nothing.
"""

import re
import secrets
import sys

import streamlit as st

from explorer.cli import parse
from explorer.ui.handover import handed_workspace
from explorer.ui.state.files import Upload
from explorer.ui.state.opening import first_workspace
from explorer.ui.state.shelf import Address, Shelf
from explorer.ui.state.workspace import Workspace
from explorer.ui.window import watch_window

_COOKIE = "tree_explorer"
_GONE = (
    "The work that was at this address is gone: the server was restarted or needed the room, or the work was "
    "done in another browser. Give the table again, and any saved tree. To keep work, save it under Export."
)

_shelf = Shelf()


def current_workspace() -> Workspace:
    state = st.session_state
    if "workspace" not in state:
        browser = _token(st.context.cookies.get(_COOKIE), 16)
        state["address"] = Address(browser, _token(st.query_params.get("tab"), 4))
        state["workspace"] = _shelf.find(state["address"]) or _new_workspace(browser)
    address = state["address"]
    workspace = state["workspace"]
    _connect(address)
    if not state.pop("is counted", False):  # counting is slow, and a run that reached its end has done it
        _shelf.keep(address, workspace)
    watch_window(f"{_COOKIE}={address.browser}; path=/; SameSite=Strict")
    return workspace


def count_memory(workspace: Workspace) -> None:
    """After a page's run, so that what it worked out counts even if the visitor never clicks again."""
    _shelf.keep(st.session_state["address"], workspace)
    st.session_state["is counted"] = True


def update_url(workspace: Workspace) -> None:
    """The URL outlives the server, so it also records whether there is work to be missed."""
    wanted = {"tab": st.session_state["address"].tab} | ({"work": "1"} if workspace.has_work else {})
    if st.query_params.to_dict() != wanted:
        st.query_params.from_dict(wanted)


@st.cache_resource(scope="session", on_release=_shelf.disconnect, show_spinner=False)
def _connect(address: Address) -> Address:
    """Runs once for each connection, and is released when that ends."""
    _shelf.connect(address)
    return address


def _new_workspace(browser: str) -> Workspace:
    """A new tab goes on from the browser's latest. A tab whose own work was dropped is told so."""
    if "tab" not in st.query_params and (latest := _shelf.latest_of(browser)):
        return latest.copy()
    workspace = handed_workspace() or _as_commanded()
    if "work" in st.query_params:
        workspace.notes.append(_GONE)
    return workspace


def _as_commanded() -> Workspace:
    command = parse(sys.argv[1:] if sys.argv[0].endswith("app.py") else [])
    file = Upload(command.file.name, command.file.read_bytes()) if command.file else None
    return first_workspace(file, command.target)


def _token(offered: object, n_bytes: int) -> str:
    """What the browser offered, if it has the form of one of ours, or else a new one."""
    ours = isinstance(offered, str) and re.fullmatch(f"[0-9a-f]{{{2 * n_bytes}}}", offered)
    return str(offered) if ours else secrets.token_hex(n_bytes)
