"""A number or date column's histogram, with cuts drawn in."""

from collections.abc import Mapping, Sequence

import numpy as np
import plotly.graph_objects as go

from explorer.base.arrays import Array
from explorer.base.wording import count, shorten
from explorer.draw.theme import figure, literal, theme
from explorer.profile.columns import histogram_edges

N_BARS = 36
MOST_STACKED_CLASSES = 12


def column_histogram(
    values: Array,
    dark: bool,
    height: int,
    cuts: Sequence[float] = (),
    is_date: bool = False,
    classes: Array | None = None,
    colours: Mapping[str, str] | None = None,
    title: str = "",
    weights: Array | None = None,
) -> go.Figure:
    """`values` holds at least one number; dates are seconds. `classes` are places in `colours`."""
    shown = _without_far_values(values, cuts)
    edges = histogram_edges(values[shown], N_BARS)
    groups = [("rows", theme(dark).line if len(cuts) else theme(dark).accent, shown)]
    if classes is not None and colours and len(colours) <= MOST_STACKED_CLASSES:
        groups = [(*pair, shown & (classes == code)) for code, pair in enumerate(colours.items())]
    scale = 1_000 if is_date else 1  # Plotly's dates are milliseconds
    bars = [
        go.Bar(
            x=(edges[:-1] / 2 + edges[1:] / 2) * scale,
            y=np.histogram(values[members], edges, weights=None if weights is None else weights[members])[0],
            width=np.diff(edges) * 0.92 * scale,
            marker={"color": colour, "line": {"width": 0}},
            name=literal(label),
            hoverinfo="name+y",
            hoverlabel={"namelength": -1},
        )
        for label, colour, members in groups
    ]
    # A whole number's bar is centred on it, and the cut "≤ 2" has all of that bar on its left.
    is_whole = (values[shown] % 1 == 0).all()
    positions = [(cut // 1 + 0.5 if is_whole else cut) * scale for cut in cuts]
    lines = go.Scatter(
        x=[x for position in positions for x in (position, position, None)],
        y=[0, 1, None] * len(cuts),
        yaxis="y2",
        mode="lines",
        line={"color": theme(dark).ink, "width": 1.5, "dash": "dash"},
        name="cuts",
        hoverinfo="skip",
    )
    far = int(np.count_nonzero(~np.isnan(values) & ~shown))
    notes = [literal(shorten(title, 20)), f"{count(far, 'far-off row')} not drawn" if far else ""]
    note = {"text": " · ".join(filter(None, notes)) or None, "font": {"size": 12}}
    return figure(
        [*bars, lines],
        height,
        dark,
        barmode="stack",
        showlegend=False,
        xaxis={"type": "date" if is_date else "linear", "showgrid": False, "zeroline": False, "title": note}
        | {"fixedrange": True, "nticks": 4 if is_date else 6, "tickangle": 0},
        yaxis={"fixedrange": True, "nticks": 4, "ticksuffix": " "},
        yaxis2={"overlaying": "y", "range": [0, 1], "visible": False, "fixedrange": True},
        margin={"l": 8, "r": 16, "t": 8, "b": 8},
    )


def _without_far_values(values: Array, cuts: Sequence[float]) -> Array:
    """A few extreme values would squeeze all the others, and the cuts, into one bar."""
    low, high = np.nanquantile(values, [0.01, 0.99], method="nearest").tolist()
    low, high = min([low, *cuts]), max([high, *cuts])
    reach = high - low or np.inf
    return (values >= low - reach) & (values <= high + reach)
