"""The picture as SVG. Its words stay text, in the viewer's own fonts."""

import html
import math

from explorer.draw.shapes import Box, Line, Picture, Shape, Text
from explorer.draw.theme import FONT
from explorer.export.drawing import plain_picture
from explorer.export.rules import one_line
from explorer.model import FittedTree


def to_svg(model: FittedTree, sideways: bool = False) -> str:
    return svg_of(plain_picture(model, sideways))


def svg_of(picture: Picture) -> str:
    width, height = math.ceil(picture.width), math.ceil(picture.height)
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="{FONT}" role="img">',
        f"<title>A decision tree. {escaped(picture.caption)}</title>",
        _box(Box(0, 0, width, height, picture.theme.paper)),
        *map(_shape, picture.shapes()),
        "</svg>",
    ]
    return "\n".join(lines) + "\n"


def escaped(text: object) -> str:
    """Users' text for XML or HTML, which cannot hold control characters at all."""
    return html.escape(one_line(str(text)))


def _shape(shape: Shape) -> str:
    return (
        _box(shape) if isinstance(shape, Box) else _line(shape) if isinstance(shape, Line) else _text(shape)
    )


def _line(line: Line) -> str:
    points = " ".join(f"{x:.1f},{y:.1f}" for x, y in line.points)
    stroke = f'stroke="{line.colour}" stroke-width="{line.width:.1f}"' + ' stroke-dasharray="3"' * line.dashed
    return f'<polyline points="{points}" fill="none" {stroke}/>'


def _box(box: Box) -> str:
    border = f' stroke="{box.border}" stroke-width="{box.border_width:.1f}"' if box.border else ""
    position = f'x="{box.x:.1f}" y="{box.y:.1f}" width="{box.width:.1f}" height="{box.height:.1f}"'
    return f'<rect {position} rx="{box.radius:.1f}" fill="{box.fill or "none"}"{border}/>'


def _text(text: Text) -> str:
    position = f'x="{text.x:.1f}" y="{text.baseline:.1f}" text-anchor="{text.anchor}"'
    style = f'font-size="{text.size:.1f}" fill="{text.colour}"' + ' font-weight="bold"' * text.bold
    return f"<text {position} {style}>{escaped(text.text)}</text>"
