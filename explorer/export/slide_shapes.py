"""A picture as PowerPoint's own shapes, which people can move, recolour and retype."""

from typing import Any

from pptx.dml.color import RGBColor
from pptx.enum.dml import MSO_LINE
from pptx.enum.shapes import MSO_CONNECTOR, MSO_SHAPE
from pptx.enum.text import MSO_ANCHOR, PP_ALIGN
from pptx.oxml.ns import qn
from pptx.util import Emu, Pt

from explorer.draw.lettering import line_height, width_of
from explorer.draw.shapes import Box, Card, Line, Picture, Placing, Point, Shape, Text
from explorer.export.rules import one_line

_EMU_PER_PIXEL = 9_525
_POINTS_PER_PIXEL = 0.75
_FONT = "Arial"  # on every computer, and the widest that the cards allow for
_MOST_ENLARGED = 1.5
_TOP, _LEFT, _BOTTOM = 0, 1, 2  # where a connector can hold on to a box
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
    # The lines come first, so that they lie behind the cards.
    lines = [shapes.add_connector(MSO_CONNECTOR.ELBOW, 0, 0, 0, 0) for _ in picture.branches]
    groups: dict[int, Any] = {}  # by node, as `Branch.child` numbers them: all that moves with its card
    boxes: dict[int, Any] = {}
    for card in picture.cards:
        node = ~card.node if card.kind == "more" else card.node
        if node not in groups:
            groups[node] = shapes.add_group_shape()
            groups[node].name = f"Node {card.node} ({card.kind})"
        boxes.setdefault(node, _add_card(groups[node].shapes, card))
    for line, branch in zip(lines, picture.branches, strict=True):
        if picture.layout == "outline":  # its lines run inside the rows, not between their edges
            start = _add_peg(groups[branch.parent].shapes, branch.line.points[0], _BOTTOM)
            end = _add_peg(groups[branch.child].shapes, branch.line.points[-1], _LEFT)
            _connect(line, branch.line, start, end, _LEFT)
        else:
            end = _add_answer(groups[branch.child].shapes, branch.texts) or boxes[branch.child]
            _connect(line, branch.line, boxes[branch.parent], end, _TOP)
    for shape in picture.extras:
        _add(shapes, shape)


def _add_card(shapes: Any, card: Card) -> Any:
    """Returns its box, which holds the words unless they stand in columns or over bars."""
    middle = card.box.x + card.box.width / 2
    box = _add_box(shapes, card.box)
    if card.bars or any(text.anchor != "middle" or abs(text.x - middle) > 1 for text in card.texts):
        parts: list[Shape] = [*card.bars, *card.texts]
        for shape in parts:
            _add(shapes, shape)
    else:
        _fill_frame(box.text_frame, card.texts)
    return box


def _add_answer(shapes: Any, texts: tuple[Text, ...]) -> Any:
    """One box for its lines; None if there are none."""
    if not texts:
        return None
    width = max(width_of(text.text, text.size, text.bold) for text in texts)
    height = line_height(texts[0].size)
    answer = _add_box(
        shapes, Box(texts[0].x - width / 2, texts[0].y - height / 2, width, height * len(texts))
    )
    _fill_frame(answer.text_frame, texts)
    return answer


def _add_peg(shapes: Any, point: Point, side: int) -> Any:
    """An unseen box with the middle of that side at the point."""
    x, y = point
    return _add_box(shapes, Box(x - 0.5, y - 1, 1, 1) if side == _BOTTOM else Box(x, y - 0.5, 1, 1))


def _connect(connector: Any, line: Line, start: Any, end: Any, side: int) -> None:
    """From the bottom of `start`. PowerPoint's connectors set out sideways, so this one is turned."""
    connector.begin_connect(start, _BOTTOM)
    connector.end_connect(end, side)
    x0, y0 = start.left + start.width // 2, start.top + start.height
    x1, y1 = (end.left + end.width // 2, end.top) if side == _TOP else (end.left, end.top + end.height // 2)
    across, down = abs(x1 - x0), abs(y1 - y0)
    shape = connector.element
    shape.x, shape.y, shape.cx, shape.cy = (x0 + x1 - down) // 2, (y0 + y1 - across) // 2, down, across
    shape.rot, shape.flipH, shape.flipV = 270 if x1 > x0 else 90, x1 > x0, False
    geometry = shape.spPr.find(qn("a:prstGeom"))
    if side == _LEFT:
        geometry.set("prst", "bentConnector2")
    else:  # siblings turn at one height, above the tallest of their answers
        top, bend, bottom = (line.points[i][1] for i in (0, -2, -1))
        geometry.rewrite_guides([("adj1", round(50_000 * (bend - top) / (bottom - top)))])
    _stroke(connector, line)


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
    _paint(shape.fill, box.fill)
    _outline(shape, box.border, box.border_width)
    return shape


def _add_line(shapes: Any, line: Line) -> None:
    start, *rest = [(emu(x), emu(y)) for x, y in line.points]
    shape = shapes.build_freeform(*start).add_line_segments(rest, close=False).convert_to_shape()
    shape.fill.background()
    _stroke(shape, line)


def _stroke(shape: Any, line: Line) -> None:
    _outline(shape, line.colour, line.width)
    if line.dashed:
        shape.line.dash_style = MSO_LINE.DASH


def _outline(shape: Any, colour: str | None, width: float) -> None:
    shape.element.remove(shape.element.find(qn("p:style")))  # the template's style has a shadow
    _paint(shape.line.fill, colour)
    shape.line.width = emu(width)


def _paint(fill: Any, colour: str | None) -> None:
    if colour is None:
        fill.background()
    else:
        fill.solid()
        fill.fore_color.rgb = rgb(colour)


def _fill_frame(frame: Any, texts: tuple[Text, ...]) -> None:
    frame.margin_left = frame.margin_right = frame.margin_top = frame.margin_bottom = 0
    frame.vertical_anchor = MSO_ANCHOR.MIDDLE
    frame.word_wrap = False
    for position, text in enumerate(texts):
        paragraph = frame.add_paragraph() if position else frame.paragraphs[0]
        paragraph.alignment = _ANCHORS[text.anchor][0]
        write(paragraph, text.text, text.size, text.colour, text.bold)
