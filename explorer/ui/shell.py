"""What every page shares: navigation, the sidebar, and the current tree."""

from collections.abc import Callable, Hashable
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeVar

import streamlit as st

from explorer.base.errors import InputError
from explorer.base.folders import APP_FOLDER
from explorer.draw.theme import Theme, class_colours, theme
from explorer.evaluate.study import Study
from explorer.learn.compiled import is_compiled
from explorer.learn.learned import LearnedTree, with_rows
from explorer.model import FittedTree
from explorer.ui.messages import do_pending, show_messages
from explorer.ui.sidebar import sidebar
from explorer.ui.state.work import Work
from explorer.ui.state.workspace import PendingEdit, Workspace
from explorer.ui.text import plain
from explorer.ui.undo import undo_and_redo
from explorer.ui.visitors import count_memory, current_workspace, update_url
from explorer.ui.waiting import wait_for
from explorer.ui.widgets import release_old_widgets
from explorer.ui.window import is_dark

Result = TypeVar("Result")
State = TypeVar("State")

PAGES = ("data", "tree", "pruning", "accuracy", "compare", "predict", "export")
_SHEETS = sorted(Path(__file__).parent.rglob("*.css"))
_STYLE = f"<style>{''.join(sheet.read_text(encoding='utf-8') for sheet in _SHEETS)}</style>"
_NO_ROWS = "A saved tree holds no rows. Upload its table in the sidebar to use this page."
_RECOUNTED = (
    "This tree is recounted on all rows, so no test error remains. See it on the Tree, Predict and Export "
    "pages. This page needs the tested tree, which the sidebar leads back to."
)
_running: ContextVar[Workspace | None] = ContextVar("running", default=None)


@dataclass(frozen=True, eq=False)
class Page:
    workspace: Workspace
    study: Study | None  # None for a saved tree opened without its table
    model: FittedTree
    colours: dict[str, str]  # by class label
    dark: bool
    work: Work  # the choices that gave `model`; in a callback, the workspace may be further on

    @property
    def learned(self) -> LearnedTree:
        """For panels that need the training rows."""
        return with_rows(self.model)

    @property
    def source(self) -> Study | None:
        """The study whose table holds the tree's rows: its own, or the one that it was recounted on."""
        return self.workspace.study() if self.workspace.shows_recount else self.study

    @property
    def theme(self) -> Theme:
        return theme(self.dark)

    def state(self, kind: type[State]) -> State:
        """See `Workspace.state`."""
        return self.workspace.state(kind)

    def edit(self, label: str, make: Callable[[LearnedTree], LearnedTree]) -> None:
        """A hand edit, for a button's callback: `page.edit("Make a leaf", lambda tree: tree.make_leaf(3))`.

        It is made at the start of the next run, with progress. If it is refused, the page says why.
        """
        self.workspace.pending_edit = PendingEdit(label, partial(make, self.learned), self.work)

    def remember(self, key: Hashable, compute: Callable[[], Result]) -> Result:
        """`compute()`, kept for as long as the model, the theme and `key` stay the same."""
        return self.workspace.results.get((self.model, self.dark, key), compute)

    def prepare(self, label: str, key: Hashable, compute: Callable[[], Result]) -> Result:
        """As `remember`, with progress and Cancel."""
        return wait_for(label, lambda: self.remember((label, key), compute), (id(self.model), key))

    def need_study(self) -> Study:
        """For pages that need rows: ends the page with a note if there are none."""
        if self.study is None:
            st.info(_RECOUNTED if self.workspace.shows_recount else _NO_ROWS)
            st.stop()
        return self.study


def run() -> None:
    st.set_page_config(None, "🌳", layout="wide", initial_sidebar_state=280)
    st.html(_STYLE)
    pages = [
        st.Page(APP_FOLDER / "pages" / f"{name}.py", title=name.title(), url_path=name) for name in PAGES
    ]
    # Streamlit gives the default page no path of its own, so a hidden twin lets /tree be a link too.
    home = st.Page(APP_FOLDER / "pages" / "tree.py", title="Tree", url_path="home", default=True)
    twin = st.Page(APP_FOLDER / "pages" / "tree.py", title="Tree", url_path="tree", visibility="hidden")
    current = st.navigation([pages[0], home, *pages[2:], twin], position="top")
    workspace = current_workspace()
    undo_buttons = st.container(key="undo", horizontal=True, gap=None, wrap=False, width="content")
    # One container for all that comes and goes, so that the page below keeps its place and its zoom.
    with st.container(key="messages"):
        do_pending(workspace)
        with undo_buttons:
            undo_and_redo(workspace)
        update_url(workspace)
        st.set_page_config(" · ".join(filter(None, [workspace.names.title, "Tree Explorer"])))
        show_messages(workspace)
        wait_for("Reading the table", lambda: workspace.table, workspace.reading)  # after a return to it
    sidebar(workspace)
    token = _running.set(workspace)
    try:
        current.run()
    except InputError as error:
        st.error(plain(error))
    finally:
        _running.reset(token)
    release_old_widgets()
    count_memory(workspace)


def enter() -> Page:
    """The start of a page that needs a tree. If none can be grown, the page says why and ends."""
    page = enter_without_tree()[1]
    if page is None:
        st.stop()
    return page


def enter_without_tree() -> tuple[Workspace, Page | None]:
    """The start of a page that goes on after saying why no tree can be grown."""
    workspace = _running.get()
    if workspace is None:  # on a cold server, a deep link runs its page without app.py
        run()
        st.stop()
    with st.container(key="growing"):
        try:
            study, model = (None, workspace.opened.model) if workspace.opened else _grow(workspace)
        except InputError as error:
            _explain(workspace, error)
            return workspace, None
    return workspace, Page(
        workspace, study, model, class_colours(model.schema.labels), is_dark(), workspace.work
    )


def _grow(workspace: Workspace) -> tuple[Study, FittedTree]:
    options = dict(workspace.options)
    edits = workspace.edits

    def grow() -> tuple[Study, FittedTree]:
        study = workspace.study()
        model = workspace.named(study.fit(options, edits))
        study.test_outcome(model)  # every page shows it, and without test rows it takes several fits
        return study, model

    label = "Growing the tree" if is_compiled() else "Compiling the tree engine, on the first start only"
    return wait_for(label, grow, (workspace.study_key, repr(options), edits))


def _explain(workspace: Workspace, error: InputError) -> None:
    st.error(plain(error))
    if workspace.edits:
        label = "Remove the last hand edit"
        st.button(label, on_click=workspace.set_edits, args=(label, workspace.edits[:-1]))
