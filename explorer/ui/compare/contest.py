"""The row of controls that sets up the contenders, and their trees on the study's rows."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import pandas as pd
import streamlit as st

from explorer.base.errors import InputError
from explorer.base.threads import map_threads
from explorer.evaluate.study import Study
from explorer.export.comparison_report import comparison_html
from explorer.learn.learned import LearnedTree
from explorer.ui.compare.columns import shared_study
from explorer.ui.compare.lineup import MOST_CONTENDERS, YARDSTICKS, CompareState, Lineup, lineup_of
from explorer.ui.export.downloads import download, file_name
from explorer.ui.settings_form import SettingsForm
from explorer.ui.shell import Page
from explorer.ui.state.work import Entry
from explorer.ui.text import plain
from explorer.ui.waiting import wait_for
from explorer.ui.widgets import remembered

Result = TypeVar("Result")

_USUAL_LEAVES = 8
FULL = f"There is room for {MOST_CONTENDERS} contenders. Remove one first."


@dataclass(frozen=True, eq=False)
class Contest:
    page: Page
    study: Study
    lineup: Lineup
    models: dict[str, LearnedTree]  # by name; a contender that cannot be grown is left out

    def prepare(self, label: str, key: Hashable, compute: Callable[[], Result]) -> Result:
        """`compute()` with progress and Cancel, remembered for as long as the study is."""
        results = self.page.workspace.results
        return wait_for(label, lambda: results.get((label, self.study.ignore, key), compute), hash(key))

    def offer_report(self, scores: pd.DataFrame | None = None) -> None:
        """`scores` are those of the repeats."""
        write = partial(comparison_html, self.models, self.study, scores)
        download("Download a report", write, file_name(self.page, "-comparison.html"))


def contest_controls(page: Page) -> Contest:
    study = page.need_study()
    workspace = page.workspace
    lineup = lineup_of(page.workspace)
    named = lineup.named(study.n_rows)
    with st.container(horizontal=True, vertical_alignment="center", key="contenders"):
        for name, entry in named.items():
            with st.popover(plain(name), key=f"contender {entry.key}"):
                _settings(lineup, entry, study)
        st.button(
            "Add",
            type="tertiary",
            icon=":material/add:",
            on_click=lineup.add,
            args=({},),
            disabled=lineup.is_full,
            help=FULL if lineup.is_full else "Add a contender, then click its name to change its settings.",
        )
        if not any(entry.options.get("algorithm") == "lookahead" for entry in lineup.entries):
            st.button(
                "Lookahead",
                type="tertiary",
                icon=":material/add:",
                on_click=lineup.add,
                args=({"algorithm": "lookahead"},),
                disabled=lineup.is_full,
                help=FULL if lineup.is_full else "Add the search for the best small tree as a contender.",
            )
        st.button(
            "Pin the current tree",
            type="tertiary",
            icon=":material/keep:",
            on_click=lambda: lineup.add(workspace.options, workspace.edits, pinned=True),
            disabled=lineup.is_full,
            help=FULL if lineup.is_full else "Add the sidebar's settings and your hand edits as a contender.",
        )
        st.space("stretch")
        most_leaves = _same_size(page.state(CompareState))
    with st.container(key="shared-columns"):
        study = shared_study(page, lineup.entries)
    return Contest(page, study, lineup, _grow(page, study, named, most_leaves))


def _same_size(state: CompareState) -> int | None:
    hint = "Hold every contender to its best subtree of at most one number of leaves, on every tab."
    if not remembered(st.toggle, "Same size", state, "same_size", help=hint):
        return None
    box = partial(st.number_input, value=None, min_value=1, max_value=1_000, label_visibility="collapsed")
    most_leaves = remembered(box, "Leaves", state, "most_leaves", _USUAL_LEAVES, width=150)
    st.markdown("leaves", width="content")
    return most_leaves


def choose_yardsticks(contest: Contest) -> list[str]:
    chosen = remembered(
        st.pills,
        "Yardsticks",
        contest.page.state(CompareState),
        "yardsticks",
        options=list(YARDSTICKS),
        format_func=YARDSTICKS.get,
        selection_mode="multi",
        help="scikit-learn's unpruned tree, and always guessing the commonest class or the mean.",
    )
    return [yardstick for yardstick in YARDSTICKS if yardstick in chosen]


def _settings(lineup: Lineup, entry: Entry, study: Study) -> None:
    form = SettingsForm(
        entry.options,
        partial(lineup.set_options, entry),
        lineup.target,
        study.n_rows,
        f"contender {entry.key}",
    )
    with st.container(width=300):
        form.algorithm()
        with st.expander("Pruning"):
            form.pruning()
        if any(column.kind != "categorical" for column in study.schema.columns):
            with st.expander("Discretization"):
                form.discretization()
        with st.expander("More"):
            form.more()
        if len(lineup.entries) > 1:
            st.button("Remove", key=f"remove {entry.key}", on_click=lineup.remove, args=(entry,))


def _grow(
    page: Page, study: Study, named: dict[str, Entry], most_leaves: int | None
) -> dict[str, LearnedTree]:
    results = page.workspace.cache("contenders", 2 * MOST_CONTENDERS)
    # As on the other pages, so that equal settings give the Tree page's tree.
    shared = {"seed": page.model.settings.seed, "costs": page.model.settings.costs}
    names = page.workspace.choices.names
    size = {"max_leaves": most_leaves} if most_leaves else {}
    wanted = {
        name: ({**entry.options, **({} if entry.pinned else shared), **size}, entry.edits)
        for name, entry in named.items()
    }
    keys = {
        name: (study.ignore, study.settings(options), edits, names)
        for name, (options, edits) in wanted.items()
    }

    def grow(name: str) -> LearnedTree | str:
        try:
            model = study.fit(*wanted[name]).named(names)
            study.test_outcome(model)  # without test rows, this takes several fits
        except InputError as error:
            return str(error)
        return model

    def grow_all() -> dict[str, LearnedTree | str]:
        found = map_threads(
            lambda name: results.get(keys[name], partial(grow, name)), keys, len(study.train), few=True
        )
        return dict(zip(keys, found, strict=True))

    with st.container(key="growing-contenders"):
        grown = wait_for("Growing the contenders", grow_all, (page.workspace.study_key, *keys.values()))
        for name, model in grown.items():
            if isinstance(model, str):
                st.error(plain(f"{name} is left out. {model}"))
    named_tree = page.workspace.named
    models = {name: named_tree(model) for name, model in grown.items() if isinstance(model, LearnedTree)}
    if not models:
        st.stop()
    return models
