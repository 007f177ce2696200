"""A tree's picture as a file holds it: with a title, the target and a key."""

from dataclasses import replace

from explorer.base.wording import joined
from explorer.draw.folding import Folding, opening_view, whole_tree
from explorer.draw.lettering import NORMAL, SMALL, line_height, width_of, wrap
from explorer.draw.look import Look
from explorer.draw.picture import fitting_view, make_picture
from explorer.draw.shapes import Box, Picture, Placing, Shape, Text
from explorer.model import FittedTree

SLIDE = Look(width=1_240, height=590)  # with its title and key, about 1,280 by 720 pixels
MOST_CARDS = 300
_MARGIN = 16
_NARROWEST = 440
_TITLE_SIZE = 20
_MOST_LABELS = 60


def export_picture(
    model: FittedTree, look: Look | None = None, folding: Folding | None = None, title: str | None = None
) -> Picture:
    """By default, as much as fits on a slide. An empty title leaves it out."""
    look = look or SLIDE
    picture = make_picture(model, folding or fitting_view(model, look), look)
    width = max(picture.width, _NARROWEST)
    title = model.title if title is None else title
    sheet = _Sheet(width)
    if title:
        sheet.write(title, _TITLE_SIZE, picture.theme.ink, bold=True)
    sheet.write(picture.caption, NORMAL, picture.theme.muted)
    picture = picture.placed(Placing(_MARGIN + (width - picture.width) / 2, sheet.y + 8))
    sheet.y = picture.height + 8
    sheet.legend(picture)
    for group in dict.fromkeys(picture.groups):
        members = joined(group.labels, _MOST_LABELS)
        sheet.write(f"{group.column}, “{group.name}”: {members}", SMALL, picture.theme.muted)
    extras = picture.extras + sheet.shapes
    return replace(picture, extras=extras, width=width + 2 * _MARGIN, height=sheet.y + _MARGIN)


def plain_picture(model: FittedTree, sideways: bool) -> Picture:
    """What fits on a slide or, sideways, an outline of up to `MOST_CARDS` lines."""
    if sideways:
        return export_picture(model, replace(SLIDE, layout="outline"), largest_nodes(model))
    return export_picture(model)


def largest_nodes(model: FittedTree) -> Folding:
    """The whole tree or, of a large one, about `MOST_CARDS` nodes."""
    tree = model.tree
    if len(tree) <= MOST_CARDS:
        return whole_tree(tree)
    return opening_view(tree, lambda folding: len(folding.graph(tree)) <= MOST_CARDS)


class _Sheet:
    """Writes from the top down."""

    def __init__(self, width: float) -> None:
        self.width = width
        self.y = float(_MARGIN)
        self.shapes: list[Shape] = []

    def write(self, text: str, size: float, colour: str, bold: bool = False) -> None:
        for line in wrap(text, self.width, size, bold, most_lines=12):
            height = line_height(size) + 3
            self.shapes.append(Text(_MARGIN, self.y + height / 2, line, size, colour, bold, "start"))
            self.y += height

    def legend(self, picture: Picture) -> None:
        x = 0.0
        for label, colour in picture.legend:
            text = wrap(label, self.width - 40, NORMAL, most_lines=1)[0]
            width = width_of(text, NORMAL) + 32
            if x + width > self.width and x > 0:
                x = 0.0
                self.y += 18
            self.shapes.append(Box(_MARGIN + x, self.y + 2, 11, 11, colour))
            self.shapes.append(
                Text(_MARGIN + x + 16, self.y + 8, text, NORMAL, picture.theme.ink, anchor="start")
            )
            x += width
        self.y += 20 * bool(picture.legend)
