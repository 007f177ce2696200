"""A few slides on one tree: the picture, the segments, and how well they hold. They hold no rows."""

import io
import math
from collections.abc import Iterable, Iterator
from typing import Any

from pptx import Presentation
from pptx.enum.text import MSO_ANCHOR, PP_ALIGN

from explorer.base.wording import percent, shorten, text_width
from explorer.draw.folding import Folding
from explorer.draw.gains import gains_picture
from explorer.draw.look import Look
from explorer.draw.shapes import Box, Picture, Shape, Text
from explorer.draw.theme import LIGHT, blend
from explorer.evaluate.segments import Segments, segments_of
from explorer.evaluate.study import Study
from explorer.explain import briefing
from explorer.explain.briefing import TextTable
from explorer.explain.segments import holding_sentence, lead_sentence
from explorer.export.drawing import export_picture
from explorer.export.rules import one_line
from explorer.export.slide_shapes import add_picture, emu, frame_of, rgb, write
from explorer.model import FittedTree

MOST_SEGMENTS = 32
# All in pixels, on a slide of 1,280 by 720.
_TITLE = Box(40, 18, 1_200, 56)
_SUBTITLE = Box(40, 72, 1_200, 44)
_BODY = Box(40, 124, 1_200, 570)
_PICTURE = Box(24, 102, 1_232, 614)  # a picture has margins of its own
_NOTE = Box(40, 676, 1_200, 30)
_TREE = Look(width=1_170, height=500)
_CELL_SIZE = 15
_CELL_MARGINS = 22
_TITLE_ONLY = 5  # that layout's index in python-pptx's template


def to_pptx(
    model: FittedTree,
    study: Study | None = None,
    look: Look | None = None,
    folding: Folding | None = None,
    segments: Segments | None = None,
) -> bytes:
    segments = segments or segments_of(model, study)
    deck = _deck(model.title)
    shapes = _slide(deck, model.title, briefing.finding(segments)[0])
    add_picture(shapes, export_picture(model, look or _TREE, folding, title=""), _PICTURE)
    _segment_slides(deck, segments)
    if model.used_columns:
        _columns_slide(deck, segments)
    _holding_slides(deck, segments, study)
    file = io.BytesIO()
    deck.save(file)
    return file.getvalue()


def _holding_slides(deck: Any, segments: Segments, study: Study | None) -> None:
    """Without a test curve the gains chart says nothing of unseen rows, and so gets a slide of its own."""
    has_chart = segments.has_gains and len(segments.model.tree) > 1
    is_tested = segments.test_figures is not None
    if has_chart and not is_tested:
        shapes = _slide(deck, "What the top segments hold", lead_sentence(segments))
        add_picture(shapes, gains_picture(segments, height=340), _BODY)
    shapes = _slide(deck, "How well it holds on unseen rows")
    width = 500 if has_chart and is_tested else 1_200
    _text(shapes, Box(40, 130, width, 520), briefing.holding(segments, study), 22)
    if has_chart and is_tested:
        add_picture(shapes, gains_picture(segments, height=340), Box(590, 130, 650, 530))


def _deck(title: str) -> Any:
    deck = Presentation()
    stretch = emu(1_280) / deck.slide_width
    deck.slide_width = emu(1_280)
    deck.slide_height = emu(720)
    # The template is 4:3. Slides that people add must fit too; the master's shapes move only last,
    # as the layouts inherit from them.
    for owner in (*deck.slide_layouts, deck.slide_master):
        for shape in owner.placeholders:
            left, top, width, height = shape.left, shape.top, shape.width, shape.height
            shape.left, shape.top, shape.width, shape.height = (
                round(left * stretch),
                top,
                round(width * stretch),
                height,
            )
    properties = deck.core_properties
    properties.title = one_line(title)[:255]
    properties.author = properties.last_modified_by = properties.comments = ""
    return deck


def _slide(deck: Any, title: str, subtitle: str = "") -> Any:
    """Returns the new slide's shapes."""
    shapes = deck.slides.add_slide(deck.slide_layouts[_TITLE_ONLY]).shapes
    heading = shapes.title
    heading.left, heading.top, heading.width, heading.height = frame_of(_TITLE)
    paragraph = heading.text_frame.paragraphs[0]
    paragraph.alignment = PP_ALIGN.LEFT
    write(paragraph, title, max(min(34, 1_100 / text_width(title)), 18), LIGHT.ink, bold=True)
    if subtitle:
        _text(
            shapes,
            _SUBTITLE,
            [subtitle],
            20 if 20 * text_width(subtitle) < _SUBTITLE.width else 18,
            LIGHT.muted,
        )
    return shapes


def _text(shapes: Any, box: Box, texts: list[str], size: float, colour: str = LIGHT.ink) -> None:
    frame = shapes.add_textbox(*frame_of(box)).text_frame
    frame.word_wrap = True
    for position, text in enumerate(texts):
        paragraph = frame.add_paragraph() if position else frame.paragraphs[0]
        paragraph.space_before = emu(size if position else 0)
        write(paragraph, text, size, colour)


def _segment_slides(deck: Any, segments: Segments) -> None:
    content = briefing.segment_table(segments, MOST_SEGMENTS)
    widths = _column_widths(content)
    finding = f"{lead_sentence(segments)} {holding_sentence(segments)}".strip()
    for position, rows in enumerate(_pages(content, widths)):
        shapes = _slide(deck, "The segments" + ", continued" * (position > 0), finding)
        _table(shapes, [content.headings, *rows], widths, content.n_wordy)
        _text(shapes, _NOTE, [content.note], 14, LIGHT.muted)


def _column_widths(content: TextTable) -> list[float]:
    """Figures get what they need, and the rule gets the rest."""
    needs = [_width(cells) for cells in zip(*content.rows, strict=True)]
    widths = [
        min(max(need, _width(title.split(), 1.2), 64), 170)
        for need, title in zip(needs, content.headings, strict=True)
    ]
    widths[0] += _BODY.width - sum(widths)
    return widths


def _width(texts: Iterable[str], boldness: float = 1.0) -> float:
    """Of a cell that holds the widest of them on one line."""
    return _CELL_MARGINS + _CELL_SIZE * 1.05 * boldness * max(map(text_width, texts))


def _row_height(cells: list[str], widths: list[float]) -> float:
    # Words seldom end at the edge, so a text that wraps needs a little more than its length.
    fills = [_width([cell]) / width for cell, width in zip(cells, widths, strict=True)]
    lines = [1.15 * fill if fill > 1 else 1 for fill in fills]
    return 12 + 1.2 * _CELL_SIZE * math.ceil(max(lines))


def _pages(content: TextTable, widths: list[float]) -> Iterator[list[list[str]]]:
    room = _NOTE.y - _BODY.y - _row_height(content.headings, widths) - _CELL_SIZE
    rows: list[list[str]] = []
    for row in content.rows:
        if rows and sum(_row_height(each, widths) for each in [*rows, row]) > room:
            yield rows
            rows = []
        rows.append(row)
    yield rows


def _table(shapes: Any, rows: list[list[str]], widths: list[float], n_wordy: int) -> None:
    table = shapes.add_table(len(rows), len(widths), *frame_of(_BODY)).table
    for column, width in zip(table.columns, widths, strict=True):
        column.width = emu(width)
    for number, texts in enumerate(rows):
        table.rows[number].height = emu(_row_height(texts, widths))
        shade = blend(LIGHT.paper, LIGHT.line, 0.2 * (number % 2 == 0)) if number else LIGHT.accent
        for position, text in enumerate(texts):
            cell = table.cell(number, position)
            cell.vertical_anchor = MSO_ANCHOR.MIDDLE
            cell.fill.solid()
            cell.fill.fore_color.rgb = rgb(shade)
            paragraph = cell.text_frame.paragraphs[0]
            paragraph.alignment = PP_ALIGN.LEFT if position < n_wordy else PP_ALIGN.RIGHT
            write(paragraph, text or " ", _CELL_SIZE, LIGHT.ink if number else LIGHT.paper, bold=number == 0)


def _columns_slide(deck: Any, segments: Segments) -> None:
    shapes = _slide(deck, "Which columns matter", briefing.columns_note(segments.model))
    shares = briefing.main_columns(segments.model)
    bars: list[Shape] = []
    for position, (name, share) in enumerate(shares.items()):
        y, length = 26 + 52 * position, 640 * share / shares.max()
        bars.append(Text(430, y, shorten(str(name), 19), 20, LIGHT.ink, anchor="end"))
        bars.append(Box(445, y - 17, length, 34, LIGHT.accent))
        bars.append(Text(455 + length, y, percent(share), 20, LIGHT.ink, anchor="start"))
    room = Box(40, 160, 1_200, 530)
    add_picture(shapes, Picture([], [], room.width, room.height, LIGHT, "tree", bars), room)
