"""How well two trees rank the rows of one class: ROC and lift curves, before and after pruning."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from explorer.base.arrays import Array
from explorer.draw.before_after import STAGES
from explorer.draw.theme import figure, theme
from explorer.evaluate.metrics import Roc

_MOST_POINTS = 500
_SHARE = {"tickformat": ".0%", "range": [-0.02, 1.02], "fixedrange": True}

Point = tuple[float, float]


def roc_figure(curves: Sequence[Roc], cutoff: Point, dark: bool) -> go.Figure:
    """`cutoff` is the pruned tree's rate of false alarms and its recall."""
    lines = []
    for curve in curves:
        kept = np.unique(np.linspace(0, len(curve.recall) - 1, _MOST_POINTS).round().astype(int))
        lines.append((curve.false_alarms[kept], curve.recall[kept]))
    return figure(
        _traces(lines, (0, 1), cutoff, "%{x:.1%} false alarms, %{y:.1%} recall", dark),
        350,
        dark,
        xaxis=_SHARE | {"title": {"text": "False alarms"}},
        yaxis=_SHARE | {"title": {"text": "Recall"}},
    )


def lift_figure(curves: Sequence[Roc], flagged: float, dark: bool) -> go.Figure:
    """`flagged` is the share of all rows that the pruned tree's cutoff flags."""
    shares = np.linspace(0.01, 1, 100)
    cutoff = (flagged, float(curves[-1].lift(np.array(flagged)))) if flagged else None
    lines = [(shares, curve.lift(shares)) for curve in curves]
    return figure(
        _traces(lines, (1, 1), cutoff, "top %{x:.0%} of rows: %{y:.2f} times the usual rate", dark),
        350,
        dark,
        xaxis=_SHARE | {"title": {"text": "Share of rows, likeliest first"}},
        yaxis={"title": {"text": "Lift"}, "rangemode": "tozero", "ticksuffix": "×", "fixedrange": True},
    )


def _traces(
    lines: Sequence[tuple[Array, Array]], chance: Point, cutoff: Point | None, hover: str, dark: bool
) -> list[dict[str, Any]]:
    """`chance` is what guessing gives at the left and right ends."""
    colours = theme(dark)
    common: dict[str, Any] = {"type": "scatter", "mode": "lines", "hovertemplate": hover + "<extra></extra>"}
    styles = [{"color": colours.muted, "dash": "dash"}, {"color": colours.accent, "width": 3}]
    traces: list[dict[str, Any]] = [
        common | {"name": "Chance", "x": [0, 1], "y": chance, "line": {"color": colours.line, "dash": "dot"}},
        *(
            common | {"name": stage.split()[0], "x": x, "y": y, "line": style}
            for stage, (x, y), style in zip(STAGES, lines, styles, strict=True)
        ),
    ]
    if cutoff:
        marker = {"symbol": "diamond", "size": 11, "color": colours.ink}
        traces.append(
            common | {"name": "Cutoff", "x": cutoff[:1], "y": cutoff[1:], "mode": "markers", "marker": marker}
        )
    return traces
