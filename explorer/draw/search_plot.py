"""Every tree that the search tried: its cross-validated loss against leaves."""

from collections.abc import Callable, Sequence
from typing import Any

import plotly.graph_objects as go

from explorer.base.wording import count, number
from explorer.draw.theme import blend, figure, literal, theme
from explorer.evaluate.search import Search, Trial
from explorer.settings import ALGORITHMS

_SYMBOLS = {"id3": "triangle-up", "c45": "square", "cart": "circle", "lookahead": "diamond"}


def search_plot(search: Search, name: Callable[[Trial], str], dark: bool) -> go.Figure:
    colours = theme(dark)

    def points(label: str, trials: Sequence[Trial], **marker: Any) -> dict[str, Any]:
        return {
            "type": "scatter",
            "mode": "markers",
            "name": label,
            "x": [trial.n_leaves for trial in trials],
            "y": [trial.loss for trial in trials],
            "marker": marker,
            "hoverinfo": "text",
            "hovertext": [
                f"{literal(name(trial))}<br>{count(trial.n_leaves, 'leaf', 'leaves')}, "
                f"{search.loss_name} {number(trial.loss)}"
                for trial in trials
            ],
        }

    traces = []
    for algorithm, label in ALGORITHMS.items():
        if trials := [t for t in search.trials if t.options.get("algorithm", "cart") == algorithm]:
            traces.append(
                points(label, trials, symbol=_SYMBOLS[algorithm], size=8, color=colours.muted, opacity=0.6)
            )
    traces += [
        points("Best", [search.best], symbol="circle-open", size=22, color=colours.ink),
        points("Offered", [search.choice], symbol="star", size=17, color=colours.accent),
    ]
    band = {
        "type": "rect",
        "xref": "paper",
        "x0": 0,
        "x1": 1,
        "y0": search.best.loss,
        "y1": search.noise_limit,
    }
    band |= {"fillcolor": blend(colours.paper, colours.accent, 0.2), "line": {"width": 0}, "layer": "below"}
    title = f"Cross-validated {search.loss_name}"
    ticks = [step * 10**power for power in range(8) for step in (1, 2, 5)]
    return figure(
        traces,
        380,
        dark,
        shapes=[band | {"name": "Within noise of the best", "showlegend": True}],
        xaxis={"type": "log", "title": {"text": "Leaves"}, "tickvals": ticks, "tickformat": ",d"},
        yaxis={"title": {"text": title}, "zeroline": False},
    )
