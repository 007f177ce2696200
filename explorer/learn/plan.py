"""What is learned from the training rows before the first split: bins, class weights, C4.5's constants."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from explorer.base.arrays import Array
from explorer.base.threads import WORTH_A_THREAD, current_job, map_threads
from explorer.data.encode import Dataset
from explorer.data.schema import DAY
from explorer.kernels import entries
from explorer.kernels import records as r
from explorer.kernels.growth import Problem
from explorer.learn.discretize import bin_edges
from explorer.learn.rules import GrowthRules, growth_rules, rules_record
from explorer.settings import Settings

_CATEGORY_STYLES = {"multiway": r.MULTIWAY, "subsets": r.SUBSETS, "one_vs_rest": r.ONE_VS_REST}
_LARGEST_STEPS = {"categorical": 0.0, "numeric": 1.0, "date": float(DAY)}


@dataclass(frozen=True, eq=False)
class Plan:
    """How trees are grown on `rows` of `data`."""

    data: Dataset
    rows: Array
    settings: Settings
    problem: Problem
    bins: dict[int, Array]  # the edges of each discretized column, by its index

    @property
    def rules(self) -> GrowthRules:
        return growth_rules(self.settings.criterion)

    def splits_singly(self, column_index: int) -> bool:
        """Whether the column is split as one category against the rest."""
        return bool(self.problem.columns["style"][column_index] == r.ONE_VS_REST)

    @property
    def ungrouped(self) -> list[int]:
        """The indices of the columns that have too many categories for `subsets`."""
        grouping = self.settings.categories == "subsets"
        return [index for index in range(len(self.data.values)) if grouping and self.splits_singly(index)]

    @property
    def shares_rows(self) -> bool:
        """Whether a row can go down several branches, in fractions."""
        columns = self.data.schema.columns
        return self.settings.missing != "learned" and any(column.has_missing for column in columns)

    def block(self, rows: Array) -> Array:
        """Sorted lists of some of the rows, for the grower to rearrange."""
        return _ranked_by_bin(_sorted_lists(self.data, rows), len(rows), self.data, self.bins)


def make_plan(data: Dataset, rows: Array, settings: Settings) -> tuple[Plan, Array]:
    """The plan, and the block of all its rows."""
    block, n_columns = _sorted_lists(data, rows), len(data.values)
    largest_steps = np.array([_LARGEST_STEPS[column.kind] for column in data.schema.columns])
    columns, numbers = np.zeros(n_columns, r.COLUMN), largest_steps > 0
    columns["source"] = np.arange(n_columns)
    columns["style"] = np.where(numbers, r.THRESHOLD, _CATEGORY_STYLES[settings.categories])
    entries.describe_columns(block, len(rows), data.values, columns, largest_steps)
    columns["n_levels"][numbers] = 0
    if settings.categories == "subsets" and settings.max_grouped is not None:
        columns["style"][~numbers & (columns["n_levels"] > settings.max_grouped)] = r.ONE_VS_REST

    needs_logs = growth_rules(settings.criterion).impurity == r.ENTROPY or settings.discretize in (
        "best_gain",
        "mdl",
    )
    xlogx = _xlogx_table(len(rows).bit_length() if needs_logs else 0)
    bins = {}
    if settings.discretize != "none":
        column_indices = np.flatnonzero(numbers).tolist()

        def learn(column_index: int) -> Array:
            return bin_edges(
                data,
                column_index,
                block[column_index, : len(rows)],
                columns["step"][column_index],
                xlogx,
                settings,
            )

        bins = dict(zip(column_indices, map_threads(learn, column_indices, len(rows)), strict=True))
        n_edges = np.array([len(edges) for edges in bins.values()], dtype=np.int64)
        columns["style"][numbers] = r.BANDS if settings.categories == "multiway" else r.BINNED
        columns["n_levels"][numbers], columns["first_edge"][numbers] = n_edges + 1, n_edges.cumsum() - n_edges
    many_valued = ~np.isin(columns["style"], r.ONE_CUT) & (columns["n_levels"] > 0.3 * len(rows) - r.CLOSE)
    columns["many_valued"] = many_valued & ~many_valued.all()

    class_counts = np.bincount(data.classes[rows], minlength=len(data.schema.classes))
    weights = _class_weights(data, class_counts, settings)
    edges = np.concatenate([np.empty(0), *bins.values()])
    rules = _rules(settings, int(np.count_nonzero(class_counts)))
    problem = Problem(
        rules, columns, edges, data.values, data.target, np.empty(0), weights, xlogx, current_job().cancelled
    )
    return Plan(data, rows, settings, problem, bins), _ranked_by_bin(block, len(rows), data, bins)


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


def _class_weights(data: Dataset, counts: Array, settings: Settings) -> Array:
    """Scaled so that the rows weigh as much in all as they would without."""
    if settings.class_weight is None:
        return np.ones(len(counts))
    if isinstance(settings.class_weight, str):
        weights = 1.0 / np.maximum(counts, 1)
    else:
        given = dict(settings.class_weight)
        weights = np.array([given.get(label, 1.0) for label in data.schema.labels])
    return weights * counts.sum() / (weights @ counts)


@lru_cache(maxsize=4)
def _xlogx_table(bits: int) -> Array:
    whole = np.arange(2**bits, dtype=np.float64)
    return whole * np.log2(np.maximum(whole, 1.0))


def _sorted_lists(data: Dataset, rows: Array) -> Array:
    """Filtering the table's sorted lists is several times as fast as sorting the rows again."""
    member = np.zeros(len(data), np.uint8)
    member[rows] = 1
    block = np.empty((len(data.lists), len(rows) + 1), np.int64)
    batch = 8 * WORTH_A_THREAD // len(data) + 1

    def keep(first: int) -> None:
        lists, kept = data.lists[first : first + batch], block[first : first + batch]
        if len(rows) == len(data):
            kept[:, :-1] = lists
        else:
            entries.keep_rows(lists, member, kept)

    map_threads(keep, range(0, len(block), batch), batch * len(data))
    return block


def _ranked_by_bin(block: Array, size: int, data: Dataset, bins: dict[int, Array]) -> Array:
    map_threads(
        lambda column_index: entries.rank_by_bin(
            block[column_index, :size], data.values[column_index], bins[column_index]
        ),
        bins,
        size,
    )
    return block
