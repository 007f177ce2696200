"""One column among a node's rows, and its score at every threshold."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import plotly.graph_objects as go

from explorer.base.arrays import Array
from explorer.base.wording import shorten
from explorer.data.schema import Column
from explorer.data.values import display_name
from explorer.draw.axes import MOST_CATEGORIES, column_axis, commonest_codes, on_axis, upright_lines
from explorer.draw.theme import figure, literal, theme
from explorer.learn.scores import NodeScores

HEIGHT = 270
MOST_CLASSES_NAMED = 8
_BARS = 36
_MOST_POINTS = 1_500


def distribution_figure(
    scores: NodeScores, column_index: int, cuts: Array, colours: Mapping[str, str], dark: bool
) -> go.Figure:
    """Rows by class or, for regression, the target against the column. `cuts` are drawn in."""
    data = scores.plan.data
    (rows, fractions) = scores.members
    column = data.schema.columns[column_index]
    values = data.values[column_index].take(rows)
    codes = commonest_codes(values, MOST_CATEGORIES) if column.kind == "categorical" else None
    shown = ~np.isnan(values) if codes is None else np.isin(values, codes)
    rows = rows[shown]
    fractions = fractions[shown]
    values = values[shown] if codes is None else np.searchsorted(codes, values[shown])
    traces: list[dict[str, Any]] = []
    if data.schema.regression:
        random = np.random.default_rng(0)
        some = random.permutation(len(rows))[:_MOST_POINTS]
        x = on_axis(values[some], column) + (0 if codes is None else random.uniform(-0.25, 0.25, len(some)))
        marker = {"color": theme(dark).accent, "opacity": 0.5, "size": 5}
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "x": x,
                "y": data.target[rows[some]],
                "marker": marker,
                "showlegend": False,
            }
        )
    elif len(rows):
        edges = _bar_edges(values, cuts) if codes is None else np.arange(len(codes) + 1) - 0.5
        bar = np.clip(np.searchsorted(edges, values) - 1, 0, len(edges) - 2)
        classes = data.classes[rows]
        named = commonest_codes(classes, MOST_CLASSES_NAMED)
        for code in np.unique(classes):
            label = data.schema.labels[code]
            own = classes == code
            traces.append(
                {
                    "type": "bar",
                    "name": literal(shorten(label, 14)),
                    "x": on_axis(edges[:-1] / 2 + edges[1:] / 2, column),
                    "y": np.bincount(bar[own], fractions[own], len(edges) - 1),
                    "width": on_axis(np.diff(edges), column) * 0.9,
                    "marker": {"color": colours[label], "line": {"width": 0}},
                    "hoverinfo": "y+name",
                    "showlegend": code in named,
                }
            )
    measure = (
        literal(shorten(display_name(data.schema.target), 16)) if data.schema.regression else "training rows"
    )
    lines = upright_lines(on_axis(cuts, column), theme(dark).ink, "dash", 2)
    return figure(
        traces,
        HEIGHT,
        dark,
        xaxis=column_axis(column, codes),
        yaxis={"title": {"text": measure}},
        barmode="stack",
        shapes=lines,
    )


def _bar_edges(values: Array, cuts: Array) -> Array:
    """Equal bars, laid so that the first cut falls between two of them."""
    low, high = values.min(), values.max()
    width = (high / _BARS - low / _BARS) or max(abs(low) * 1e-6, 1.0)
    anchor = np.clip(cuts[0], low, high) if len(cuts) else low
    if (values[:1_000] % 1 == 0).all():  # each bar then holds equally many whole numbers
        width = np.ceil(width)
        anchor = np.floor(anchor) + 0.5
    return anchor + width * np.arange(
        np.ceil(low / width - anchor / width) - 1, np.ceil(high / width - anchor / width) + 1
    )


def threshold_figure(
    curve: tuple[Array, Array], column: Column, measure: str, cuts: Array, edges: Array, dark: bool
) -> go.Figure:
    colours = theme(dark)
    (thresholds, gains) = curve
    some = np.union1d(np.linspace(0, len(gains) - 1, _MOST_POINTS).astype(int), [gains.argmax()])
    line = {
        "type": "scatter",
        "mode": "lines" if len(some) > 30 else "lines+markers",
        "line": {"color": colours.accent},
        "name": "at each threshold",
    }
    traces = [line | {"x": on_axis(thresholds[some], column), "y": gains[some]}]
    shapes = upright_lines(on_axis(edges[:100], column), colours.muted, "dot", 1) + upright_lines(
        on_axis(cuts, column), colours.ink, "dash", 2
    )
    return figure(
        traces,
        HEIGHT,
        dark,
        xaxis=column_axis(column),
        yaxis={"title": {"text": measure}, "rangemode": "tozero"},
        shapes=shapes,
    )
