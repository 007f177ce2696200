"""How well trees rank the rows of one class: ROC and lift curves, by name. The last is the tree in use."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import plotly.graph_objects as go

from explorer.base.arrays import Array
from explorer.draw.theme import figure, theme
from explorer.evaluate.metrics import Roc

_MOST_POINTS = 500
_SHARE = {"tickformat": ".0%", "range": [-0.02, 1.02], "fixedrange": True}

Point = tuple[float, float]


def roc_figure(curves: Mapping[str, Roc], cutoff: Point, dark: bool, height: int) -> go.Figure:
    """`cutoff` is the last tree's rate of false alarms and its recall."""
    lines = {}
    for name, curve in curves.items():
        kept = np.unique(np.linspace(0, len(curve.recall) - 1, _MOST_POINTS).round().astype(int))
        lines[name] = (curve.false_alarms[kept], curve.recall[kept])
    return figure(
        _traces(lines, (0, 1), cutoff, "%{x:.1%} false alarms, %{y:.1%} recall", dark),
        height,
        dark,
        xaxis=_SHARE | {"title": {"text": "False alarms"}},
        yaxis=_SHARE | {"title": {"text": "Recall"}},
    )


def lift_figure(curves: Mapping[str, Roc], flagged: float, dark: bool, height: int) -> go.Figure:
    """`flagged` is the share of all rows that the last tree's cutoff flags."""
    shares = np.linspace(0.01, 1, 100)
    *_, in_use = curves.values()
    cutoff = (flagged, float(in_use.lift(np.array(flagged)))) if flagged else None
    lines = {name: (shares, curve.lift(shares)) for name, curve in curves.items()}
    return figure(
        _traces(lines, (1, 1), cutoff, "top %{x:.0%} of rows: %{y:.2f} times the usual rate", dark),
        height,
        dark,
        xaxis=_SHARE | {"title": {"text": "Share of rows, likeliest first"}},
        yaxis={"title": {"text": "Lift"}, "rangemode": "tozero", "ticksuffix": "×", "fixedrange": True},
    )


def _traces(
    lines: Mapping[str, tuple[Array, Array]], chance: Point, cutoff: Point | None, hover: str, dark: bool
) -> list[dict[str, Any]]:
    """`chance` is what guessing gives at the left and right ends."""
    colours = theme(dark)
    common: dict[str, Any] = {"type": "scatter", "mode": "lines", "hovertemplate": hover + "<extra></extra>"}
    styles = [{"color": colours.muted, "dash": "dash"}, {"color": colours.accent, "width": 3}]
    traces: list[dict[str, Any]] = [
        common
        | {
            "name": "Chance",
            "showlegend": False,
            "x": [0, 1],
            "y": chance,
            "line": {"color": colours.line, "dash": "dot"},
        },
        *(
            common | {"name": name, "x": x, "y": y, "line": style}
            for (name, (x, y)), style in zip(lines.items(), styles[-len(lines) :], strict=True)
        ),
    ]
    if cutoff:
        marker = {"symbol": "diamond", "size": 11, "color": colours.ink}
        traces.append(
            common | {"name": "Cutoff", "x": cutoff[:1], "y": cutoff[1:], "mode": "markers", "marker": marker}
        )
    return traces
