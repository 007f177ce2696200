"""Training, cross-validated and test error against the number of leaves."""

import math
from collections.abc import Sequence
from typing import Any

import plotly.graph_objects as go

from explorer.base.wording import count, error_text
from explorer.draw.lettering import width_of
from explorer.draw.theme import figure, fixed_margins, theme
from explorer.evaluate.pruning_effect import Figures
from explorer.evaluate.size_curve import Size
from explorer.evaluate.study import Study

_HEIGHT = 175
_CHECK_COLOUR = "#D55E00"


def size_figure(
    sizes: Sequence[Size],
    in_use: Figures,
    study: Study,
    dark: bool,
) -> go.Figure:
    colours = theme(dark)
    is_amount = study.schema.regression or in_use.is_cost
    title = "Cost of a row" if in_use.is_cost else "RMSE" if is_amount else "Error"
    leaves = [size.effect.after.leaves for size in sizes]

    def curve(name: str, errors: list[float], colour: str, dash: str) -> dict[str, Any]:
        return {
            "type": "scatter",
            "name": name,
            "x": leaves,
            "y": errors,
            "mode": "lines+markers" if len(leaves) < 12 else "lines",
            "line": {"color": colour, "dash": dash, "width": 2},
            "hovertext": [
                f"{count(n, 'leaf', 'leaves')}: {name} {error_text(error, is_amount)}"
                for n, error in zip(leaves, errors, strict=True)
            ],
            "hoverinfo": "text",
        }

    traces = [curve("training", [size.effect.after.train.value for size in sizes], colours.muted, "dot")]
    if len(study.test):  # without test rows, the next curve is the cross-validated one
        traces.append(
            curve("cross-validated", [size.cross_validated for size in sizes], _CHECK_COLOUR, "dash")
        )
    tested = [size.effect.after.test.value for size in sizes]
    traces.append(curve(study.test_name, tested, colours.accent, "solid"))
    traces.append(_mark(in_use, colours.ink))
    line = {"color": colours.line, "width": 1}
    most = max(leaves[-1], in_use.leaves)
    ticks = _ticks(most)
    span = math.log10(max(most, 2))
    widest_tick = error_text(max(tested), is_amount)
    return figure(
        traces,
        _HEIGHT,
        dark,
        xaxis={
            "type": "log",
            "range": [-0.04 * span, 1.04 * span],
            "title": {"text": "Leaves", "standoff": 2, "font": {"size": 13}},
            "fixedrange": True,
        }
        | {"tickvals": ticks, "ticktext": [f"{tick:,}" for tick in ticks], "tickangle": 0},
        yaxis={
            "ticklabelstandoff": 3,
            "fixedrange": True,
            "tickformat": "" if is_amount else ".2~%",
            "title": {"text": title, "font": {"size": 13}},
        },
        # Starting left of the axis gives it the margin's width too; a second line would be cut off.
        legend={
            "orientation": "h",
            "x": -0.15,
            "xanchor": "left",
            "y": 1,
            "yanchor": "bottom",
            "font": {"size": 12},
        },
        margin=fixed_margins(28 + width_of(widest_tick, 13), 12, 24, 38),
        shapes=[
            {
                "type": "line",
                "x0": in_use.leaves,
                "x1": in_use.leaves,
                "yref": "paper",
                "y0": 0,
                "y1": 1,
                "line": line,
            }
        ],
    )


def _mark(in_use: Figures, colour: str) -> dict[str, Any]:
    return {
        "type": "scatter",
        "name": "in use",
        "x": [in_use.leaves] * 2,
        "y": [in_use.train.value, in_use.test.value],
        "mode": "markers",
        "showlegend": False,
        "marker": {"symbol": "diamond", "size": 10, "color": colour},
        "hovertext": f"in use: {count(in_use.leaves, 'leaf', 'leaves')}",
        "hoverinfo": "text",
    }


def upright_line(curve: go.Figure, leaves: int) -> str:
    """In CSS, where a line at this size lies on the figure. A page can move it with no change of figure."""
    margin = curve.layout.margin
    (start, end) = curve.layout.xaxis.range
    share = (math.log10(leaves) - start) / (end - start)
    left = f"calc({margin.l:.1f}px + {share:.4f} * (100% - {margin.l + margin.r:.1f}px))"
    return f"position: absolute; left: {left}; top: {margin.t}px; bottom: {margin.b}px"


def _ticks(most: int) -> list[int]:
    if most <= 8:
        return list(range(1, most + 1))
    firsts = (1, 2, 5) if most < 1_000 else (1,)
    return [first * 10**power for power in range(int(math.log10(most)) + 1) for first in firsts]
