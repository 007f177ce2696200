"""Predicted against actual values."""

import numpy as np
import plotly.graph_objects as go

from explorer.draw.theme import figure, theme
from explorer.evaluate.outcome import Outcome

MOST_POINTS = 2_000


def predicted_actual_figure(outcome: Outcome, span: tuple[float, float], dark: bool) -> go.Figure:
    """The diagonal, where a prediction is exact, runs across `span`, so that figures can share a scale."""
    colours = theme(dark)
    shown = np.random.default_rng(0).permutation(len(outcome.truth))[:MOST_POINTS]
    exact = {"type": "scatter", "mode": "lines", "x": span, "y": span, "hoverinfo": "skip"}
    points = {
        "type": "scatter",
        "mode": "markers",
        "x": outcome.truth[shown],
        "y": outcome.predicted[shown],
        "marker": {"color": colours.accent, "opacity": 0.55, "size": 6 if len(shown) < 500 else 4},
        "hovertemplate": "actual %{x}, predicted %{y}<extra></extra>",
    }
    return figure(
        [exact | {"line": {"color": colours.muted, "dash": "dash", "width": 1}}, points],
        460,
        dark,
        xaxis={"title": {"text": "Actual"}},
        yaxis={"title": {"text": "Predicted"}},
        margin={"l": 8, "r": 8, "t": 4, "b": 8},
        showlegend=False,
    )
