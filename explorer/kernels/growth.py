"""The growth loop, for every algorithm and both tasks."""

from typing import NamedTuple

import numpy as np

from explorer.base.arrays import Array
from explorer.kernels.choice import choose_column, score_column
from explorer.kernels.compile import helper, inlined, kernel
from explorer.kernels.division import assign_branches, merge, partition, partition_in_two
from explorer.kernels.entries import MISSING_RANK, rank_of, row_of
from explorer.kernels.impurity import summarise
from explorer.kernels.records import (
    BANDS,
    BY_CUTS,
    CLOSE,
    DEPTH,
    EMPTY,
    FEW_ROWS,
    FIRST_GROUP,
    LOW_GAIN,
    MULTIWAY,
    NO_GAIN,
    ONE_CUT,
    PURE,
    SPLIT,
    SUBSETS,
    THRESHOLD,
    TOTAL,
    VARIANCE,
    Accumulators,
    Groups,
    NodeStats,
    Record,
)
from explorer.kernels.thresholds import tidy_cut


class Problem(NamedTuple):
    """What every subtree of one tree is grown from."""

    rules: Array  # one record
    columns: Array
    edges: Array  # of all binned columns, end to end
    values: Array  # (columns, rows)
    target: Array
    weights: Array  # survey weights by row; empty if there are none
    class_weight: Array
    xlogx: Array
    cancelled: Array  # one flag, set from another thread


class Task(NamedTuple):
    """A node that is still to be grown.

    Its rows are a segment of `block`, which holds each column's sorted list and then the members.
    Rows whose value was missing at the parent are in a second segment that its siblings share. They are
    merged in only when its turn comes, so that a 1,000-way split does not copy them 1,000 times at once.
    """

    block: Array
    row_counts: Array  # beside the members: frequency times fraction; empty if every one is 1
    start: int
    end: int
    shared_start: int
    shared_end: int
    node: int


class Scratch(NamedTuple):
    """Working memory. NumPy makes it, since it asks for large memory pages and numba does not."""

    row_counts: Array  # by row
    branch: Array  # by row
    sides: Array  # a bit a row
    spare: Array  # as long as one list of the task


def make_scratch(n_rows: int, size: int) -> Scratch:
    sides = np.empty(n_rows // 64 + 1, np.int64)
    return Scratch(np.empty(n_rows), np.empty(n_rows, np.uint32), sides, np.empty(size, np.int64))


@inlined
def _load_row_counts(accumulators: Accumulators, task: Task, start: int, end: int, share: float) -> None:
    for i in range(start, end):
        accumulators.row_counts[row_of(task.block[-1, i])] = task.row_counts[i] * share


@inlined
def _describe(accumulators: Accumulators, members: Array, node: Record, counts: Array) -> NodeStats:
    """Fill in the node's figures, and `stop` if a limit or purity makes it a leaf."""
    rules = accumulators.rules
    total = accumulators.sums[TOTAL]
    stats = summarise(accumulators, members)
    rows = total[len(counts) + 1]
    for k in range(len(counts)):
        counts[k] = total[k] / accumulators.class_weight[k]
    if rules.impurity == VARIANCE:
        counts[0] = total[1]
        node.mean = stats.mean
        node.squared_error = stats.squared_error
    if stats.pure:
        node.stop = PURE
    elif node.depth >= rules.max_depth:
        node.stop = DEPTH
    elif rows < max(rules.min_split, 2.0 * rules.min_leaf) - CLOSE:
        node.stop = FEW_ROWS
    return stats


@helper
def _write_split(
    problem: Problem, groups: Groups, column: Record, entries: Array, best: Record, node: Record, keys: Array
) -> int:
    """Turn the winning candidate into the node's split. Returns the learned side, or -1."""
    values = problem.values[column.source]
    edges = problem.edges[column.first_edge :]
    node.column = column.source
    node.ordered = column.style in BY_CUTS
    node.n_children = 2
    node.n_keys = 1
    if column.style in ONE_CUT:
        below, above = entries[best.position], entries[best.position + 1]
        low, high = values[row_of(below)], values[row_of(above)]
        if rank_of(above) == MISSING_RANK:
            keys[0].value = np.inf
        elif column.style == THRESHOLD:
            keys[0].value = tidy_cut(low / 2.0 + high / 2.0, low, high, column.step)
        else:
            keys[0].value = edges[rank_of(below)]
        keys[0].branch = 0
        return best.missing_branch
    if column.style == BANDS:
        node.n_children = column.n_levels
        node.n_keys = column.n_levels - 1
        for b in range(node.n_keys):
            keys[b].value, keys[b].branch = edges[b], b
        return rank_of(groups.level[best.missing_branch]) if best.missing_branch >= 0 else -1
    node.n_keys = best.position - (rank_of(groups.level[best.position - 1]) == MISSING_RANK)
    for g in range(node.n_keys):
        keys[g].value, keys[g].branch = values[row_of(groups.level[g])], groups.branch[g]
    if column.style == MULTIWAY:
        has_empty = node.n_keys < column.n_levels
        node.n_children = node.n_keys + has_empty
        node.other = node.n_keys if has_empty else -1
    elif column.style == SUBSETS:  # a category that the node has not seen joins the larger side
        lead = 0.0
        for g in range(node.n_keys):
            lead += groups.position[g] * (2 * groups.branch[g] - 1)
        node.other = lead > CLOSE  # rounding must not decide between equal sides
    else:  # the rest need no keys, which would be thousands at each of thousands of nodes
        for g in range(node.n_keys):
            if keys[g].branch == 0:
                keys[0].value, keys[0].branch = keys[g].value, 0
        node.n_keys = node.other = 1
    return best.missing_branch


@inlined
def _start_node(node: Record, depth: int, share: float) -> None:
    node.column = node.other = -1
    node.first_child = node.n_children = node.first_key = node.n_keys = 0
    node.ordered = node.by_hand = False
    node.mean = node.squared_error = 0.0
    node.stop = SPLIT
    node.depth = depth
    node.share = share
    node.width = 1


@kernel
def grow_subtree(
    problem: Problem,
    first: Task,
    hand_off: int,
    forced_side: int,
    nodes: Array,
    counts: Array,
    keys: Array,
    candidates: Array,
    widest: int,
    scratch: Scratch,
) -> tuple[int, int, list[Task]]:
    """Grow the subtree of `nodes[0]` into `nodes`, `counts` and `keys`; if it has a split, that is kept.

    Returns how many nodes and keys were written, and the tasks left for other calls: those of more than
    `hand_off` entries, and any for which there was no room. No split has more than `widest` branches.
    """
    rules = problem.rules[0]
    columns = problem.columns
    count_by_row, branch, sides, spare = scratch
    sums = np.empty((FIRST_GROUP + widest, counts.shape[1] + 2), np.float64)
    accumulators = Accumulators(
        rules, problem.target, count_by_row, problem.weights, problem.class_weight, problem.xlogx, sums
    )
    sizes = np.empty(widest + 1, np.int64)
    shares = np.empty(widest + 1, np.float64)
    groups = Groups(np.empty(widest, np.int64), np.empty(widest, np.int64), sizes, shares)
    cursors = np.empty(widest + 1, np.uint64)
    n_nodes = 1
    n_keys = nodes[0].n_keys
    stack = [first]
    left_over = [first]  # numba learns a list's type from its first item
    left_over.pop()
    while len(stack) and not problem.cancelled[0]:
        task = stack.pop()
        block, row_counts, start, end, shared_start, shared_end, number = task
        size = end - start + shared_end - shared_start
        if number > 0 and (size > hand_off or n_nodes + widest > len(nodes) or n_keys + widest > len(keys)):
            left_over.append(task)
            continue
        node = nodes[number]
        if rules.weighted:
            _load_row_counts(accumulators, task, start, end, 1.0)
            _load_row_counts(accumulators, task, shared_start, shared_end, node.share)
        members = block[-1, start:end]
        if shared_end > shared_start:
            members = spare[:size]
            merge(task.block[-1, start:end], task.block[-1, shared_start:shared_end], members)
        stats = _describe(accumulators, members, node, counts[number])
        if node.stop != SPLIT and node.column < 0:
            continue
        if shared_end > shared_start:
            block = np.empty((len(block), size), np.int64)
            row_counts = np.empty(size, np.float64)
            for i in range(len(block)):
                merge(task.block[i, start:end], task.block[i, shared_start:shared_end], block[i])
            start, end = 0, size

        side = forced_side
        n_levels = 0
        if node.column < 0:
            chosen = choose_column(accumulators, stats, groups, columns, block, start, end, candidates)
            if chosen < 0 or candidates[chosen].gain < rules.min_gain - 1e-12:
                node.stop = NO_GAIN if chosen < 0 else LOW_GAIN
                continue
            column = columns[chosen]
            entries = block[chosen, start:end]
            best = candidates[chosen]
            if column.style not in ONE_CUT:  # later columns have overwritten its groups
                score_column(accumulators, stats, groups, column.style, entries, 0.0, best)
                for g in range(best.position):
                    groups.position[g] = sums[FIRST_GROUP + g, -1]
            node.first_key = n_keys
            n_levels = column.n_levels if column.style == MULTIWAY else 0
            side = _write_split(problem, groups, column, entries, best, node, keys[n_keys:])
            n_keys += node.n_keys

        node.stop = SPLIT
        node.first_child = n_nodes
        n_children = node.n_children
        members = block[-1, start:end]
        assign_branches(
            accumulators, node, keys, problem.values[node.column], members, side, branch, sizes, shares
        )
        # Children that cannot be split need only their members.
        last_level = node.depth + 1 >= rules.max_depth or size <= 2
        lists = block[len(block) - 1 if last_level else 0 :]
        if n_children == 2 and sizes[2] == 0:
            partition_in_two(lists, start, end, branch, sides, spare)
        else:
            partition(lists, start, end, branch, sizes[: n_children + 1], cursors, spare)
        if rules.weighted:
            for i in range(start, end):
                row_counts[i] = accumulators.row_counts[row_of(block[-1, i])]
        shared_start = end - sizes[n_children]
        for b in range(n_children):
            child = nodes[n_nodes]
            _start_node(child, node.depth + 1, shares[b])
            if sizes[b]:
                stack.append(Task(block, row_counts, start, start + sizes[b], shared_start, end, n_nodes))
            else:
                child.stop = EMPTY
                child.mean = node.mean
                child.width = max(n_levels - node.n_keys, 1)
            start += sizes[b]
            n_nodes += 1
    return n_nodes, n_keys, left_over
