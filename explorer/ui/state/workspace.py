"""Everything that one visitor has: the work on each table, its history, and what the pages keep."""

from collections.abc import Callable, Collection, Hashable
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from explorer.base.arrays import Array
from explorer.base.cache import LruCache
from explorer.base.wording import free_name, quoted
from explorer.data.encode import describe_target
from explorer.data.roles import Roles
from explorer.data.schema import Schema
from explorer.evaluate.holdout import Holdout
from explorer.evaluate.study import Study
from explorer.learn.learned import LearnedTree
from explorer.model import FittedTree
from explorer.storage.saved import Saved
from explorer.table import Table
from explorer.tree.edit import Edit, to_replay
from explorer.tree.names import Names
from explorer.ui.samples import SAMPLES
from explorer.ui.state.copying import copied
from explorer.ui.state.counting import count_cases, rows_with_target
from explorer.ui.state.files import Reading, Refusal, SavedFiles
from explorer.ui.state.history import History
from explorer.ui.state.loaded import Loaded
from explorer.ui.state.memory import held_bytes
from explorer.ui.state.work import Choices, Options, Work, for_classes, names_classes

State = TypeVar("State")
AnyTree = TypeVar("AnyTree", bound=FittedTree)

_RESULTS_KEPT = 24


@dataclass(frozen=True)
class Snapshot:
    """All that Undo brings back."""

    work: Work
    other_tables: tuple[Work, ...] = ()  # the latest first
    alone: Saved | None = None  # a saved tree without its table; it stays in the list of tables
    opened: Saved | None = None  # shown in place of the table's tree: `alone`, or a recount of that tree


@dataclass(frozen=True)
class PendingEdit:
    label: str
    make: Callable[[], LearnedTree]
    work: Work  # as it was when the tree was shown


class Workspace:
    """Change it only through its methods, each of which is one step for Undo and takes that step's label."""

    def __init__(self, reading: Reading, target: str | None = None) -> None:
        self.loaded = Loaded()
        table = self.loaded.table(reading)
        self.start_from(Snapshot(Work.begin(reading, table, target, {})))
        # Slow work that a click asked for. The shell does it, with progress and Cancel.
        self.pending: Reading | SavedFiles | None = None
        self.pending_edit: PendingEdit | None = None
        self.awaited: SavedFiles | None = None  # saved work that waits for another of its files
        self.refused: Refusal | None = None
        self.notes: list[str] = []  # shown on every page until the next step
        self.tabs: dict[str, str] = {}  # the key of the open tab, by the name of its row of tabs
        self._states: dict[tuple[Hashable, type], Any] = {}

    def start_from(self, snapshot: Snapshot) -> None:
        """With nothing before it for Undo to bring back."""
        self.history = History(snapshot)
        self._first = self.history.present

    def copy(self) -> "Workspace":
        """For a new tab, which starts from here and then goes its own way. The two share the table."""
        twin = Workspace.__new__(Workspace)
        vars(twin).update(copied(vars(self)), history=self.history.copy(), _first=self.history.present)
        twin.loaded = self.loaded.copy(self.work)
        return twin

    @property
    def has_work(self) -> bool:
        return bool(self.history.done or self.history.undone)

    @property
    def is_touched(self) -> bool:
        """Whether it holds anything that it did not start with."""
        return self.history.present is not self._first or bool(self.history.undone)

    # What is chosen

    @property
    def work(self) -> Work:
        return self.history.present.work

    @property
    def works(self) -> tuple[Work, ...]:
        return self.work, *self.history.present.other_tables

    @property
    def opened(self) -> Saved | None:
        return self.history.present.opened

    @property
    def alone(self) -> Saved | None:
        return self.history.present.alone

    @property
    def shows_recount(self) -> bool:
        return self.opened not in (None, self.alone)

    @property
    def choices(self) -> Choices:
        return self.work.choices

    @property
    def reading(self) -> Reading:
        return self.work.reading

    @property
    def holdout(self) -> Holdout:
        return self.work.holdout

    @property
    def roles(self) -> Roles:
        return self.work.roles_in_use

    @property
    def names(self) -> Names:
        return self.opened.model.names if self.opened else self.choices.names

    @property
    def target(self) -> str:
        return self.choices.target

    @property
    def options(self) -> Options:
        """Those in force. What is chosen for a class that is gone waits for it to return."""
        options = self.choices.options
        return for_classes(options, self.described().labels) if names_classes(options) else options

    @property
    def edits(self) -> tuple[Edit, ...]:
        return self.choices.edits

    @property
    def ignore(self) -> frozenset[str]:
        return self.choices.ignore.intersection(self.table.kinds)

    @property
    def is_regression(self) -> bool:
        return self.choices.task == "regression"

    # Steps

    def use(self, label: str, work: Work) -> None:
        """Make `work` the one in use, in place of any earlier work on its table."""
        self._record(label, self._using(work))

    def restore(self, work: Work, saved: Saved, is_recount: bool) -> None:
        """Use the `work` that `saved` opened as. Its tree is then no longer alone."""
        alone = None if self.alone is saved else self.alone
        opened = saved if is_recount else None
        self._record("Open saved work", replace(self._using(work), alone=alone, opened=opened))

    def _using(self, work: Work) -> Snapshot:
        others = tuple(other for other in self.works if not other.is_same_table(work))
        taken = {other.title for other in others} | (set() if work.reading.source.sample else set(SAMPLES))
        if work.title in taken:
            work = replace(work, title=free_name(work.title, taken, "{} ({})"))
        return Snapshot(work, others, self.alone)

    def _record(self, label: str, snapshot: Snapshot) -> None:
        self.history.record(label, snapshot)
        self._end_messages()

    def undo(self) -> None:
        self.history.undo()
        self._end_messages()

    def _end_messages(self) -> None:
        """They are about the last step, so a step leaves its own notes afterwards."""
        self.refused = self.awaited = None
        self.notes.clear()

    def change(self, label: str, **fields: Any) -> None:
        """Set fields of the table's `Work`."""
        self.use(label, replace(self.work, **fields))

    def choose(self, label: str, **fields: Any) -> None:
        """Set fields of the target's `Choices`."""
        self.use(label, self.work.choosing(**fields))

    def set_options(self, label: str, **changes: Any) -> None:
        """Change these settings and keep the rest. None returns one to the algorithm's preset."""
        self.use(label, self.work.with_options(**changes))

    def set_edits(self, label: str, edits: tuple[Edit, ...]) -> None:
        if to_replay(edits) != to_replay(self.edits):  # the same edit twice is one step
            self.choose(label, edits=edits)

    def set_target(self, target: str, task: str | None = None) -> None:
        manner = {None: "", "regression": " as a number", "classification": " as classes"}[task]
        self.use(f"Predict “{target}”{manner}", self.work.with_target(self.table, target, task))

    def ignore_columns(self, names: Collection[str]) -> None:
        self.choose(f"Ignore {quoted(sorted(names), 2)}", ignore=self.choices.ignore.union(names))

    def use_columns(self, names: Collection[str], set_aside: Collection[str] = ()) -> None:
        self.use(f"Use {quoted(sorted(names), 2)}", self.work.using(names, set_aside))

    def set_roles(self, label: str, **fields: Any) -> None:
        self.change(label, roles=replace(self.work.roles, **fields))

    def open_alone(self, label: str, saved: Saved) -> None:
        self._record(label, replace(self.history.present, alone=saved, opened=saved))

    def show_recount(self, label: str, recount: Saved) -> None:
        self._record(label, replace(self.history.present, opened=recount))

    def open(self, reading: Reading) -> None:
        """Take an upload. A file that is here already comes back as it was left."""
        known = next((work for work in self.works if work.reading.source == reading.source), None)
        if self.awaited and not reading.source.is_saved_work:
            self.pending = self.awaited.with_next(reading.source)
        elif known and not self.opened:
            self.use(f"Open {known.title}", known)
        else:
            self.request(reading)

    def request(self, reading: Reading) -> None:
        """Have the shell read a file, or the one in use another way."""
        self.pending = reading

    def adopt(self, reading: Reading, table: Table) -> None:
        """Take a table that has been read. One that was here before brings its work back."""
        algorithm = {name: value for name, value in self.choices.options.items() if name == "algorithm"}
        work = Work.begin(reading, table, None, algorithm)
        loses_picked_rows = False
        if work.is_same_table(self.work) and not self.opened:
            label = "Change the reading"
            work = self.work.read_again(reading, self.table, table)
            loses_picked_rows = work.roles.picked_out != self.roles.picked_out
        else:
            work = next((known for known in self.works if known.is_same_table(work)), work)
            label = f"Open {work.title}"
        if work.reading == reading:
            self.loaded.hold(work, table)
        self.use(label, work)
        if loses_picked_rows:
            self.notes.append(
                "Read this way the table has other rows, so those picked in Preview are back in."
            )

    # What follows from the choices

    @property
    def table(self) -> Table:
        return self.loaded.table(self.reading)

    @property
    def test_table(self) -> Table | None:
        return self.loaded.second_table(self.work, self.work.test_file_in_use)

    @property
    def study_key(self) -> Hashable:
        return self.work.study_key

    def study(self) -> Study:
        return self.loaded.study(self.work)

    def described(self) -> Schema:
        """The target and its classes, with no need for a study."""

        def describe() -> Schema:
            rows = rows_with_target(self.table, self.target, self.left_out)
            return describe_target(self.table, self.target, self.choices.task, rows)

        return self._for_these_rows("target", describe)

    @property
    def n_rows(self) -> int:
        return self._for_these_rows(
            "rows", lambda: count_cases(self.table, self.test_table, self.target, self.roles)
        )

    @property
    def left_out(self) -> Array:
        """By row of the table."""
        return self._for_these_rows(
            "left out", lambda: self.roles.leaves_out(self.table, len(self.table.frame))
        )

    def _for_these_rows(self, name: str, compute: Callable[[], State]) -> State:
        return self.cache(name, 1).get(self.work.rows_key, compute)

    def named(self, model: AnyTree) -> AnyTree:
        """`model` in the visitor's own words. It stays the same object, so results can be kept by it."""
        names = self.choices.names
        if model.names == names:
            return model
        return self.cache("named models", _RESULTS_KEPT).get((model, names), lambda: model.named(names))

    def set_names(self, label: str, names: Names) -> None:
        """Of the tree in view, which may be a saved one."""
        if not self.opened:
            self.choose(label, names=names)
        elif names != self.opened.model.names:
            renamed = replace(self.opened, model=self.opened.model.named(names))
            if self.shows_recount:  # the names outlast it
                work = self.work.choosing(names=names)
                self._record(label, replace(self.history.present, work=work, opened=renamed))
            else:
                self.open_alone(label, renamed)

    # What the pages keep

    def state(self, kind: type[State]) -> State:
        """A page's own dataclass, made on first use, and kept for this table and target.

        It outlives the table in memory, so it must not hold a model, a study or a table: see `cache`.
        """
        if self.opened:  # told apart by an object that outlasts a change of its names
            return self._state(id(self.opened.model.settings), kind)
        return self._state((self.reading.source, self.work.sheet, self.target, self.choices.task), kind)

    def preference(self, kind: type[State]) -> State:
        """As `state`, but the same for every table."""
        return self._state(None, kind)

    def _state(self, owner: Hashable, kind: type[State]) -> State:
        if (owner, kind) not in self._states:
            self._states[owner, kind] = kind()
        return self._states[owner, kind]

    def cache(self, name: str, size: int) -> LruCache:
        """For what can be worked out again. It is emptied when the study changes."""
        return self.loaded.cache(name, size)

    @property
    def results(self) -> LruCache:
        """The pages' figures and the like."""
        return self.cache("results", _RESULTS_KEPT)

    def unload(self) -> None:
        """Free all that can be worked out again."""
        self.loaded = Loaded()

    def size(self) -> int:
        """Roughly the bytes held: the files, and all that has been worked out from them."""
        held: list[object] = [self.refused and self.refused.reading]
        for snapshot in self.history.values():
            for work in (snapshot.work, *snapshot.other_tables):
                held += [work.reading, work.test_file, work.validation_file]
        for state in list(self._states.values()):
            held += vars(state).values()
        sources = {reading.source for reading in held if isinstance(reading, Reading)}
        return sum(len(source.content) for source in sources) + held_bytes(self.loaded)
