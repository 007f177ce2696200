"""Where the errors fall, before and after pruning."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from explorer.base.wording import number
from explorer.draw.before_after import STAGES
from explorer.draw.confusion import confusion_figure
from explorer.draw.predicted_actual import MOST_POINTS, predicted_actual_figure
from explorer.evaluate.metrics import class_scores, confusion, regression_scores
from explorer.ui.pruning.summary import outcomes, show_changes, tested_rows
from explorer.ui.shell import Page
from explorer.ui.widgets import show

_MOST_CLASSES = 30
CLASS_HELP = {
    "precision": "Of the rows predicted to be this class, the share that are.",
    "recall": "Of the rows that are this class, the share predicted to be.",
}
_NUMBER_HELP = {
    "RMSE": "Root mean squared error: the typical miss, with large misses counting for more.",
    "MAE": "Mean absolute error: the average miss.",
    "R²": "The share of the variation that the tree explains: 1 is perfect, and 0 no better than the mean.",
}


def show_classes(page: Page) -> None:
    figures, table = page.remember("by class", lambda: _by_class(page))
    most = f" The matrices show the {_MOST_CLASSES} commonest classes." * (len(table) > _MOST_CLASSES)
    st.caption(f"Confusion matrices of {tested_rows(page)}. Right predictions lie on the diagonal.{most}")
    _side_by_side(figures)
    shares = {
        name: st.column_config.NumberColumn(format="%.1f%%", help=CLASS_HELP[name.split()[0].lower()])
        for name in table.columns[2:]
    }
    st.dataframe(table, hide_index=True, column_config=shares, placeholder="–")


def _by_class(page: Page) -> tuple[list[go.Figure], pd.DataFrame]:
    labels, pair = page.model.schema.labels, outcomes(page)
    before, after = map(class_scores, pair)
    table = pd.DataFrame({"Class": labels, "Rows": after["rows"]})
    for score in CLASS_HELP:
        table[f"{score.title()} before"], table[f"{score.title()} after"] = (
            100 * before[score],
            100 * after[score],
        )
    shown = np.sort(after["rows"].nlargest(_MOST_CLASSES).index)
    names = [labels[code] for code in shown]
    return [confusion_figure(confusion(each)[np.ix_(shown, shown)], names, page.dark) for each in pair], table


def show_numbers(page: Page) -> None:
    figures, scores = page.remember("by value", lambda: _by_value(page))
    sampled = f" At most {MOST_POINTS:,} are drawn." * (len(outcomes(page)[0].truth) > MOST_POINTS)
    show_changes(
        [
            (name, [_score_text(name, each[name]) for each in scores], hint)
            for name, hint in _NUMBER_HELP.items()
        ],
        f"On {tested_rows(page)}. Exact predictions lie on the dashed line.{sampled}",
    )
    _side_by_side(figures)


def _score_text(name: str, score: float) -> str:
    return "–" if np.isnan(score) else f"{score:.3f}" if name == "R²" else number(score)


def _by_value(page: Page) -> tuple[list[go.Figure], list[dict[str, float]]]:
    pair = outcomes(page)
    values = np.concatenate([pair[0].truth, *(each.predicted for each in pair)])
    figures = [predicted_actual_figure(each, (values.min(), values.max()), page.dark) for each in pair]
    return figures, [regression_scores(each) for each in pair]


def _side_by_side(figures: list[go.Figure]) -> None:
    for column, stage, figure in zip(st.columns(2, gap="medium"), STAGES, figures, strict=True):
        with column:
            st.markdown(f"**{stage}**")
            show(figure, stage)
