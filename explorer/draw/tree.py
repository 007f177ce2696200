"""A picture of a tree as a Plotly figure whose cards can be clicked."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import plotly.graph_objects as go

from explorer.draw.shapes import Box, Card, Line, Picture, Text
from explorer.draw.theme import DARK, figure, literal

_CLEAR = "rgba(0,0,0,0)"
_UNDIMMED = {"marker": {"opacity": 1}}
_POSITIONS = {"start": "middle right", "middle": "middle center", "end": "middle left"}


def tree_figure(picture: Picture) -> go.Figure:
    """Drawn at the picture's own size, so that no text shrinks.

    The last bar traces are unseen and have a bar over each card, since a whole bar takes a click.
    A click's `customdata` is the card's kind and node.
    """
    shapes = list(picture.shapes())
    width, height = math.ceil(picture.width), math.ceil(picture.height)
    hidden = {"visible": False, "fixedrange": True}
    return figure(
        [
            *_lines([shape for shape in shapes if isinstance(shape, Line)]),
            *_boxes([shape for shape in shapes if isinstance(shape, Box)]),
            *(_targets(picture, cards) for cards in _by_shape(picture)),
            _texts([shape for shape in shapes if isinstance(shape, Text)]),
        ],
        height,
        picture.theme == DARK,
        width=width,
        xaxis=hidden | {"range": [0, width]},
        yaxis=hidden | {"range": [height, 0]},
        margin={"l": 0, "r": 0, "t": 0, "b": 0},
        barmode="overlay",
        showlegend=False,
        dragmode=False,
    )


def _bars(boxes: Sequence[Box], **style: Any) -> dict[str, Any]:
    return {
        "type": "bar",
        "orientation": "h",
        "base": [round(box.x, 1) or 0.01 for box in boxes],  # Plotly rounds both ends only off the axis
        "x": [round(box.width, 1) for box in boxes],
        "y": [round(box.y + box.height / 2, 1) for box in boxes],
        "width": [round(box.height, 1) for box in boxes],
        "unselected": _UNDIMMED,
    } | style


def _boxes(boxes: Sequence[Box]) -> list[dict[str, Any]]:
    """A trace for each radius. Square boxes lie on rounded ones, and dots on both."""
    by_radius: dict[tuple[int, float], list[Box]] = defaultdict(list)
    for box in boxes:
        layer = 2 if 2 * box.radius >= box.width > 0 else 0 if box.radius else 1
        by_radius[layer, box.radius].append(box)
    return [
        _bars(
            alike,
            marker={
                "color": [box.fill or _CLEAR for box in alike],
                "cornerradius": radius,
                "line": {
                    "color": [box.border or _CLEAR for box in alike],
                    "width": [box.border_width if box.border else 0 for box in alike],
                },
            },
            hoverinfo="skip",
        )
        for (_, radius), alike in sorted(by_radius.items())
    ]


def _by_shape(picture: Picture) -> list[list[Card]]:
    """A trace has one radius for all its corners. Tags come last, since they may lie on an outline's rows."""
    kinds = (("split",), ("leaf", "more"), ("tag",))
    groups = ([card for card in picture.cards if card.kind in alike] for alike in kinds)
    return [cards for cards in groups if cards]


def card_selector(picture: Picture, card: Card) -> str:
    """In CSS, the unseen bar over a card, which a page can outline without changing the figure."""
    traces = _by_shape(picture)[::-1]
    trace = next(i for i, cards in enumerate(traces) if card in cards)
    return f".trace.bars:nth-last-child({trace + 1}) .point:nth-child({traces[trace].index(card) + 1}) path"


def _targets(picture: Picture, cards: list[Card]) -> dict[str, Any]:
    inset = 1.0 if picture.layout == "outline" else 0.0  # its rows reach the figure's edge
    boxes = [card.box for card in cards]
    return _bars(
        [Box(box.x + inset, box.y, box.width - 2 * inset, box.height) for box in boxes],
        name="cards",
        marker={"color": _CLEAR, "cornerradius": boxes[0].radius, "line": {"width": 0}},
        hovertext=["<br>".join(map(literal, card.hover)) for card in cards],
        hoverinfo="text",
        hoverlabel={"bordercolor": picture.theme.line},
        customdata=[[card.kind, card.node] for card in cards],
    )


def _texts(texts: Sequence[Text]) -> dict[str, Any]:
    return {
        "type": "scatter",
        "mode": "text",
        "name": "words",
        "x": [round(text.x, 1) for text in texts],
        "y": [round(text.y + text.size / 12, 1) for text in texts],  # Plotly sets a line a little high
        "text": [f"<b>{literal(text.text)}</b>" if text.bold else literal(text.text) for text in texts],
        "textposition": [_POSITIONS[text.anchor] for text in texts],
        "textfont": {
            "size": [round(text.size, 1) for text in texts],
            "color": [text.colour for text in texts],
        },
        "hoverinfo": "skip",
        "cliponaxis": False,
        "selected": {"textfont": {"color": _CLEAR}},  # none ever is, but without this a click dims them all
        "unselected": _UNDIMMED,
    }


def _lines(lines: Sequence[Line]) -> list[dict[str, Any]]:
    """A trace for each style of line, the wider on top."""
    paths: dict[tuple[float, str, bool], list[tuple[float | None, float | None]]] = defaultdict(list)
    for line in lines:
        paths[round(line.width, 1), line.colour, line.dashed] += [
            *((round(x, 1), round(y, 1)) for x, y in line.points),
            (None, None),
        ]
    return [
        {
            "type": "scatter",
            "mode": "lines",
            "x": [x for x, _ in points],
            "y": [y for _, y in points],
            "line": {
                "width": width,
                "color": colour,
                "dash": "dot" if dashed else "solid",
                "simplify": False,
            },
            "hoverinfo": "skip",
        }
        for (width, colour, dashed), points in sorted(paths.items())
    ]
