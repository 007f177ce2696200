"""The errors after each split of a tree's growth."""

import numpy as np
import plotly.graph_objects as go

from explorer.base.arrays import Array
from explorer.base.wording import error_name
from explorer.draw.axes import upright_lines
from explorer.draw.theme import figure, theme


def steps_figure(errors: Array, step: int, regression: bool, dark: bool) -> go.Figure:
    """Only the steps taken so far are drawn, so that a presenter's audience cannot read ahead."""
    colours, reach = theme(dark), min(max(12, step + 3), len(errors) - 1)
    styles = [("training", colours.muted, "dot"), ("test", colours.accent, "solid")]
    traces = [
        {
            "type": "scatter",
            "mode": "lines+markers",
            "name": name,
            "y": series[: step + 1],
            "line": {"color": colour, "dash": dash},
            "marker": {"size": 5},
        }
        for series, (name, colour, dash) in zip(errors.T, styles, strict=True)
        if not np.isnan(series).all()
    ]
    y = {
        "title": {"text": error_name(regression)},
        "range": [0, 1.1 * np.nanmax(errors)],
        "tickformat": "" if regression else ".0%",
    }
    x = {
        "title": {"text": "splits"},
        "range": [-0.3, reach + 0.3],
        "dtick": 1 if reach < 16 else None,
        "zeroline": False,
    }
    return figure(
        traces,
        180,
        dark,
        xaxis=x,
        yaxis=y,
        showlegend=True,
        shapes=upright_lines(np.array([step]), colours.line, "solid", 1),
    )
