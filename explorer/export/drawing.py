"""A tree's picture as boxes, lines and words, which the SVG and the PNG both draw."""

import heapq
from dataclasses import dataclass, field

from explorer.base.wording import shorten, text_width
from explorer.draw.folding import Folding, whole_tree
from explorer.draw.picture import (
    FONT_SIZE,
    LINE_HEIGHT,
    STRIP_HEIGHT,
    TAG_HEIGHT,
    Card,
    Edge,
    Picture,
    fitting_view,
    make_picture,
)
from explorer.draw.theme import LIGHT, class_colours
from explorer.model import FittedTree
from explorer.tree.tree import Tree

MOST_CARDS = 300
_PAGE = (920, 480)
_LEGEND_LINE, _MARGIN, _NARROWEST = 20, 6, 320


@dataclass(frozen=True)
class Box:
    x: float
    y: float
    width: float
    height: float
    fill: str
    border: str | None = None
    border_width: float = 1.0


@dataclass(frozen=True)
class Words:
    x: float  # of the middle, or without `room` of the start
    y: float  # of the baseline
    text: str
    colour: str
    room: float | None = None  # the width to stay within
    bold: bool = False


@dataclass
class Drawing:
    width: float
    height: float
    paper: str
    edges: list[Edge]
    boxes: list[Box] = field(default_factory=list)
    words: list[Words] = field(default_factory=list)


def make_drawing(model: FittedTree, sideways: bool = False, top: bool = False) -> Drawing:
    """The whole tree or, of a large one, the nodes with most rows. With `top`, what fits on a page."""
    folding = _top(model.tree, sideways) if top else _folding(model.tree, sideways)
    colours, room = class_colours(model.schema.labels), _PAGE[0] if top else 190 * MOST_CARDS
    picture = make_picture(model, folding, colours, LIGHT, room=room, rate_of=model.rare_class)
    drawing = Drawing(max(picture.width, _NARROWEST), picture.height, LIGHT.paper, picture.edges)
    for card in picture.cards:
        _add_card(drawing, card, picture)
    for tag in picture.tags:
        drawing.boxes.append(Box(tag.x, tag.y, tag.width, TAG_HEIGHT, LIGHT.paper, LIGHT.line))
        drawing.words.append(Words(tag.x + tag.width / 2, tag.y + 13, tag.text, LIGHT.accent, tag.width))
    _add_legend(drawing, picture)
    return drawing


def _top(tree: Tree, sideways: bool) -> Folding:
    return fitting_view(tree, *_PAGE, sideways=sideways)


def fits_a_page(tree: Tree, sideways: bool = False) -> bool:
    return sum(node >= 0 for node in _top(tree, sideways).graph(tree)) == len(tree)


def _folding(tree: Tree, sideways: bool) -> Folding:
    if len(tree) <= MOST_CARDS:
        return whole_tree(tree, sideways)
    folding, waiting, n_cards = Folding(sideways=sideways), [(0.0, 0)], 1
    while waiting and n_cards < MOST_CARDS:
        node = heapq.heappop(waiting)[1]
        if not tree.is_leaf[node]:
            folding = folding.unfold(node)
            for child in folding.branches(tree, node)[0]:
                heapq.heappush(waiting, (-tree.rows[child], child))
                n_cards += 1
    return folding


def _add_card(drawing: Drawing, card: Card, picture: Picture) -> None:
    width, height, left = picture.card_width, picture.card_height - STRIP_HEIGHT, card.x
    drawing.boxes.append(Box(card.x, card.y, width, height, card.fill, card.border, card.border_width))
    for colour, share in card.strips:
        drawing.boxes.append(Box(left, card.y + height, share * width, STRIP_HEIGHT, colour))
        left += share * width
    lines = [*card.title, *card.lines]
    first = card.y + (height - len(lines) * LINE_HEIGHT) / 2 + FONT_SIZE
    for i, line in enumerate(lines):
        bold = i < len(card.title)
        drawing.words.append(
            Words(card.x + width / 2, first + i * LINE_HEIGHT, line, card.ink, width - 4, bold)
        )


def _add_legend(drawing: Drawing, picture: Picture) -> None:
    """Below the tree, on as many lines as it takes."""
    x, y = float(_MARGIN), drawing.height + _MARGIN
    for label, colour in picture.legend:
        text = shorten(label, (drawing.width - 50) / FONT_SIZE)
        width = text_width(text) * FONT_SIZE + 32
        if x + width > drawing.width and x > _MARGIN:
            x, y = _MARGIN, y + _LEGEND_LINE
        drawing.boxes.append(Box(x, y, 11, 11, colour))
        drawing.words.append(Words(x + 16, y + 10, text, LIGHT.ink))
        x += width
    drawing.height = y + _LEGEND_LINE
