"""The tab that searches for a good tree."""

from collections.abc import Callable
from dataclasses import replace

import pandas as pd
import streamlit as st

from explorer.base.wording import count, error_name, error_text, number, quoted
from explorer.draw.search_plot import search_plot
from explorer.evaluate.search import KEPT_OPTIONS, Search, Trial, find_good_tree
from explorer.explain.comparison import resampling_note
from explorer.ui.compare.columns import too_crowded_for
from explorer.ui.compare.contest import FULL, Contest
from explorer.ui.compare.lineup import settings_name
from explorer.ui.text import plain
from explorer.ui.waiting import wait_for
from explorer.ui.widgets import show

_NOISE_HELP = "Within noise means within one standard error of the best cross-validated score."
_BRIER_HELP = (
    " The Brier score is the squared error of the predicted probabilities, so lower is better. "
    "Unlike a count of errors, it rewards a tree for finding where a rare class is likelier."
)


def search(contest: Contest) -> None:
    workspace = contest.page.workspace
    study = contest.page.need_study()  # what is found is for the sidebar, so it gets the sidebar's columns
    contest = replace(contest, study=study)
    runs = contest.lineup.runs(contest.study)
    kept = {name: workspace.options[name] for name in KEPT_OPTIONS if workspace.options.get(name) is not None}
    crowded = too_crowded_for(contest.page, {"categories": "multiway"})
    key = ("search", repr(kept), crowded)
    if key not in runs and not _asked():
        return

    def run() -> Search:
        found = find_good_tree(study, kept, multiway=not crowded)
        study.test_outcome(study.fit(found.choice.options))
        return found

    _result(contest, wait_for("Searching", lambda: runs.get(key, run), on_cancel=lambda: None))
    if crowded:
        names = quoted(sorted(crowded), 3)
        st.caption(plain(f"ID3 and C4.5 were not tried: they would give every label of {names} a branch."))


def _asked() -> bool:
    """The button counts for one run of the page only, so Cancel or any other click ends the search."""
    with (slot := st.empty()).container():
        st.write(
            "Try the algorithms with every pruning method and several discretizations, by cross-validation "
            "on the training rows, and get the smallest tree that is within noise of the best."
        )
        asked = st.button("Find a good tree", type="primary")
    if asked:
        slot.empty()
    return asked


def _result(contest: Contest, found: Search) -> None:
    study = contest.study
    choice = found.choice
    best = found.best

    def name(trial: Trial) -> str:
        return settings_name(study.schema, study.n_rows, trial.options)

    def figures(trial: Trial) -> str:
        return f"{count(trial.n_leaves, 'leaf', 'leaves')}, {found.loss_name} {number(trial.loss)}"

    offered = "One leaf, a plain guess," if choice.n_leaves == 1 else name(choice)
    standing = "scores best" if choice is best else "is the smallest tree within noise of the best"
    st.markdown(
        f"**{plain(f'{offered} {standing}: {figures(choice)}.')}**",
        help=_NOISE_HELP + _BRIER_HELP * ("Brier" in found.loss_name),
    )
    notes = [] if choice is best else [f"The best is {name(best)}: {figures(best)}."]
    st.caption(plain(" ".join([*notes, *_notes(contest, found)])))
    show(search_plot(found, name, contest.page.dark), "search plot")
    _offer(contest, choice)
    with st.expander("Everything that was tried"):
        _trials(found, name, study.schema.regression)


def _trials(found: Search, name: Callable[[Trial], str], regression: bool) -> None:
    trials = sorted(found.trials, key=lambda trial: (trial.loss, trial.n_leaves))
    loss = f"Cross-validated {found.loss_name}"
    table = pd.DataFrame(
        [(name(trial), trial.n_leaves, trial.loss) for trial in trials], columns=["Settings", "Leaves", loss]
    )
    formats = {loss: st.column_config.NumberColumn(format="%.4g")}
    if not regression:
        table["Wrong predictions"] = [100 * trial.error for trial in trials]
        formats["Wrong predictions"] = st.column_config.NumberColumn(
            format="%.1f%%", help="On the same folds, without class weights or costs."
        )
    st.dataframe(table, hide_index=True, column_config=formats)


def _notes(contest: Contest, found: Search) -> list[str]:
    study = contest.study
    regression = contest.study.schema.regression
    rows = count(study.train.count, "training row")
    notes = [f"{len(found.trials)} settings were tried on {found.n_folds} folds of the {rows}."]
    notes.append(resampling_note(study.division))
    if len(study.test):
        error = error_text(study.test_outcome(study.fit(found.choice.options)).error, regression)
        notes.append(
            f"On the test rows, which the search never saw, the offered tree's {error_name(regression)} "
            f"is {error}."
        )
    return notes


def _offer(contest: Contest, choice: Trial) -> None:
    workspace = contest.page.workspace
    lineup = contest.lineup
    in_use = contest.page.model.settings == contest.study.settings(choice.options)
    with st.container(horizontal=True):
        st.button(
            "These settings are in use" if in_use else "Use these settings",
            type="primary",
            on_click=lambda: workspace.choose("Use the found settings", options=choice.options),
            disabled=in_use,
            help="They replace the sidebar's. Your hand edits, cutoff, costs and class weights stay.",
        )
        st.button(
            "Add as a contender",
            on_click=lineup.add,
            args=(choice.options,),
            disabled=lineup.is_full,
            help=FULL if lineup.is_full else None,
        )
