"""A tree's picture as plain shapes, in pixels with y downwards. Pages and exports all draw these."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Literal

from explorer.draw.theme import Theme

Point = tuple[float, float]
Anchor = Literal["start", "middle", "end"]
CardKind = Literal["split", "leaf", "more", "tag"]


@dataclass(frozen=True)
class Placing:
    """Enlarge by `scale`, then move by `x` and `y`."""

    x: float = 0.0
    y: float = 0.0
    scale: float = 1.0

    def point(self, x: float, y: float) -> Point:
        return self.x + x * self.scale, self.y + y * self.scale


@dataclass(frozen=True)
class Box:
    x: float  # of the left side
    y: float  # of the top
    width: float
    height: float
    fill: str | None = None
    border: str | None = None
    border_width: float = 1.0
    radius: float = 0.0

    def placed(self, placing: Placing) -> "Box":
        scale = placing.scale
        return Box(
            *placing.point(self.x, self.y),
            self.width * scale,
            self.height * scale,
            self.fill,
            self.border,
            self.border_width * scale,
            self.radius * scale,
        )

    def overlaps(self, other: "Box") -> bool:
        across = self.x < other.x + other.width and other.x < self.x + self.width
        return across and self.y < other.y + other.height and other.y < self.y + self.height


@dataclass(frozen=True)
class Text:
    """One line of words."""

    x: float  # of its `anchor`
    y: float  # of the middle of the line
    text: str
    size: float
    colour: str
    bold: bool = False
    anchor: Anchor = "middle"

    @property
    def baseline(self) -> float:
        return self.y + 0.34 * self.size

    def placed(self, placing: Placing) -> "Text":
        size = self.size * placing.scale
        return Text(*placing.point(self.x, self.y), self.text, size, self.colour, self.bold, self.anchor)


@dataclass(frozen=True)
class Line:
    points: tuple[Point, ...]
    width: float
    colour: str
    dashed: bool = False

    def placed(self, placing: Placing) -> "Line":
        points = tuple(placing.point(*point) for point in self.points)
        return Line(points, self.width * placing.scale, self.colour, self.dashed)


Shape = Box | Text | Line


@dataclass(frozen=True)
class Card:
    """What can be clicked: a node, the "more" card for its other branches, or the tag of a folded node."""

    node: int
    kind: CardKind
    box: Box
    bars: tuple[Box, ...] = ()  # on top of the box
    texts: tuple[Text, ...] = ()
    hover: tuple[str, ...] = ()

    def placed(self, placing: Placing) -> "Card":
        bars = tuple(bar.placed(placing) for bar in self.bars)
        texts = tuple(text.placed(placing) for text in self.texts)
        return Card(self.node, self.kind, self.box.placed(placing), bars, texts, self.hover)


@dataclass(frozen=True)
class Branch:
    """The line from a split to a child, and the answer that leads there."""

    parent: int
    child: int  # ~parent for the parent's "more" card
    line: Line
    texts: tuple[Text, ...] = ()

    def placed(self, placing: Placing) -> "Branch":
        texts = tuple(text.placed(placing) for text in self.texts)
        return Branch(self.parent, self.child, self.line.placed(placing), texts)


@dataclass(frozen=True)
class Group:
    """Categories that a branch names only in part."""

    column: str
    name: str  # as on the branch
    labels: tuple[str, ...]  # all of them, largest first


@dataclass(frozen=True)
class Picture:
    cards: list[Card]
    branches: list[Branch]
    width: float
    height: float
    theme: Theme
    layout: Literal["tree", "outline"]
    extras: list[Shape] = field(default_factory=list)  # headings, the overview, a title and key
    caption: str = ""  # says what the figures on the cards are
    legend: list[tuple[str, str]] = field(default_factory=list)  # classes and their colours
    groups: list[Group] = field(default_factory=list)

    def shapes(self) -> Iterator[Shape]:
        """In painting order."""
        yield from (branch.line for branch in self.branches)
        yield from (card.box for card in self.cards)
        yield from (bar for card in self.cards for bar in card.bars)
        yield from self.extras
        yield from (text for branch in self.branches for text in branch.texts)
        yield from (text for card in self.cards for text in card.texts)

    def card_of(self, node: int) -> Card | None:
        return next(
            (card for card in self.cards if card.node == node and card.kind in ("split", "leaf")), None
        )

    def placed(self, placing: Placing) -> "Picture":
        width, height = placing.point(self.width, self.height)
        return replace(
            self,
            cards=[card.placed(placing) for card in self.cards],
            branches=[branch.placed(placing) for branch in self.branches],
            extras=[shape.placed(placing) for shape in self.extras],
            width=width,
            height=height,
        )
