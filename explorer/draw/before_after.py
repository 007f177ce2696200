"""Training and test error before and after pruning, with intervals and the baseline."""

from typing import Any

import plotly.graph_objects as go

from explorer.base.wording import error_text
from explorer.draw.theme import figure, theme
from explorer.evaluate.pruning_effect import Effect

_HEIGHT = 96


def error_axis(is_amount: bool) -> dict[str, Any]:
    return {"ticklabelstandoff": 3, "fixedrange": True, "tickformat": "" if is_amount else ".2~%"}


def before_after_figure(
    effect: Effect, baseline: float, test_name: str, regression: bool, dark: bool
) -> go.Figure:
    colours = theme(dark)
    is_amount = regression or effect.after.is_cost
    estimates = [effect.before.train, effect.after.train, effect.before.test, effect.after.test]
    positions = [0, 1, 2.15, 3.15]
    texts = [[error_text(x, is_amount) for x in estimate] for estimate in estimates]
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": [estimate.value for estimate in estimates],
        "y": positions,
        "width": 0.65,
        "marker": {"color": [colours.line, colours.accent] * 2},
        "error_x": {
            "array": [estimate.high - estimate.value for estimate in estimates],
            "arrayminus": [estimate.value - estimate.low for estimate in estimates],
            "color": colours.ink,
            "thickness": 1.2,
            "width": 3,
        },
        "hovertext": [f"{value} (95% interval {low} to {high})" for value, low, high in texts],
        "hoverinfo": "text",
    }
    rows = [
        f"{part}, {stage}" for part in ("Training", test_name.capitalize()) for stage in ("before", "after")
    ]
    labels = [f"{row} <b>{value}</b>" for row, (value, _, _) in zip(rows, texts, strict=True)]
    end = 1.04 * max(baseline, *(estimate.high for estimate in estimates)) or 1.0
    line = {"color": colours.muted, "dash": "dash", "width": 1.5}
    return figure(
        [bars],
        _HEIGHT,
        dark,
        xaxis=error_axis(is_amount) | {"range": [0, end], "showticklabels": False},
        yaxis={
            "tickvals": positions,
            "ticktext": labels,
            "range": [3.7, -0.55],
            "showgrid": False,
            "zeroline": False,
        }
        | {"fixedrange": True, "tickfont": {"size": 12}, "ticklabelstandoff": 6},
        margin={"l": 0, "r": 8, "t": 16, "b": 0},
        shapes=[
            {"type": "line", "x0": baseline, "x1": baseline, "yref": "paper", "y0": 0, "y1": 1, "line": line}
        ],
        annotations=[
            {
                "text": f"guessing {error_text(baseline, is_amount)}",
                "xanchor": "right",
                "font": {"size": 12},
                "x": baseline,
                "yref": "paper",
                "y": 1,
                "yanchor": "bottom",
                "showarrow": False,
            }
        ],
    )
