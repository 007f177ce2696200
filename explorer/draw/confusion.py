"""A confusion matrix."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from explorer.base.arrays import Array
from explorer.base.wording import count, shorten_apart
from explorer.draw.theme import blend, figure, literal, theme

_MOST_NUMBERED = 12  # with more classes, the counts would not fit their cells


def confusion_figure(
    counts: Array, labels: Sequence[str], dark: bool, height: int | None = None
) -> go.Figure:
    """A cell's colour is its share of the actual class, so that a rare class shows as well as any."""
    colours = theme(dark)
    few = len(labels) <= _MOST_NUMBERED
    names = [literal(name) for name in shorten_apart(labels, 24)]
    cells = {
        "type": "heatmap",
        "z": counts / np.maximum(counts.sum(axis=1, keepdims=True), 1),
        "zmin": 0,
        "zmax": 1,
        "colorscale": [
            [0, blend(colours.paper, colours.line, 0.12)],
            [1, blend(colours.paper, colours.accent, 0.55 if few else 1)],
        ],
        "showscale": False,
        "xgap": 1,
        "ygap": 1,
        "text": [[f"{n:,.0f}" for n in row] for row in counts.tolist()],
        "texttemplate": "%{text}" if few else "",
        "textfont": {"size": 14 if len(labels) <= 6 else 11, "color": colours.ink},
        "hovertext": [
            [
                f"{count(n, 'row')} of {actual}<br>predicted as {name}"
                for n, name in zip(row, names, strict=True)
            ]
            for row, actual in zip(counts.tolist(), names, strict=True)
        ],
        "hoverinfo": "text",
    }
    axis = {
        "tickvals": list(range(len(labels))),
        "ticktext": [literal(name) for name in shorten_apart(labels, 8)],
        "tickfont": {"size": 13 if few else 11},
        "showgrid": False,
        "zeroline": False,
        "fixedrange": True,
    }
    return figure(
        [cells],
        height or min(220 + 36 * len(labels), 580),
        dark,
        xaxis=axis | {"title": {"text": "Predicted"}} | ({} if few else {"tickangle": -90}),
        yaxis=axis | {"title": {"text": "Actual"}, "autorange": "reversed"},
        margin={"l": 8, "r": 8, "t": 4, "b": 8},
    )
