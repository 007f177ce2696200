"""A picture as PowerPoint's own shapes, which people can move, recolour and retype."""

from typing import Any

from pptx.dml.color import RGBColor
from pptx.enum.dml import MSO_LINE
from pptx.enum.shapes import MSO_SHAPE
from pptx.enum.text import MSO_ANCHOR, PP_ALIGN
from pptx.oxml.ns import qn
from pptx.util import Emu, Pt

from explorer.draw.lettering import line_height, width_of
from explorer.draw.shapes import Box, Card, Line, Picture, Placing, Shape, Text
from explorer.export.rules import one_line

_EMU_PER_PIXEL = 9_525
_POINTS_PER_PIXEL = 0.75
_FONT = "Arial"  # on every computer, and the widest that the cards allow for
_MOST_ENLARGED = 1.5
# The alignment, and how much of a text's box lies left of its anchor.
_ANCHORS = {"start": (PP_ALIGN.LEFT, 0.0), "middle": (PP_ALIGN.CENTER, 0.5), "end": (PP_ALIGN.RIGHT, 1.0)}


def emu(pixels: float) -> Emu:
    return Emu(round(pixels * _EMU_PER_PIXEL))


def frame_of(box: Box) -> tuple[Emu, Emu, Emu, Emu]:
    return emu(box.x), emu(box.y), emu(box.width), emu(box.height)


def rgb(colour: str) -> RGBColor:
    return RGBColor.from_string(colour.removeprefix("#"))


def write(paragraph: Any, text: str, size: float, colour: str, bold: bool = False) -> None:
    """`size` is in pixels."""
    run = paragraph.add_run()
    run.text = one_line(text)
    run.font.size = Pt(max(round(size * _POINTS_PER_PIXEL, 1), 1))
    run.font.name = _FONT
    run.font.bold = bold
    run.font.color.rgb = rgb(colour)


def add_picture(shapes: Any, picture: Picture, room: Box) -> None:
    """As large as fits the room, at its top and centred."""
    scale = min(room.width / picture.width, room.height / picture.height, _MOST_ENLARGED)
    picture = picture.placed(Placing(room.x + (room.width - scale * picture.width) / 2, room.y, scale))
    for branch in picture.branches:
        _add_line(shapes, branch.line)
    for card in picture.cards:
        _add_card(shapes, card)
    for shape in [*picture.extras, *(text for branch in picture.branches for text in branch.texts)]:
        _add(shapes, shape)


def _add_card(shapes: Any, card: Card) -> None:
    """One shape that holds its own words or, where they stand in columns or over bars, one group."""
    middle = card.box.x + card.box.width / 2
    if card.bars or any(text.anchor != "middle" or abs(text.x - middle) > 1 for text in card.texts):
        whole = shapes.add_group_shape()
        parts: list[Shape] = [card.box, *card.bars, *card.texts]
        for shape in parts:
            _add(whole.shapes, shape)
    else:
        whole = _add_box(shapes, card.box)
        _fill_frame(whole.text_frame, card.texts)
    whole.name = f"Node {card.node} ({card.kind})"


def _add(shapes: Any, shape: Shape) -> None:
    if isinstance(shape, Box):
        _add_box(shapes, shape)
    elif isinstance(shape, Line):
        _add_line(shapes, shape)
    else:
        width, height = 1.3 * width_of(shape.text, shape.size, shape.bold) + 8, line_height(shape.size)
        box = Box(shape.x - _ANCHORS[shape.anchor][1] * width, shape.y - height / 2, width, height)
        frame = shapes.add_textbox(*frame_of(box)).text_frame
        _fill_frame(frame, (shape,))
        frame.word_wrap = shape.anchor != "middle"  # LibreOffice centres whatever does not wrap


def _add_box(shapes: Any, box: Box) -> Any:
    shape = shapes.add_shape(
        MSO_SHAPE.ROUNDED_RECTANGLE if box.radius else MSO_SHAPE.RECTANGLE, *frame_of(box)
    )
    if box.radius:
        shape.adjustments[0] = min(box.radius / max(min(box.width, box.height), 1), 0.5)
    _paint(shape, box.fill, box.border, box.border_width)
    return shape


def _add_line(shapes: Any, line: Line) -> None:
    start, *rest = [(emu(x), emu(y)) for x, y in line.points]
    shape = shapes.build_freeform(*start).add_line_segments(rest, close=False).convert_to_shape()
    _paint(shape, None, line.colour, line.width)
    if line.dashed:
        shape.line.dash_style = MSO_LINE.DASH


def _paint(shape: Any, fill: str | None, outline: str | None, width: float) -> None:
    shape.element.remove(shape.element.find(qn("p:style")))  # the template's style has a shadow
    for part, colour in ((shape.fill, fill), (shape.line.fill, outline)):
        if colour is None:
            part.background()
        else:
            part.solid()
            part.fore_color.rgb = rgb(colour)
    shape.line.width = emu(width)


def _fill_frame(frame: Any, texts: tuple[Text, ...]) -> None:
    frame.margin_left = frame.margin_right = frame.margin_top = frame.margin_bottom = 0
    frame.vertical_anchor = MSO_ANCHOR.MIDDLE
    frame.word_wrap = False
    for position, text in enumerate(texts):
        paragraph = frame.add_paragraph() if position else frame.paragraphs[0]
        paragraph.alignment = _ANCHORS[text.anchor][0]
        write(paragraph, text.text, text.size, text.colour, text.bold)
