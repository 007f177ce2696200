"""The tab that scores the contenders on many partitions and gives the verdict."""

from dataclasses import asdict
from itertools import combinations
from typing import Any

import pandas as pd
import streamlit as st

from explorer.draw.score_histograms import score_histograms
from explorer.evaluate.comparison import compare
from explorer.evaluate.paired import ranking, verdict
from explorer.evaluate.scheme import MOST_REPEATS, Scheme
from explorer.ui.compare.contest import Contest
from explorer.ui.compare.lineup import YARDSTICKS, CompareState
from explorer.ui.text import plain
from explorer.ui.waiting import wait_for
from explorer.ui.widgets import remembered, show

_METHODS = ("Random splits", "Folds")
_TEST_HELP = (
    "In brackets: the 95% interval of the lead, by Nadeau and Bengio's paired test, which allows for "
    "overlapping training sets. If it includes zero, the lead could be luck."
)


def repeats(contest: Contest) -> None:
    scheme = _controls(contest)
    scores = _scores(contest, scheme)
    if len(scores.columns) > 1:
        st.markdown(f"**{plain(verdict(scores))}**", help=_TEST_HELP)
    else:
        st.markdown("**Add a second contender or a yardstick for a verdict.**")
    show(score_histograms(scores, contest.page.dark, YARDSTICKS), "score histograms")
    if len(scores.columns) > 2:
        st.dataframe(_every_pair(scores), hide_index=True, row_height=30, height="content")
    st.caption(plain(_small_print(contest, scheme, len(scores))))
    st.download_button(
        "Download the scores",
        scores.set_axis(scores.index + 1).to_csv().encode("utf-8-sig"),
        f"{scores.attrs['metric']}.csv",
        "text/csv",
        on_click="ignore",
    )


def _controls(contest: Contest) -> Scheme:
    workspace = contest.page.workspace
    cells, chosen = workspace.table.frame.size, {"seed": workspace.holdout.seed}

    def control(widget: Any, label: str, field: str, default: Any, **options: Any) -> Any:
        return remembered(widget, label, workspace.state(CompareState), field, default, **options)

    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        hint = "Each random split holds out a new share of the rows. Folds hold out every row exactly once."
        method = control(
            st.segmented_control,
            "Divide by",
            "method",
            _METHODS[0],
            options=_METHODS,
            required=True,
            help=hint,
        )
        if method == "Folds":
            chosen["folds"] = control(
                st.number_input, "Folds", "folds", 10, min_value=2, max_value=100, width=150
            )
        else:
            usual = 100 if cells < 200_000 else 20 if cells < 2_000_000 else 10
            limits = {"min_value": 2, "max_value": MOST_REPEATS, "step": 10}
            chosen["repeats"] = control(st.number_input, "Repeats", "repeats", usual, width=150, **limits)
            limits = {"min_value": 5, "max_value": 90, "step": 5}
            chosen["test_size"] = (
                control(st.number_input, "Held out, %", "held_out", 25, width=150, **limits) / 100
            )
        stratify = True
        if not contest.study.schema.regression and _groups(contest) is None:
            hint = "Keep each class's share the same in the training and the held-out rows."
            stratify = control(st.checkbox, "Stratified", "stratify", True, help=hint)
    return Scheme(**chosen, stratify=stratify)


def _groups(contest: Contest) -> str | None:
    holdout = contest.study.holdout
    return holdout.column if holdout.method == "groups" else None


def _scores(contest: Contest, scheme: Scheme) -> pd.DataFrame:
    study, table, groups = contest.study, contest.page.workspace.table, _groups(contest)
    contenders: dict[str, Any] = {
        name: asdict(model.settings) | {"edits": model.edits} for name, model in contest.models.items()
    }
    contenders |= {name: YARDSTICKS[name] for name in contest.yardsticks}
    options: dict[str, Any] = {"groups": groups, "task": study.task, "ignore": study.ignore}
    key = (repr(contenders), scheme)

    def run() -> pd.DataFrame:
        return compare(table, study.schema.target.name, contenders=contenders, **asdict(scheme), **options)

    return wait_for(
        "Scoring the contenders", lambda: contest.lineup.runs(study).get(key, run), (id(study), key)
    )


def _every_pair(scores: pd.DataFrame) -> pd.DataFrame:
    decisions = [verdict(scores, *pair) for pair in combinations(ranking(scores), 2)]
    rows = [
        (v.leader, v.other, v.margin, f"{v.winner} is better" if v.winner else "too close to call")
        for v in decisions
    ]
    return pd.DataFrame(rows, columns=["Ahead", "Behind", "Lead (95% interval)", "Verdict"])


def _small_print(contest: Contest, scheme: Scheme, n_parts: int) -> str:
    parts = f"{n_parts:,} {'random splits' if scheme.folds is None else 'folds'}"
    text = f"All got the same {parts} of the whole table, and learned their bins and pruning again in each."
    if groups := _groups(contest):
        text += f" Rows with the same “{groups}” stayed together."
    if contest.study.baseline.rare_class is not None:
        text += (
            " With a rare class, a tree that never predicts it scores well: add the Baseline to see how well."
        )
    if contest.study.holdout.method == "latest":
        text += " These ignore the order of time, so they do not show how well a tree predicts later rows."
    if any(model.edits for model in contest.models.values()):
        text += " Hand edits were chosen with many of the held-out rows in view, so they can score too well."
    return text
