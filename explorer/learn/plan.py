"""What is learned from the training rows before the first split: bins, class weights, C4.5's constants."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from explorer.base.arrays import Array
from explorer.base.errors import InputError
from explorer.base.threads import current_job, map_threads
from explorer.data.dataset import Dataset
from explorer.data.schema import DAY
from explorer.kernels import records as r
from explorer.kernels.entries import count_classes
from explorer.kernels.ranks import describe_columns
from explorer.kernels.records import Problem
from explorer.learn.blocks import (
    NodeRows,
    lay_out,
    level_ranks,
    make_block,
    merged_rows,
    ranked_by_bin,
    sorted_entries,
)
from explorer.learn.discretize import Discretizer
from explorer.learn.rules import GrowthRules, growth_rules, rules_record
from explorer.settings import Settings
from explorer.tree.recount import recounted, with_real_rows
from explorer.tree.tree import Tree

# C4.5 leaves a column with this many categories for each row out of its average gain.
MANY_VALUED = 0.3

_CATEGORY_STYLES = {"multiway": r.MULTIWAY, "subsets": r.SUBSETS, "one_vs_rest": r.ONE_VS_REST}
_LARGEST_STEPS = {"categorical": 0.0, "numeric": 1.0, "date": float(DAY)}


@dataclass(frozen=True, eq=False)
class Plan:
    """How trees are grown on `rows` of `data`."""

    data: Dataset
    rows: Array  # ascending; none has a frequency or weight of 0
    settings: Settings
    problem: Problem
    bins: dict[int, Array]  # the edges of each discretized column, by its index

    @property
    def rules(self) -> GrowthRules:
        return growth_rules(self.settings.criterion)

    @property
    def n_rows(self) -> int:
        """Real rows."""
        return self.data.count(self.rows)

    @cached_property
    def has_class(self) -> Array:
        """By class code. The schema also lists the classes that only test rows have."""
        return np.bincount(self.data.classes[self.rows], minlength=len(self.data.schema.classes)) > 0

    @property
    def weights(self) -> Array | None:
        """Survey weights by row, scaled so that the training rows weigh `n_rows`."""
        return self.problem.weights if len(self.problem.weights) else None

    def row_weights(self, rows: Array, fractions: Array | None = None) -> Array:
        """What each of `rows`, or the given fraction of it, weighs before class weights."""
        counts = self.data.row_counts(rows, fractions)
        return counts if self.weights is None else counts * self.weights[rows]

    def with_real_rows(self, tree: Tree, rows: Array, fractions: Array | None = None) -> Tree:
        """The kernels count survey weights alone. This adds the real rows to their tree of `rows`."""
        if self.weights is None:
            return tree
        frequency = np.zeros(len(self.data))
        frequency[rows] = self.data.row_counts(rows, fractions)
        return with_real_rows(tree, self.data.values, self.data.target, rows, frequency, self.weights)

    def recounted(self, tree: Tree) -> Tree:
        data = self.data
        return recounted(tree, data.values, data.target, self.rows, data.frequency, self.weights)

    def splits_singly(self, column_index: int) -> bool:
        """Whether the column is split as one category against the rest."""
        return bool(self.problem.columns["style"][column_index] == r.ONE_VS_REST)

    @property
    def ungrouped(self) -> list[int]:
        """The indices of the columns that have too many categories for `subsets`."""
        grouping = self.settings.categories == "subsets"
        return [index for index in range(len(self.data.values)) if grouping and self.splits_singly(index)]

    def shares_rows(self, nodes: Array) -> bool:
        """Whether a row can go down several branches, in fractions, in a tree that has these nodes.

        A split that was made by hand on other rows may lack a category, which then counts as missing.
        """
        if self.settings.missing == "learned":
            return False
        schema = self.data.schema
        closed = np.flatnonzero((nodes["n_keys"] > 0) & ~nodes["ordered"] & (nodes["other"] < 0))
        n_labels = schema.n_labels[nodes["column"][closed]]
        return schema.has_missing or bool((nodes["n_keys"][closed] < n_labels).any())

    def block(self, rows: Array) -> Array:
        """`NodeRows.block` for some of the rows."""
        return ranked_by_bin(make_block(self.data, rows), self.data, self.bins)


def make_plan(data: Dataset, rows: Array, settings: Settings) -> tuple[Plan, NodeRows]:
    """The plan, and all its rows, to grow from."""
    rows = data.taking_part(rows)
    if len(rows) == 0:
        raise InputError("Every row to learn from has a frequency or weight of 0. Use more rows.")
    merged = merged_rows(data, rows) if settings.discretize == "none" else None  # bins read every row
    start = merged or NodeRows(make_block(data, rows))
    block = start.block
    columns = _columns(data, block, settings)
    weights = data.scaled_weights(rows)
    needs_logs = growth_rules(settings.criterion).impurity == r.ENTROPY or settings.discretize in (
        "best_gain",
        "mdl",
    )
    xlogx = _xlogx_table(len(rows).bit_length() if needs_logs else 0)
    bins = {}
    if settings.discretize != "none":
        bins = _learn_bins(Discretizer(data, weights, xlogx, settings), block, columns)
    crowded = columns["n_levels"] > MANY_VALUED * data.count(rows) - r.CLOSE
    many_valued = crowded & ~np.isin(columns["style"], r.ONE_CUT)
    columns["many_valued"] = many_valued & ~many_valued.all()

    class_counts = _class_counts(data, start, weights)
    problem = Problem(
        rules=_rules(settings, int(np.count_nonzero(class_counts))),
        columns=columns,
        edges=np.concatenate([np.empty(0), *bins.values()]),
        order=columns["slot"].argsort(),
        values=data.values,
        ranks=data.ranks,
        levels=np.concatenate(data.levels),
        level_ranks=level_ranks(data, bins),
        target=data.target,
        weights=np.empty(0) if weights is None else weights,
        class_weight=_class_weights(data, class_counts, settings),
        xlogx=xlogx,
        cancelled=current_job().cancelled,
    )
    return Plan(data, rows, settings, problem, bins), replace(start, block=ranked_by_bin(block, data, bins))


def _columns(data: Dataset, block: Array, settings: Settings) -> Array:
    """A `COLUMN` record for each, before any discretization. Ordered labels are split as their codes."""
    kinds = ["numeric" if column.ordered else column.kind for column in data.schema.columns]
    largest_steps = np.array([_LARGEST_STEPS[kind] for kind in kinds])
    numbers = largest_steps > 0
    columns = np.zeros(len(kinds), r.COLUMN)
    columns["source"] = np.arange(len(kinds))
    columns["style"] = np.where(numbers, r.THRESHOLD, _CATEGORY_STYLES[settings.categories])
    columns["step"] = largest_steps
    lay_out(data, columns)
    describe_columns(columns, numbers, block, data.values, data.ranks, np.concatenate(data.levels))
    if settings.categories == "subsets" and settings.max_grouped is not None:
        columns["style"][~numbers & (columns["n_levels"] > settings.max_grouped)] = r.ONE_VS_REST
    return columns


def _learn_bins(discretizer: Discretizer, block: Array, columns: Array) -> dict[int, Array]:
    """The edges of each column that has thresholds. Its record in `columns` is changed to use them."""
    numbers = np.flatnonzero(columns["style"] == r.THRESHOLD).tolist()

    def edges_of(column_index: int) -> Array:
        entries = sorted_entries(discretizer.data, columns, block, column_index)
        return discretizer.edges(column_index, entries, columns["step"][column_index])

    edges = map_threads(edges_of, numbers, block.shape[1])
    n_edges = np.array([len(own) for own in edges], dtype=np.int64)
    columns["style"][numbers] = r.BANDS if discretizer.settings.categories == "multiway" else r.BINNED
    columns["n_levels"][numbers] = n_edges + 1
    columns["first_edge"][numbers] = n_edges.cumsum() - n_edges
    return dict(zip(numbers, edges, strict=True))


def _rules(settings: Settings, n_classes: int) -> Array:
    record = rules_record(growth_rules(settings.criterion))
    record["n_classes"] = n_classes
    record["max_depth"] = 2**30 if settings.max_depth is None else settings.max_depth
    record["learned"] = settings.missing == "learned"
    record["weighted"] = settings.class_weight is not None
    record["min_split"] = settings.min_samples_split
    record["min_leaf"] = settings.min_samples_leaf
    record["min_gain"] = settings.min_gain or 0.0
    return record


def _class_counts(data: Dataset, start: NodeRows, weights: Array | None) -> Array:
    """Under frequencies and survey weights."""
    if data.row_weights is None and start.fractions is None:
        counts = np.zeros(len(data.schema.classes) or 1, np.int64)
        count_classes(start.block[-1, :-1], counts)
        return counts
    rows = start.rows
    amounts = data.row_counts(rows, start.fractions if weights is None else weights[rows])
    return np.bincount(data.classes[rows], amounts, len(data.schema.classes))


def _class_weights(data: Dataset, counts: Array, settings: Settings) -> Array:
    """Scaled so that the rows weigh as much in all as they would without."""
    if settings.class_weight is None:
        return np.ones(len(counts))
    if isinstance(settings.class_weight, str):
        weights = 1.0 / np.where(counts > 0, counts, 1.0)
    else:
        given = dict(settings.class_weight)
        weights = np.array([given.get(label, 1.0) for label in data.schema.labels])
    return weights * counts.sum() / (weights @ counts)


@lru_cache(maxsize=4)
def _xlogx_table(bits: int) -> Array:
    whole = np.arange(2**bits, dtype=np.float64)
    return whole * np.log2(np.maximum(whole, 1.0))
