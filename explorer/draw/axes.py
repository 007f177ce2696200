"""A column's encoded values on a Plotly axis."""

from typing import Any

import numpy as np

from explorer.base.arrays import Array
from explorer.base.wording import shorten, shorten_apart
from explorer.data.schema import Column
from explorer.data.values import display_name
from explorer.draw.theme import literal

MOST_CATEGORIES = 20  # along one axis


def on_axis(values: Array | float, column: Column) -> Any:
    """Plotly counts dates in milliseconds."""
    return np.asarray(values) * (1_000 if column.kind == "date" else 1)


def column_axis(column: Column, codes: Array | None = None) -> dict[str, Any]:
    """For a category column, `codes` are the labels to show, at positions 0, 1, 2 and so on."""
    axis: dict[str, Any] = {"title": {"text": literal(shorten(display_name(column), 30))}, "zeroline": False}
    if codes is not None:
        labels = [literal(name) for name in shorten_apart([column.labels[code] for code in codes], 12)]
        return axis | {"tickvals": list(range(len(codes))), "ticktext": labels, "showgrid": False}
    return axis | {"type": "date" if column.kind == "date" else "linear"}


def commonest_codes(values: Array, most: int) -> Array:
    """Of a category column, in the order of their labels."""
    counts = np.bincount(values[values >= 0].astype(np.int64), minlength=1)
    return np.sort(np.argsort(-counts, kind="stable")[: min(most, np.count_nonzero(counts))])


def between_values(cuts: Array, values: Array) -> Array:
    """Where to draw cuts. A whole-number cut lies on its rows, so it is drawn just beyond them."""
    return cuts if (values[:1_000] % 1 > 0).any() or (cuts % 1 > 0).any() else cuts + 0.5


def upright_lines(positions: Array, colour: str, dash: str, width: float) -> list[dict[str, Any]]:
    line = {"color": colour, "dash": dash, "width": width}
    return [
        {"type": "line", "x0": x, "x1": x, "y0": 0, "y1": 1, "yref": "paper", "line": line}
        for x in positions.tolist()
    ]
