"""How a tree is to be drawn."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Literal

from explorer.base.arrays import Array

Layout = Literal["auto", "tree", "outline"]


@dataclass(frozen=True)
class Look:
    """A person's choices, and the room in pixels. A picture that cannot fit the room is larger."""

    layout: Layout = "auto"
    rate_of: int | None = None  # a class's code; by default the class of interest of two, and none of more
    counts: bool = False  # the rows of each class, on every card
    scale: float = 1.0
    width: float = 1_040
    height: float = 430
    compact: bool = False  # in an outline, a split asks its question once and its branches only answer

    @property
    def room(self) -> tuple[float, float]:
        """The width and height before scaling."""
        return self.width / self.scale, self.height / self.scale


@dataclass(frozen=True, eq=False)
class Marks:
    """Emphasis on some nodes."""

    faded: Array | None = None  # by node
    lit: Collection[int] = ()  # usually a path
    parted: Collection[int] = ()  # where this tree parts from another
    shares: Array | None = None  # by node, the share of its rows that is lit
    kept: Array | None = None  # by node, how many leaves pruning kept below it
    made: Collection[int] | None = None  # the splits made so far; the others are leaves, and nothing moves
    note: Callable[[int], str] = lambda node: ""  # one more sentence for a node's hover text

    def is_faded(self, node: int) -> bool:
        return self.faded is not None and bool(self.faded[node])

    def lit_share(self, node: int) -> float:
        return 0.0 if self.shares is None else min(float(self.shares[node]), 1.0)

    def is_lit(self, node: int) -> bool:
        return node in self.lit or self.lit_share(node) > 0

    def is_made(self, node: int) -> bool:
        return self.made is None or node in self.made
