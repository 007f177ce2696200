"""The tab that scores the contenders on many partitions and gives the verdict."""

from dataclasses import asdict
from functools import partial
from itertools import combinations
from typing import Any

import pandas as pd
import streamlit as st

from explorer.draw.score_histograms import score_histograms
from explorer.evaluate.comparison import score
from explorer.evaluate.contenders import ONE_LEAF
from explorer.evaluate.paired import ranking, verdict
from explorer.evaluate.scheme import MOST_REPEATS, Scheme
from explorer.explain.comparison import resampling_note
from explorer.ui.compare.contest import Contest, choose_yardsticks
from explorer.ui.compare.lineup import YARDSTICKS, CompareState
from explorer.ui.export.downloads import download
from explorer.ui.text import plain
from explorer.ui.waiting import wait_for
from explorer.ui.widgets import remembered, show

_METHODS = {"splits": "Random splits", "folds": "Folds"}
_TEST_HELP = (
    "In brackets: the 95% interval of the lead, by Nadeau and Bengio's paired test, which allows for "
    "overlapping training sets. If it includes zero, the lead could be luck."
)


def repeats(contest: Contest) -> None:
    with st.container(key="repeats", gap="xsmall"):
        _scheme_and_scores(contest)


def _scheme_and_scores(contest: Contest) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom", key="scheme"):
        scheme = _scheme(contest)
        yardsticks = choose_yardsticks(contest)
    # Emptied first, or the last run's verdict and download would stay on the page during this one.
    waiting = st.container(key="scoring")
    results = st.empty()
    with waiting:
        scores = _scores(contest, scheme, yardsticks)
    with results.container():
        _results(contest, scheme, scores)


def _results(contest: Contest, scheme: Scheme, scores: pd.DataFrame) -> None:
    if len(scores.columns) > 1:
        st.markdown(f"**{plain(verdict(scores))}**", help=_TEST_HELP)
    else:
        st.markdown("**Add a second contender or a yardstick for a verdict.**")
    show(score_histograms(scores, contest.page.dark, YARDSTICKS.values()), "score histograms")
    if len(scores.columns) > 2:
        st.dataframe(_every_pair(scores), hide_index=True, row_height=30, height="content")
    st.caption(plain(_small_print(contest, scheme, len(scores))))
    with st.container(horizontal=True, key="download-scores"):
        table = scores.set_axis(scores.index + 1).to_csv().encode("utf-8-sig")
        download(
            "Download the scores", table, f"{scores.attrs['metric']}-{len(scores)}-{scores.index.name}s.csv"
        )
        contest.offer_report(scores)


def _scheme(contest: Contest) -> Scheme:
    study = contest.study
    state = contest.page.state(CompareState)
    cells = study.table.frame.size
    chosen: dict[str, Any] = {"seed": study.holdout.seed}

    def number(label: str, field: str, usual: int, **limits: int) -> int:
        # With any other `value`, an emptied box reports its minimum and not that it is empty.
        box = partial(st.number_input, value=None, width=185, **limits)
        return remembered(box, label, state, field, usual)

    method = remembered(
        st.segmented_control,
        "Divide by",
        state,
        "method",
        options=list(_METHODS),
        format_func=(_METHODS | {"splits": "Splits"} if study.division.method == "time" else _METHODS).get,
        required=True,
        help="Each split holds out a new share of the rows. Folds hold out no row twice.",
    )
    if method == "folds":
        chosen["folds"] = number("Folds", "folds", 10, min_value=2, max_value=100)
    else:
        usual = 100 if cells < 200_000 else 20 if cells < 2_000_000 else 10
        chosen["repeats"] = number("Repeats", "repeats", usual, min_value=2, max_value=MOST_REPEATS, step=10)
        held_out = number("Held out, %", "held_out", 25, min_value=5, max_value=90, step=5)
        chosen["test_size"] = held_out / 100
    if not study.schema.regression and study.division.column is None:
        hint = "Keep each class's share the same in the training and the held-out rows."
        chosen["stratify"] = remembered(st.checkbox, "Stratified", state, "stratify", help=hint)
    return Scheme(**chosen)


def _scores(contest: Contest, scheme: Scheme, yardsticks: list[str]) -> pd.DataFrame:
    study = contest.study
    contenders: dict[str, Any] = {
        name: asdict(model.settings) | {"edits": model.edits} for name, model in contest.models.items()
    }
    contenders |= {YARDSTICKS[yardstick]: yardstick for yardstick in yardsticks}
    model = contest.page.model
    if "baseline" in yardsticks:  # under costs, the best guess need not be the commonest class
        contenders[YARDSTICKS["baseline"]] = ONE_LEAF | {"costs": model.settings.costs}
    key = (repr(contenders), scheme, model.settings.costs)

    def run() -> pd.DataFrame:
        return contest.lineup.runs(study).get(
            key, lambda: score(study.whole_table, contenders, scheme, model.costs)
        )

    return wait_for("Scoring the contenders", run, (contest.page.workspace.study_key, key))


def _every_pair(scores: pd.DataFrame) -> pd.DataFrame:
    decisions = [verdict(scores, *pair) for pair in combinations(ranking(scores), 2)]
    rows = [
        (v.leader, v.other, v.margin, f"{v.winner} is better" if v.winner else "too close to call")
        for v in decisions
    ]
    return pd.DataFrame(rows, columns=["Ahead", "Behind", "Lead (95% interval)", "Verdict"])


def _small_print(contest: Contest, scheme: Scheme, n_parts: int) -> str:
    division = contest.study.division
    splits = "splits" if division.method == "time" else "random splits"
    text = (
        f"All got the same {n_parts:,} {splits if scheme.folds is None else 'folds'} of the whole table, "
        f"and learned their bins and pruning again in each. {resampling_note(division)}"
    )
    if contest.study.baseline.rare_class is not None and contest.page.model.costs is None:
        text += (
            " With a rare class, a tree that never predicts it scores well: add the Baseline to see how well."
        )
    if any(model.edits for model in contest.models.values()):
        text += " Hand edits were chosen with many of the held-out rows in view, so they can score too well."
    return text
