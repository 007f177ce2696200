"""A map of two columns: the rows, on what the tree predicts there."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import plotly.graph_objects as go

from explorer.base.arrays import Array
from explorer.base.wording import shorten, shorten_apart
from explorer.draw.axes import MOST_CATEGORIES, between_values, column_axis, commonest_codes, on_axis
from explorer.draw.theme import blend, figure, literal, theme
from explorer.evaluate.study import Rows
from explorer.model import FittedTree
from explorer.tree.routing import outputs

MOST_POINTS = 2_000
_MOST_CUTS, _MOST_NAMED = 200, 20
_SYMBOLS = ("circle", "diamond", "square", "triangle-up", "cross", "x")


def typical_values(model: FittedTree, rows: Rows) -> dict[int, float]:
    """For each column that the tree uses, its median or commonest category."""
    typical = {}
    for column_index in model.tree.used_columns:
        values = rows.values[column_index][~np.isnan(rows.values[column_index])]
        if model.schema.columns[column_index].kind == "categorical" and len(values):
            typical[column_index] = float(commonest_codes(values, 1)[0])
        else:
            typical[column_index] = float(np.quantile(values, 0.5, method="lower")) if len(values) else np.nan
    return typical


def region_grid(
    model: FittedTree, rows: Rows, column_indices: tuple[int, int]
) -> tuple[list[Array], list[Array | None], Array]:
    """The cells' edges and the category codes on each axis, and the prediction in each cell, shaped (y, x).

    The edges are the tree's own cuts, so the regions are exact.
    """
    edges, codes, probes = zip(
        *(_cells(model, rows.values[column_index], column_index) for column_index in column_indices),
        strict=True,
    )
    used = model.tree.used_columns
    values = np.empty((max(*used, *column_indices) + 1, len(probes[0]) * len(probes[1])))
    for column_index, value in typical_values(model, rows).items():
        values[column_index] = value
    values[column_indices[0]], values[column_indices[1]] = (grid.ravel() for grid in np.meshgrid(*probes))
    return list(edges), list(codes), model.decide(outputs(model.tree, values)).reshape(len(probes[1]), -1)


def _cells(model: FittedTree, values: Array, column_index: int) -> tuple[Array, Array | None, Array]:
    """Along one axis: the edges, the category codes, and a value inside each cell."""
    if model.schema.columns[column_index].kind == "categorical":
        codes = commonest_codes(values, MOST_CATEGORIES)
        return np.arange(max(len(codes), 1) + 1) - 0.5, codes, codes if len(codes) else np.array([np.nan])
    known, tree = values[~np.isnan(values)], model.tree
    low, high = (known.min(), known.max()) if len(known) else (0.0, 0.0)
    margin = (high / 40 - low / 40) or 0.5
    cuts = tree.cuts_on(column_index)
    cuts = cuts[np.isfinite(cuts)]
    cuts = cuts[:: len(cuts) // _MOST_CUTS + 1]
    return np.array([low - margin, *between_values(cuts, known), high + margin]), None, np.append(cuts, high)


def regions_figure(
    model: FittedTree, rows: Rows, column_indices: tuple[int, int], colours: Mapping[str, str], dark: bool
) -> go.Figure:
    look, schema, random = theme(dark), model.schema, np.random.default_rng(0)
    columns = [schema.columns[column_index] for column_index in column_indices]
    edges, codes, predicted = region_grid(model, rows, column_indices)
    drawn = np.ones(len(rows), dtype=bool)
    for column_index, shown in zip(column_indices, codes, strict=True):
        drawn &= (
            ~np.isnan(rows.values[column_index])
            if shown is None
            else np.isin(rows.values[column_index], shown)
        )
    some = random.permutation(np.flatnonzero(drawn))[:MOST_POINTS]
    points = []
    for column_index, column, shown in zip(column_indices, columns, codes, strict=True):
        values = rows.values[column_index][some]
        if shown is not None:
            values = np.searchsorted(shown, values) + random.uniform(-0.35, 0.35, len(some))
        points.append(on_axis(values, column))
    regions = {
        "type": "heatmap",
        "x": on_axis(edges[0], columns[0]),
        "y": on_axis(edges[1], columns[1]),
        "z": predicted,
        "hoverinfo": "skip",
        "showscale": False,
    }
    dots = {"type": "scatter", "mode": "markers", "hoverinfo": "x+y+name"}
    size = 6 if len(some) > 200 else 11
    outline, target = (
        {"size": size, "line": {"color": look.ink if dark else look.paper, "width": 0.5}},
        rows.target[some],
    )
    traces: list[dict[str, Any]]
    if schema.regression:
        scale, low, high = "Cividis", rows.target.min(), rows.target.max()
        bar = {"title": {"text": literal(shorten(schema.target.name, 12))}, "thickness": 12}
        marker = outline | {"color": target, "colorscale": scale, "cmin": low, "cmax": high, "colorbar": bar}
        traces = [
            regions | {"colorscale": scale, "zmin": low, "zmax": high, "opacity": 0.6},
            dots | {"x": points[0], "y": points[1], "marker": marker, "name": "", "showlegend": False},
        ]
    else:
        n, names = len(schema.labels), shorten_apart(schema.labels, 14)
        tints = [
            [(code + side) / n, blend(look.paper, colours[label], 0.25)]
            for code, label in enumerate(schema.labels)
            for side in (0, 1)
        ]
        traces = [regions | {"colorscale": tints, "zmin": -0.5, "zmax": n - 0.5}]
        named = commonest_codes(target, _MOST_NAMED)
        for code in np.unique(target).astype(int):
            label, own = schema.labels[code], target == code
            marker = outline | {"color": colours[label], "symbol": _SYMBOLS[code % len(_SYMBOLS)]}
            traces.append(
                dots
                | {
                    "x": points[0][own],
                    "y": points[1][own],
                    "marker": marker,
                    "name": literal(names[code]),
                    "showlegend": code in named,
                }
            )
    x, y = (
        column_axis(column, shown) | {"range": on_axis(ends[[0, -1]], column).tolist(), "showgrid": False}
        for column, shown, ends in zip(columns, codes, edges, strict=True)
    )
    return figure(traces, 440, dark, xaxis=x, yaxis=y)
