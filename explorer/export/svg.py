"""The picture as SVG. Its words stay text, in the viewer's own fonts."""

import html
import math

from explorer.base.wording import text_width
from explorer.draw.picture import FONT_SIZE, Edge
from explorer.draw.theme import FONT
from explorer.export.drawing import Box, Words, make_drawing
from explorer.export.rules import one_line
from explorer.model import FittedTree


def to_svg(model: FittedTree, sideways: bool = False, top: bool = False) -> str:
    drawing = make_drawing(model, sideways, top)
    width, height = math.ceil(drawing.width), math.ceil(drawing.height)
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="{FONT}" font-size="{FONT_SIZE}" role="img">',
        f"<title>A decision tree for {escaped(model.schema.target.name)}</title>",
        _box(Box(0, 0, width, height, drawing.paper)),
        *map(_edge, drawing.edges),
        *map(_box, drawing.boxes),
        *map(_words, drawing.words),
        "</svg>",
    ]
    return "\n".join(lines) + "\n"


def escaped(text: object) -> str:
    """Users' text for XML or HTML, which cannot hold control characters at all."""
    return html.escape(one_line(str(text)))


def _edge(edge: Edge) -> str:
    points = " ".join(f"{x:.1f},{y:.1f}" for x, y in edge.points)
    return f'<polyline points="{points}" fill="none" stroke="{edge.colour}" stroke-width="{edge.width}"/>'


def _box(box: Box) -> str:
    border = f' stroke="{box.border}" stroke-width="{box.border_width}"' if box.border else ""
    position = f'x="{box.x:.1f}" y="{box.y:.1f}" width="{box.width:.1f}" height="{box.height:.1f}"'
    return f'<rect {position} fill="{box.fill}"{border}/>'


def _words(words: Words) -> str:
    style = ' text-anchor="middle"' * (words.room is not None) + ' font-weight="bold"' * words.bold
    if words.room and text_width(words.text) * FONT_SIZE > 0.9 * words.room:
        style += f' font-size="{FONT_SIZE - 1}"'  # the viewer's font may be wider than the app's
    return (
        f'<text x="{words.x:.1f}" y="{words.y:.1f}" fill="{words.colour}"{style}>{escaped(words.text)}</text>'
    )
