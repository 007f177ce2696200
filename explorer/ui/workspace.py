"""Everything that one visitor has chosen. No Streamlit here: widgets only show it and change it."""

import re
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any

from explorer.base.cache import LruCache
from explorer.base.errors import InputError
from explorer.data.encode import describe_target, target_cells
from explorer.data.schema import Schema
from explorer.evaluate.holdout import Holdout
from explorer.evaluate.study import Study
from explorer.model import FittedTree
from explorer.settings import CHOICES, choices
from explorer.table import Table, read_table
from explorer.tree.edit import Edit
from explorer.ui.samples import Sample

_TARGET_NAME = re.compile(
    r"target|class|label|outcome|y|churn(ed)?|survived|species|default|类别|标签", re.IGNORECASE
)


@dataclass(frozen=True, eq=False)
class Upload:
    name: str
    content: bytes
    sample: Sample | None = None

    @classmethod
    def of_sample(cls, sample: Sample) -> "Upload":
        return cls(sample.title, sample.path.read_bytes(), sample)


@dataclass(frozen=True, eq=False)
class Reading:
    """A file and the options of `read_table` for it."""

    source: Upload
    options: dict[str, Any] = field(default_factory=dict)

    def table(self) -> Table:
        table = read_table(self.source.content, name=self.source.name, **self.options)
        is_second_file = "formats" in self.options  # which may well be a single row
        if not is_second_file and all((cells == cells.iloc[0]).all() for _, cells in table.frame.items()):
            raise InputError("Every column has only one value, so there is nothing to predict.")
        return table


@dataclass(eq=False)
class Workspace:
    reading: Reading
    table: Table
    target: str
    task: str = "auto"
    ignore: frozenset[str] = frozenset()
    holdout: Holdout = field(default_factory=Holdout)
    test_table: Table | None = None  # for the holdout method "file"
    options: dict[str, Any] = field(default_factory=dict)  # settings that differ from the algorithm's preset
    edits: tuple[Edit, ...] = ()
    opened: FittedTree | None = None  # a saved tree opened without its table; shown in place of the table's
    upload: Reading | None = None  # the last file of the user's own, kept while they look at a sample
    pending: Reading | None = None  # set it to have the shell read a file, or this one another way
    refused: tuple[Reading, str] | None = None  # a reading that failed, and why
    view: dict[str, Any] = field(default_factory=dict)  # the pages' own state, until the target changes
    results: LruCache = field(default_factory=lambda: LruCache(24))  # the pages' figures and the like
    _studies: LruCache = field(default_factory=lambda: LruCache(1))
    _targets: LruCache = field(default_factory=lambda: LruCache(1))
    _row_counts: LruCache = field(default_factory=lambda: LruCache(1))

    @classmethod
    def starting_with(cls, reading: Reading, target: str | None = None) -> "Workspace":
        table = reading.table()
        workspace = cls(reading, table, "")
        workspace.adopt(reading, table, target)
        return workspace

    def adopt(self, reading: Reading, table: Table, target: str | None = None) -> None:
        """Take a table. Choices about columns survive only if it is the same file, read another way."""
        same_file = reading.source is self.reading.source and self.target in table.kinds
        if same_file and table.formats[self.target] != self.table.formats.get(self.target):
            self.task = "auto"  # its kind or its labels may be others now
            self._forget_classes()
        self.reading, self.table, self.pending, self.refused, self.opened = reading, table, None, None, None
        self.upload = self.upload if reading.source.sample else reading
        self.ignore = frozenset(self.ignore & table.kinds.keys() if same_file else ())
        if not same_file:
            self.holdout, self.test_table = Holdout(seed=self.holdout.seed), None
            sample = reading.source.sample
            self.set_target(target or (sample.target if sample else likely_target(table)))
            for name in ("min_gain", "max_grouped"):  # their scales belong to the old table
                self.options.pop(name, None)
            if self.is_regression():
                self.options.pop("algorithm", None)
        self._drop_unsuitable()

    def set_target(self, target: str, task: str = "auto") -> None:
        self.target, self.task, self.edits, self.view = target, task, (), {}
        self.ignore -= {target}
        self._forget_classes()
        self._drop_unsuitable()

    def _forget_classes(self) -> None:
        for name in ("class_weight", "positive", "cutoff", "alpha"):
            self.options.pop(name, None)

    def _drop_unsuitable(self) -> None:
        """The algorithm stays, so that the page can say why it does not suit a number."""
        for name in (CHOICES.keys() - {"algorithm"}) & self.options.keys():
            if self.options[name] not in choices(name, self.is_regression()):
                del self.options[name]

    def described(self) -> Schema:
        """The target and its classes."""
        return self._targets.get(
            (self.table, self.target, self.task), lambda: describe_target(self.table, self.target, self.task)
        )

    @property
    def n_rows(self) -> int:
        """As `Study.n_rows`, for controls that are drawn before there is a study."""
        tables = (self.table, self.test_table if self.holdout.method == "file" else None)
        return self._row_counts.get(
            (tables, self.target),
            lambda: sum(target_cells(table, self.target).count() for table in tables if table),
        )

    def is_regression(self) -> bool:
        try:
            return self.described().regression
        except InputError:
            return False

    @property
    def study_key(self) -> Hashable:
        return self.table, self.target, self.task, self.ignore, self.holdout, self.test_table

    def study(self) -> Study:
        def prepare() -> Study:
            self.results = LruCache(24)  # they would keep the old table alive
            return Study(
                self.table, self.target, self.task, sorted(self.ignore), self.holdout, self.test_table
            )

        return self._studies.get(self.study_key, prepare)

    def size(self) -> int:
        """Roughly the bytes held: the files, and the table as read, encoded and sorted."""
        held = (self.reading, self.upload, self.refused and self.refused[0], *self.view.values())
        sources = {reading.source for reading in held if isinstance(reading, Reading)}
        cells = self.table.frame.size + (self.test_table.frame.size if self.test_table else 0)
        return sum(len(source.content) for source in sources) + 32 * cells


def likely_target(table: Table) -> str:
    """A column that is named like a target, or else the last that can be one."""
    head = table.frame.head(10_000)
    usable = [name for name, kind in table.kinds.items() if kind in ("numeric", "categorical")]
    varied = (
        name
        for name in sorted(usable, key=lambda name: _is_named_target(name, usable))[::-1]
        if head[name].nunique() > 1
    )
    return next(varied, list(table.kinds)[-1])


def _is_named_target(name: str, names: list[str]) -> bool:
    # Beside "x", "y" is a coordinate.
    return bool(_TARGET_NAME.fullmatch(name)) and not (name.lower() == "y" and {"x", "X"} & set(names))
