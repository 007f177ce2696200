"""A tree's growth and then its pruning, a step at a time."""

import heapq
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto

import numpy as np

from explorer.base.arrays import Array
from explorer.base.threads import map_threads
from explorer.base.wording import count
from explorer.data.values import display_name
from explorer.evaluate.outcome import outcome_of
from explorer.evaluate.study import Study
from explorer.explain.conditions import short_rule
from explorer.explain.short_cuts import worded_tree
from explorer.learn.learned import LearnedTree
from explorer.tree.tree import Stop, Tree


class Stage(Enum):
    START = auto()
    SPLIT = auto()
    GROW_ON = auto()  # several splits that are out of view
    CUT_BELOW = auto()  # all the cuts that are out of view
    CUT = auto()
    RAISE = auto()  # C4.5 moves branches up, so its result is not a part of the grown tree


@dataclass(frozen=True)
class Step:
    stage: Stage
    made: frozenset[int]  # the splits of the grown tree that exist after it
    node: int = 0  # that was split or cut


@dataclass(frozen=True, eq=False)
class Steps:
    model: LearnedTree  # the result
    steps: list[Step]

    def after(self, number: int) -> LearnedTree:
        step = self.steps[number]
        grown = self.model.unpruned
        if step.stage is Stage.RAISE:
            return self.model
        stop = np.where(grown.tree.is_leaf, 0, Stop.PRUNED)
        stop[list(step.made)] = 0
        return replace(grown, tree=grown.tree.cut(stop))

    def errors(self, study: Study) -> Array:
        """(steps, 2): the training and test error or cost after each step; NaN with no test rows."""

        def measure(number: int) -> list[float]:
            model = self.after(number)
            outcomes = [outcome_of(model, rows) for rows in (study.train, study.test) if len(rows)]
            found = [one.error if model.costs is None else one.cost(model.costs) for one in outcomes]
            return [*found, np.nan][:2]

        return np.array(map_threads(measure, range(len(self.steps)), len(study.train), report=True))

    @property
    def fully_grown(self) -> int:
        """The number of the last step before pruning."""
        return max(range(len(self.steps)), key=lambda number: len(self.steps[number].made))


def kept_splits(model: LearnedTree) -> Array:
    """By node of the grown tree."""
    return np.isin(np.arange(len(model.training.grown)), model.tree.origins[~model.tree.is_leaf])


def growth_steps(model: LearnedTree, shown: Collection[int]) -> Steps:
    """The splits that are `shown` come one at a time, the most useful first; the rest come in batches."""
    grown = model.training.grown
    order = _most_useful_first(grown, model.settings.criterion, shown)
    n_shown = sum(node in shown for node in order)
    steps = [Step(Stage.START, frozenset())]
    steps += [Step(Stage.SPLIT, frozenset(order[: i + 1]), order[i]) for i in range(n_shown)]
    while len(steps[-1].made) < len(order):
        steps.append(
            Step(Stage.GROW_ON, frozenset(order[: max(2 * len(steps[-1].made), len(order) // 16, 1)]))
        )
    return Steps(model, [*steps, *_pruning(model, shown, steps[-1].made)])


def _most_useful_first(grown: Tree, criterion: str, shown: Collection[int]) -> list[int]:
    mass = grown.mass(criterion)
    removed = (mass - grown.children_sum(mass)).tolist()
    order: list[int] = []
    waiting = [(False, 0.0, 0)]
    while waiting:
        node = heapq.heappop(waiting)[2]
        if not grown.is_leaf[node]:
            order.append(node)
            for child in grown.children(node):
                heapq.heappush(waiting, (child not in shown, -removed[child], child))
    return order


def _pruning(model: LearnedTree, shown: Collection[int], made: frozenset[int]) -> Iterator[Step]:
    """A branch goes in one step, the lowest first."""
    grown = model.training.grown
    tree = model.tree
    is_cut = np.isin(np.arange(len(grown)), tree.origins[tree.is_leaf]) & ~grown.is_leaf
    is_in_view = np.isin(grown.parents, [-1, *shown])

    def without(cuts: Array) -> frozenset[int]:
        return made.difference(np.flatnonzero(grown.least_downwards(~cuts) == 0).tolist())

    if (is_cut & ~is_in_view).any():
        made = without(is_cut & ~is_in_view)
        yield Step(Stage.CUT_BELOW, made)
    for node in np.flatnonzero(is_cut & is_in_view).tolist()[::-1]:
        made = without(np.arange(len(grown)) == node)
        yield Step(Stage.CUT, made, node)
    if len(made) != np.count_nonzero(~tree.is_leaf):
        yield Step(Stage.RAISE, made)


def step_sentence(steps: Steps, number: int) -> str:
    step = steps.steps[number]
    tree = worded_tree(steps.model.unpruned)
    changed = count(len(step.made ^ steps.steps[number - 1].made), "split")
    who = f"the rows where {short_rule(tree, step.node, 2, most_labels=3)}" if step.node else "all rows"
    match step.stage:
        case Stage.START:
            return "Before any split, every row gets the same answer."
        case Stage.SPLIT:
            return f"Split {number} asks about {display_name(tree.node(step.node).column)}, for {who}."
        case Stage.GROW_ON:
            return f"The tree grows on, by {changed} on ever fewer rows."
        case Stage.CUT_BELOW:
            return f"Pruning removes {changed} from further down."
        case Stage.CUT:
            return f"Pruning removes {changed}, making one leaf of {who}."
        case Stage.RAISE:
            return "Last, pruning lets some branches take the place of the split above them."
