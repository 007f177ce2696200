"""Shares by name, as horizontal bars."""

from collections.abc import Mapping

import pandas as pd
import plotly.graph_objects as go

from explorer.base.wording import percent, shorten_apart
from explorer.draw.theme import figure, literal, theme

MOST_CLASSES = 5


def shares_figure(shares: pd.Series, dark: bool, marked: str | None = None) -> go.Figure:
    """If one name is `marked`, the others are grey."""
    look = theme(dark)
    names = [
        ("✓ " if name == marked else "") + short
        for name, short in zip(shares.index, shorten_apart(list(shares.index), 22), strict=True)
    ]
    colours = [look.accent if marked in (None, name) else look.line for name in shares.index]
    return _bars(shares, names, colours, shares.max() or 1, dark)


def probabilities_figure(chances: Mapping[str, float], colours: Mapping[str, str], dark: bool) -> go.Figure:
    """One case's classes: all of them if they are few, or else the likeliest."""
    shares = pd.Series(chances).round(9)
    if len(shares) > MOST_CLASSES:
        shares = shares[shares > 0].nlargest(MOST_CLASSES)
    return _bars(
        shares, shorten_apart(list(shares.index), 14), [colours[label] for label in shares.index], 1, dark
    )


def _bars(shares: pd.Series, names: list[str], colours: list[str], longest: float, dark: bool) -> go.Figure:
    positions = list(range(len(shares)))
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": shares.tolist(),
        "y": positions,
        "text": [literal(percent(share)) for share in shares],
        "textposition": "outside",
        "constraintext": "none",
        "cliponaxis": False,
        "hovertext": [literal(name) for name in shares.index],
        "hoverinfo": "text",
        "marker": {"color": colours},
    }
    return figure(
        [bars],
        16 + 24 * len(shares),
        dark,
        xaxis={"visible": False, "range": [0, longest], "fixedrange": True},
        yaxis={
            "tickvals": positions,
            "ticktext": [literal(name) + " " for name in names],
            "autorange": "reversed",
            "showgrid": False,
            "zeroline": False,
            "fixedrange": True,
        },
        margin={"l": 8, "r": 48, "t": 8, "b": 8},
    )
