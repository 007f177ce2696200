"""A tree's growth, one split at a time."""

import heapq
from dataclasses import dataclass, replace

import numpy as np

from explorer.base.arrays import Array
from explorer.base.threads import map_threads
from explorer.data.values import display_name
from explorer.evaluate.study import Study, outcome
from explorer.explain.conditions import short_rule
from explorer.learn.learned import LearnedTree
from explorer.tree.tree import Stop

MOST_STEPS = 100


@dataclass(frozen=True, eq=False)
class Steps:
    """The unpruned tree's first splits, the most useful first."""

    stem: LearnedTree  # with all of those splits and no others
    order: list[int]  # its inner nodes

    def after(self, n_splits: int) -> tuple[LearnedTree, int]:
        """The model after that many splits, and the node that was split last."""
        tree = self.stem.tree
        stop = np.zeros(len(tree), np.uint8)
        stop[self.order[n_splits:]] = Stop.PRUNED
        partial = tree.cut(stop)
        last = tree.origins[self.order[n_splits - 1]] if n_splits else 0
        return replace(self.stem, tree=partial), int(np.argmax(partial.origins == last))

    def errors(self, study: Study) -> Array:
        """(steps + 1, 2): the training and test error after each number of splits; NaN with no test rows."""

        def measure(n_splits: int) -> list[float]:
            model = self.after(n_splits)[0]
            return [
                outcome(model, rows.values, rows.target).error if len(rows) else np.nan
                for rows in (study.train, study.test)
            ]

        return np.array(map_threads(measure, range(len(self.order) + 1), len(study.train), report=True))


def growth_steps(model: LearnedTree) -> Steps:
    grown = model.unpruned.tree
    mass = grown.mass(model.settings.criterion)
    removed = mass - grown.children_sum(mass)
    stop = np.where(grown.is_leaf, 0, Stop.PRUNED)
    order: list[int] = []
    waiting = [(0.0, 0)]
    while waiting and len(order) < MOST_STEPS:
        node = heapq.heappop(waiting)[1]
        if not grown.is_leaf[node]:
            order.append(node)
            for child in grown.children(node):
                heapq.heappush(waiting, (-removed[child], child))
    stop[order] = 0
    stem = grown.cut(stop)
    return Steps(replace(model.unpruned, tree=stem), np.searchsorted(stem.origins, order).tolist())


def step_sentence(steps: Steps, step: int) -> str:
    """What the split of that number, from 1, did."""
    if step == 0:
        return "Before any split, every row gets the same answer."
    tree, node = steps.stem.tree, steps.order[step - 1]
    who = f"the rows where {short_rule(tree, node, most_labels=3)}" if node else "all rows"
    return f"Split {step} divides {who} by {display_name(tree.node(node).column)}."
