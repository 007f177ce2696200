"""The record layouts and codes that Python and the kernels share."""

from typing import Any, NamedTuple

import numpy as np

from explorer.base.arrays import Array

Record = Any  # one element of a structured array


def _record(**fields: str) -> np.dtype[np.void]:
    return np.dtype(list(fields.items()), align=True)


# A node's children are neighbours and come after it.
NODE = _record(
    column="i4",  # -1 at a leaf
    first_child="i4",
    n_children="i4",
    first_key="i4",
    n_keys="i4",
    other="i4",  # the branch of a category without a key; -1 treats it as missing
    ordered="?",  # whether the keys are cuts rather than categories
    by_hand="?",
    stop="u1",  # why a leaf is one
    parent="i4",
    depth="i4",
    width="i4",  # leaves it counts as: one empty leaf stands for every category absent from its parent
    origin="i4",  # its number in the grown tree
    share="f8",  # the fraction it takes of a row whose value is missing at its parent
    mean="f8",  # regression only
    squared_error="f8",  # regression only
)

# A cut (rows with value <= cut go to this branch) or a category code, in ascending order of value.
KEY = _record(value="f8", branch="i4")

# Why a node is a leaf.
SPLIT, PURE, FEW_ROWS, DEPTH, NO_GAIN, LOW_GAIN, EMPTY, COLLAPSED, PRUNED, BY_HAND = range(10)

# How a column is split. BINNED is one cut among the bin edges; BANDS is a branch for each bin.
THRESHOLD, BINNED, BANDS, MULTIWAY, SUBSETS, ONE_VS_REST = range(6)
ONE_CUT = (THRESHOLD, BINNED)
BRANCH_EACH = (BANDS, MULTIWAY)
BY_CUTS = (THRESHOLD, BINNED, BANDS)

COLUMN = _record(
    source="i4",  # its row in the matrix of values
    style="i4",
    n_levels="i4",  # bins, or categories among the training rows
    first_edge="i4",
    step="f8",  # every training value is a multiple of this; 0 if there is no such step
    many_valued="?",  # left out of C4.5's average gain
    slot="i4",  # its position in `Problem.order`
    min_counted="i8",  # the fewest entries at which a node counts it by value; smaller nodes list it
    # For a few-valued column:
    n_values="i4",  # distinct values in the table, "missing" included; 0 for any other column
    first_level="i8",  # where they start in `Problem.levels`
    first_cell="i8",  # where its cells start in a histogram
)

# Impurities.
GINI, VARIANCE, ENTROPY = range(3)

RULES = _record(
    # These six are described in `GrowthRules`.
    impurity="i4",
    tie="f8",
    by_ratio="?",
    threshold_penalty="?",
    side_share="f8",
    two_large_branches="?",
    max_depth="i4",
    n_classes="i4",  # among the training rows
    learned="?",  # missing values take one side, rather than every side by weight
    weighted="?",  # some row may count for other than 1
    fractional="?",  # or for other than a whole number, so that sums are rounded
    probe="?",  # take the one column's best split, however poor
    min_split="f8",
    min_leaf="f8",
    min_gain="f8",
)

# The best split on one column at one node.
CANDIDATE = _record(
    gain="f8",  # fall in impurity; -1 if the column offers no split
    penalty="f8",  # what C4.5 takes off the gain for having had many cuts to choose from
    competes="?",  # whether it passed C4.5's penalty and average-gain filter
    split_info="f8",
    position="i8",  # of the last entry left of a cut
    missing_branch="i4",  # -1 if no side was learned
)

# What pruning did to a node of the grown tree, and the two figures that it compared.
KEPT, CUT, RAISED = range(3)
DECISION = _record(action="u1", without="f8", within="f8")

# Weights closer than this are equal, as in C4.5.
CLOSE = 1e-6
# A side with less than this share of the weight is lost in the rounding of the other side's sums.
NEGLIGIBLE = 1e-10

# Slots of `Accumulators.sums`. Each holds the weight of every class (for regression, the sum of deviations
# from the node's mean), then the total weight, then the number of rows.
TOTAL, KNOWN, MISSING, LEFT, SPARE, FIRST_GROUP = range(6)


class Problem(NamedTuple):
    """What every subtree of one tree is grown from."""

    rules: Array  # one record
    columns: Array
    order: Array  # the indices of `columns`, by ascending `min_counted`
    edges: Array  # of all binned columns, end to end
    values: Array  # (columns, rows)
    ranks: Array  # as in `Dataset`
    levels: Array  # the distinct values of all few-valued columns, end to end
    level_ranks: Array  # beside them, the rank that an entry gets: its own, its bin's, or that of "missing"
    target: Array
    weights: Array  # survey weights by row; empty if there are none
    class_weight: Array
    xlogx: Array
    cancelled: Array  # one flag, set from another thread


class Accumulators(NamedTuple):
    """What the search for a split reads, and its working memory. Each thread has its own."""

    rules: Record
    target: Array  # by row; regression only
    row_counts: Array  # by row: its frequency times the fraction of it that is in the current node
    weights: Array  # by row: survey weights; empty if there are none
    class_weight: Array
    xlogx: Array  # x * log2(x) for whole x
    sums: Array


class NodeStats(NamedTuple):
    """The node being split."""

    mean: float  # regression only
    squared_error: float  # regression only
    pure: bool  # whether all its rows have the same target
    pair: int  # if at most two classes are present, the code of the later; otherwise -1
    tolerance: float  # falls in weight * impurity that differ by less are tied


class NodeView(NamedTuple):
    """A node's rows, as the search reads them."""

    n_counted: int  # this many of `Problem.order` are in the histogram, and the others have sorted lists
    histogram: Array
    block: Array  # those lists, and then the members
    start: int  # of the node's segment of each
    end: int


class Groups(NamedTuple):
    """By category present at a node."""

    level: Array  # its first entry
    branch: Array
    order: Array  # the categories, sorted by `position`
    position: Array  # along the line on which the categories are ordered
