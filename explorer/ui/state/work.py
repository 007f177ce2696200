"""One table's work, with the choices for each of its targets. All of it is immutable.

A new choice is one field here: of `Work` if it is about the table or its rows, and of `Choices` if it is
about one target. It is then kept and can be undone. If the rows depend on it, add it to `study` and
`rows_key`.
"""

from collections.abc import Collection, Hashable, Mapping
from dataclasses import dataclass, field, replace
from types import MappingProxyType
from typing import Any

from explorer.base.arrays import Array
from explorer.base.errors import InputError
from explorer.data.date_parts import PART_LABELS, part_name
from explorer.data.encode import describe_target
from explorer.data.roles import Roles
from explorer.evaluate.holdout import Holdout
from explorer.evaluate.study import Study
from explorer.learn.imported import ImportedTree
from explorer.model import FittedTree
from explorer.settings import CHOICES, PRESETS, choices
from explorer.storage.attach import adopt
from explorer.table import Table
from explorer.tree.edit import Edit
from explorer.tree.names import Names
from explorer.ui.state.files import Reading
from explorer.ui.state.role_guess import certain_frequency, crowded_columns, role_guesses
from explorer.ui.state.target_guess import likely_target

Options = Mapping[str, Any]  # the settings that differ from the algorithm's preset

# These name classes, or are measured in the target's own units.
_ABOUT_ONE_TARGET = ("class_weight", "positive", "cutoff", "costs", "alpha", "min_gain")
_DECISIONS = ("cutoff", "costs")


def with_changes(options: Options, changes: Options) -> Options:
    """A change to None returns that setting to the preset. A cutoff and costs replace each other."""
    decides = any(changes.get(name) is not None for name in _DECISIONS)
    changed = {**options, **dict.fromkeys(_DECISIONS if decides else ()), **changes}
    return {name: value for name, value in changed.items() if value is not None}


def names_classes(options: Options) -> bool:
    return not options.keys().isdisjoint(("class_weight", "positive", *_DECISIONS))


def for_classes(options: Options, labels: Collection[str]) -> Options:
    """Without what is said of other classes, such as one whose rows are left out for now."""
    changes: dict[str, Any] = {}
    if isinstance(weights := options.get("class_weight"), tuple):
        changes["class_weight"] = tuple(one for one in weights if one[0] in labels) or None
    if costs := options.get("costs"):
        changes["costs"] = tuple(one for one in costs if one[0] in labels and one[1] in labels) or None
    if "positive" in options and options["positive"] not in labels:
        changes |= {"positive": None, "cutoff": None}
    if len(labels) != 2:
        changes["cutoff"] = None
    return with_changes(options, changes)


@dataclass(frozen=True)
class Entry:
    """One of Compare's contenders."""

    key: int  # keeps its widgets its own when another goes
    options: Options
    edits: tuple[Edit, ...] = ()
    pinned: bool = False


@dataclass(frozen=True, eq=False)
class SavedTree:
    """A reopened tree, which stands in for the one that its settings would grow today."""

    rows_key: Hashable  # of the work that it belongs to
    model: FittedTree
    grown_on: Array  # which of the training rows
    imported: ImportedTree | None


@dataclass(frozen=True)
class Choices:
    """What is chosen for one target, predicted in one way."""

    target: str
    task: str  # "classification" or "regression"
    ignore: frozenset[str] = frozenset()
    wanted: frozenset[str] = frozenset()  # to be split on, though crowded or named like a count or a weight
    options: Options = field(default_factory=dict)
    edits: tuple[Edit, ...] = ()
    names: Names = field(default_factory=Names)
    contenders: tuple[Entry, ...] = ()  # none stands for the usual ones
    saved: SavedTree | None = None
    is_guess: bool = False  # whether the target was guessed, and not chosen

    def __post_init__(self) -> None:
        object.__setattr__(self, "options", MappingProxyType(dict(self.options)))

    def for_target(self, target: str, task: str) -> "Choices":
        """Where another target of the same table starts: with those of these choices that suit it."""
        regression = task == "regression"
        algorithm = self.options.get("algorithm", "cart")
        options = {
            name: value
            for name, value in self.options.items()
            if name not in _ABOUT_ONE_TARGET
            and (name not in CHOICES or value in choices(name, regression, algorithm))
        }
        names = Names(columns=self.names.columns)
        return Choices(target, task, self.ignore - {target}, self.wanted, options, names=names)


@dataclass(frozen=True)
class Work:
    """A table, which is a file or one sheet of it, and all that is chosen for it."""

    title: str  # unique among a visitor's tables
    reading: Reading
    sheet: str | None
    choices: Choices
    other_targets: tuple[Choices, ...] = ()  # the latest first
    holdout: Holdout = field(default_factory=Holdout)
    test_file: Reading | None = None  # for the holdout method "file"
    validation_file: Reading | None = None
    roles: Roles = field(default_factory=Roles)
    crowded: frozenset[str] = frozenset()  # the columns with too many labels for a branch each

    @classmethod
    def begin(cls, reading: Reading, table: Table, target: str | None, options: Options) -> "Work":
        sample = reading.source.sample
        chosen = target if target in table.kinds else sample.target if sample else None
        frequency = certain_frequency(table)
        target = chosen or likely_target(table, [guess.column for guess in role_guesses(table)])
        first = Choices(target, "", options=options).for_target(target, task_for(table, target))
        title = (
            f"{table.options.sheet} · {reading.source.name}" if len(table.sheets) > 1 else reading.source.name
        )
        first = replace(first, is_guess=chosen is None)
        return cls(
            title, reading, table.options.sheet, first, roles=Roles(frequency), crowded=crowded_columns(table)
        )

    @property
    def test_file_in_use(self) -> Reading | None:
        return self.test_file if self.holdout.method == "file" else None

    @property
    def roles_in_use(self) -> Roles:
        """A column has no other role for as long as it is the target."""
        return _without_roles_of(self.roles, self.choices.target)

    @property
    def too_crowded(self) -> frozenset[str]:
        """Left out for as long as every label gets a branch, which would learn the rows by heart."""
        chosen = self.choices
        in_force = {**PRESETS[chosen.options.get("algorithm", "cart")], **chosen.options}
        if in_force.get("categories") != "multiway":
            return frozenset()
        return self.crowded - chosen.wanted - chosen.ignore - {chosen.target}

    @property
    def rows_key(self) -> Hashable:
        """All that decides the training and test rows, and their columns."""
        chosen = self.choices
        files = (self.reading, self.test_file_in_use, self.validation_file)
        return files, chosen.target, chosen.task, chosen.ignore | self.too_crowded, self.holdout, self.roles

    @property
    def study_key(self) -> Hashable:
        return self.rows_key, self.choices.saved

    def study(self, table: Table, test: Table | None, validation: Table | None) -> Study:
        chosen = self.choices
        dates = (name for name, kind in table.kinds.items() if kind == "date")
        known = {*table.kinds, *(part_name(date, part) for date in dates for part in PART_LABELS)}
        ignore = sorted((chosen.ignore | self.too_crowded) & known)
        study = Study(
            table, chosen.target, chosen.task, ignore, self.holdout, test, self.roles_in_use, validation
        )
        if chosen.saved and chosen.saved.rows_key == self.rows_key:
            study.trainer.imported = chosen.saved.imported
            adopt(chosen.saved.model, study.trainer, chosen.saved.grown_on)
        return study

    def is_same_table(self, other: "Work") -> bool:
        return (self.reading.source, self.sheet) == (other.reading.source, other.sheet)

    def choosing(self, **changes: Any) -> "Work":
        return replace(self, choices=replace(self.choices, **changes))

    def with_options(self, **changes: Any) -> "Work":
        return self.choosing(options=with_changes(self.choices.options, changes))

    def using(self, names: Collection[str], set_aside: Collection[str] = ()) -> "Work":
        """With these columns open to splits. `set_aside` are those that the test rows' method leaves out."""
        chosen = self.choices
        roles = self.roles
        for name in names:
            roles = _without_roles_of(roles, name)
        holdout = replace(self.holdout, keep_column=True) if set(names) & set(set_aside) else self.holdout
        wanted = chosen.wanted | (self.too_crowded | set(self.roles.columns)) & set(names)
        work = replace(self, roles=roles, holdout=holdout)
        return work.choosing(ignore=chosen.ignore.difference(names), wanted=wanted)

    def with_seed(self, seed: int) -> "Work":
        """One seed draws the test rows and every target's folds."""
        others = tuple(replace(one, options={**one.options, "seed": seed}) for one in self.other_targets)
        work = replace(self, holdout=replace(self.holdout, seed=seed), other_targets=others)
        return work.with_options(seed=seed)

    def with_target(self, table: Table, target: str, task: str | None = None) -> "Work":
        """With the choices last made for that target, if there are any."""
        known = (self.choices, *self.other_targets)
        earlier = (
            one
            for one in known
            if one.target == target and task in (None, one.task) and _suits(table, one.target, one.task)
        )
        found = next(earlier, None) or self.choices.for_target(target, task or task_for(table, target))
        return self.with_choices(replace(found, is_guess=False))

    def with_choices(self, chosen: Choices) -> "Work":
        """In place of any earlier choices for that target, predicted in that way."""
        known = (self.choices, *self.other_targets)
        others = tuple(one for one in known if (one.target, one.task) != (chosen.target, chosen.task))
        return replace(self, choices=chosen, other_targets=others)

    def read_again(self, reading: Reading, before: Table, table: Table) -> "Work":
        """The same table, read another way. Choices about a column that is gone wait for it to return."""
        work = replace(
            self,
            reading=reading,
            crowded=crowded_columns(table),
            test_file=self.test_file and self.test_file.following(before, table),
            validation_file=self.validation_file and self.validation_file.following(before, table),
        )
        if len(table.frame) != len(before.frame):  # rows that were picked by position would be other ones
            work = replace(work, roles=replace(work.roles, picked_out=()))
        target = self.choices.target
        if target not in table.kinds:
            earlier = (one.target for one in self.other_targets if one.target in table.kinds)
            if known := next(earlier, None):
                return work.with_target(table, known)
            return work.with_target(table, likely_target(table)).choosing(is_guess=True)
        if before.kinds.get(target) != table.kinds[target]:
            return work.with_target(table, target, task_for(table, target))
        return work


def _without_roles_of(roles: Roles, name: str) -> Roles:
    return replace(
        roles,
        frequency=None if roles.frequency == name else roles.frequency,
        weights=None if roles.weights == name else roles.weights,
        validation=None if roles.validation and roles.validation.column == name else roles.validation,
    )


def task_for(table: Table, target: str) -> str:
    try:
        return "regression" if describe_target(table, target, "auto").regression else "classification"
    except InputError:  # the page says why this cannot be a target
        return "classification"


def _suits(table: Table, target: str, task: str) -> bool:
    return task == "classification" or table.kinds.get(target) == "numeric"
