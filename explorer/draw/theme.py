"""Colours, and what every Plotly figure has in common."""

import colorsys
import html
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import plotly.graph_objects as go

# Okabe and Ito's colour-blind-safe set, then colours from Paul Tol's.
_CLASS_COLOURS = (
    *("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#C9BC1F"),
    *("#6A55C2", "#882255", "#44AA99", "#999933", "#AA4499"),
)
FONT = "Source Sans, Source Sans Pro, Arial, sans-serif"


@dataclass(frozen=True)
class Theme:
    paper: str
    ink: str
    muted: str  # secondary text
    line: str  # edges, borders and bars that are not the point
    accent: str


LIGHT = Theme("#FFFFFF", "#1C2733", "#5F6B78", "#B4BEC9", "#0072B2")
DARK = Theme("#14171C", "#F0F3F6", "#A3ADB8", "#566271", "#56B4E9")


def theme(dark: bool) -> Theme:
    return DARK if dark else LIGHT


def class_colours(labels: Sequence[str]) -> dict[str, str]:
    """A colour for each class of the whole table, so that it keeps it in every figure."""
    return {label: _nth_colour(i) for i, label in enumerate(labels)}


def _nth_colour(i: int) -> str:
    if i < len(_CLASS_COLOURS):
        return _CLASS_COLOURS[i]
    channels = colorsys.hls_to_rgb(i * 0.381966 % 1, (0.38, 0.52, 0.66)[i % 3], 0.55)  # golden-angle hues
    return "#" + "".join(f"{round(255 * channel):02X}" for channel in channels)


def blend(base: str, colour: str, amount: float) -> str:
    """`amount` of the way from one #RRGGBB colour to another."""
    pairs = [(int(base[i : i + 2], 16), int(colour[i : i + 2], 16)) for i in (1, 3, 5)]
    return "#" + "".join(f"{round(a + (b - a) * amount):02X}" for a, b in pairs)


def ink_on(colour: str) -> str:
    """Black or white, whichever has more contrast with a #RRGGBB colour."""
    red, green, blue = ((int(colour[i : i + 2], 16) / 255) ** 2.2 for i in (1, 3, 5))
    return "#000000" if 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.18 else "#FFFFFF"


def literal(text: object) -> str:
    """Users' text for a figure. Plotly reads tags and $…$, and Streamlit rewrites #000001."""
    escaped = html.escape(str(text), quote=False).replace("#", "&#35;")
    return escaped.replace("$", "&#36;").replace("%{", "%&#123;")


def fixed_margins(left: float, right: float, top: float, bottom: float) -> dict[str, Any]:
    """For a figure that changes often: Plotly draws it all again for each margin that it has to measure."""
    return {"l": left, "r": right, "t": top, "b": bottom, "autoexpand": False}


def figure(traces: Sequence[Any], height: int, dark: bool, validate: bool = True, **layout: Any) -> go.Figure:
    """A figure in the app's look. Give label axes integer positions and `ticktext`.

    Plotly's validation is most of the cost of a small figure. One that follows a slider skips it, and so
    must spell out its properties in full.
    """
    colours = theme(dark)
    grid = blend(colours.paper, colours.line, 0.3)
    axis: dict[str, Any] = {
        "gridcolor": grid,
        "zerolinecolor": colours.line,
        "automargin": True,
        "title": {"standoff": 8},
    }
    axis["minexponent"] = 7  # 0.0004, rather than 400µ
    look = {
        "font": {"family": FONT, "size": 13, "color": colours.ink},
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "margin": {"l": 8, "r": 8, "t": 28, "b": 8},
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
        "hoverlabel": {
            "align": "left",
            "bgcolor": colours.paper,
            "font": {"family": FONT, "color": colours.ink, "size": 13},
        },
        "hovermode": "closest",
    }
    # Streamlit paints over a template's font and background, so only the axes go in it.
    return go.Figure(
        list(traces),
        look | {"template": {"layout": {"xaxis": axis, "yaxis": axis}}, "height": height} | layout,
        _validate=validate,
    )
