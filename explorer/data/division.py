"""The one way of dividing rows, which serves test rows, folds, validation rows, repeats and resampling."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from explorer.base.arrays import Array
from explorer.data.partitions import Partition, check_share, random_folds, random_splits

_EARLIEST_END = 0.5  # a tree grown on less of the past than this says little about one grown on all of it
_TIME_BLOCKS = 20  # resampled whole, since neighbours in time are alike


@dataclass(frozen=True, eq=False)
class Division:
    """At random; by whole groups of `column`; or by the time in `column`, checking on later rows only.

    `codes` gives each row's group, or the rank of its time. Rows of one code are never parted. A blank is
    -1, and is always learned from. `strata`, where given, is each row's class.
    """

    method: Literal["random", "groups", "time"] = "random"
    column: str | None = None
    codes: Array | None = None

    @property
    def groups(self) -> Array | None:
        """`codes`, if they are a column's groups, and not times or the lots of a table of counts."""
        return self.codes if self.method == "groups" and self.column is not None else None

    def take(self, rows: Array) -> "Division":
        """For a table of those rows alone."""
        return self if self.codes is None else replace(self, codes=self.codes[rows])

    def splits(
        self, rows: Array, share: float, seed: int, strata: Array | None = None, repeats: int = 1
    ) -> Iterator[Partition]:
        """Hold out `share` of the rows, or of the groups, `repeats` times.

        By time, each repeat ends earlier than the last, and repeats that ties make equal count once.
        """
        if (codes := self._codes_of(rows)) is None:
            return random_splits(rows, share, seed, strata, repeats)
        check_share(share)
        if self.method == "groups":
            return _by_group(rows, codes, random_splits(_distinct(codes), share, seed, None, repeats))
        ends = np.linspace(1.0, _EARLIEST_END, repeats)
        return _by_time(rows, codes, ends * (1 - share), ends)

    def folds(self, rows: Array, n_folds: int, seed: int, strata: Array | None = None) -> list[Partition]:
        """Cross-validation. By time, the folds cut up the later half, and each learns from all before it."""
        if (codes := self._codes_of(rows)) is None:
            return random_folds(rows, n_folds, seed, strata)
        if self.method == "groups":
            return list(_by_group(rows, codes, iter(random_folds(_distinct(codes), n_folds, seed))))
        edges = np.linspace(_EARLIEST_END, 1.0, n_folds + 1)
        return list(_by_time(rows, codes, edges[:-1], edges[1:]))

    def resample(self, rows: Array, random: np.random.Generator) -> Array:
        """How many times each row is drawn in a bootstrap sample of rows, groups or stretches of time."""
        units = np.arange(len(rows))
        if (codes := self._codes_of(rows)) is not None:
            units = np.unique(codes, return_inverse=True)[1]
            if self.method == "time" and units.max() >= _TIME_BLOCKS:
                units = units * _TIME_BLOCKS // (units.max() + 1)
        n_units = units.max() + 1
        return np.bincount(random.integers(n_units, size=n_units), minlength=n_units)[units]

    def _codes_of(self, rows: Array) -> Array | None:
        """None where the rows are all of one group or time, which leaves only chance to divide them."""
        codes = None if self.codes is None else self.codes[rows]
        return codes if codes is not None and len(_distinct(codes)) > 1 else None


def _distinct(codes: Array) -> Array:
    return np.flatnonzero(np.bincount(codes + 1)[1:])


def _by_group(rows: Array, codes: Array, of_groups: Iterator[Partition]) -> Iterator[Partition]:
    for _, held_groups in of_groups:
        held = np.isin(codes, held_groups)
        yield np.sort(rows[~held]), np.sort(rows[held])


def _by_time(rows: Array, codes: Array, starts: Array, ends: Array) -> Iterator[Partition]:
    """Hold out the rows between each two quantiles of time, and learn from those before."""
    known = codes[codes >= 0]
    times = _distinct(codes)
    lasts = np.maximum(np.quantile(known, ends, method="lower"), times[1])
    # Where ties leave nothing between the two, the latest time alone is held out.
    pasts = np.minimum(np.quantile(known, starts, method="lower"), times[times.searchsorted(lasts) - 1])
    for past, last in dict.fromkeys(zip(pasts.tolist(), lasts.tolist(), strict=True)):
        yield np.sort(rows[codes <= past]), np.sort(rows[(codes > past) & (codes <= last)])
