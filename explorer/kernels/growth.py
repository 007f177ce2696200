"""The growth loop, for every algorithm and both tasks."""

from typing import NamedTuple

import numpy as np

from explorer.base.arrays import Array
from explorer.kernels.choice import choose_column
from explorer.kernels.compile import helper, inlined, kernel
from explorer.kernels.counting import (
    count_rows,
    histogram_size,
    list_cells,
    shift_mean,
    sort_by_counting,
)
from explorer.kernels.division import divide, merge
from explorer.kernels.entries import row_of
from explorer.kernels.impurity import clear, combine, summarise
from explorer.kernels.records import (
    CLOSE,
    DEPTH,
    EMPTY,
    FEW_ROWS,
    LOW_GAIN,
    MULTIWAY,
    NO_GAIN,
    PURE,
    SPLIT,
    TOTAL,
    VARIANCE,
    Accumulators,
    NodeStats,
    NodeView,
    Problem,
    Record,
)
from explorer.kernels.scratch import Scratch
from explorer.kernels.splits import write_split

# Sums that were handed down carry the rounding of an ancestor's. A node whose squared error is this many
# times smaller than that ancestor's counts its rows afresh.
MOST_SHRINKAGE = 256.0


class Task(NamedTuple):
    """A node that is still to be grown.

    Its rows are a segment of `block`, which holds the sorted lists of the last columns in `Problem.order`,
    and then the members. Rows whose value was missing at the parent are in a second segment that its
    siblings share. They are merged in only when its turn comes, so that a 1,000-way split does not copy
    them 1,000 times at once.
    """

    block: Array
    row_counts: Array  # beside the members: frequency times fraction; empty if every one is 1
    histogram: Array  # empty unless its parent has worked it out
    inherited_error: float  # regression only: the squared error of the node that `histogram` started from
    start: int
    end: int
    shared_start: int
    shared_end: int
    node: int


@inlined
def _load_row_counts(accumulators: Accumulators, task: Task, start: int, end: int, share: float) -> None:
    for i in range(start, end):
        accumulators.row_counts[row_of(task.block[-1, i])] = task.row_counts[i] * share


@inlined
def _describe(accumulators: Accumulators, members: Array, node: Record, counts: Array) -> NodeStats:
    """Fill in the node's figures, and `stop` if a limit or purity makes it a leaf."""
    rules = accumulators.rules
    total = accumulators.sums[TOTAL]
    stats = summarise(accumulators, members, node.mean)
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


@inlined
def _start_node(node: Record, parent: Record, share: float) -> None:
    node.column = node.other = -1
    node.first_child = node.n_children = node.first_key = node.n_keys = 0
    node.ordered = node.by_hand = False
    node.mean = parent.mean
    node.squared_error = 0.0
    node.stop = SPLIT
    node.depth = parent.depth + 1
    node.share = share
    node.width = 1


@inlined
def _still_counted(problem: Problem, n_counted: int, size: int) -> int:
    """How many of the columns that its parent counted a node of `size` entries is large enough to count."""
    while n_counted and problem.columns[problem.order[n_counted - 1]].min_counted > size:
        n_counted -= 1
    return n_counted


@helper
def _fill_block(problem: Problem, task: Task, members: Array, cursors: Array, block: Array) -> None:
    """Write a node's own lists: those of columns that it no longer counts, then the ones that it inherits."""
    n_counted = len(problem.columns) + 1 - len(block)
    n_new = len(block) - len(task.block)
    for i in range(n_new):
        sort_by_counting(problem, problem.columns[problem.order[n_counted + i]], members, cursors, block[i])
    for i in range(len(task.block)):
        old = task.block[i]
        merge(old[task.start : task.end], old[task.shared_start : task.shared_end], block[n_new + i])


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
    scratch: Scratch,
) -> tuple[int, int, list[Task]]:
    """Grow the subtree of `nodes[0]` into `nodes`, `counts` and `keys`; if it has a split, that is kept.

    Returns how many nodes and keys were written, and the tasks left for other calls: those of more than
    `hand_off` entries, and any for which there was no room.
    """
    accumulators, cells, groups, _, _, _, spare, sizes, shares, cursors = scratch
    rules = accumulators.rules
    widest = len(groups.level)
    no_histogram = np.empty(0, np.float64)
    n_nodes = 1
    n_keys = nodes[0].n_keys
    stack = [first]
    left_over = [first]  # numba learns a list's type from its first item
    left_over.pop()
    while len(stack) and not problem.cancelled[0]:
        task = stack.pop()
        block, row_counts, histogram, inherited_error, start, end, shared_start, shared_end, number = task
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
            merge(block[-1, start:end], block[-1, shared_start:shared_end], members)
        parent_mean = node.mean
        source, entries = accumulators, members
        if len(histogram) and rules.impurity != VARIANCE:  # one column's cells are fewer, and sum to the same
            n_cells = list_cells(problem, problem.columns[problem.order[0]], histogram, cells)
            source, entries = cells.accumulators, cells.entries[:n_cells]
        stats = _describe(source, entries, node, counts[number])
        forced = node.column >= 0
        if node.stop != SPLIT and not forced:
            continue

        was_counted = len(problem.columns) + 1 - len(block)
        n_counted = _still_counted(problem, was_counted, size)
        if shared_end > shared_start or n_counted < was_counted:
            block = np.empty((len(block) + was_counted - n_counted, size), np.int64)
            row_counts = np.empty(size if rules.weighted else 0, np.float64)
            _fill_block(problem, task, members, cursors, block)
            start, end = 0, size
        if n_counted and (not len(histogram) or inherited_error > MOST_SHRINKAGE * stats.squared_error):
            histogram = np.empty(histogram_size(problem, n_counted), np.float64)
            count_rows(problem, accumulators, stats.mean, members, n_counted, histogram)
            inherited_error = stats.squared_error
        elif n_counted and rules.impurity == VARIANCE:
            shift_mean(histogram, stats.mean - parent_mean)
        rows = NodeView(n_counted, histogram, block, start, end)

        side = forced_side
        n_levels = 0
        position = -1
        if not forced:
            chosen = choose_column(problem, accumulators, stats, groups, cells, rows, candidates)
            if chosen < 0 or candidates[chosen].gain < rules.min_gain - 1e-12:
                node.stop = NO_GAIN if chosen < 0 else LOW_GAIN
                continue
            column = problem.columns[chosen]
            node.first_key = n_keys
            if column.slot < n_counted:
                entries, values = cells.entries, cells.values
            else:
                entries, values = block[column.slot - n_counted, start:end], problem.values[column.source]
            side = write_split(
                problem.edges,
                accumulators.sums,
                groups,
                column,
                entries,
                values,
                candidates[chosen],
                node,
                keys[n_keys:],
            )
            position = candidates[chosen].position
            n_keys += node.n_keys
            n_levels = column.n_levels if column.style == MULTIWAY else 0
        else:
            column = problem.columns[node.column]

        node.stop = SPLIT
        node.first_child = n_nodes
        members = block[-1, start:end]
        last_level = node.depth + 1 >= rules.max_depth or size <= 2
        divide(problem, scratch, rows, node, keys, column, side, position, last_level, row_counts)

        smaller = int(sizes[1] < sizes[0])
        of_larger = of_smaller = no_histogram
        if n_counted and node.n_children == 2 and not rules.fractional and not last_level:
            # Only the smaller child is counted; the larger one has the rest of its parent's histogram.
            members = members[sizes[0] :] if smaller else members[: sizes[0]]
            of_larger = histogram[: histogram_size(problem, n_counted)]
            of_smaller = np.empty(len(of_larger), np.float64)
            count_rows(problem, accumulators, stats.mean, members, n_counted, of_smaller)
            combine(of_larger, of_larger, -1.0, of_smaller)
            if len(of_smaller) > len(members) * n_counted:  # thousands could wait along a lopsided chain
                of_smaller = no_histogram

        shared_start = end - sizes[node.n_children]
        for b in range(node.n_children):
            child = nodes[n_nodes]
            _start_node(child, node, shares[b])
            clear(counts[n_nodes])
            if sizes[b]:
                histogram = of_smaller if b == smaller else of_larger
                error = stats.squared_error if b == smaller else inherited_error
                own_end = start + sizes[b]
                stack.append(
                    Task(block, row_counts, histogram, error, start, own_end, shared_start, end, n_nodes)
                )
            else:
                child.stop = EMPTY
                child.width = max(n_levels - node.n_keys, 1)
            start += sizes[b]
            n_nodes += 1
    return n_nodes, n_keys, left_over
