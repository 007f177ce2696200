"""A histogram of each contender's scores, one above the other on a shared axis."""

import math
from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from explorer.base.arrays import Array
from explorer.base.wording import error_text
from explorer.draw.theme import figure, literal, theme

_MOST_BINS = 50
_TITLES = {
    "accuracy": "Test accuracy (higher is better)",
    "rmse": "Test RMSE (lower is better)",
    "cost": "Test cost of a row (lower is better)",
}
_TALLEST = 0.85  # of a contender's strip


def score_histograms(scores: pd.DataFrame, dark: bool, greyed: Collection[str] = ()) -> go.Figure:
    """`scores` is the result of `compare`. A line marks each mean."""
    colours = theme(dark)
    is_amount = scores.attrs["metric"] != "accuracy"
    edges = bin_edges(scores.to_numpy().ravel())
    traces: list[dict[str, Any]] = []
    for floor, name in enumerate(scores.columns[::-1]):
        counts = np.histogram(scores[name], edges)[0]
        mean = scores[name].mean()
        filled = np.flatnonzero(counts)
        middles = (edges[filled] + edges[filled + 1]) / 2
        bars = {
            "type": "bar",
            "x": middles,
            "y": _TALLEST * counts[filled] / counts.max(),
            "base": floor,
            "width": 0.92 * (edges[1] - edges[0]),
            "marker": {"color": colours.line if name in greyed else colours.accent, "line": {"width": 0}},
            "hovertext": [
                f"{counts[i]:,} of {len(scores):,} scored about {error_text(middle, is_amount)}"
                for i, middle in zip(filled, middles, strict=True)
            ],
            "hoverinfo": "text",
        }
        line = {"type": "scatter", "mode": "lines", "x": [mean, mean], "y": [floor, floor + 0.93]}
        traces += [bars, line | {"line": {"color": colours.ink, "width": 2}, "hoverinfo": "skip"}]
    labels = [
        f"<b>{literal(n)}</b> <br>mean {error_text(scores[n].mean(), is_amount)} "
        for n in scores.columns[::-1]
    ]
    pad = max(25 - len(edges), 1) * (edges[1] - edges[0]) / 2  # a few bins must not fill the page
    low = max(edges[0] - pad, min(edges[0], 0.0))
    high = edges[-1] + pad if is_amount else min(edges[-1] + pad, max(edges[-1], 1.0))
    floors = np.arange(len(labels))
    return figure(
        traces,
        min(60 + 90 * len(labels), 420),
        dark,
        xaxis={
            "title": {"text": _TITLES[scores.attrs["metric"]]},
            "tickformat": "" if is_amount else ".1~%",
            "range": [low, high],
            "zeroline": False,
        },
        yaxis={"tickvals": floors + 0.4, "ticktext": labels, "showgrid": False, "zeroline": False},
        margin={"l": 8, "r": 8, "t": 4, "b": 8},
        barmode="overlay",
        showlegend=False,
        dragmode=False,
    )


def bin_edges(scores: Array) -> Array:
    """Accuracies come in steps of one test row. Bins of whole steps keep false peaks out of a histogram."""
    low = scores.min()
    span = np.ptp(scores)
    gaps = np.diff(np.sort(scores))
    step = gaps[gaps > 1e-9 * span].min() if span else abs(low) / 100 or 0.01
    width = step * max(math.ceil(span / _MOST_BINS / step), 1)
    return low - step / 2 + width * np.arange(math.floor((span + step / 2) / width) + 2)
