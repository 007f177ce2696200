"""The lookahead search as a learner."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from explorer.base.arrays import Array
from explorer.base.cache import LruCache
from explorer.base.threads import current_job
from explorer.data.dataset import Dataset
from explorer.kernels.sizes.search import GINI_WEIGHT
from explorer.learn.costs import cost_factors, deciding_costs, with_class_weight
from explorer.learn.grower import grow, node_rows
from explorer.learn.learner import BestScore, BranchRows, Reason, grown_on
from explorer.learn.lookahead.sample import binned
from explorer.learn.lookahead.search import MOST_LEAVES, QUICK, THOROUGH, Breadth, Found, search
from explorer.learn.lookahead.settle import settled
from explorer.learn.plan import Plan, make_plan
from explorer.learn.prune.size_limit import best_of_size
from explorer.learn.scores import NodeScores
from explorer.settings import Settings
from explorer.tree.builder import TreeBuilder
from explorer.tree.decision import least_costs
from explorer.tree.routing import rows_at
from explorer.tree.split import Split, split_at
from explorer.tree.tree import CLOSE, Stop, Tree


@dataclass(frozen=True)
class LookedAhead(Reason):
    """The search passed over the split with the best score, for the sake of the splits that follow."""

    greedy: Split
    leaves: int  # in the node's branch, and at most in the branch that starts with the greedy split
    errors: float  # the branch's on the training rows; see `errors`
    greedy_errors: float


def errors(tree: Tree, costs: Array | None = None) -> Array:
    """Each node's weighted training errors as a leaf, or their cost; for regression, its squared error."""
    return tree.mass("gini") if tree.schema.regression else least_costs(tree.weighted, costs)


def loss(tree: Tree) -> Array:
    """What the search minimises, for each node as a leaf."""
    return errors(tree) if tree.schema.regression else errors(tree) + GINI_WEIGHT * tree.mass("gini")


def over_leaves(tree: Tree, amounts: Array) -> float:
    return float(amounts[tree.is_leaf].sum())


class Lookahead:
    """Its trees of different sizes need not be parts of one another."""

    def __init__(self, data: Dataset, rows: Array, settings: Settings) -> None:
        self.plan = make_plan(data, rows, settings)[0]
        self._root = BranchRows(self.plan.rows, np.ones(len(self.plan.rows)), 0)
        self._whole = _Sizes(self.plan, self._root, None, THOROUGH)
        self._branches = LruCache(8)

    def grow(self, max_leaves: int | None) -> Tree:
        return self._whole.best(max_leaves or MOST_LEAVES)

    def grow_below(self, branch: BranchRows, split: Split, max_leaves: int | None) -> Tree:
        key = (branch.rows.tobytes(), branch.depth, split)
        sizes = self._branches.get(key, lambda: _Sizes(self.plan, branch, split, THOROUGH))
        return sizes.best(max_leaves or MOST_LEAVES)

    def quick_trees(self) -> list[Tree]:
        """One for each limit from 1 leaf up, from a narrower search: enough to choose a size by."""
        sizes = _Sizes(self.plan, self._root, None, QUICK)
        return [sizes.rough(max_leaves) for max_leaves in range(1, MOST_LEAVES + 1)]

    def loss(self, tree: Tree) -> Array:
        return loss(tree)

    def reason(self, tree: Tree, node: int) -> Reason:
        scores = NodeScores(self.plan, tree, node)
        allowed = [best for best in scores.best_splits if not best.barred and len(best.stump) > 1]
        mass = tree.mass("gini")
        own_gain = (mass[node] - mass[tree.children(node)].sum()) / tree.weighted[node].sum()
        best = max(allowed, key=lambda best: best.gain, default=None)
        if best is None or own_gain >= best.gain * (1 - 1e-9):
            return BestScore()
        greedy = split_at(best.stump, 0)
        leaves = int(tree.leaves_below[node])
        other = self.grow_below(BranchRows(*scores.members, int(tree.depths[node])), greedy, leaves)
        costs = deciding_costs(self.plan, self.plan.settings.costs)
        own_errors = float(tree.sum_upwards(errors(tree, costs) * tree.is_leaf)[node])
        return LookedAhead(greedy, leaves, own_errors, over_leaves(other, errors(other, costs)))


class _Sizes:
    """The best trees of one node's rows. With a `first` split, those that start with it."""

    def __init__(self, plan: Plan, branch: BranchRows, first: Split | None, breadth: Breadth) -> None:
        self._greedy_plan = self._plan = plan
        if (factors := cost_factors(plan, plan.settings.costs)) is not None:
            class_weight = plan.problem.class_weight * factors
            self._plan = replace(plan, problem=plan.problem._replace(class_weight=class_weight))
        self._branch = branch
        self._first = first
        self._breadth = breadth
        self._trees = LruCache(2 * MOST_LEAVES)

    def best(self, max_leaves: int) -> Tree:
        return self._trees.get(max_leaves, lambda: self._finished(self._no_worse_than_greedy(max_leaves)))

    def rough(self, max_leaves: int) -> Tree:
        return self._finished(self._as_found(max_leaves))

    def _finished(self, tree: Tree) -> Tree:
        """Without the weights that stand for costs."""
        return with_class_weight(tree, self._greedy_plan.problem.class_weight)

    def _as_found(self, max_leaves: int) -> Tree:
        """Counted on all the rows, but with the thresholds that the sample's bins gave."""
        builder, nodes = self._start()
        n_empty = len(nodes) - len(self._found)
        sizes = _share_leaves(list(self._found.values()), max(max_leaves - n_empty, len(self._found)))
        for (node, found), size in zip(self._found.items(), sizes, strict=True):
            found.write(size, builder, node)
        return self._build(builder)

    def _no_worse_than_greedy(self, max_leaves: int) -> Tree:
        greedy = best_of_size(self._greedy, loss(self._greedy), max_leaves).cut().as_grown()
        if max_leaves > MOST_LEAVES:
            found = best_of_size(self._grown_on, loss(self._grown_on), max_leaves).cut().as_grown()
        else:
            found = self._within_limits(settled(self._as_found(max_leaves), self._plan, self._branch.rows))
        noise = 1e-9 * loss(greedy)[0]
        saved = over_leaves(greedy, loss(greedy)) - over_leaves(found, loss(found))
        is_better = saved > noise or (saved > -noise and found.n_leaves < greedy.n_leaves)
        errs_more = over_leaves(found, errors(found)) > over_leaves(greedy, errors(greedy)) + noise
        return found if is_better and not errs_more else greedy

    @cached_property
    def _found(self) -> dict[int, Found]:
        """By node of `_start` that has rows."""
        builder, nodes = self._start()
        plan = self._plan
        branch = self._branch
        job = current_job()
        if self._first is None:
            report = job.progress is None and self._breadth is THOROUGH  # unless a larger job reports
            found = search(binned(plan, branch.rows), branch.depth, self._breadth, report)
            if report:
                job.progress = None
            return {0: found}
        stump = self._build(builder)
        members = {node: rows_at(stump, node, plan.data.values, branch.rows)[0] for node in nodes}
        return {
            node: search(binned(plan, rows), branch.depth + 1, self._breadth)
            for node, rows in members.items()
            if len(rows)
        }

    @cached_property
    def _greedy(self) -> Tree:
        plan = self._greedy_plan
        branch = self._branch
        tree = grow(plan, node_rows(plan, branch.rows, branch.fractions, branch.depth), self._first)
        tree.nodes["by_hand"][0] = self._first is not None
        return with_class_weight(tree, self._plan.problem.class_weight)

    @cached_property
    def _grown_on(self) -> Tree:
        """The largest searched tree, with each leaf grown on greedily."""
        tree = grown_on(self.best(MOST_LEAVES), self._greedy_plan, self._branch.rows).as_grown()
        return with_class_weight(tree, self._plan.problem.class_weight)

    def _start(self) -> tuple[TreeBuilder, range]:
        """A builder with the first split made, and its leaves."""
        builder = TreeBuilder(self._plan.data.schema, self._plan.problem.class_weight, self._branch.depth)
        return builder, range(1) if self._first is None else builder.split(0, self._first)

    def _build(self, builder: TreeBuilder) -> Tree:
        data = self._plan.data
        tree = builder.build(data.values, data.target, self._branch.rows, data.frequency, self._plan.weights)
        tree.nodes["by_hand"][0] = self._first is not None
        return tree

    def _within_limits(self, tree: Tree) -> Tree:
        """Without splits that met the limits only in the sample or before settling, and with true `stops`."""
        settings = self._plan.settings
        mass = tree.mass("gini")
        weights = tree.weighted.sum(axis=1)
        stops = np.full(len(tree), Stop.PRUNED) * tree.is_leaf
        stops[mass - tree.children_sum(mass) < ((settings.min_gain or 0.0) - 1e-9) * weights] = Stop.LOW_GAIN
        stops[tree.children_sum(tree.rows < settings.min_samples_leaf - CLOSE) > 0] = Stop.FEW_ROWS
        stops[tree.rows < max(settings.min_samples_split, 2 * settings.min_samples_leaf) - CLOSE] = (
            Stop.FEW_ROWS
        )
        if settings.max_depth is not None:
            stops[tree.depths >= settings.max_depth] = Stop.DEPTH
        stops[mass <= 1e-12 * mass[0]] = Stop.PURE
        stops[tree.rows < CLOSE] = Stop.EMPTY
        stops[0] *= self._first is None
        return tree.cut(stops).as_grown()


def _share_leaves(branches: Sequence[Found], max_leaves: int) -> list[int]:
    """How many leaves each branch gets, for the least loss in all."""
    least: dict[int, tuple[float, list[int]]] = {0: (0.0, [])}  # by the leaves given so far
    for position, found in enumerate(branches):
        room = max_leaves - (len(branches) - 1 - position)
        sizes = {found.best_size(size) for size in range(1, MOST_LEAVES + 1)}
        joined: dict[int, tuple[float, list[int]]] = {}
        for used, (total, shared) in least.items():
            for size in (size for size in sizes if used + size <= room):
                option = (total + found.losses[size] * found.binned.unit, [*shared, size])
                joined[used + size] = min(option, joined.get(used + size, option))
        least = joined
    return min(least.values())[1]
