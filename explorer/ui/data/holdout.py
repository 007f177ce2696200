"""Choosing the test rows."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from explorer.base.wording import number, percent, shorten
from explorer.evaluate.holdout import Holdout
from explorer.evaluate.outcome import Rows
from explorer.evaluate.study import Study
from explorer.profile.columns import profile_column
from explorer.ui.data.findings import Findings
from explorer.ui.data.second_file import second_file
from explorer.ui.data.validation import recount_button, validation_rows
from explorer.ui.shell import Page
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets import bound

_METHODS = {
    "random": ("At random", "The usual choice, when rows have nothing to do with each other."),
    "latest": ("The latest", "When the tree will be used on the future."),
    "groups": ("Whole groups", "When one customer, patient or shop has several rows."),
    "file": ("A second file", "When you have set test rows aside yourself."),
}
_MOST_LISTED_CLASSES = 6


def holdout_tab(workspace: Workspace, page: Page | None, findings: Findings) -> None:
    columns = {"latest": _time_columns(workspace), "groups": _group_columns(workspace, findings)}
    study = page.study if page else None
    holdout = _in_force(workspace.holdout, study)
    methods = [name for name in _METHODS if columns.get(name, True) or name == holdout.method]
    left, right = st.columns([2, 3], gap="large")
    with left:
        bound(
            st.radio,
            "Choose the test rows",
            holdout.method,
            lambda method: _change(
                workspace, method=method, column=next(iter(columns.get(method, ())), None)
            ),
            "holdout method",
            options=methods,
            format_func=lambda method: _METHODS[method][0],
            captions=[_METHODS[method][1] for method in methods],
            help="Test rows are kept from the tree, so that its score says how it does on new cases.",
        )
    with right:
        _details(workspace, holdout, columns.get(holdout.method, []))
        if page and page.study:
            _parts(page, page.study)
    if workspace.holdout.method == "file":
        second_file(workspace, "test_file", left)
    validation_rows(workspace, page)


def _in_force(holdout: Holdout, study: Study | None) -> Holdout:
    """With "auto" replaced by the method that it chose."""
    if holdout.method != "auto":
        return holdout
    column = study.grouped_by_default if study else None
    return replace(holdout, method="groups" if column else "random", column=column)


def _change(workspace: Workspace, **changes: Any) -> None:
    workspace.change("Choose the test rows", holdout=replace(workspace.holdout, **changes))


def _time_columns(workspace: Workspace) -> list[str]:
    """Dates first. A number, such as a year, can order the rows too."""
    kinds = workspace.table.kinds
    names = [name for name, kind in kinds.items() if kind in ("date", "numeric") and name != workspace.target]
    return sorted(names, key=lambda name: (kinds[name] != "date", "year" not in name.lower()))


def _group_columns(workspace: Workspace, findings: Findings) -> list[str]:
    """Columns whose values recur. Those most like a customer's name come first."""
    n_rows = len(workspace.table.frame)
    kinds = workspace.table.kinds
    profiles = findings.profiles
    names = [
        name
        for name, profile in profiles.items()
        if name != workspace.target and 1 < profile.distinct < round(n_rows * (1 - profile.missing))
    ]
    return sorted(names, key=lambda name: (kinds[name] in ("numeric", "date"), -profiles[name].distinct))


def _details(workspace: Workspace, holdout: Holdout, columns: list[str]) -> None:
    if holdout.method == "random" and not workspace.is_regression:
        bound(
            st.checkbox,
            "Stratify",
            holdout.stratify,
            lambda stratify: _change(workspace, stratify=stratify),
            "holdout stratify",
            help="Give each class the same share of the test rows as of the training rows.",
        )
    elif holdout.method in ("latest", "groups"):
        is_latest = holdout.method == "latest"
        bound(
            st.selectbox,
            "Latest by" if is_latest else "Groups of",
            holdout.column if holdout.column in columns else None,
            lambda column: _change(workspace, method=holdout.method, column=column),
            f"holdout {holdout.method}",
            options=columns,
            help="Rows with the same value stay on one side. Rows with none are trained on.",
        )


def _parts(page: Page, study: Study) -> None:
    if not len(study.test):
        st.info(f"No rows are set aside, so the scores are {study.test_name}.")
    else:
        st.dataframe(page.remember("test rows", lambda: _comparison(study)), hide_index=True)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        if study.holdout.method != "file":
            st.caption("Change the test share and the seed in the sidebar, under More.")
        if len(study.test):
            recount_button(page, study)


def _comparison(study: Study) -> pd.DataFrame:
    names, training = zip(*_describe(study, study.train), strict=True)
    return pd.DataFrame(
        {"": names, "Training": training, "Test": [text for _, text in _describe(study, study.test)]}
    )


def _describe(study: Study, rows: Rows) -> list[tuple[str, str]]:
    lines = [("Rows", f"{rows.count:,} ({percent(rows.count / study.n_rows)})")]
    if column := study.division.column:
        profile = profile_column(study.table.frame[column].take(rows.numbers))
        lines.append(
            (shorten(column, 16), profile.summary)
            if study.division.method == "time"
            else ("Groups", f"{profile.distinct:,}")
        )
    if study.schema.regression:
        return [*lines, ("Mean", number(np.average(rows.target, weights=rows.row_weights)))]
    commonest = np.argsort(-np.bincount(study.trainer.data.classes), kind="stable")[:_MOST_LISTED_CLASSES]
    return lines + [
        (
            f"“{shorten(study.schema.labels[code], 16)}”",
            percent(np.average(rows.target == code, weights=rows.row_weights), 1),
        )
        for code in commonest
    ]
