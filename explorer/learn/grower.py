"""Running the growth kernel, on several threads where that pays, and joining what they grow."""

from dataclasses import dataclass

import numpy as np

from explorer.base.arrays import Array, copied
from explorer.base.errors import InputError
from explorer.base.threads import N_THREADS, WORTH_A_THREAD, current_job, map_threads, use_threads, work_off
from explorer.kernels import records as r
from explorer.kernels.growth import Task, grow_subtree
from explorer.kernels.pruning import cheapest_subtree
from explorer.kernels.records import Problem
from explorer.kernels.scratch import make_scratch
from explorer.learn.blocks import NodeRows, one_column
from explorer.learn.costs import deciding_costs
from explorer.learn.interrupts import interrupts_held
from explorer.learn.plan import Plan
from explorer.tree.counts import packed
from explorer.tree.decision import least_costs
from explorer.tree.graft import graft
from explorer.tree.split import Split, split_records, with_label_splits
from explorer.tree.tree import Tree

# C4.5 drops a subtree that saves no more training errors than this.
COLLAPSE_SLACK = 0.001
# A tree in which each row reaches one leaf stays far below this. Where missing values go down thousands of
# branches, each with thousands of its own, the nodes would otherwise fill the memory.
MOST_NODES = 500_000
MORE_NODES_PER_ROW = 4
# In one call of the kernel.
_NODES_AT_ONCE = 2**15
_COUNTS_AT_ONCE = 2**20


@dataclass(frozen=True, eq=False)
class _Subtree:
    tree: Tree
    candidates: Array


_Joint = tuple[_Subtree, int]  # with one of its nodes
_Pending = tuple[Task, _Subtree | None]  # with the subtree that left it over


def grow(plan: Plan, start: NodeRows, forced: Split | None = None) -> Tree:
    """Grow a tree. A `forced` first split is made whatever the limits say."""
    tree = _Growth(plan, plan.problem, start, forced).run()[0]
    if plan.rules.collapses:
        costs = deciding_costs(plan, plan.settings.costs)
        tree = _collapsed(tree, costs, keep_root=forced is not None)
    return tree.as_grown()


def grow_stump(
    plan: Plan, start: NodeRows, column: int | None = None, limits: bool = True
) -> tuple[Tree, Array]:
    """One split, and the candidate record of each column that was tried.

    With `column`, that column's best split, however poor, and `start` is left as it is. Without `limits`,
    leaves may be of any size.
    """
    rules = plan.problem.rules.copy()
    rules["max_depth"] = start.depth + 1
    rules["probe"] = column is not None
    rules["min_gain"] = rules["min_split"] = 0
    if not limits:
        rules["min_leaf"] = 10 * r.CLOSE
        rules["side_share"] = 0.0
    problem = plan.problem._replace(rules=rules)
    if column is not None:
        problem, start = one_column(problem, start, column)
    return _Growth(plan, problem, start, None).run()


def node_rows(plan: Plan, rows: Array, fractions: Array, depth: int) -> NodeRows:
    """A start for some of the plan's rows, given in ascending order."""
    return NodeRows(plan.block(rows), None if (fractions == 1.0).all() else fractions, depth)


class _Growth:
    """One tree, grown as subtrees: each call of the kernel grows one, and hands back the nodes it left."""

    def __init__(self, plan: Plan, problem: Problem, start: NodeRows, forced: Split | None) -> None:
        self.plan = plan
        self.start = start
        self.forced = forced
        self.root, self.root_keys = _root(plan, forced, start.depth)
        rules = problem.rules.copy()
        in_parts = start.fractions is not None and (start.fractions < 1.0).any()
        rules["fractional"] = in_parts or plan.shares_rows(self.root) or plan.weights is not None
        rules["weighted"] |= rules["fractional"] | (
            start.fractions is not None or plan.data.frequency is not None
        )
        self.problem = problem._replace(rules=rules, cancelled=current_job().cancelled)
        self.max_depth = int(rules["max_depth"][0])
        most_levels = problem.columns["n_levels"].max() + 1  # "missing" may be one more
        self.widest = int(max(most_levels, self.root["n_children"][0], len(self.root_keys), 2))
        n_lists = len(problem.columns) + 1
        threaded = use_threads(start.size * n_lists // 4) and self.max_depth > start.depth + 1
        self.n_threads = N_THREADS if threaded else 1
        # A large node's children come back to be shared among the threads, unless they are small.
        self.small = WORTH_A_THREAD // n_lists
        self.large = max(start.size // (2 * N_THREADS), 10 * self.small) if threaded else start.size

    def run(self) -> tuple[Tree, Array]:
        """The tree, and the candidates of the last node that the first call searched."""
        start = self.start
        rows = start.rows if self.problem.rules["weighted"][0] else np.empty(0, np.int64)
        row_counts = self.plan.data.row_counts(rows, start.fractions)
        subtrees = self._subtrees(Task(start.block, row_counts, np.empty(0), 0.0, 0, start.size, 0, 0, 0))
        numbers = {subtree: number for number, subtree in enumerate(subtrees)}
        joints = [(numbers[parent], node) for parent, node in filter(None, subtrees.values())]
        tree = graft([subtree.tree for subtree in subtrees], joints)
        if self.plan.rules.cuts_at_values:
            _lower_cuts(tree, self.plan, first=1 if self.forced else 0)
        candidates = next(iter(subtrees)).candidates
        return self.plan.with_real_rows(with_label_splits(tree), rows, start.fractions), candidates

    def _subtrees(self, first: Task) -> dict[_Subtree, _Joint | None]:
        """Each subtree, after the one that it joins."""
        grown: dict[_Subtree, _Joint | None] = {}
        n_nodes = 1

        def step(item: _Pending) -> list[_Pending]:
            nonlocal n_nodes
            task, parent = item
            if parent is None:
                subtree, left_over = self._subtree(task, self.root, self.root_keys)
            else:
                subtree, left_over = self._subtree(
                    task, parent.tree.nodes[task.node :][:1], self.root_keys[:0]
                )
            current_job().check()
            grown[subtree] = (parent, task.node) if parent else None
            n_added = len(subtree.tree) - 1
            n_nodes += n_added
            _check_size(n_nodes, self.plan)
            return [(task, subtree) for task in sorted(left_over, key=_size)]  # the largest is taken first

        start: list[_Pending] = [(first, None)]
        work_off(step, start, self.n_threads)
        return grown

    def _subtree(self, task: Task, root: Array, root_keys: Array) -> tuple[_Subtree, list[Task]]:
        problem = self.problem
        size = _size(task)
        n_levels = min(max(self.max_depth - int(root["depth"][0]) + 1, 1), 32)
        room = (
            min(2 * size, self.widest**n_levels, _NODES_AT_ONCE, _COUNTS_AT_ONCE // len(problem.class_weight))
            + 2 * self.widest
        )
        nodes = np.empty(room, r.NODE)
        nodes[:1] = root
        keys = np.empty(room + 16 * self.widest, r.KEY)
        keys[: len(root_keys)] = root_keys
        counts = np.empty((room, len(problem.class_weight)))
        counts[0] = 0.0
        candidates = np.zeros(len(problem.columns), r.CANDIDATE)
        side = self.forced.missing if self.forced and self.forced.missing is not None else -1
        scratch = make_scratch(problem, size, self.widest)
        hand_off = self.small if size > self.large else size
        with interrupts_held():
            n_nodes, n_keys, left_over = grow_subtree(
                problem, task._replace(node=0), hand_off, side, nodes, counts, keys, candidates, scratch
            )
        # Copies, so that the spare room is freed.
        nodes = copied(nodes[:n_nodes])
        keys = copied(keys[:n_keys])
        tree = Tree(self.plan.data.schema, nodes, packed(counts[:n_nodes]), keys, problem.class_weight)
        return _Subtree(tree, candidates), left_over


def _size(task: Task) -> int:
    return task.end - task.start + task.shared_end - task.shared_start


def _check_size(n_nodes: int, plan: Plan) -> None:
    limit = MOST_NODES + MORE_NODES_PER_ROW * len(plan.rows)
    if n_nodes <= limit:
        return
    columns = plan.problem.columns
    branches = columns["n_levels"] * np.isin(columns["style"], r.BRANCH_EACH)
    advice = "Set a maximum depth, or let missing values take a learned side."
    if branches.max() > 2:
        name = plan.data.schema.columns[branches.argmax()].name
        advice = (
            f"“{name}” alone makes up to {branches.max():,} branches at a split. "
            "Ignore such columns, set a maximum depth, or use CART."
        )
    raise InputError(f"The tree would have more than {limit:,} nodes, the limit for this table. {advice}")


def _root(plan: Plan, forced: Split | None, depth: int) -> tuple[Array, Array]:
    """The first node's record and its keys."""
    if forced:
        root, keys = split_records(forced, plan.data.schema)
    else:
        root = np.zeros(1, r.NODE)
        root["column"] = root["other"] = -1
        keys = np.empty(0, r.KEY)
    root["depth"] = depth
    root["width"] = root["share"] = 1
    return root, keys


def _collapsed(tree: Tree, costs: Array | None, keep_root: bool) -> Tree:
    """Without the subtrees that save no training error, or none of its cost."""
    protected = np.zeros(len(tree), dtype=bool)
    protected[0] = keep_root
    decisions = np.zeros(len(tree), r.DECISION)
    errors = least_costs(tree.weighted, costs)
    cheapest_subtree(tree.nodes, errors, COLLAPSE_SLACK, protected, decisions)
    return tree.cut(np.where(decisions["action"] == r.CUT, r.COLLAPSED, 0))


def _lower_cuts(tree: Tree, plan: Plan, first: int) -> None:
    """From node `first` on, lower each cut to a value that occurs among all the training rows."""
    nodes = tree.nodes[first:]

    def lower(column_index: int) -> None:
        at = nodes["first_key"][nodes["column"] == column_index]
        at = at[np.isfinite(tree.keys["value"][at])]
        values = plan.data.values[column_index].take(plan.rows)
        cuts = tree.keys["value"][at]
        if len(cuts) == 1:  # as in the stumps behind a node's scores, which are not worth a sort
            lowered = np.where(values <= cuts[0], values, -np.inf).max()
        else:
            values.sort()
            lowered = values[values.searchsorted(cuts, "right") - 1]
        rest_of_day = max(plan.problem.columns["step"][column_index] - 1.0, 0.0)
        tree.keys["value"][at] = lowered + rest_of_day

    styles = plan.problem.columns["style"]
    map_threads(lower, [index for index in tree.used_columns if styles[index] == r.THRESHOLD], len(plan.rows))
