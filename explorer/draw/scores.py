"""Every column's scores at a node, as bar charts that share one column order."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from explorer.base.wording import percent, shorten, shorten_apart, text_width
from explorer.draw.theme import Theme, figure, fixed_margins, literal, theme
from explorer.explain.scores import DESCRIPTION_WIDTH
from explorer.learn.scores import Barred

_TITLE_HEIGHT = 20
_LABEL = 23  # font sizes
_NARROW_LABEL = 10


@dataclass(frozen=True)
class _Bars:
    measure: str
    title: str
    lengths: list[float]  # longer is better
    figures: list[str]


def scores_figure(
    table: pd.DataFrame,
    deciding: str,
    before: float,
    names: Mapping[str, str],
    dark: bool,
    narrow: bool = False,
    hint: str = "",
) -> go.Figure:
    """`table` is `split_scores`, in the order to show, and `before` the node's Gini index or variance.

    Barred columns are hatched.
    """
    charts = _charts(table, before, narrow)
    colours = theme(dark)
    axes: dict[str, Any] = {}
    titles = []
    for i, chart in enumerate(charts):
        left = i / len(charts)
        axes[f"xaxis{i + 1 if i else ''}"] = {
            "domain": [left, left + 1 / len(charts) - 0.015],
            "range": [0, (2.2 if narrow else 1.42) * (max(chart.lengths) or 1)],
            "visible": False,
            "fixedrange": True,
        }
        title = f"<b>{chart.title}</b>" if chart.measure == deciding else chart.title
        corner = {"xref": "paper", "yref": "paper", "xanchor": "left", "yanchor": "bottom"}
        titles.append({"text": title, "x": left, "y": 1, "showarrow": False} | corner)
    labels = _labels(table, names, narrow)
    rows = {
        "tickvals": list(range(len(table))),
        "ticktext": [label for label, _ in labels],
        "automargin": False,
        "ticklabeloverflow": "allow",
        "tickfont": {"size": 12},
        "range": [len(table) - 0.5, -0.5],
        "showgrid": False,
        "zeroline": False,
        "fixedrange": True,
    }
    return figure(
        [
            _trace(chart, f"x{i + 1 if i else ''}", table, names, colours, hint)
            for i, chart in enumerate(charts)
        ],
        _TITLE_HEIGHT + 2 + (24 if len(table) < 5 else 18) * len(table),
        dark,
        validate=False,
        yaxis=rows,
        annotations=titles,
        showlegend=False,
        bargap=0.2,
        dragmode=False,
        margin=fixed_margins(12 * max(width for _, width in labels) + 6, 4, _TITLE_HEIGHT, 2),
        **axes,
    )


def _charts(table: pd.DataFrame, before: float, narrow: bool) -> list[_Bars]:
    if "variance_reduction" in table:
        shares = (table["variance_reduction"] / (before or 1.0)).tolist()
        title = "Variance removed" if narrow else "Share of the variance removed"
        return [_Bars("variance_reduction", title, shares, [percent(share, 1) for share in shares])]
    figures = {
        measure: [f"{value:.4f}" for value in table[measure]] for measure in ("gain", "gain_ratio", "gini")
    }
    # Indices from zero all look alike, so a bar is the fall and its figure the index that is left.
    falls = (before - table["gini"]).clip(lower=0).tolist()
    return [
        _Bars("gain", "Gain" if narrow else "Information gain", table["gain"].tolist(), figures["gain"]),
        _Bars("gain_ratio", "Gain ratio", table["gain_ratio"].tolist(), figures["gain_ratio"]),
        _Bars(
            "gini", "Gini falls to" if narrow else f"Gini falls from {before:.4f} to", falls, figures["gini"]
        ),
    ]


def _labels(table: pd.DataFrame, names: Mapping[str, str], narrow: bool) -> list[tuple[str, float]]:
    """With their widths in font sizes.

    A long name takes the room of its split's description, which the hover text also has.
    """
    labels = []
    distinct = table.index.unique()
    short = shorten_apart([names[name] for name in distinct], _NARROW_LABEL if narrow else _LABEL)
    for position, split, is_chosen in zip(
        distinct.get_indexer(table.index), table["split"], table["chosen"], strict=True
    ):
        name = short[position]
        room = 0 if narrow else min(_LABEL - text_width(name), DESCRIPTION_WIDTH)
        words = shorten(split or Barred.NO_SPLIT, room) if room >= 4 else ""
        description = f"  <i>{literal(words)}</i>" * bool(words)
        label = (f"<b>✓ {literal(name)}</b>" if is_chosen else literal(name)) + description + " "
        labels.append((label, text_width(f"{name}  {words} ") + 1.5 * is_chosen))
    return labels


def _trace(
    chart: _Bars, axis: str, table: pd.DataFrame, names: Mapping[str, str], colours: Theme, hint: str
) -> dict[str, Any]:
    hover = [
        literal(f"{names[name]} {split}")
        + f"<br>passed over: {barred}" * bool(barred)
        + f"<br>{hint}" * bool(hint)
        for name, split, barred in zip(table.index, table["split"], table["barred"], strict=True)
    ]
    return {
        "type": "bar",
        "orientation": "h",
        "name": chart.measure,
        "x": chart.lengths,
        "y": list(range(len(table))),
        "xaxis": axis,
        "text": chart.figures,
        "textposition": "outside",
        "constraintext": "none",
        "textfont": {"size": 12},
        "cliponaxis": False,
        "hovertext": hover,
        "hoverinfo": "text",
        "marker": {
            "color": [colours.accent if is_chosen else colours.line for is_chosen in table["chosen"]],
            "pattern": {"shape": ["/" if barred else "" for barred in table["barred"]], "size": 5},
        },
        "selected": {"textfont": {"color": colours.ink}},
        "unselected": {"marker": {"opacity": 1}},
    }
