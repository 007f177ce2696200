"""One search, which gives the best tree found at every size."""

from dataclasses import dataclass

import numpy as np

from explorer.base.arrays import Array
from explorer.base.threads import current_job, map_threads
from explorer.kernels.sizes import search as kernels
from explorer.learn.lookahead.sample import Binned
from explorer.tree.builder import TreeBuilder

MOST_LEAVES = 16
MOST_DEPTH = 10
COSTLY = 1_000  # from this many columns times classes, every search is a quick one


@dataclass(frozen=True)
class Breadth:
    """Many cuts of the root are screened with greedy trees below them; the best get a wider search."""

    n_screened: int
    n_finalists: int
    widths: tuple[int, ...]  # the cuts tried at each depth below a finalist; deeper down, one
    n_zones: int = 4  # see `kernels.Effort`
    min_gap: float = 0.08
    patience: float = 0.5  # a branch must be able to save this much of what the last leaves save


THOROUGH = Breadth(48, 6, (6, 3, 2))
QUICK = Breadth(16, 2, (2, 2))


@dataclass(frozen=True, eq=False)
class Found:
    """The best trees of a sample."""

    binned: Binned
    losses: Array  # by number of leaves, from 0; infinite where no tree was found
    trees: Array  # beside `losses`, as the kernels write them

    def best_size(self, max_leaves: int) -> int:
        """The smallest of those with the least loss."""
        losses = self.losses[: max_leaves + 1]
        noise = 1e-9 * abs(losses[1])  # rounding can leave a pure node's loss just below 0
        return int(np.argmax(losses <= losses.min() + noise))

    def write(self, size: int, builder: TreeBuilder, root: int) -> None:
        waiting = [(root, np.arange(len(self.binned.rows)))]
        for cut in self.trees[size, : 2 * size - 1]:
            node, positions = waiting.pop()
            if cut[0] >= 0:
                left, right = builder.split(node, self.binned.split_of(cut, positions))
                goes_left = self.binned.goes_left(cut, positions)
                waiting += [(right, positions[~goes_left]), (left, positions[goes_left])]


def search(binned: Binned, depth: int, breadth: Breadth, report: bool = False) -> Found:
    """For the rows of a node at `depth`. With `report`, it is the current job's progress."""
    sample = binned.sample
    if len(sample.bins) * sample.n_sums >= COSTLY:
        breadth = QUICK
    effort = _effort(binned, depth, breadth)
    cuts = np.zeros((breadth.n_screened, 3), np.int64)
    rows = np.arange(len(binned.rows), dtype=np.uint32)
    n_cuts = kernels.first_cuts(sample, effort, kernels.make_scratch(sample, effort), rows, cuts)
    greedy = _below_cut(binned, effort, cuts[0])
    last_leaves_save = greedy.losses[greedy.best_size(MOST_LEAVES - 4)] - greedy.losses.min()
    effort = effort._replace(leaf_price=breadth.patience * float(last_leaves_save) / 4)
    cells = sample.bins.size * 10
    screened = [greedy, *map_threads(lambda cut: _below_cut(binned, effort, cut), cuts[1:n_cuts], cells)]

    widths = effort.widths.copy()
    widths[1 : len(breadth.widths) + 1] = breadth.widths[: len(widths) - 1]
    wide = effort._replace(widths=widths)
    best_small = min(screened, key=lambda found: found.losses[found.best_size(4)].round(7))
    promising = cuts[[0, *_most_promising(screened, breadth.n_finalists)]]
    finalists = _distinct([*promising, *_recut(best_small, best_small.best_size(4))])
    results = screened + map_threads(lambda cut: _below_cut(binned, wide, cut), finalists, cells, report)
    losses = np.array([result.losses for result in results])
    # The first wins a tie, so a split is passed over only for a better tree.
    winners = np.argmax(losses <= losses.min(axis=0) + 1e-9 * abs(greedy.losses[1]), axis=0)
    trees = np.array([results[winner].trees[size] for size, winner in enumerate(winners)])
    return Found(binned, losses.min(axis=0), trees)


def _effort(binned: Binned, depth: int, breadth: Breadth) -> kernels.Effort:
    """One cut a node, and no branch left out."""
    settings = binned.plan.settings
    levels = MOST_DEPTH if settings.max_depth is None else min(settings.max_depth - depth, MOST_DEPTH)
    return kernels.Effort(
        widths=np.ones(max(levels, 1), np.int64),
        n_zones=breadth.n_zones,
        min_gap=breadth.min_gap,
        leaf_price=0.0,
        min_split=float(settings.min_samples_split) if levels > 0 else np.inf,
        min_leaf=float(settings.min_samples_leaf),
        min_gain=(settings.min_gain or 0.0) / binned.unit,
    )


def _below_cut(binned: Binned, effort: kernels.Effort, cut: Array) -> Found:
    sample = binned.sample
    job = current_job()
    losses = np.empty((len(effort.widths) + 1, 2, MOST_LEAVES + 1))
    trees = np.full((*losses.shape, 2 * MOST_LEAVES - 1, 3), -1, np.int64)
    rows = np.arange(len(binned.rows), dtype=np.uint32)
    scratch = kernels.make_scratch(sample, effort)
    kernels.search(sample, effort, scratch, rows, cut[None], losses, trees, job.cancelled)
    job.check()
    return Found(binned, losses[0, 0], trees[0, 0].copy())


def _most_promising(screened: list[Found], count: int) -> Array:
    """The positions of those that rank best at some size, from small to large."""
    losses = np.minimum.accumulate([result.losses for result in screened], axis=1)
    at_sizes = losses[:, [MOST_LEAVES // 2, MOST_LEAVES, MOST_LEAVES // 4]].round(7)
    ranks = at_sizes.argsort(axis=0, kind="stable").argsort(axis=0)
    return np.lexsort((ranks.sum(axis=1), ranks.min(axis=1)))[:count]


def _distinct(cuts: list[Array]) -> list[Array]:
    return list({cut.tobytes(): cut for cut in cuts}.values())


def _recut(found: Found, size: int) -> list[Array]:
    """The root's cut, if it is a threshold, moved to where it best suits the splits below it.

    Cuts are offered for their own gain, which says nothing where a column matters only with another.
    """
    binned = found.binned
    cuts = found.trees[size]
    sample = binned.sample
    column_index = cuts[0, 0]
    if size < 3 or sample.styles[column_index] != kernels.IN_ORDER:
        return []
    order = sample.bins[column_index].argsort(kind="stable")
    bins = sample.bins[column_index, order].astype(np.int64)
    left, after_left = _leaves_from(binned, cuts, 1, order)
    right = _leaves_from(binned, cuts, after_left, order)[0]
    is_known = bins != kernels.MISSING_BIN
    start = np.where(~is_known & binned.goes_left(cuts[0], order), left, right)
    target = sample.target[order] if len(sample.target) else sample.target
    in_order = sample._replace(
        classes=sample.classes[order],
        target=target,
        weights=sample.weights[order],
        counts=sample.counts[order],
    )
    losses = np.empty(np.count_nonzero(is_known) - 1)
    sums = np.zeros((len(cuts), sample.n_sums + 1))
    sums[cuts[:, 0] >= 0, -1] = sums[2 * size - 1 :, -1] = np.inf  # only leaves can have too few rows
    kernels.sweep(
        in_order, np.array([start, left]), sums, float(binned.plan.settings.min_samples_leaf), losses
    )
    losses[bins[: len(losses)] == bins[1 : len(losses) + 1]] = np.inf
    if losses.min(initial=np.inf) == np.inf:
        return []
    goes_left = np.zeros(kernels.MISSING_BIN + 1, bool)
    goes_left[bins[: losses.round(7).argmin() + 1]] = True
    goes_left[kernels.MISSING_BIN] = cuts[0, 2] < 0  # its bit is the last word's sign
    return [np.array([column_index, *np.packbits(goes_left, bitorder="little").view("<i8")])]


def _leaves_from(binned: Binned, cuts: Array, first: int, positions: Array) -> tuple[Array, int]:
    """Where each row ends in the branch that starts at `cuts[first]`, and where that branch ends."""
    leaves = np.empty(len(positions), np.int64)
    waiting = [np.arange(len(positions))]
    while waiting:
        here = waiting.pop()
        if cuts[first, 0] < 0:
            leaves[here] = first
        else:
            goes_left = binned.goes_left(cuts[first], positions[here])
            waiting += [here[~goes_left], here[goes_left]]
        first += 1
    return leaves, first
