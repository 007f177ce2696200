"""The contenders that a visitor has set up, and what they are called. No Streamlit here."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from itertools import starmap
from typing import Any
from weakref import WeakKeyDictionary

from explorer.base.cache import LruCache
from explorer.base.wording import free_name
from explorer.data.schema import Schema
from explorer.evaluate.contenders import usual_contenders
from explorer.evaluate.study import Study
from explorer.settings import ALGORITHMS, Settings, make_settings
from explorer.tree.edit import Edit, in_force
from explorer.ui.state.work import Entry, Options, for_classes, with_changes
from explorer.ui.state.workspace import Workspace
from explorer.ui.vocabulary import setting_words

MOST_CONTENDERS = 4
YARDSTICKS = {"sklearn": "scikit-learn", "baseline": "Baseline"}
# Regression's usual contenders differ only in size, so at one size they would all be the same tree.
_AT_ONE_SIZE: list[dict[str, Any]] = [{"algorithm": "cart"}, {"algorithm": "lookahead"}]


@dataclass(frozen=True, eq=False)
class Lineup:
    """The contenders are among the target's choices, so each change to them is a step for Undo."""

    workspace: Workspace
    target: Schema

    @property
    def _chosen(self) -> tuple[Entry, ...]:
        usual = enumerate(usual_contenders(self.target.regression).values())
        if self.target.regression and self.workspace.state(CompareState).same_size:
            usual = enumerate(_AT_ONE_SIZE, MOST_CONTENDERS)  # with keys, and so widgets, of their own
        return self.workspace.choices.contenders or tuple(starmap(Entry, usual))

    @property
    def entries(self) -> list[Entry]:
        return [replace(one, options=for_classes(one.options, self.target.labels)) for one in self._chosen]

    def runs(self, study: Study) -> LruCache:
        """Finished repeats and searches. They took long, so other pages' results must not push them out."""
        return self.workspace.state(CompareState).runs.setdefault(study, LruCache(8))

    @property
    def is_full(self) -> bool:
        return len(self._chosen) >= MOST_CONTENDERS

    def add(self, options: Options, edits: tuple[Edit, ...] = (), pinned: bool = False) -> None:
        if not self.is_full:
            entry = Entry(max(one.key for one in self._chosen) + 1, dict(options), edits, pinned)
            self._store("Pin the current tree" if pinned else "Add a contender", [*self._chosen, entry])

    def remove(self, entry: Entry) -> None:
        if others := [one for one in self._chosen if one.key != entry.key]:
            self._store("Remove a contender", others)

    def set_options(self, entry: Entry, label: str, **changes: Any) -> None:
        changed = [
            replace(one, options=with_changes(one.options, changes)) if one.key == entry.key else one
            for one in self._chosen
        ]
        self._store(f"{label} for a contender", changed)

    def _store(self, label: str, entries: list[Entry]) -> None:
        self.workspace.choose(label, contenders=tuple(entries))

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
    runs: WeakKeyDictionary[Study, LruCache] = field(default_factory=WeakKeyDictionary)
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
    return Lineup(workspace, workspace.described())


def settings_name(schema: Schema, n_rows: int, options: Mapping[str, Any], most: int = 9) -> str:
    """The algorithm, and up to `most` ways in which the options depart from it: "ID3 (mean cuts)"."""
    settings = make_settings(schema, n_rows, options)
    preset = make_settings(schema, n_rows, {"algorithm": settings.algorithm})
    names = [setting.name for setting in fields(Settings)]
    departing = [name for name in names if getattr(settings, name) != getattr(preset, name)]
    changes = [words for name in departing if (words := setting_words(name, getattr(settings, name)))]
    listed = ", ".join(changes[:most]) + ", …" * (len(changes) > most)
    return ALGORITHMS[settings.algorithm] + (f" ({listed})" if listed else "")
