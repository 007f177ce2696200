"""Every column's scores at a node, as bar charts that share one column order."""

from typing import Any

import pandas as pd
import plotly.graph_objects as go

from explorer.base.wording import number, shorten, shorten_apart
from explorer.draw.theme import figure, literal, theme
from explorer.explain.scores import DESCRIPTION_WIDTH
from explorer.learn.scores import NO_SPLIT

_TITLES = {
    "gain": "Information gain (higher is better)",
    "gain_ratio": "Gain ratio (higher is better)",
    "gini": "Gini index (lower is better)",
    "variance_reduction": "Variance reduction (higher is better)",
}


def scores_figure(table: pd.DataFrame, deciding: str, dark: bool) -> go.Figure:
    """`table` is `split_scores`, in the order to show. Barred columns are hatched."""
    colours, measures = theme(dark), [name for name in _TITLES if name in table]
    positions, chosen = list(range(len(table))), table["chosen"].tolist()
    labels = [
        (f"<b>✓ {literal(name)}</b>" if is_chosen else literal(name))
        + f"  <i>{literal(shorten(split or NO_SPLIT, DESCRIPTION_WIDTH))}</i> "
        for name, split, is_chosen in zip(
            shorten_apart(list(table.index), 15), table["split"], chosen, strict=True
        )
    ]
    hover = [
        literal(f"{name} {split}") + (f"<br>passed over: {barred}" if barred else "")
        for name, split, barred in zip(table.index, table["split"], table["barred"], strict=True)
    ]
    traces, titles = [], []
    axes: dict[str, Any] = {}
    for i, measure in enumerate(measures):
        suffix, left, values = str(i + 1) if i else "", i / len(measures), table[measure].tolist()
        traces.append(
            {
                "type": "bar",
                "orientation": "h",
                "name": measure,
                "x": values,
                "y": positions,
                "xaxis": f"x{suffix}",
                "text": [number(value) if len(measures) == 1 else f"{value:.4f}" for value in values],
                "textposition": "outside",
                "constraintext": "none",
                "textfont": {"size": 12},
                "cliponaxis": False,
                "hovertext": hover,
                "hoverinfo": "text",
                "marker": {
                    "color": [colours.accent if is_chosen else colours.line for is_chosen in chosen],
                    "pattern": {"shape": ["/" if barred else "" for barred in table["barred"]], "size": 5},
                },
            }
        )
        domain = [left, left + 1 / len(measures) - 0.015]
        axes[f"xaxis{suffix}"] = {
            "domain": domain,
            "range": [0, 1.22 * (max(values) or 1)],
            "visible": False,
            "fixedrange": True,
        }
        title = f"<b>{_TITLES[measure]}</b>" if measure == deciding else _TITLES[measure]
        titles.append(
            {
                "text": title,
                "x": left,
                "y": 1,
                "xref": "paper",
                "yref": "paper",
                "xanchor": "left",
                "yanchor": "bottom",
                "showarrow": False,
            }
        )
    rows = {
        "tickvals": positions,
        "ticktext": labels,
        "range": [len(table) - 0.5, -0.5],
        "showgrid": False,
        "zeroline": False,
        "fixedrange": True,
    }
    height = 26 + (26 if len(table) < 5 else 20) * len(table)
    return figure(
        traces,
        height,
        dark,
        yaxis=rows,
        annotations=titles,
        showlegend=False,
        bargap=0.25,
        margin={"l": 8, "r": 8, "t": 22, "b": 4},
        **axes,
    )
