"""A picture of a tree as a Plotly figure whose cards can be clicked."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import plotly.graph_objects as go

from explorer.draw.picture import FONT_SIZE, STRIP_HEIGHT, TAG_HEIGHT, Picture
from explorer.draw.theme import DARK, blend, figure, literal

_UNDIMMED = {"marker": {"opacity": 1}}


def tree_figure(picture: Picture, selected: int | None = None) -> go.Figure:
    """A click's `customdata` is ["card", node], with ~node for a "more" card, or ["tag", node].

    Cards are bars, because a whole bar takes a click and can be highlighted without changing the figure,
    which would reset the zoom.
    """
    hidden = {"visible": False, "constrain": "range"}
    return figure(
        [*_edges(picture), _cards(picture, selected), _strips(picture), _tags(picture)],
        max(round(picture.height), 90),
        picture.theme == DARK,
        xaxis=hidden | {"range": [0, picture.width]},
        yaxis=hidden | {"range": [max(picture.height, 90), 0], "scaleanchor": "x"},
        margin={"l": 0, "r": 0, "t": 0, "b": 0},
        barmode="overlay",
        showlegend=False,
        dragmode="pan",
        modebar={
            "bgcolor": picture.theme.paper,
            "color": picture.theme.muted,
            "activecolor": picture.theme.ink,
        },
    )


def _boxes(boxes: Sequence[tuple[float, float, float, float]], **style: Any) -> dict[str, Any]:
    """Rectangles, given as left, top, width and height, as one bar trace."""
    return {
        "type": "bar",
        "orientation": "h",
        "base": [box[0] for box in boxes],
        "x": [box[2] for box in boxes],
        "y": [box[1] + box[3] / 2 for box in boxes],
        "width": [box[3] for box in boxes],
        "textposition": "inside",
        "insidetextanchor": "middle",
        "textangle": 0,
        "unselected": _UNDIMMED,
    } | style


def _cards(picture: Picture, selected: int | None) -> dict[str, Any]:
    cards, theme = picture.cards, picture.theme
    inks = [card.ink for card in cards]
    return _boxes(
        [(card.x, card.y, picture.card_width, picture.card_height - STRIP_HEIGHT) for card in cards],
        name="cards",
        text=[
            "<br>".join([*(f"<b>{literal(line)}</b>" for line in card.title), *map(literal, card.lines)])
            for card in cards
        ],
        textfont={"size": FONT_SIZE, "color": inks},
        hovertext=["<br>".join(map(literal, card.hover)) for card in cards],
        hoverinfo="text",
        customdata=[["card", card.node] for card in cards],
        marker={
            "color": [card.fill for card in cards],
            "line": {
                "color": [card.border for card in cards],
                "width": [card.border_width for card in cards],
            },
        },
        # Inverted, since any hue could be taken for a class's. Plotly cannot outline a selected bar.
        selected={"marker": {"color": theme.ink}, "textfont": {"color": theme.paper}},
        unselected=_UNDIMMED | {"textfont": {"color": theme.ink}},
        selectedpoints=[i for i, card in enumerate(cards) if card.node == selected] or None,
    )


def _strips(picture: Picture) -> dict[str, Any]:
    boxes, colours = [], []
    for card in picture.cards:
        left, top = card.x, card.y + picture.card_height - STRIP_HEIGHT
        for colour, share in card.strips:
            boxes.append((left, top, share * picture.card_width, STRIP_HEIGHT))
            colours.append(colour)
            left += share * picture.card_width
    return _boxes(boxes, name="strips", marker={"color": colours, "line": {"width": 0}}, hoverinfo="skip")


def _tags(picture: Picture) -> dict[str, Any]:
    tags, theme = picture.tags, picture.theme
    faint, rim = blend(theme.paper, theme.muted, 0.8), blend(theme.paper, theme.line, 0.55)
    return _boxes(
        [(tag.x, tag.y, tag.width, TAG_HEIGHT) for tag in tags],
        name="tags",
        text=[tag.text for tag in tags],
        textfont={"size": FONT_SIZE, "color": [faint if tag.faded else theme.accent for tag in tags]},
        constraintext="none",
        hovertext="Click to unfold",
        hoverinfo="text",
        customdata=[["tag", tag.node] for tag in tags],
        marker={
            "color": theme.paper,
            "line": {"color": [rim if tag.faded else theme.line for tag in tags], "width": 1},
        },
        selected={"textfont": {"color": theme.accent}},  # without one, Plotly fails on a click
        unselected=_UNDIMMED | {"textfont": {"color": theme.muted}},
    )


def _edges(picture: Picture) -> list[dict[str, Any]]:
    """A trace for each style of line, with lit lines on top."""
    paths: dict[tuple[bool, float, str, bool], list[tuple[float | None, float | None]]] = defaultdict(list)
    for edge in picture.edges:
        paths[edge.colour == picture.theme.accent, edge.width, edge.colour, edge.dashed] += [
            *edge.points,
            (None, None),
        ]
    return [
        {
            "type": "scatter",
            "mode": "lines",
            "x": [x for x, _ in points],
            "y": [y for _, y in points],
            "line": {"width": width, "color": colour, "dash": "dot" if dashed else "solid"},
            "hoverinfo": "skip",
            "zorder": -1,
        }
        for (_, width, colour, dashed), points in sorted(paths.items())
    ]
