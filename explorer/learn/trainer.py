"""From encoded rows and settings to a model: grow, replay edits, prune."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial, reduce
from itertools import chain, dropwhile
from typing import Any

import numpy as np

from explorer.base.arrays import Array
from explorer.base.cache import LruCache
from explorer.base.threads import map_threads
from explorer.data.division import Division
from explorer.data.encode import Dataset
from explorer.learn.edits import Stages
from explorer.learn.learned import LearnedTree, Training
from explorer.learn.learner import Greedy, Learner
from explorer.learn.plan import Plan
from explorer.learn.prune.grouping import choose_limit, limits_to_try
from explorer.learn.prune.merge_leaves import merge_leaves
from explorer.learn.prune.pessimistic import pessimistic
from explorer.learn.prune.pruned import Pruned, unpruned
from explorer.learn.prune.validation import (
    BY_VALIDATION,
    Validation,
    reduced_error,
    validation_stop,
)
from explorer.learn.prune.weakest_link import Checks, PruningPath, choose_alpha
from explorer.learn.replay import Editor
from explorer.model import FittedTree
from explorer.settings import NO_LIMIT, Settings, make_settings
from explorer.tree.edit import Edit, checked_edits, to_replay
from explorer.tree.tree import Tree

N_FOLDS = 10
LARGE_TABLE = 20_000  # from this many rows, one validation part chooses alpha as well as folds do


class Trainer:
    """Fits models to some rows of a dataset, and to nothing else.

    It remembers the last few trees it grew, so that a change of pruning or an edit does not regrow them.
    """

    def __init__(
        self,
        data: Dataset,
        rows: Array | None = None,
        validation: Validation | None = None,
        division: Division | None = None,
    ) -> None:
        self.data = data
        self.rows = np.arange(len(data)) if rows is None else rows  # ascending
        self.division = division or Division()
        self._validation = validation
        self._is_large = len(self.rows) >= LARGE_TABLE
        self._cache = LruCache(8)
        self._stages = LruCache(12)  # pruned and edited trees
        self._strengths: dict[Settings, float] = {}
        self._saved_limits: dict[Settings, int] = {}

    def for_fold(self, rows: Array) -> "Trainer":
        """A trainer of some of the rows. It stands in for this one, so it chooses alpha in the same way."""
        trainer = Trainer(self.data, rows, division=self.division)
        trainer._is_large = self._is_large
        return trainer

    def settings(self, options: Mapping[str, Any]) -> Settings:
        return make_settings(self.data.schema, len(self.data), options)

    def reuse_choices(self, model: FittedTree) -> None:
        """Take what a saved model chose by cross-validation as chosen, whatever the folds now say."""
        if model.max_grouped is not None:
            self._saved_limits[_for_pruning(model.settings)] = model.max_grouped
        if model.strength is not None:
            self._strengths[_for_pruning(model.settings)] = model.strength
        self._stages = LruCache(12)

    def fit(self, settings: Settings, edits: Sequence[Edit] = ()) -> LearnedTree:
        edits = checked_edits(edits)
        learner, held = self._learner(settings)
        key = _before_limit(settings)
        unedited, strength = self._stages.get(key, lambda: self._unedited(learner, held, settings))

        def prune(tree: Tree) -> Pruned:
            return self._prune(tree, learner.plan, held, settings, strength)

        editor = Editor(learner, prune, settings.max_leaves)
        stages = self._edited(unedited, editor, settings, to_replay(edits))
        training = Training(learner, stages.grown, stages.decisions, self.fit)
        max_grouped = learner.plan.settings.max_grouped
        return LearnedTree(stages.shown, settings, edits, strength, max_grouped, training=training)

    def _learner(self, settings: Settings) -> tuple[Learner, Validation | None]:
        """With the rows that it leaves for validation."""
        growth, rows, held, partition = self._growth(settings), self.rows, self._validation, None
        if settings.pruning in BY_VALIDATION and held is None:
            partition = (settings.validation_size, settings.seed)
            rows, others = next(self.division.splits(self._by_content, *partition, self.data.strata))
            held = Validation(self.data.values, self.data.target, others)
        return self._cache.get(("learner", growth, partition), lambda: Greedy(self.data, rows, growth)), held

    def _unedited(
        self, learner: Learner, held: Validation | None, settings: Settings
    ) -> tuple[Stages, float | None]:
        """With the pruning's strength, which is chosen here so that no edit can change it."""
        grown = learner.grow(settings.max_leaves)
        alpha = self._strengths.get(_for_pruning(settings), settings.alpha)
        pruned = self._prune(grown, learner.plan, held, settings, alpha)
        return Stages(grown, pruned.tree, pruned.decisions), pruned.strength

    def _edited(self, unedited: Stages, editor: Editor, settings: Settings, edits: Sequence[Edit]) -> Stages:
        """Edits made under the present size limit act on the limited tree, as the person saw it.

        Earlier ones come before the limit, which then finds the best subtree that keeps them.
        """
        limits = [edit.max_leaves for edit in edits]
        n_before = len(list(dropwhile(lambda limit: limit == settings.max_leaves, reversed(limits))))

        def limited() -> Stages:
            apply = partial(editor.apply, limited=False)
            key = (_before_limit(settings), "before the limit", edits[:n_before])
            return editor.limit(self._stages.get(key, lambda: reduce(apply, edits[:n_before], unedited)))

        def after(count: int) -> Stages:
            """Remembered, so that one more edit costs the same however many came before."""
            return self._stages.get((_for_pruning(settings), edits[:count]), lambda: replay(count))

        def replay(count: int) -> Stages:
            if count > n_before and (_for_pruning(settings), edits[: count - 1]) in self._stages:
                return editor.apply(after(count - 1), edits[count - 1], limited=True)
            return reduce(partial(editor.apply, limited=True), edits[n_before:count], limited())

        return after(len(edits))

    def checks(self, settings: Settings, criterion: str) -> Checks:
        """For each cross-validation fold, the pruning path of the tree grown without it, and its rows."""
        growth = self._growth(settings)

        def grow_all() -> list[tuple[Tree, Array]]:
            if self._is_large:
                partitions = list(
                    self.division.splits(self._by_content, 0.2, settings.seed, self.data.strata)
                )
            else:
                partitions = self.division.folds(self._by_content, N_FOLDS, settings.seed, self.data.strata)
            cells = len(self.rows) * len(self.data.values)
            return map_threads(
                lambda partition: (Greedy(self.data, partition[0], growth).grow(None), partition[1]),
                partitions,
                cells,
            )

        grown = self._cache.get(("folds", growth, settings.seed), grow_all)
        return [(PruningPath(tree, criterion), held) for tree, held in grown]

    def _growth(self, settings: Settings) -> Settings:
        """What decides the grown tree, with `max_grouped` chosen if it matters and was left open."""
        growth = settings.for_growth()
        if growth.categories != "subsets" or growth.max_grouped is not None or not self._grouping_limits:
            return growth
        if saved := self._saved_limits.get(_for_pruning(settings)):
            return replace(growth, max_grouped=saved)
        if settings.pruning == "none" and settings.max_leaves is None:  # the textbook's whole tree
            return replace(growth, max_grouped=self._grouping_limits[0])

        def checks_with(limit: int) -> Checks:
            return self.checks(replace(settings, max_grouped=limit), settings.criterion)

        choose = partial(choose_limit, self._grouping_limits, checks_with, self.data)
        return replace(growth, max_grouped=self._cache.get(("grouping", growth, settings.seed), choose))

    @cached_property
    def _grouping_limits(self) -> list[int]:
        return limits_to_try(self.data, self.rows)

    def _prune(
        self, grown: Tree, plan: Plan, held: Validation | None, settings: Settings, alpha: float | None
    ) -> Pruned:
        match settings.pruning:
            case "validation_stop" if held:
                return validation_stop(grown, held)
            case "reduced_error" if held:
                return reduced_error(grown, held)
            case "pessimistic":
                return pessimistic(grown, plan, settings)
            case "merge_leaves":
                return merge_leaves(grown, settings)
            case "cost_complexity":
                return self._charge_for_leaves(PruningPath(grown, settings.criterion), settings, alpha, 1.0)
            case "entropy_loss":
                return self._charge_for_leaves(PruningPath(grown, "gain"), settings, alpha, len(self.rows))
        return unpruned(grown)

    def _charge_for_leaves(
        self, pruning_path: PruningPath, settings: Settings, alpha: float | None, unit: float
    ) -> Pruned:
        if alpha is not None or len(pruning_path.grown) == 1:
            return pruning_path.prune((alpha or 0.0) / unit, unit)
        checks = self.checks(settings, pruning_path.criterion)
        return pruning_path.prune(
            choose_alpha(pruning_path, checks, self.data, settings.prefer_smaller), unit
        )

    @cached_property
    def _by_content(self) -> Array:
        """The rows in an order that depends on their cells alone, so that sorting a table changes no fold."""
        data = self.data
        target = data.target[self.rows] if data.schema.regression else _own_codes(data.target[self.rows]) + 1
        columns = (
            _own_codes(values.take(self.rows)) if column.labels else values.take(self.rows)
            for column, values in zip(data.schema.columns[:64], data.values, strict=False)
        )
        digest = np.zeros(len(self.rows), np.uint64)
        for cells in chain([target], columns):
            digest += np.where(cells == cells, cells + 0.0, np.inf).view(np.uint64)
            digest ^= digest >> 29
            digest *= 0x9E3779B97F4A7C15
        return self.rows[np.argsort(digest)]


def _own_codes(codes: Array) -> Array:
    """Numbered again without the labels that only other rows have, which must not change the folds."""
    known = ~np.isnan(codes)
    whole = codes[known].astype(np.int64)
    codes[known] = (np.bincount(whole) > 0).cumsum()[whole] - 1
    return codes


def _for_pruning(settings: Settings) -> Settings:
    """Without what acts only on the finished tree."""
    return replace(settings, positive=None, cutoff=None)


def _before_limit(settings: Settings) -> Settings:
    """The same for every `max_leaves`, though not the same as for none: see `Trainer._growth`."""
    return replace(_for_pruning(settings), max_leaves=settings.max_leaves and NO_LIMIT)
