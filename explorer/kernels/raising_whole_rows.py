"""Pessimistic pruning of a tree that shares no row and has no empty branch.

It decides as `raising` does, but follows only the rows that raising would move. `raising` sends every row
down again after each raise, which along a chain of a thousand lopsided splits takes minutes.

Each node has a linked list of rows. A leaf lists its own. An inner node lists those of its lighter children,
each with the leaf that it last reached when sent down the heaviest child instead.
"""

from typing import NamedTuple

import numpy as np

from explorer.base.arrays import Array
from explorer.kernels.compile import helper, inlined, kernel
from explorer.kernels.raising import Draft, as_leaf, child_of, judge, make_leaf, weigh_children
from explorer.kernels.records import CUT, RAISED

_BATCH = 256

ITEM = np.dtype([("row", "i4"), ("reached", "i4"), ("next", "i8")], align=True)
STATE = np.dtype(
    [
        ("first", "i8"),  # of its list; -1 ends a list
        ("heaviest", "i4"),  # the child that its list leaves out; -1 at a leaf, or before the list is made
        ("removed", "?"),
        ("changed", "?"),  # whether it has gained rows since it was judged
        ("touched", "?"),  # by the current trial
    ],
    align=True,
)


class RowLists(NamedTuple):
    states: Array  # by node
    items: Array
    n_items: Array  # one number; beyond `len(items)` it means that room ran out
    weights: Array  # by row
    # Working memory, by node.
    pending: Array
    trial_counts: Array


@inlined
def _push(lists: RowLists, number: int, row: int, reached: int) -> None:
    at = lists.n_items[0]
    lists.n_items[0] += 1
    if at < len(lists.items):
        item = lists.items[at]
        item.row = row
        item.reached = reached
        item.next = lists.states[number].first
        lists.states[number].first = at


@helper
def _list_lighter_rows(draft: Draft, lists: RowLists, number: int, heaviest: int) -> None:
    """A child's rows are those in the lists along its own line of heaviest children."""
    node = draft.nodes[number]
    lists.states[number].first = -1
    lists.states[number].heaviest = heaviest
    for child in range(node.first_child, node.first_child + node.n_children):
        below = -1 if child == heaviest else child
        while below >= 0:
            at = lists.states[below].first
            while at >= 0:
                _push(lists, number, lists.items[at].row, heaviest)
                at = lists.items[at].next
            below = lists.states[below].heaviest


@helper
def _send_down(draft: Draft, lists: RowLists, number: int) -> None:
    """Bring up to date the leaf that each of a node's listed rows reaches.

    A batch of rows goes down together, a level at a time, so that their waits for memory overlap.
    """
    moving = lists.pending
    at = lists.states[number].first
    while at >= 0:
        n_moving = 0
        while at >= 0 and n_moving < min(_BATCH, len(moving)):
            item = lists.items[at]
            while lists.states[item.reached].removed:
                item.reached = draft.nodes[item.reached].parent
            moving[n_moving] = at
            n_moving += draft.nodes[item.reached].column >= 0
            at = item.next
        while n_moving:
            n_kept = 0
            for i in range(n_moving):
                item = lists.items[moving[i]]
                item.reached = child_of(draft, draft.nodes[item.reached], item.row)
                moving[n_kept] = moving[i]
                n_kept += draft.nodes[item.reached].column >= 0
            n_moving = n_kept


@helper
def _rise_in_errors(draft: Draft, lists: RowLists, number: int, estimates: Array) -> float:
    """What a node's listed rows would add to the estimated errors of its heaviest child's leaves."""
    _send_down(draft, lists, number)
    n_touched = 0
    at = lists.states[number].first
    while at >= 0:
        item = lists.items[at]
        leaf = item.reached
        if not lists.states[leaf].touched:
            lists.states[leaf].touched = True
            lists.pending[n_touched] = leaf
            n_touched += 1
            for k in range(draft.counts.shape[1]):
                lists.trial_counts[leaf, k] = draft.counts[leaf, k]
        lists.trial_counts[leaf, draft.classes[item.row]] += lists.weights[item.row]
        at = item.next
    rise = 0.0
    for leaf in lists.pending[:n_touched]:
        rise += as_leaf(draft, lists.trial_counts[leaf])[1] - estimates[leaf]
        lists.states[leaf].touched = False
    return rise


@helper
def _remove_below(draft: Draft, lists: RowLists, number: int, spared: int) -> None:
    """Mark a node's descendants as removed, except those below its child `spared`."""
    lists.pending[0] = number
    n_pending = 1
    while n_pending:
        n_pending -= 1
        node = draft.nodes[lists.pending[n_pending]]
        for child in range(node.first_child, node.first_child + node.n_children):
            lists.states[child].removed = True
            if child != spared:
                lists.pending[n_pending] = child
                n_pending += 1


@helper
def _cut(draft: Draft, lists: RowLists, number: int) -> None:
    """Make a node a leaf, whose list joins those along its line of heaviest children."""
    state = lists.states[number]
    below = number
    joined = -1
    while below >= 0:
        at = lists.states[below].first
        while at >= 0 and joined >= 0 and lists.items[at].next >= 0:
            at = lists.items[at].next
        if at >= 0:
            if joined >= 0:
                lists.items[at].next = joined
            joined = lists.states[below].first
        below = lists.states[below].heaviest
    state.first = joined
    state.heaviest = -1
    _remove_below(draft, lists, number, -1)
    make_leaf(draft.nodes[number])


@helper
def _raise(draft: Draft, lists: RowLists, number: int) -> None:
    """Put a node's heaviest child in its place, and add the listed rows to the nodes that they reach."""
    nodes = draft.nodes
    heaviest = lists.states[number].heaviest
    at = lists.states[number].first
    _remove_below(draft, lists, number, heaviest)
    parent, share = nodes[number].parent, nodes[number].share
    nodes[number] = nodes[heaviest]
    nodes[number].parent, nodes[number].share = parent, share
    lists.states[number].first = lists.states[heaviest].first
    lists.states[number].heaviest = lists.states[heaviest].heaviest
    for child in range(nodes[number].first_child, nodes[number].first_child + nodes[number].n_children):
        nodes[child].parent = number
    while at >= 0:
        row = lists.items[at].row
        below = lists.items[at].reached
        _push(lists, below, row, below)
        while below != number:
            draft.counts[below, draft.classes[row]] += lists.weights[row]
            lists.states[below].changed = True
            above = nodes[below].parent
            if below != lists.states[above].heaviest:
                _push(lists, above, row, lists.states[above].heaviest)
            below = above
        at = lists.items[at].next


@kernel
def prune_whole_rows(
    draft: Draft,
    lists: RowLists,
    leaves: Array,
    raising: bool,
    protected: Array,
    estimates: Array,
    decisions: Array,
) -> bool:
    """As `prune_pessimistically`, given the leaf of each row."""
    for state in lists.states:
        state.first = state.heaviest = -1
        state.removed = state.touched = False
        state.changed = True
    for row in range(len(leaves)):
        _push(lists, leaves[row], row, leaves[row])
    visits = [0]
    while len(visits) and lists.n_items[0] <= len(lists.items) and not draft.cancelled[0]:
        number = visits.pop()
        if number >= 0:
            node = draft.nodes[number]
            lists.states[number].changed = False
            estimates[number] = as_leaf(draft, draft.counts[number])[1]
            if node.column >= 0:
                visits.append(~number)  # back here once the children are done
            for child in range(node.first_child, node.first_child + node.n_children):
                if lists.states[child].changed:
                    visits.append(child)
            continue
        number = ~number
        node = draft.nodes[number]
        leaf_errors = raised = estimates[number]
        estimates[number], heaviest = weigh_children(draft, node, estimates)
        if protected[node.origin]:  # so are its ancestors, so nothing needs its list
            continue
        if heaviest != lists.states[number].heaviest:
            _list_lighter_rows(draft, lists, number, heaviest)
        if raising and draft.nodes[heaviest].column >= 0:
            raised = estimates[heaviest] + _rise_in_errors(draft, lists, number, estimates)
        action = judge(decisions[node.origin], leaf_errors, estimates[number], raised)
        if action == CUT:
            estimates[number] = leaf_errors
            _cut(draft, lists, number)
        elif action == RAISED:
            _raise(draft, lists, number)
            visits.append(number)
    return lists.n_items[0] <= len(lists.items)
