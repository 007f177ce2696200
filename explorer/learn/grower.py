"""Running the growth kernel, on several threads where that pays, and joining what they grow."""

from concurrent.futures import Future
from dataclasses import dataclass, replace
from functools import partial
from queue import SimpleQueue

import numpy as np

from explorer.base.arrays import Array
from explorer.base.threads import N_THREADS, WORTH_A_THREAD, current_job, submit, use_threads
from explorer.kernels import records as r
from explorer.kernels.growth import Problem, Task, grow_part, make_scratch
from explorer.kernels.pruning import cheapest_subtree
from explorer.learn.plan import Plan
from explorer.tree.split import Split, split_records
from explorer.tree.tree import Tree, graft

# C4.5 drops a subtree that saves no more training errors than this.
COLLAPSE_SLACK = 0.001


@dataclass(frozen=True, eq=False)
class NodeRows:
    """The rows of the node that growth starts from."""

    block: Array  # growth rearranges it
    size: int
    fractions: Array | None = None  # of each row, in row order, if some are not whole
    depth: int = 0


@dataclass(frozen=True, eq=False)
class _Subtree:
    tree: Tree
    left_over: list[Task]
    candidates: Array


def grow(plan: Plan, start: NodeRows, forced: Split | None = None) -> Tree:
    """Grow a tree. A `forced` first split is made whatever the limits say."""
    tree = _grow(plan, plan.problem, start, forced)[0]
    if plan.settings.criterion == "gain_ratio":
        protected = np.zeros(len(tree), dtype=bool)
        protected[0] = forced is not None
        decisions = np.zeros(len(tree), r.DECISION)
        errors = tree.weighted.sum(axis=1) - tree.weighted.max(axis=1)
        cheapest_subtree(tree.nodes, errors, COLLAPSE_SLACK, protected, decisions)
        tree = tree.cut(np.where(decisions["action"] == r.CUT, r.COLLAPSED, 0))
    return tree.as_grown()


def grow_stump(
    plan: Plan, start: NodeRows, column: int | None = None, limits: bool = True
) -> tuple[Tree, Array]:
    """One split, and the candidate record of each column that was tried.

    With `column`, that column's best split, however poor, and `start` is left as it is. Without `limits`,
    leaves may be of any size.
    """
    rules, columns = plan.problem.rules.copy(), plan.problem.columns
    rules["max_depth"], rules["probe"], rules["min_gain"], rules["min_split"] = (
        start.depth + 1,
        column is not None,
        0,
        0,
    )
    if not limits:
        rules["min_leaf"], rules["side_share"] = 10 * r.CLOSE, 0.0
    if column is not None:
        start, columns = replace(start, block=start.block[[column, -1]]), columns[column : column + 1]
    return _grow(plan, plan.problem._replace(rules=rules, columns=columns), start, None)


def _grow(plan: Plan, problem: Problem, start: NodeRows, forced: Split | None) -> tuple[Tree, Array]:
    job = current_job()
    root, keys = np.zeros(1, r.NODE), np.empty(0, r.KEY)
    root["column"] = root["other"] = -1
    if forced:
        root, keys = split_records(forced, plan.data.schema)
    root["depth"], root["width"], root["share"] = start.depth, 1, 1.0
    rules = problem.rules.copy()
    rules["weighted"] |= plan.shares_rows or start.fractions is not None
    problem = problem._replace(rules=rules, cancelled=job.cancelled)
    widest = int(max(problem.columns["n_levels"].max() + 1, root["n_children"][0], len(keys), 2))
    # Large nodes come back to be shared among the threads; the kernel finishes smaller ones by itself.
    hand_off = max(start.size // (6 * N_THREADS), 2 * WORTH_A_THREAD // len(start.block))
    threads = use_threads(start.size * len(start.block) // 4) and rules["max_depth"][0] > start.depth + 1
    side = forced.missing if forced and forced.missing is not None else -1

    def run(task: Task, first: Array, first_keys: Array) -> _Subtree:
        size = task.end - task.start + task.shared_end - task.shared_start
        levels = int(rules["max_depth"][0] - first["depth"][0]) + 1
        room = min(2 * size, widest ** min(max(levels, 1), 32), 2**15) + 2 * widest
        nodes, keys = np.empty(room, r.NODE), np.empty(room + 16 * widest, r.KEY)
        counts, candidates = (
            np.zeros((room, len(problem.class_weight))),
            np.zeros(len(problem.columns), r.CANDIDATE),
        )
        nodes[:1], keys[: len(first_keys)] = first, first_keys
        scratch = make_scratch(len(plan.data), size)
        n_nodes, n_keys, left_over = grow_part(
            problem, task._replace(node=0), hand_off, side, nodes, counts, keys, candidates, widest, scratch
        )
        # Copies, so that the spare room is freed; as plain bytes, records are copied whole.
        nodes, keys = (
            array.view(np.uint8).copy().view(array.dtype) for array in (nodes[:n_nodes], keys[:n_keys])
        )
        tree = Tree(plan.data.schema, nodes, counts[:n_nodes].copy(), keys, problem.class_weight)
        return _Subtree(tree, left_over, candidates)

    fractions = (
        np.ones(start.size if rules["weighted"][0] else 0)
        if start.fractions is None
        else start.fractions.copy()
    )
    subtree = top = run(Task(start.block, fractions, 0, start.size, 0, 0, 0), root, keys)
    trees, joints, waiting, running = [subtree.tree], [], [], 0
    finished: SimpleQueue[tuple[tuple[int, int], Future[_Subtree]]] = SimpleQueue()

    def report(joint: tuple[int, int], done: Future[_Subtree]) -> None:
        finished.put((joint, done))

    while True:
        job.check()
        while subtree.left_over:
            task = subtree.left_over.pop()
            joint, arguments = (
                (len(trees) - 1, task.node),
                (task, subtree.tree.nodes[task.node :][:1], keys[:0]),
            )
            if threads:
                submit(run, *arguments).add_done_callback(partial(report, joint))
                running += 1
            else:
                waiting.append((joint, arguments))
        if running:
            joint, future = finished.get()
            subtree, running = future.result(), running - 1
        elif waiting:
            joint, arguments = waiting.pop()
            subtree = run(*arguments)
        else:
            break
        trees.append(subtree.tree)
        joints.append(joint)
    tree = graft(trees, joints)
    if plan.settings.criterion == "gain_ratio":
        _snap_cuts(tree, plan, first=1 if forced else 0)
    return tree, top.candidates


def _snap_cuts(tree: Tree, plan: Plan, first: int) -> None:
    """Lower each cut to a value that occurs among all the training rows, as C4.5 does."""
    nodes = tree.nodes[first:]

    for column_index in tree.used_columns:
        column = plan.problem.columns[column_index]
        if column["style"] == r.THRESHOLD:
            at = nodes["first_key"][nodes["column"] == column_index]
            at = at[np.isfinite(tree.keys["value"][at])]
            values = np.sort(plan.data.values[column_index].take(plan.rows))
            snapped = values[np.searchsorted(values, tree.keys["value"][at], "right") - 1]
            tree.keys["value"][at] = snapped + max(
                column["step"] - 1.0, 0.0
            )  # a day lasts to its last second


def node_rows(plan: Plan, rows: Array, fractions: Array, depth: int) -> NodeRows:
    """A start for some of the plan's rows, given in ascending order."""
    return NodeRows(plan.block(rows), len(rows), None if (fractions == 1.0).all() else fractions, depth)
