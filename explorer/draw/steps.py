"""The errors after each step of a tree's growth and pruning."""

import numpy as np
import plotly.graph_objects as go

from explorer.base.arrays import Array
from explorer.draw.axes import upright_lines
from explorer.draw.theme import figure, theme


def steps_figure(errors: Array, step: int, fully_grown: int, is_amount: bool, dark: bool) -> go.Figure:
    """Only the steps taken so far are drawn, so that a presenter's audience cannot read ahead."""
    colours = theme(dark)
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
    last = len(errors) - 1
    stages = {fully_grown / 2: "growing"} | (
        {(fully_grown + last) / 2: "pruning"} if last > fully_grown else {}
    )
    x = {"range": [-0.3, last + 0.3], "tickvals": list(stages), "ticktext": list(stages.values())}
    y = {"range": [0, 1.1 * np.nanmax(errors)], "tickformat": "" if is_amount else ".0%", "nticks": 4}
    return figure(
        traces,
        110,
        dark,
        xaxis=x | {"zeroline": False, "showgrid": False, "fixedrange": True},
        yaxis=y | {"fixedrange": True},
        showlegend=True,
        legend={"x": 1, "y": 0.5, "yanchor": "middle"},
        margin={"l": 8, "r": 8, "t": 8, "b": 8},
        shapes=upright_lines(np.array([fully_grown]), colours.line, "solid", 1),
    )
