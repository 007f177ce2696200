"""The tab that searches for a good tree."""

import pandas as pd
import streamlit as st

from explorer.base.wording import count, error_name, error_text
from explorer.draw.search_plot import search_plot
from explorer.evaluate.search import KEPT_OPTIONS, Search, Trial, find_good_tree
from explorer.ui.compare.contest import FULL, Contest
from explorer.ui.compare.lineup import settings_name
from explorer.ui.text import plain
from explorer.ui.waiting import wait_for
from explorer.ui.widgets import show


def search(contest: Contest) -> None:
    workspace, study, runs = contest.page.workspace, contest.study, contest.lineup.runs(contest.study)
    kept = {name: workspace.options[name] for name in KEPT_OPTIONS if workspace.options.get(name) is not None}
    key = ("search", repr(kept))
    if key not in runs and not _asked():
        return

    def run() -> Search:
        found = find_good_tree(study, kept)
        study.test_outcome(study.fit(found.choice.options))
        return found

    _result(contest, wait_for("Searching", lambda: runs.get(key, run), on_cancel=lambda: None))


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
    study, choice, best = contest.study, found.choice, found.best
    regression = study.schema.regression

    def name(trial: Trial) -> str:
        return settings_name(study.schema, study.n_rows, trial.options)

    def figures(trial: Trial) -> str:
        error = error_text(trial.error, regression)
        return f"{count(trial.n_leaves, 'leaf', 'leaves')}, {error_name(regression)} {error}"

    best_split = "One leaf, a plain guess," if choice.n_leaves == 1 else name(choice)
    standing = "has the lowest error" if choice is best else "is the smallest tree within noise of the best"
    st.markdown(
        f"**{plain(f'{best_split} {standing}: {figures(choice)}.')}**",
        help="Within noise means within one standard error of the lowest cross-validated error.",
    )
    notes = [] if choice is best else [f"The best is {name(best)}: {figures(best)}."]
    st.caption(plain(" ".join([*notes, *_notes(contest, found)])))
    show(search_plot(found, name, regression, contest.page.dark), "search plot")
    _offer(contest, choice)
    with st.expander("Everything that was tried"):
        trials = sorted(found.trials, key=lambda trial: (trial.error, trial.n_leaves))
        rows = [(name(t), t.n_leaves, t.error if regression else round(t.error, 3)) for t in trials]
        column = st.column_config.NumberColumn(format="%.4g" if regression else "percent")
        frame = pd.DataFrame(rows, columns=["Settings", "Leaves", "Cross-validated error"])
        st.dataframe(frame, hide_index=True, column_config={"Cross-validated error": column})


def _notes(contest: Contest, found: Search) -> list[str]:
    study, options = contest.study, found.choice.options
    rows = count(len(study.train), "training row")
    notes = [f"{len(found.trials)} settings were tried on {found.n_folds} folds of the {rows}."]
    if study.holdout.method == "latest":
        notes.append("The folds ignore the order of time.")
    if "class_weight" in options:
        notes.append("Their errors count the class weights.")
    elif found.choice.n_leaves == 1 and contest.page.model.rare_class is not None:
        notes.append("To find a rare class, set the class weights under More to Balanced, and search again.")
    if len(study.test):
        error = error_text(study.test_outcome(study.fit(options)).error, study.schema.regression)
        notes.append(f"On the test rows, which the search never saw, the offered tree's error is {error}.")
    return notes


def _offer(contest: Contest, choice: Trial) -> None:
    workspace, lineup = contest.page.workspace, contest.lineup
    in_use = contest.page.model.settings == contest.study.settings(choice.options)
    with st.container(horizontal=True):
        st.button(
            "These settings are in use" if in_use else "Use these settings",
            type="primary",
            on_click=lambda: workspace.choose("Use the found settings", options=choice.options),
            disabled=in_use,
            help="They replace the sidebar's." + " Your hand edits stay." * bool(workspace.edits),
        )
        st.button(
            "Add as a contender",
            on_click=lineup.add,
            args=(choice.options,),
            disabled=lineup.is_full,
            help=FULL if lineup.is_full else None,
        )
