"""Where the errors fall: by class, or by value."""

import numpy as np
import pandas as pd
import streamlit as st

from explorer.base.arrays import Array
from explorer.base.wording import number
from explorer.draw.confusion import confusion_figure
from explorer.draw.predicted_actual import MOST_POINTS, predicted_actual_figure
from explorer.evaluate.metrics import class_scores, confusion, regression_scores
from explorer.evaluate.outcome import Outcome
from explorer.explain.accuracy import tested_rows
from explorer.explain.pruning import before_note
from explorer.ui.accuracy.summary import BeforeAndAfter
from explorer.ui.shell import Page
from explorer.ui.text import plain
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


def show_classes(page: Page, stages: BeforeAndAfter) -> None:
    if stages.unpruned is None:
        matrix, table = st.columns([3, 2], gap="medium")
    else:
        matrix = st.container()
        table = st.container()
    with matrix:
        show_matrices(page, stages)
    with table:
        show_class_table(page, stages)
    is_cut_short = len(page.model.schema.classes) > _MOST_CLASSES
    show_small_print(page, stages, f"A matrix shows the {_MOST_CLASSES} commonest classes." * is_cut_short)


def show_matrices(page: Page, stages: BeforeAndAfter, height: int | None = None) -> None:
    hint = "Right predictions lie on the diagonal. A cell's shade is its share of the actual class."
    weighted = " · weighted" * page.model.tree.is_weighted
    for pane, (name, outcome) in zip(st.columns(len(stages.named)), stages.named.items(), strict=True):
        counts = confusion(outcome)
        shown = _commonest(counts)
        labels = [page.model.schema.labels[code] for code in shown]
        with pane:
            st.markdown(f"**{name if stages.unpruned else 'Confusion matrix'}**{weighted}", help=hint)
            show(confusion_figure(counts[np.ix_(shown, shown)], labels, page.dark, height), f"matrix {name}")


def _commonest(counts: Array) -> Array:
    return np.sort(np.argsort(-counts.sum(axis=1), kind="stable")[:_MOST_CLASSES])


def show_class_table(page: Page, stages: BeforeAndAfter) -> None:
    scores = class_scores(stages.in_use)
    by_suffix = {"": scores}
    if stages.unpruned:
        by_suffix = {" before": class_scores(stages.unpruned), " after": scores}
    table = pd.DataFrame({"Class": page.model.schema.labels, "Rows": scores["rows"]})
    formats = {"Rows": st.column_config.NumberColumn(format="%,d")}
    for score, hint in CLASS_HELP.items():
        for suffix, found in by_suffix.items():
            heading = score.title() + suffix
            table[heading] = 100 * found[score]
            formats[heading] = st.column_config.NumberColumn(format="%.1f%%", help=hint)
    st.dataframe(
        table,
        hide_index=True,
        column_config=formats,
        placeholder="–",
        row_height=28,
        height="content" if len(table) <= 20 else 590,
    )


def show_numbers(page: Page, stages: BeforeAndAfter) -> None:
    outcomes = list(stages.named.values())
    scores = [regression_scores(outcome) for outcome in outcomes]
    with st.container(horizontal=True, gap="large", key="figures"):
        for name, hint in _NUMBER_HELP.items():
            texts = [_score_text(name, each[name]) for each in scores]
            st.metric(name, " → ".join(texts), help=hint, width="content")
    for pane, (name, outcome) in zip(st.columns(len(outcomes)), stages.named.items(), strict=True):
        with pane:
            st.markdown(f"**{name if stages.unpruned else 'Predicted against actual'}**")
            show(predicted_actual_figure(outcome, _span(outcomes), page.dark), f"predicted {name}")
    sampled = f" At most {MOST_POINTS:,} are drawn." * (len(stages.in_use.truth) > MOST_POINTS)
    show_small_print(page, stages, f"Exact predictions lie on the dashed line.{sampled}")


def _span(outcomes: list[Outcome]) -> tuple[float, float]:
    values = np.concatenate([outcomes[0].truth, *(outcome.predicted for outcome in outcomes)])
    return values.min(), values.max()


def _score_text(name: str, score: float) -> str:
    return "–" if np.isnan(score) else f"{score:.3f}" if name == "R²" else number(score)


def show_small_print(page: Page, stages: BeforeAndAfter, more: str) -> None:
    study = page.need_study()
    before = before_note(page.learned, study) if stages.unpruned else ""
    weighted = f", weighted by “{study.schema.weights}”" if study.schema.weights else ""
    st.caption(plain(f"On {tested_rows(study)}{weighted}. {more} {before}"))
