"""The workspaces that the server keeps, so that a reload finds one again."""

import threading
from collections import Counter, OrderedDict
from typing import NamedTuple

from explorer.ui.state.memory import halve_caches
from explorer.ui.state.workspace import Workspace

MOST_CLOSED = 16
MOST_BYTES = 4 * 2**30


class Address(NamedTuple):
    browser: str  # a secret in its cookie
    tab: str  # a name in the URL


class Shelf:
    """An open tab's workspace is never dropped: the tab holds it anyway, so nothing would be freed."""

    def __init__(self) -> None:
        self._workspaces: OrderedDict[Address, Workspace] = OrderedDict()  # the latest used last
        self._connections: Counter[Address] = Counter()
        self._sizes: dict[Address, int] = {}  # as of each one's latest run, or its closing
        self._lock = threading.Lock()

    def find(self, address: Address) -> Workspace | None:
        return self._workspaces.get(address)

    def latest_of(self, browser: str) -> Workspace | None:
        with self._lock:
            own = [workspace for address, workspace in self._workspaces.items() if address.browser == browser]
        return own[-1] if own else None

    def connect(self, address: Address) -> None:
        with self._lock:
            self._connections[address] += 1

    def disconnect(self, address: Address) -> None:
        with self._lock:
            self._connections -= Counter([address])
            if address in self._workspaces:  # it may be a reload, so it is the last to go
                self._workspaces.move_to_end(address)
                self._sizes[address] = self._workspaces[address].size()

    def keep(self, address: Address, workspace: Workspace) -> None:
        """File a workspace, and bring them all within the limits."""
        with self._lock:
            self._workspaces[address] = workspace
            self._workspaces.move_to_end(address)
            self._sizes[address] = workspace.size()
            self._make_room(address)

    def _make_room(self, in_use: Address) -> None:
        """Tables and trees go first, since they can be made again; then untouched work; then the oldest."""
        closed = [other for other in self._workspaces if other not in self._connections and other != in_use]
        closed.sort(key=lambda other: self._workspaces[other].is_touched)
        for other in closed:
            if self._is_over_budget():
                self._workspaces[other].unload()
                self._sizes[other] = self._workspaces[other].size()
        self._trim_caches()
        while closed and (len(closed) > MOST_CLOSED or self._is_over_budget()):
            dropped = closed.pop(0)
            del self._workspaces[dropped], self._sizes[dropped]

    def _trim_caches(self) -> None:
        """Those that hold more than an equal share forget their older results, the largest first."""
        share = MOST_BYTES / max(len(self._connections), 1)
        for address in sorted(self._sizes, key=self._sizes.__getitem__, reverse=True):
            workspace = self._workspaces[address]
            while self._is_over_budget() and self._sizes[address] > share and halve_caches(workspace.loaded):
                self._sizes[address] = workspace.size()

    def _is_over_budget(self) -> bool:
        return sum(self._sizes.values()) > MOST_BYTES
