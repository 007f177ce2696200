"""A map of two columns: the rows, on what the tree predicts there."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import plotly.graph_objects as go

from explorer.base.arrays import Array
from explorer.base.wording import shorten, shorten_apart
from explorer.data.values import display_name, value_text
from explorer.draw.axes import between_values, column_axis, commonest_codes, on_axis
from explorer.draw.lettering import SMALL, width_of
from explorer.draw.theme import blend, figure, fixed_margins, literal, theme
from explorer.evaluate.regions import Axis, RegionMap

_MOST_NAMED = 20
_SMALL = 300  # pixels; a lower map has no room for a legend, or for dots that hide its regions
_SMALL_WIDTH = 280  # of the regions in such a map
_SYMBOLS = ("circle", "diamond", "square", "triangle-up", "cross", "x")
_SCALE = "Cividis"

Trace = dict[str, Any]


def map_figure(regions: RegionMap, colours: Mapping[str, str], dark: bool, height: int = 440) -> go.Figure:
    look = theme(dark)
    random = np.random.default_rng(0)
    shown = regions.shown
    x, y = (_positions(axis, random)[shown] for axis in regions.axes)
    across, up = (on_axis(_edges(axis), axis.column) for axis in regions.axes)
    background = {"type": "heatmap", "x": across, "y": up, "z": regions.predicted}
    background |= {"hoverinfo": "skip", "showscale": False}
    outline = {"color": look.ink if dark else look.paper, "width": 0.5}
    is_small = height < _SMALL
    marker = {"size": 6 if is_small or len(regions.target) > 200 else 11, "line": outline}
    if is_small and len(regions.target) > 200:
        marker = {"size": 4}
        if regions.model.schema.regression:  # a dot is often the colour of its region
            marker = {"size": 5, "line": outline}
    dots = {"type": "scatter", "mode": "markers", "hoverinfo": "x+y+name", "x": x, "y": y, "marker": marker}
    if any(axis.column.kind == "categorical" for axis in regions.axes):  # its positions are not its values
        dots |= {"hoverinfo": "text+name", "hovertext": _hover(regions)}
    if regions.model.schema.regression:
        traces = _by_value(regions, background, dots, is_small)
    else:
        traces = _by_class(regions, background, dots, colours, look.paper)
    xaxis, yaxis = map(_layout, regions.axes)
    layout = _small_layout(regions, xaxis, yaxis, height) if is_small else {"xaxis": xaxis, "yaxis": yaxis}
    return figure(traces, height, dark, validate=not is_small, **layout)


def _hover(regions: RegionMap) -> Array:
    across, up = (
        [literal(_value_text(axis, value)) for value in axis.values[regions.shown].tolist()]
        for axis in regions.axes
    )
    return np.array([f"{x}; {y}" for x, y in zip(across, up, strict=True)], dtype=object)


def _value_text(axis: Axis, value: float) -> str:
    column = axis.column
    return shorten(column.labels[int(value)], 30) if column.labels else value_text(value, column)


def _small_layout(regions: RegionMap, xaxis: Trace, yaxis: Trace, height: int) -> dict[str, Any]:
    """Categories that have no room along an axis are named on hover alone."""
    across, up = ([width_of(label, SMALL) for label in axis.get("ticktext", [])] for axis in (xaxis, yaxis))
    names_across = len(across) * (max(across, default=0) + 4) <= _SMALL_WIDTH
    names_up = len(up) * (SMALL + 2) <= height - 50
    tick_width = max(up, default=36) * names_up
    small = {"tickfont": {"size": SMALL}, "tickangle": 0}
    for axis in (xaxis, yaxis):
        axis["title"] |= {"font": {"size": 13}, "standoff": 4}
    return {
        "xaxis": xaxis | small | {"showticklabels": names_across},
        "yaxis": yaxis | small | {"showticklabels": names_up},
        "showlegend": False,
        "margin": fixed_margins(28 + tick_width, 64 if regions.model.schema.regression else 12, 6, 40),
    }


def _by_value(regions: RegionMap, background: Trace, dots: Trace, is_small: bool) -> list[Trace]:
    low, high = regions.target.min(), regions.target.max()
    title = "" if is_small else literal(shorten(display_name(regions.model.schema.target), 12))
    colouring = {"color": regions.target[regions.shown], "colorscale": _SCALE, "cmin": low, "cmax": high}
    marker = dots["marker"] | colouring | {"colorbar": {"title": {"text": title}, "thickness": 12}}
    return [
        background | {"colorscale": _SCALE, "zmin": low, "zmax": high, "opacity": 0.6},
        dots | {"marker": marker, "name": "", "showlegend": False},
    ]


def _by_class(
    regions: RegionMap, background: Trace, dots: Trace, colours: Mapping[str, str], paper: str
) -> list[Trace]:
    labels = regions.model.schema.labels
    target = regions.target[regions.shown]
    tints = [
        [(code + side) / len(labels), blend(paper, colours[label], 0.25)]
        for code, label in enumerate(labels)
        for side in (0, 1)
    ]
    traces = [background | {"colorscale": tints, "zmin": -0.5, "zmax": len(labels) - 0.5}]
    names = shorten_apart(labels, 14)
    named = commonest_codes(target, _MOST_NAMED)
    for code in np.unique(target).astype(int):
        own = target == code
        marker = dots["marker"] | {"color": colours[labels[code]], "symbol": _SYMBOLS[code % len(_SYMBOLS)]}
        points = {name: dots[name][own] for name in dots.keys() & {"x", "y", "hovertext"}} | {
            "marker": marker
        }
        traces.append(dots | points | {"name": literal(names[code]), "showlegend": code in named})
    return traces


def _edges(axis: Axis) -> Array:
    if axis.column.kind == "categorical":
        return np.arange(len(axis.probes) + 1) - 0.5
    known = axis.values[axis.cells >= 0]
    high = axis.probes[-1]
    low = known.min(initial=high)
    margin = (high / 40 - low / 40) or 0.5
    return np.array([low - margin, *between_values(axis.probes[:-1], known), high + margin])


def _positions(axis: Axis, random: np.random.Generator) -> Array:
    """A category's rows are scattered within its cell."""
    if axis.column.kind == "categorical":
        return axis.cells + random.uniform(-0.35, 0.35, len(axis.cells))
    return on_axis(axis.values, axis.column)


def _layout(axis: Axis) -> dict[str, Any]:
    codes = axis.probes.astype(int) if axis.column.kind == "categorical" else None
    ends = on_axis(_edges(axis)[[0, -1]], axis.column).tolist()
    return column_axis(axis.column, codes) | {"range": ends, "showgrid": False}
