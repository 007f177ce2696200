"""Opening the app on a model or a table, in a process that gets it through a pipe."""

import html
import os
import pickle
import socket
import subprocess
import sys
import time
import webbrowser
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import pandas as pd

from explorer.api.model import Model
from explorer.base.errors import InputError
from explorer.data.encode import check_target
from explorer.learn.imported import ImportedTree
from explorer.storage.saved import to_json
from explorer.table import Table, as_table

LOOPBACK = "127.0.0.1"

_running: set["App"] = set()  # a server ends when its pipe closes, which collecting its App would do


@dataclass(frozen=True, eq=False)
class Handover:
    table: Table | None = None
    target: str | None = None
    saved_tree: str | None = None  # as `Model.save` writes it
    validation: Table | None = None
    imported: ImportedTree | None = None


class App:
    """A running app. It ends on `close()`, at the end of a `with` block, or with this process."""

    def __init__(self, server: subprocess.Popen[bytes], port: int) -> None:
        self.url = f"http://{LOOPBACK}:{port}"
        self._server = server
        _running.add(self)

    @property
    def is_running(self) -> bool:
        return self._server.poll() is None

    def close(self) -> None:
        """Work done in the browser is lost unless it was saved there."""
        self._server.kill()
        with suppress(OSError):  # it may have ended before it read everything
            self._server.__exit__(None, None, None)
        _running.discard(self)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"Tree Explorer at {self.url}" if self.is_running else "Tree Explorer (closed)"

    def _repr_html_(self) -> str:
        text = html.escape(repr(self))
        return f'<a href="{self.url}" target="_blank">{text}</a>' if self.is_running else text


def show(data: Model | Table | pd.DataFrame, target: str | None = None, *, browser: bool = True) -> App:
    """Open the app on a model, or on a table and its `target`. It returns once the app is listening.

    Only this computer can reach it, and nothing is written to disk. `browser=False` opens no window.
    """
    content = pickle.dumps(_handover(data, target))
    port = _free_port()
    # The child must find the packages that this process found, and no file of the working folder.
    paths = [str(Path(__file__).parents[2]), *filter(None, sys.path)]
    server = subprocess.Popen(
        [sys.executable, "-P", "-c", f"from explorer.ui.handover import serve; serve({port})"],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(paths)},
        start_new_session=True,  # interrupting a cell must not end it
    )
    app = App(server, port)
    try:
        _hand_over(server, content, port)
    except BaseException:
        app.close()
        raise
    if browser:
        webbrowser.open(app.url)
    return app


def _handover(data: Model | Table | pd.DataFrame, target: str | None) -> Handover:
    if isinstance(data, Model):
        if target is not None:
            raise InputError("A model has its target already. Give target only with a table.")
        saved_tree = to_json(data.fitted, data.exploration)
        if data.study is None:
            return Handover(saved_tree=saved_tree)
        table, given = data.study.given
        validation = None if given is None else as_table(given)
        return Handover(table, None, saved_tree, validation, data.study.trainer.imported)
    if not isinstance(data, Table | pd.DataFrame):
        advice = " Give its model_." if hasattr(data, "model_") else ""
        raise InputError(f"show takes a model, a table or a DataFrame, not a {type(data).__name__}.{advice}")
    table = as_table(data)
    if table.frame.empty:
        raise InputError("The table is empty, so there is nothing to show.")
    if target is None:
        return Handover(table)
    check_target(table, str(target))
    return Handover(table, str(target))


def _free_port() -> int:
    with socket.create_server((LOOPBACK, 0)) as probe:
        return probe.getsockname()[1]


def _hand_over(server: subprocess.Popen[bytes], content: bytes, port: int) -> None:
    assert server.stdin
    with suppress(BrokenPipeError):
        server.stdin.write(content)
        server.stdin.flush()
    while server.poll() is None:
        with suppress(OSError), socket.create_connection((LOOPBACK, port), timeout=1):
            return
        time.sleep(0.05)
    raise RuntimeError(f"The app ended with status {server.returncode}. Its reason is on standard error.")
