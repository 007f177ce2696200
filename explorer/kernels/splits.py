"""Writing the split that a search has chosen."""

import numpy as np

from explorer.base.arrays import Array
from explorer.kernels.compile import helper
from explorer.kernels.entries import MISSING_RANK, rank_of, row_of
from explorer.kernels.records import (
    BANDS,
    BY_CUTS,
    CLOSE,
    FIRST_GROUP,
    MULTIWAY,
    ONE_CUT,
    SUBSETS,
    THRESHOLD,
    Groups,
    Record,
)
from explorer.kernels.thresholds import tidy_cut


@helper
def write_split(
    edges: Array,
    sums: Array,
    groups: Groups,
    column: Record,
    entries: Array,
    values: Array,
    best: Record,
    node: Record,
    keys: Array,
) -> int:
    """Turn the winning candidate into the node's split. Returns the learned side, or -1.

    `entries` are those that were searched, and `values` is indexed by their rows.
    """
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
            keys[0].value = edges[column.first_edge + rank_of(below)]
        keys[0].branch = 0
        return best.missing_branch
    if column.style == BANDS:
        node.n_children = column.n_levels
        node.n_keys = column.n_levels - 1
        for b in range(node.n_keys):
            keys[b].value, keys[b].branch = edges[column.first_edge + b], b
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
            lead += sums[FIRST_GROUP + g, -1] * (2 * groups.branch[g] - 1)
        node.other = lead > CLOSE  # rounding must not decide between equal sides
    else:  # the rest need no keys, which would be thousands at each of thousands of nodes
        for g in range(node.n_keys):
            if keys[g].branch == 0:
                keys[0].value, keys[0].branch = keys[g].value, 0
        node.n_keys = node.other = 1
    return best.missing_branch
