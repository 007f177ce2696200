"""C4.5's pessimistic pruning, with subtree raising."""

import math
from typing import NamedTuple

import numpy as np

from explorer.base.arrays import Array
from explorer.kernels.compile import helper, inlined, kernel
from explorer.kernels.records import CLOSE, CUT, EMPTY, KEPT, PRUNED, RAISED, Record
from explorer.kernels.routing import branch_of

# The simpler of two trees wins unless it is expected to make this many more errors.
ALLOWANCE = 0.1
LOPSIDED = 0.9  # the heaviest child's share of the weight

Visit = tuple[int, Array, Array]  # a node, its rows, and what each weighs there


class Draft(NamedTuple):
    """A tree being rebuilt, with room to spare, and the rows it was grown on."""

    nodes: Array
    counts: Array
    keys: Array
    used: Array  # nodes, keys
    values: Array
    classes: Array
    class_weight: Array
    severities: Array  # (predictions, actual classes): how much of an error each is; empty without costs
    slots: Array  # scratch, one for each category code; all 0 between uses
    fractional: bool
    shares_rows: bool  # fractional, and some value is missing
    confidence: float
    z: float
    cancelled: Array  # one flag, set from another thread


@kernel
def estimated_errors(weight: float, errors: float, confidence: float, z: float) -> float:
    """The upper confidence limit on the errors of a leaf; `z` is the normal quantile of 1 - confidence."""
    if weight < CLOSE:
        return 0.0
    observed = max(errors, 1.0)
    limit = max(weight, observed)
    if observed + 0.5 < weight:
        rate = (observed + 0.5) / weight
        spread = z * math.sqrt(rate * (1.0 - rate) / weight + z * z / (4.0 * weight * weight))
        limit = weight * (rate + z * z / (2.0 * weight) + spread) / (1.0 + z * z / weight)
    if errors >= 1.0:
        return limit
    return (1.0 - errors) * weight * (1.0 - confidence ** (1.0 / weight)) + errors * limit


@helper
def as_leaf(draft: Draft, counts: Array) -> tuple[float, float]:
    """The weight of a node with these counts, and its estimated errors if it were a leaf."""
    weight = largest = 0.0
    for k in range(len(counts)):
        weight += counts[k] * draft.class_weight[k]
        largest = max(largest, counts[k] * draft.class_weight[k])
    errors = weight if len(draft.severities) else weight - largest
    for said in range(len(draft.severities)):
        cost = 0.0
        for k in range(len(counts)):
            cost += counts[k] * draft.class_weight[k] * draft.severities[said, k]
        errors = min(errors, cost)
    return weight, estimated_errors(weight, errors, draft.confidence, draft.z)


@helper
def weigh_children(draft: Draft, node: Record, estimates: Array) -> tuple[float, int]:
    """The children's summed `estimates`, and the heaviest child; as in C4.5, the last of equals."""
    errors = most = 0.0
    heaviest = 0
    for child in range(node.first_child, node.first_child + node.n_children):
        errors += estimates[child]
        weight = as_leaf(draft, draft.counts[child])[0]
        if weight > most - CLOSE:
            heaviest = child
            most = weight
    return errors, heaviest


@inlined
def judge(decision: Record, leaf_errors: float, kept: float, raised: float) -> int:
    """Choose by the estimated errors of a leaf, of the subtree as it is, and of its heaviest child raised."""
    decision.without = leaf_errors
    decision.within = kept
    decision.action = KEPT
    if leaf_errors < min(kept, raised) + ALLOWANCE + CLOSE:
        decision.action = CUT
    elif raised < kept + ALLOWANCE + CLOSE:
        decision.action = RAISED
        decision.without = raised
    return decision.action


@inlined
def make_leaf(node: Record) -> None:
    node.column = node.other = -1
    node.n_children = node.n_keys = 0
    node.stop = PRUNED


@helper
def _copy_children(draft: Draft, number: int, rows: Array) -> None:
    """Give a node children of its own, and a new leaf for each category that fills an empty branch."""
    nodes, keys, slots = draft.nodes, draft.keys, draft.slots
    node = nodes[number]
    old, first = node.first_child, draft.used[0]
    filled = 0
    if node.other >= 0 and nodes[old + node.other].stop == EMPTY:
        for row in rows:
            value = draft.values[node.column, row]
            if branch_of(node, keys, value) == node.other and slots[int(value)] == 0:
                slots[int(value)] = -1
                filled += 1
    if filled == 0:
        for b in range(node.n_children):
            nodes[first + b] = nodes[old + b]
    else:
        for i in range(node.first_key, node.first_key + node.n_keys):
            slots[int(keys[i].value)] = old + keys[i].branch
        empty = old + node.other
        node.first_key = draft.used[1]
        b = 0
        for code in range(len(slots)):
            if slots[code] != 0:
                nodes[first + b] = nodes[slots[code] if slots[code] > 0 else empty]
                if slots[code] < 0:
                    nodes[first + b].stop = PRUNED
                    nodes[first + b].width = 1
                keys[node.first_key + b].value, keys[node.first_key + b].branch = code, b
                slots[code] = 0
                b += 1
        nodes[first + b] = nodes[empty]
        nodes[first + b].width -= filled
        still_empty = nodes[first + b].width > 0
        node.n_keys = b
        node.n_children = b + still_empty
        node.other = b if still_empty else -1
        draft.used[1] += b
    node.first_child = first
    draft.used[0] += node.n_children


@kernel
def _spread(draft: Draft, number: int, rows: Array, weights: Array, visits: list[Visit]) -> None:
    """Pass rows to a node's children, whose counts and shares then follow from them."""
    node = draft.nodes[number]
    n_children = node.n_children
    values = draft.values[node.column]
    branches = np.empty(len(rows), np.int64)
    ends = np.empty(n_children + 1, np.int64)
    known = np.empty(n_children + 1, np.float64)
    for b in range(n_children + 1):
        ends[b] = 0
        known[b] = 0.0
    total = 0.0
    for i in range(len(rows)):
        b = branches[i] = branch_of(node, draft.keys, values[rows[i]])
        ends[b] += 1  # missing values are branch -1, and so are counted last
        known[b] += weights[i]
        total += weights[i] if b >= 0 else 0.0
    size = 0
    for b in range(n_children):
        child = draft.nodes[node.first_child + b]
        child.share = known[b] / total if draft.fractional and total > 0.0 else child.share
        n_rows = ends[b] + (ends[n_children] if child.share > 0.0 else 0)
        ends[b] = size  # from here on, where the child's next row goes
        size += n_rows
    child_rows, child_weights = np.empty(size, np.int64), np.empty(size, np.float64)
    for i in range(len(rows)):
        for b in range(max(branches[i], 0), branches[i] + 1 if branches[i] >= 0 else n_children):
            share = 1.0 if branches[i] >= 0 else draft.nodes[node.first_child + b].share
            if share > 0.0:
                child_rows[ends[b]], child_weights[ends[b]] = rows[i], weights[i] * share
                ends[b] += 1
    start = 0
    for b in range(n_children):
        child = draft.nodes[node.first_child + b]
        counts = draft.counts[node.first_child + b]
        for k in range(len(counts)):
            counts[k] = 0.0
        for i in range(start, ends[b]):
            counts[draft.classes[child_rows[i]]] += child_weights[i]
        if child.stop == EMPTY and ends[b] > start:
            child.stop = PRUNED
        visits.append((node.first_child + b, child_rows[start : ends[b]], child_weights[start : ends[b]]))
        start = ends[b]


@helper
def _add_rows(draft: Draft, node: Record, heaviest: int, rows: Array, weights: Array, sign: float) -> float:
    """Add the rows of a node's other children to the leaves under `heaviest`, or take them away again.

    Returns the rise in estimated errors, or NaN if a row would need a leaf of its own.
    """
    rise = 0.0
    for i in range(len(rows)):
        if child_of(draft, node, rows[i]) == heaviest:
            continue
        at = heaviest
        while draft.nodes[at].column >= 0:
            at = child_of(draft, draft.nodes[at], rows[i])
        rise -= as_leaf(draft, draft.counts[at])[1]
        count = draft.counts[at, draft.classes[rows[i]]] + sign * weights[i]
        draft.counts[at, draft.classes[rows[i]]] = (
            count if count > CLOSE * weights[i] else 0.0
        )  # no rounding dust
        rise += math.nan if draft.nodes[at].stop == EMPTY else as_leaf(draft, draft.counts[at])[1]
    return rise


@inlined
def child_of(draft: Draft, node: Record, row: int) -> int:
    """Where no row is shared, one child takes the missing values."""
    b = branch_of(node, draft.keys, draft.values[node.column, row])
    if b < 0:
        b = 0
        while b + 1 < node.n_children and draft.nodes[node.first_child + b].share < 1.0:
            b += 1
    return node.first_child + b


@kernel
def prune_pessimistically(
    draft: Draft,
    rows: Array,
    weights: Array,
    raising: bool,
    protected: Array,
    estimates: Array,
    decisions: Array,
) -> bool:
    """Prune the draft bottom-up. `protected` and `decisions` go by origin. False if it ran out of room."""
    nodes = draft.nodes
    used = draft.used
    widest = len(draft.slots) + 1
    visits = [(0, rows, weights)]
    while len(visits) and not draft.cancelled[0]:
        number, rows, weights = visits.pop()
        if number >= 0:
            estimates[number] = as_leaf(draft, draft.counts[number])[1]
            if nodes[number].column >= 0:
                visits.append((~number, rows, weights))  # back here once the children are done
                _spread(draft, number, rows, weights, visits)
            continue
        number = ~number
        node = nodes[number]
        leaf_errors = raised = estimates[number]
        kept, heaviest = weigh_children(draft, node, estimates)
        estimates[number] = kept
        if protected[node.origin]:
            continue

        copy, n_keys = used[0], used[1]
        may_raise = raising and nodes[heaviest].column >= 0
        lopsided = (
            as_leaf(draft, draft.counts[heaviest])[0] > LOPSIDED * as_leaf(draft, draft.counts[number])[0]
        )
        # At a lopsided split, the few rows that would move mostly show that raising cannot win.
        if may_raise and lopsided and not draft.shares_rows:
            raised = estimates[heaviest] + _add_rows(draft, node, heaviest, rows, weights, 1.0)
            _add_rows(draft, node, heaviest, rows, weights, -1.0)
            may_raise = not raised > kept + ALLOWANCE + 2 * CLOSE
        # Try the heaviest child's tests on all these rows, in a copy that is dropped unless it wins.
        if may_raise:
            nodes[copy] = nodes[heaviest]
            used[0] += 1
            raised = 0.0
            trial = [(copy, rows, weights)]
            while len(trial):
                at, trial_rows, trial_weights = trial.pop()
                if nodes[at].column < 0:
                    raised += as_leaf(draft, draft.counts[at])[1]
                    continue
                if max(used[0] - len(nodes), used[1] - len(draft.keys)) + widest + nodes[at].n_children >= 0:
                    return False
                _copy_children(draft, at, trial_rows)
                _spread(draft, at, trial_rows, trial_weights, trial)

        action = judge(decisions[node.origin], leaf_errors, kept, raised)
        if action == RAISED:
            nodes[copy].share = node.share
            nodes[number] = nodes[copy]
            visits.append((number, rows, weights))
            continue
        if action == CUT:
            estimates[number] = leaf_errors
            make_leaf(node)
        used[0], used[1] = copy, n_keys
    return True
