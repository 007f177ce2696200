"""Training, cross-validated and test error against the number of leaves."""

import math
from collections.abc import Sequence
from typing import Any

import plotly.graph_objects as go

from explorer.base.wording import count, error_text
from explorer.draw.before_after import error_axis
from explorer.draw.theme import figure, theme
from explorer.evaluate.pruning_effect import Figures
from explorer.evaluate.size_curve import Size
from explorer.evaluate.study import Study

_HEIGHT = 175
_CHECK_COLOUR = "#D55E00"


def size_figure(
    sizes: Sequence[Size],
    in_use: Figures,
    preview: Figures | None,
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

    def mark(name: str, figures: Figures, is_open: bool) -> dict[str, Any]:
        return {
            "type": "scatter",
            "name": name,
            "x": [figures.leaves] * 2,
            "y": [figures.train.value, figures.test.value],
            "mode": "markers",
            "showlegend": False,
            "marker": {
                "symbol": "circle-open" if is_open else "diamond",
                "size": 10,
                "color": colours.ink,
                "line": {"width": 2 * is_open},
            },
            "hovertext": f"{name}: {count(figures.leaves, 'leaf', 'leaves')}",
            "hoverinfo": "text",
        }

    traces = [curve("training", [size.effect.after.train.value for size in sizes], colours.muted, "dot")]
    if len(study.test):  # without test rows, the next curve is the cross-validated one
        traces.append(
            curve("cross-validated", [size.cross_validated for size in sizes], _CHECK_COLOUR, "dash")
        )
    tested = [size.effect.after.test.value for size in sizes]
    traces.append(curve(study.test_name, tested, colours.accent, "solid"))
    traces += [
        mark("in use", in_use, is_open=False),
        *([mark("preview", preview, is_open=True)] if preview else []),
    ]
    shown = (preview or in_use).leaves
    line = {"color": colours.line, "width": 1}
    ticks = _ticks(max(leaves[-1], in_use.leaves))
    return figure(
        traces,
        _HEIGHT,
        dark,
        xaxis={
            "type": "log",
            "title": {"text": "Leaves", "standoff": 2, "font": {"size": 13}},
            "fixedrange": True,
        }
        | {"tickvals": ticks, "ticktext": [f"{tick:,}" for tick in ticks], "tickangle": 0},
        yaxis=error_axis(is_amount) | {"title": {"text": title, "font": {"size": 13}}},
        legend={"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "font": {"size": 12}},
        margin={"l": 0, "r": 8, "t": 24, "b": 0},
        shapes=[{"type": "line", "x0": shown, "x1": shown, "yref": "paper", "y0": 0, "y1": 1, "line": line}],
    )


def _ticks(most: int) -> list[int]:
    if most <= 8:
        return list(range(1, most + 1))
    firsts = (1, 2, 5) if most < 1_000 else (1,)
    return [first * 10**power for power in range(int(math.log10(most)) + 1) for first in firsts]
