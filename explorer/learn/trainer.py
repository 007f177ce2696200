"""From encoded rows and settings to a model: grow, replay edits, prune."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial, reduce
from typing import Any, TypeVar

import numpy as np

from explorer.base.arrays import Array
from explorer.base.cache import LruCache
from explorer.base.threads import map_threads
from explorer.data.dataset import Dataset
from explorer.data.division import Division
from explorer.data.partitions import SMALL_TABLE, Partition
from explorer.learn.adopted import Adopted
from explorer.learn.costs import Judge
from explorer.learn.edits import Stages
from explorer.learn.imported import Imported, ImportedTree
from explorer.learn.learned import LearnedTree, Training
from explorer.learn.learner import Greedy, Learner
from explorer.learn.lookahead.learner import Lookahead
from explorer.learn.lookahead.search import MOST_LEAVES
from explorer.learn.lookahead.size import N_SIZE_FOLDS, SizeChecks, choose_size
from explorer.learn.prune.grouping import TRIAL_DEPTH, choose_limit, limits_to_try
from explorer.learn.prune.pruner import Pruner
from explorer.learn.prune.validation import BY_VALIDATION, Validation
from explorer.learn.prune.weakest_link import Checks, PruningPath
from explorer.learn.replay import Editor
from explorer.learn.row_order import by_content
from explorer.model import FittedTree
from explorer.settings import Settings, make_settings
from explorer.tree.edit import Edit, around_limit, checked_edits, to_replay

Result = TypeVar("Result")

LEARNERS: dict[str, Callable[[Dataset, Array, Settings], Learner]] = {
    "id3": Greedy,
    "c45": Greedy,
    "cart": Greedy,
    "lookahead": Lookahead,
}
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
        self.validation = validation
        self._is_large = len(self.rows) >= LARGE_TABLE
        self._cache = LruCache(8)
        self._stages = LruCache(12)  # pruned and edited trees
        self._partitions = LruCache(1)
        self._adopted: dict[Settings, Adopted] = {}
        self.imported: ImportedTree | None = None  # counted on all the rows; set it before any fit

    def for_fold(self, rows: Array) -> "Trainer":
        """A trainer of some of the rows. It stands in for this one, so it chooses alpha in the same way."""
        trainer = Trainer(self.data, rows, self.validation, self.division)
        trainer._is_large = self._is_large
        return trainer

    def settings(self, options: Mapping[str, Any]) -> Settings:
        return make_settings(self.data.schema, self.data.count(), options)

    def adopt(self, saved: FittedTree, rows: Array) -> None:
        """From now on its settings and edits give the saved tree, which grew on `rows`."""
        self._adopted[_for_pruning(saved.settings)] = Adopted(saved, rows)
        self._stages = LruCache(12)

    def fit(self, settings: Settings, edits: Sequence[Edit] = ()) -> LearnedTree:
        edits = checked_edits(edits)
        learner, held = self._learner(settings)
        size = self._size(settings, learner)
        adopted = self._adopted.get(_for_pruning(settings))
        alpha = adopted.model.strength if adopted else settings.alpha
        pruner = Pruner(learner.plan, settings, held, partial(self.checks, settings))

        def without_edits() -> tuple[Stages, float | None]:
            grown = learner.grow(size)
            pruned = pruner.prune(grown, alpha)
            return Stages(grown, pruned.tree, pruned.decisions), pruned.strength

        # The strength of pruning is chosen without the edits, so that none can change it.
        unedited, strength = self._stages.get(self._before_limit(settings), without_edits)
        editor = Editor(learner, partial(pruner.prune, alpha=strength), size, pruner.judge)
        later = adopted.later_edits(edits) if adopted else None
        if adopted and later is not None:
            saved = adopted.model
            key = ("saved", _for_pruning(settings))
            regrow = partial(self._edited, unedited, editor, settings, saved.edits)
            stages = self._replayed(key, lambda: adopted.stages(regrow(), editor), editor, later)
            strength = saved.strength
            is_recounted = saved.is_recounted
        else:
            stages = self._edited(unedited, editor, settings, edits)
            is_recounted = False
        training = Training(learner, stages.grown, stages.decisions, self.fit, self.division.groups)
        max_grouped = learner.plan.settings.max_grouped
        return LearnedTree(
            stages.shown, settings, edits, strength, max_grouped, is_recounted=is_recounted, training=training
        )

    def _learner(self, settings: Settings) -> tuple[Learner, Validation | None]:
        """With the rows that it leaves for validation."""
        growth = self._growth(settings)
        rows = self.rows
        held = self.validation
        holds_back = settings.pruning in BY_VALIDATION and held is None
        if self.imported and self.imported.stands_for(settings) and not holds_back:
            given = partial(Imported, self.imported.tree, self.data, rows, growth)
            return self._cache.get(("imported", growth), given), held
        if adopted := self._adopted.get(_for_pruning(settings)):
            rows = adopted.rows
        elif holds_back:
            share = settings.validation_size
            rows = next(self.division.splits(self._by_content, share, settings.seed, self.data.strata))[0]
        if holds_back and len(rows) < len(self.rows):
            held = Validation(
                self.data.values, self.data.target, np.setdiff1d(self.rows, rows, True), self.data.row_weights
            )
        key = ("learner", growth, rows.tobytes() if len(rows) < len(self.rows) else None)
        return self._cache.get(key, lambda: LEARNERS[settings.algorithm](self.data, rows, growth)), held

    def _size(self, settings: Settings, learner: Learner) -> int | None:
        """`max_leaves` or, for a search without it, the size that cross-validation chooses."""
        if settings.max_leaves is not None or not settings.searches:
            return settings.max_leaves

        def choose() -> int:
            if self.data.count(self.rows) < SMALL_TABLE:
                return learner.grow(None).n_leaves
            judge = Judge.of(learner.plan, settings.costs)
            return learner.grow(choose_size(self.size_checks(settings), self.data, judge)).n_leaves

        return self._stages.get(("size", learner.plan, settings.seed), choose)

    def _edited(self, unedited: Stages, editor: Editor, settings: Settings, edits: Sequence[Edit]) -> Stages:
        before, after = around_limit(to_replay(edits), settings.max_leaves)

        def limited() -> Stages:
            make_edits = partial(reduce, partial(editor.apply, limited=False), before, unedited)
            return editor.limit(self._stages.get((self._before_limit(settings), before), make_edits))

        return self._replayed((_for_pruning(settings), before), limited, editor, after)

    def _replayed(
        self, key: Hashable, start: Callable[[], Stages], editor: Editor, edits: Sequence[Edit]
    ) -> Stages:
        """The edits made on the tree that `key` names. One more costs the same however many came before."""
        apply = partial(editor.apply, limited=True)
        first = self._stages.get((key, ()), start)
        if not edits:
            return first
        previous = self._stages.get((key, tuple(edits[:-1])), lambda: reduce(apply, edits[:-1], first))
        return self._stages.get((key, tuple(edits)), lambda: apply(previous, edits[-1]))

    def _before_limit(self, settings: Settings) -> Settings:
        """Equal for settings whose trees differ only in how far `max_leaves` cuts them down."""
        own = _for_pruning(settings)
        if settings.searches or own in self._adopted:
            return own
        return replace(own, max_leaves=None, max_grouped=self._growth(settings).max_grouped)

    def checks(self, settings: Settings, criterion: str) -> Checks:
        """For each cross-validation fold, the pruning path of the tree grown without it, and its rows."""
        if settings.searches:
            size = min(self._size(settings, self._learner(settings)[0]) or MOST_LEAVES, MOST_LEAVES)
            grown = [(trees[size - 1], held) for trees, held in self.size_checks(settings)]
        else:
            grown = self._in_folds(settings, N_FOLDS, lambda *task: Greedy(*task).grow(None))
        judge = (
            Judge() if settings.costs is None else Judge.of(self._learner(settings)[0].plan, settings.costs)
        )
        return [(PruningPath(tree, criterion, judge), held) for tree, held in grown]

    def size_checks(self, settings: Settings) -> SizeChecks:
        """For the lookahead search."""
        return self._in_folds(settings, N_SIZE_FOLDS, lambda *task: Lookahead(*task).quick_trees())

    def _in_folds(
        self, settings: Settings, n_folds: int, learn: Callable[[Dataset, Array, Settings], Result]
    ) -> list[tuple[Result, Array]]:
        """What is learned without each fold, and the fold's rows."""
        growth = self._growth(settings)

        def learn_all() -> list[tuple[Result, Array]]:
            partitions = self._partitions.get(
                (n_folds, settings.seed), partial(self._divide, n_folds, settings.seed)
            )
            cells = len(self.rows) * len(self.data.values)
            return map_threads(lambda rows: (learn(self.data, rows[0], growth), rows[1]), partitions, cells)

        return self._cache.get(("folds", growth, settings.seed), learn_all)

    def _divide(self, n_folds: int, seed: int) -> list[Partition]:
        if self._is_large:
            return list(self.division.splits(self._by_content, 0.2, seed, self.data.strata))
        return self.division.folds(self._by_content, n_folds, seed, self.data.strata)

    def _growth(self, settings: Settings) -> Settings:
        """What decides the grown tree, with `max_grouped` chosen if it matters and was left open."""
        growth = settings.for_growth()
        if growth.categories != "subsets" or growth.max_grouped is not None or not self._grouping_limits:
            return growth
        adopted = self._adopted.get(_for_pruning(settings))
        if adopted and adopted.model.max_grouped:
            return replace(growth, max_grouped=adopted.model.max_grouped)
        if settings.pruning == "none" and settings.max_leaves is None and not settings.searches:
            return replace(growth, max_grouped=self._grouping_limits[0])  # the textbook's whole tree
        greedy = replace(settings, algorithm="cart", costs=None)
        if self._is_large and (settings.max_depth is None or settings.max_depth > TRIAL_DEPTH):
            greedy = replace(greedy, max_depth=TRIAL_DEPTH)

        def checks_with(limit: int) -> Checks:
            return self.checks(replace(greedy, max_grouped=limit), settings.criterion)

        choose = partial(choose_limit, self._grouping_limits, checks_with, self.data)
        key = ("grouping", greedy.for_growth(), settings.seed)
        return replace(growth, max_grouped=self._cache.get(key, choose))

    @cached_property
    def _grouping_limits(self) -> list[int]:
        return limits_to_try(self.data, self.rows)

    @cached_property
    def _by_content(self) -> Array:
        return by_content(self.data, self.rows)


def _for_pruning(settings: Settings) -> Settings:
    """Without what acts only on the finished tree."""
    return replace(settings, positive=None, cutoff=None)
