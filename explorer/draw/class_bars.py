"""How many rows each class has."""

from collections.abc import Mapping

import numpy as np
import plotly.graph_objects as go

from explorer.base.arrays import Array
from explorer.base.wording import percent, shorten_apart
from explorer.draw.theme import figure, literal, theme

MOST_BARS = 6


def class_bars(counts: Array, colours: Mapping[str, str], dark: bool) -> go.Figure:
    """`counts` are in the order of `colours`. With many classes, the rarer ones share a bar."""
    labels = list(colours)
    order = np.argsort(-counts, kind="stable")
    own = order if len(order) <= MOST_BARS else order[: MOST_BARS - 1]
    bars = [(labels[code], int(counts[code]), colours[labels[code]]) for code in own]
    if rest := len(order) - len(own):
        bars.append((f"{rest:,} other classes", int(counts.sum() - counts[own].sum()), theme(dark).line))
    names, rows, fills = zip(*bars, strict=True)
    positions = list(range(len(bars)))
    trace = go.Bar(
        x=rows,
        y=positions,
        orientation="h",
        marker_color=fills,
        text=[f"{amount:,} · {percent(amount / counts.sum())}" for amount in rows],
        textposition="outside",
        constraintext="none",
        cliponaxis=False,
        hovertext=[literal(name) for name in names],
        hoverinfo="text",
    )
    ticks = [literal(name) + " " for name in shorten_apart(names, 12)]
    return figure(
        [trace],
        16 + len(bars) * (30 if len(bars) < 4 else 21),
        dark,
        xaxis={"visible": False, "range": [0, max(rows)], "fixedrange": True},
        yaxis={"tickvals": positions, "ticktext": ticks, "autorange": "reversed", "fixedrange": True}
        | {"showgrid": False, "zeroline": False},
        margin={"l": 8, "r": 104, "t": 8, "b": 8},
        bargap=0.25,
    )
