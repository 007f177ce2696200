"""Dealing out a table of counts, so that test rows and folds divide its people and not its lines."""

from dataclasses import dataclass

import numpy as np

from explorer.base.arrays import Array
from explorer.data.division import Division

MOST_REPEATED = 50_000  # up to this many real rows, each is a unit
_MOST_UNITS = 2_000_000
_FEWEST_LOTS = 4
_MOST_LOTS = 40  # a quarter of these for testing leaves three for each of ten folds


@dataclass(frozen=True, eq=False)
class Units:
    """What is divided: rows of the table, each standing for some of its real rows."""

    numbers: Array  # in the table, ascending; a row can be several units
    frequency: Array | None  # of each unit; None if every one is a single real row
    division: Division

    @property
    def count(self) -> int:
        """The real rows."""
        return len(self.numbers) if self.frequency is None else int(self.frequency.sum())

    def where(self, mask: Array) -> "Units":
        if mask.all():
            return self
        positions = np.flatnonzero(mask)
        frequency = None if self.frequency is None else self.frequency[positions]
        return Units(self.numbers[positions], frequency, self.division.take(positions))


def units_of(rows: Array, frequency: Array | None, division: Division, seed: int) -> Units:
    """`division` is by row of the table, and `frequency` is that of each of `rows`.

    Large counts are dealt at random into a few lots, which are then divided whole. That is as random as
    dividing the real rows one by one, and takes no longer for larger counts.
    """
    if frequency is not None and frequency.sum() <= MOST_REPEATED:
        rows = np.repeat(rows, frequency.astype(np.int64))
        frequency = None
    if frequency is None or division.codes is not None:
        return Units(rows, frequency, division.take(rows))
    n_lots = int(np.clip(_MOST_UNITS // len(rows), _FEWEST_LOTS, _MOST_LOTS))
    dealt = np.random.default_rng(seed).multinomial(frequency.astype(np.int64), [1 / n_lots] * n_lots)
    positions, lots = dealt.nonzero()
    return Units(rows[positions], dealt[positions, lots].astype(np.float64), Division("groups", None, lots))
