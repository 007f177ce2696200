"""A tree's picture in pixels, y downwards, for any renderer to draw."""

import textwrap
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass

from explorer.base.arrays import Array
from explorer.base.wording import count
from explorer.draw.cards import Painter, short_names, title_lines
from explorer.draw.folding import Folding, opening_view
from explorer.draw.theme import Theme, blend
from explorer.model import FittedTree
from explorer.tree.conditions import own_conditions
from explorer.tree.tree import Tree

FONT_SIZE = 12
LINE_HEIGHT = 15.6  # Plotly's, for that size
STRIP_HEIGHT = 6
TAG_HEIGHT = 18
_MARGIN, _GAP_ACROSS, _GAP_DOWN, _GAP_SIDEWAYS = 3, 8, 18, 36
_NARROWEST, _WIDEST = 120, 190
LEAST_PITCH = _NARROWEST + _GAP_ACROSS


@dataclass(frozen=True)
class Card:
    node: int  # ~node for the card that stands for that node's remaining branches
    x: float  # of the left side
    y: float  # of the top
    title: list[str]  # bold lines
    lines: list[str]
    hover: list[str]
    fill: str
    ink: str
    border: str
    border_width: float
    strips: list[tuple[str, float]]  # colours and their shares of the card's width


@dataclass(frozen=True)
class Tag:
    """Says what a folded node hides."""

    node: int
    x: float
    y: float
    width: float
    text: str
    faded: bool = False


@dataclass(frozen=True)
class Edge:
    points: list[tuple[float, float]]
    width: float
    colour: str
    dashed: bool


@dataclass(frozen=True)
class Picture:
    cards: list[Card]
    tags: list[Tag]
    edges: list[Edge]
    legend: list[tuple[str, str]]  # labels and colours
    width: float
    height: float
    card_width: float
    card_height: float  # with the strip
    theme: Theme


@dataclass(frozen=True, eq=False)
class Marks:
    """Emphasis on some nodes."""

    faded: Array | None = None  # by node
    lit: Collection[int] = ()
    note: Callable[[int], str] = lambda node: ""  # one more sentence for a node's hover text


def fitting_view(
    tree: Tree, width: float, height: float, root: int = 0, sideways: bool = False, first: Array | None = None
) -> Folding:
    """The opening view for a space of that many pixels."""
    tallest = _card_height(2)
    if sideways:
        across, levels = 1.5 * height / (tallest + _GAP_ACROSS), (width - 60) / (_WIDEST - 30 + _GAP_SIDEWAYS)
    else:
        across, levels = (width - _MARGIN) / LEAST_PITCH, height / (tallest + _GAP_DOWN)
    return opening_view(tree, across, round(levels), root, sideways, first)


def _card_height(title_lines: int) -> float:
    return round((title_lines + 2) * LINE_HEIGHT + 5 + STRIP_HEIGHT)


def make_picture(
    model: FittedTree,
    folding: Folding,
    colours: Mapping[str, str],
    theme: Theme,
    *,
    room: float = 1_080,
    rate_of: int | None = None,
    marks: Marks | None = None,
) -> Picture:
    """Cards grow wider, within limits, to fill `room` pixels. For `rate_of`, see `Painter`."""
    tree, marks, sideways = model.tree, marks or Marks(), folding.sideways
    painter, graph = Painter(model, colours, theme, rate_of), folding.graph(tree)
    positions = folding.positions(tree)
    across, levels = (max(position[i] for position in positions.values()) + 1 for i in (0, 1))
    fitting = (room - 90) / levels - _GAP_SIDEWAYS if sideways else (room - _MARGIN) / across - _GAP_ACROSS
    width = min(max(fitting, _NARROWEST + 40 * sideways), _WIDEST) // 1
    letters = (width - 4) / FONT_SIZE
    titles = _titles(tree, [node for node in positions if node >= 0], letters)
    height = _card_height(max(map(len, titles.values())))

    gap_down = _GAP_DOWN if levels > 4 else 34

    def corner(node: int) -> tuple[float, float]:
        position, level = positions[node]
        if sideways:
            return _MARGIN + level * (width + _GAP_SIDEWAYS), _MARGIN + position * (height + _GAP_ACROSS)
        return _MARGIN + position * (width + _GAP_ACROSS), _MARGIN + level * (height + gap_down)

    cards, tags, edges = [], [], []
    for node in positions:
        x, y = corner(node)
        if node < 0:
            cards.append(_more_card(tree, folding, ~node, x, y, theme))
            continue
        cards.append(_card(painter, node, x, y, titles[node], letters, marks))
        if folding.hides_below(tree, node):
            text = "+ " + count(tree.leaves_below[node], "leaf", "leaves")
            tag_width = 12 + 6.2 * len(text)
            spot = (
                (x + width + 3, y + (height - TAG_HEIGHT) / 2)
                if sideways
                else (x + (width - tag_width) / 2, y + height + 2)
            )
            gone = marks.faded is not None and bool(marks.faded[tree.children(node)].all())
            tags.append(Tag(node, *spot, tag_width, text, gone))
    for parent, child in graph.edges:
        (x0, y0), (x1, y1) = corner(parent), corner(child)
        if sideways:
            bend = x1 - _GAP_SIDEWAYS / 2
            points = [
                (x0 + width, y0 + height / 2),
                (bend, y0 + height / 2),
                (bend, y1 + height / 2),
                (x1, y1 + height / 2),
            ]
        else:
            bend = y1 - gap_down / 2
            points = [
                (x0 + width / 2, y0 + height),
                (x0 + width / 2, bend),
                (x1 + width / 2, bend),
                (x1 + width / 2, y1),
            ]
        share = tree.rows[child] / (tree.rows[folding.root] or 1.0) if child >= 0 else 0.0
        faded = marks.faded is not None and bool(marks.faded[child if child >= 0 else parent])
        colour = theme.accent if child in marks.lit else theme.line
        edges.append(Edge(points, 1.0 if faded else 1 + round(12 * share) / 2, colour, faded))
    right = max([card.x + width for card in cards] + [tag.x + tag.width for tag in tags])
    bottom = max([card.y + height for card in cards] + [tag.y + TAG_HEIGHT for tag in tags])
    return Picture(
        cards,
        tags,
        edges,
        painter.legend(list(titles)),
        right + _MARGIN,
        bottom + _MARGIN,
        width,
        height,
        theme,
    )


def _titles(tree: Tree, nodes: list[int], letters: float) -> dict[int, list[str]]:
    conditions = own_conditions(tree, nodes)
    short = short_names(tree.schema, [condition.column for condition in conditions.values()], letters)
    return {
        node: title_lines(conditions[node], short[conditions[node].column.name], letters)
        if node
        else ["All rows"]
        for node in nodes
    }


def _card(
    painter: Painter, node: int, x: float, y: float, title: list[str], letters: float, marks: Marks
) -> Card:
    theme, edited = painter.theme, painter.model.tree.node(node).is_edited
    lines = [painter.prediction_line(node, letters), "✎ " * edited + painter.rows_line(node)]
    hover = painter.hover_lines(node) + ["✎ edited by hand"] * edited + textwrap.wrap(marks.note(node), 60)
    fill, ink, strips = painter.fill(node), theme.ink, painter.strips(node)
    border, border_width = (
        (theme.accent, 3.0) if node in marks.lit else (theme.ink, 2.0) if edited else (theme.line, 1.0)
    )
    if marks.faded is not None and marks.faded[node]:
        fill, ink, border = (
            theme.paper,
            blend(theme.paper, theme.muted, 0.8),
            blend(theme.paper, theme.line, 0.55),
        )
        strips = [(blend(theme.paper, colour, 0.25), share) for colour, share in strips]
    return Card(node, x, y, title, lines, hover, fill, ink, border, border_width, strips)


def _more_card(tree: Tree, folding: Folding, node: int, x: float, y: float, theme: Theme) -> Card:
    hidden = folding.branches(tree, node)[1]
    title = [f"+ {tree.widths[hidden].sum():,} branches"]
    lines = [count(tree.leaves_below[hidden].sum(), "leaf", "leaves"), count(tree.rows[hidden].sum(), "row")]
    return Card(
        ~node,
        x,
        y,
        title,
        lines,
        ["Click to show more branches"],
        theme.paper,
        theme.accent,
        theme.line,
        1.0,
        [],
    )
