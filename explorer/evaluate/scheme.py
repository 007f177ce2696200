"""How a table is divided, again and again, into rows to learn from and rows to score on."""

from collections.abc import Iterator
from dataclasses import dataclass
from numbers import Integral, Real

from explorer.base.errors import InputError
from explorer.data.partitions import Partition
from explorer.learn.trainer import Trainer

MOST_REPEATS = 1_000


@dataclass(frozen=True)
class Scheme:
    """`repeats` random splits or, if `folds` is set, one round of cross-validation."""

    repeats: int = 100
    test_size: float = 0.25
    folds: int | None = None
    seed: int = 0
    stratify: bool = True

    def __post_init__(self) -> None:
        _check_whole("repeats", self.repeats, 1, MOST_REPEATS)
        _check_whole("seed", self.seed, 0, 2**32 - 1)
        if self.folds is not None:
            _check_whole("folds", self.folds, 2, MOST_REPEATS)
        if not (isinstance(self.test_size, Real) and 0 < self.test_size < 1):
            raise InputError(f"test_size must be a share between 0 and 1, not {self.test_size!r}.")

    def divide(self, trainer: Trainer) -> Iterator[Partition]:
        """Partitions of the trainer's rows, in its own way of dividing them."""
        strata = trainer.data.strata if self.stratify else None
        if self.folds is None:
            return trainer.division.splits(trainer.rows, self.test_size, self.seed, strata, self.repeats)
        return iter(trainer.division.folds(trainer.rows, self.folds, self.seed, strata))


def _check_whole(name: str, value: int, low: int, high: int) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= value <= high:
        raise InputError(f"{name} must be a whole number from {low:,} to {high:,}, not {value!r}.")
