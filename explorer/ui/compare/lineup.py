"""The contenders that a visitor has set up, and what they are called. No Streamlit here."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from itertools import count
from typing import Any
from weakref import WeakKeyDictionary

from explorer.base.cache import LruCache
from explorer.base.wording import free_name
from explorer.data.schema import Schema
from explorer.evaluate.contenders import usual_contenders
from explorer.evaluate.study import Study
from explorer.settings import ALGORITHMS, Settings, make_settings
from explorer.tree.edit import Edit, in_force
from explorer.ui.state.work import with_changes
from explorer.ui.state.workspace import Workspace
from explorer.ui.vocabulary import setting_words

MOST_CONTENDERS = 4
YARDSTICKS = {"sklearn": "scikit-learn", "baseline": "Baseline"}
_KEYS = count()


@dataclass(eq=False)
class Entry:
    options: dict[str, Any]
    edits: tuple[Edit, ...] = ()
    pinned: bool = False
    key: int = field(default_factory=lambda: next(_KEYS))  # keeps its widgets its own when another goes

    def set_options(self, label: str, **changes: Any) -> None:
        self.options = dict(with_changes(self.options, changes))


@dataclass(eq=False)
class Lineup:
    target: Schema
    entries: list[Entry]
    _runs: WeakKeyDictionary[Study, LruCache] = field(default_factory=WeakKeyDictionary)

    def runs(self, study: Study) -> LruCache:
        """Finished repeats and searches. They took long, so other pages' results must not push them out."""
        return self._runs.setdefault(study, LruCache(8))

    @property
    def is_full(self) -> bool:
        return len(self.entries) >= MOST_CONTENDERS

    def add(self, options: Mapping[str, Any], edits: tuple[Edit, ...] = (), pinned: bool = False) -> None:
        if not self.is_full:
            self.entries.append(Entry(dict(options), edits, pinned))

    def remove(self, entry: Entry) -> None:
        self.entries = [other for other in self.entries if other is not entry] or self.entries

    def named(self, n_rows: int) -> dict[str, Entry]:
        """Each entry under a name of its own, which follows its settings."""
        named: dict[str, Entry] = {}
        for entry in self.entries:
            name = settings_name(self.target, n_rows, entry.options, most=2)
            if entry.pinned:
                name = f"{'Edited' if in_force(entry.edits) else 'Pinned'} {name}"
            named[free_name(name, named, "{} no. {}")] = entry
        return named


@dataclass
class CompareState:
    lineup: Lineup | None = None
    yardsticks: list[str] = field(default_factory=list)
    same_size: bool = False
    most_leaves: int | None = None
    first_tree: int | None = None  # the key of an `Entry`, whose name changes with its settings
    second_tree: int | None = None
    method: str | None = None
    folds: int | None = None
    repeats: int | None = None
    held_out: int | None = None  # per cent
    stratify: bool = True


def lineup_of(workspace: Workspace) -> Lineup:
    """Begun afresh if the classes change, since settings that suited the old ones may not suit the new."""
    target = workspace.described()
    state = workspace.state(CompareState)
    lineup = state.lineup
    if lineup is None or lineup.target.classes != target.classes:
        entries = [Entry(options) for options in usual_contenders(target.regression).values()]
        lineup = state.lineup = Lineup(target, entries)
    return lineup


def settings_name(schema: Schema, n_rows: int, options: Mapping[str, Any], most: int = 9) -> str:
    """The algorithm, and up to `most` ways in which the options depart from it: "ID3 (mean cuts)"."""
    settings = make_settings(schema, n_rows, options)
    preset = make_settings(schema, n_rows, {"algorithm": settings.algorithm})
    names = [setting.name for setting in fields(Settings)]
    departing = [name for name in names if getattr(settings, name) != getattr(preset, name)]
    changes = [words for name in departing if (words := setting_words(name, getattr(settings, name)))]
    listed = ", ".join(changes[:most]) + ", …" * (len(changes) > most)
    return ALGORITHMS[settings.algorithm] + (f" ({listed})" if listed else "")
