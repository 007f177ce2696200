"""The cost of a row against the cutoff."""

from typing import Any

import plotly.graph_objects as go

from explorer.base.arrays import Array
from explorer.draw.theme import figure, theme


def cost_figure(
    cutoffs: Array, costs: Array, in_use: tuple[float, float], guessing: float, dark: bool, height: int
) -> go.Figure:
    """`in_use` is a cutoff and its cost, and `guessing` the cost of the best constant prediction."""
    colours = theme(dark)
    common = {"type": "scatter", "hovertemplate": "from %{x:.1%}: %{y:.3g} a row<extra></extra>"}
    traces: list[dict[str, Any]] = [
        {"name": "The tree", "x": cutoffs, "y": costs, "mode": "lines"}
        | {"line": {"color": colours.accent, "width": 3, "shape": "vh"}},
        {"name": "Always guessing", "x": [0, 1], "y": [guessing] * 2, "mode": "lines"}
        | {"line": {"color": colours.muted, "dash": "dash", "width": 1.5}},
        {"name": "Cutoff", "x": in_use[:1], "y": in_use[1:], "mode": "markers"}
        | {"marker": {"symbol": "diamond", "size": 11, "color": colours.ink}},
    ]
    return figure(
        [common | trace for trace in traces],
        height,
        dark,
        xaxis={"title": {"text": "Cutoff"}, "tickformat": ".0%", "range": [-0.02, 1.02], "fixedrange": True},
        yaxis={"title": {"text": "Cost of a row"}, "rangemode": "tozero", "fixedrange": True},
    )
