"""A picture of a tree as a Plotly figure whose cards can be clicked."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from explorer.base.arrays import Array
from explorer.draw.shapes import Box, Card, Line, Picture, Point, Text
from explorer.draw.theme import DARK, figure, literal

_CLEAR = "rgba(0,0,0,0)"
_LEAST_WIDTH = 150  # Streamlit stretches a narrower chart to this, beyond its frame
_UNDIMMED = {"marker": {"opacity": 1}}
_POSITIONS = {"start": "middle right", "middle": "middle center", "end": "middle left"}


def tree_figure(picture: Picture) -> go.Figure:
    """Drawn at the picture's own size, so that no text shrinks.

    The last bar traces are unseen and have a bar over each card, since a whole bar takes a click.
    A click's `customdata` is the card's kind and node.
    """
    shapes = list(picture.shapes())
    width = max(math.ceil(picture.width), _LEAST_WIDTH)
    height = math.ceil(picture.height)
    spare = (width - math.ceil(picture.width)) / 2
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
        validate=False,
        width=width,
        xaxis=hidden | {"range": [-spare, width - spare]},
        yaxis=hidden | {"range": [height, 0]},
        margin={"l": 0, "r": 0, "t": 0, "b": 0},
        barmode="overlay",
        showlegend=False,
        dragmode=False,
    )


def _pixels(values: Sequence[float]) -> Array:
    """Plotly checks and copies a list item by item, but an array at once."""
    return np.array(values, np.float32)


def _one_or_each(values: list[str]) -> str | list[str]:
    return values[0] if len(set(values)) == 1 else values


def _bars(boxes: Sequence[Box], **style: Any) -> dict[str, Any]:
    return {
        "type": "bar",
        "orientation": "h",
        "base": _pixels([box.x or 0.01 for box in boxes]),  # Plotly rounds both ends only off the axis
        "x": _pixels([box.width for box in boxes]),
        "y": _pixels([box.y + box.height / 2 for box in boxes]),
        "width": _pixels([box.height for box in boxes]),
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
                "color": _one_or_each([box.fill or _CLEAR for box in alike]),
                "cornerradius": radius,
                "line": {
                    "color": _one_or_each([box.border or _CLEAR for box in alike]),
                    "width": _pixels([box.border_width if box.border else 0 for box in alike]),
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
        "x": _pixels([text.x for text in texts]),
        "y": _pixels([text.y + text.size / 12 for text in texts]),  # Plotly sets a line a little high
        "text": [f"<b>{literal(text.text)}</b>" if text.bold else literal(text.text) for text in texts],
        "textposition": _one_or_each([_POSITIONS[text.anchor] for text in texts]),
        "textfont": {
            "size": _pixels([text.size for text in texts]),
            "color": [text.colour for text in texts],
        },
        "hoverinfo": "skip",
        "cliponaxis": False,
        "selected": {"textfont": {"color": _CLEAR}},  # none ever is, but without this a click dims them all
        "unselected": _UNDIMMED,
    }


def _lines(lines: Sequence[Line]) -> list[dict[str, Any]]:
    """A trace for each style of line, the wider on top. Widths are in half pixels, for fewer traces."""
    paths: dict[tuple[float, str, bool], list[Point]] = defaultdict(list)
    for line in lines:
        paths[max(round(2 * line.width), 1) / 2, line.colour, line.dashed] += [
            *line.points,
            (math.nan, math.nan),
        ]
    return [
        {
            "type": "scatter",
            "mode": "lines",
            "x": _pixels([x for x, _ in points]),
            "y": _pixels([y for _, y in points]),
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
