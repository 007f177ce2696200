"""The tab that shows where two trees part, and the rows on which they disagree."""

from functools import partial

import streamlit as st

from explorer.base.wording import count
from explorer.evaluate.difference import Disagreement, disagreement
from explorer.explain.divergence import Divergence, divergence, same_splits_note
from explorer.learn.learned import LearnedTree
from explorer.ui.compare.contest import Contest
from explorer.ui.compare.lineup import CompareState
from explorer.ui.compare.trees import show_trees
from explorer.ui.text import plain
from explorer.ui.widgets import remembered

_MOST_ROWS = 1_000
_MOST_COLUMNS = 60


def differences(contest: Contest) -> None:
    if len(contest.models) < 2:
        st.info("Add a second contender to see where two trees differ.")
        return
    study = contest.study
    models = _chosen_pair(contest)
    found, rows = contest.prepare(
        "Comparing the two trees",
        tuple(models.items()),
        lambda: (divergence(*models.values()), disagreement(study, models)),
    )
    _parting(contest, models, found)
    _rows(contest, models, rows)


def _chosen_pair(contest: Contest) -> dict[str, LearnedTree]:
    if len(contest.models) == 2:
        return contest.models
    state = contest.page.state(CompareState)
    entries = contest.lineup.named(contest.study.n_rows)
    names = {entries[name].key: name for name in contest.models}
    box = partial(st.selectbox, format_func=names.get, width=240, label_visibility="collapsed")
    with st.container(horizontal=True, vertical_alignment="center"):
        first = remembered(box, "First tree", state, "first_tree", options=list(names))
        st.markdown("against", width="content")
        others = [key for key in names if key != first]
        second = remembered(box, "Second tree", state, "second_tree", options=others)
    return {names[key]: contest.models[names[key]] for key in (first, second)}


def _parting(contest: Contest, models: dict[str, LearnedTree], found: Divergence | None) -> None:
    if found is None:
        st.markdown("**These two trees split the training rows in the same way.**")
        first, second = models.values()
        st.caption(plain(same_splits_note(first, second, len(contest.study.test) > 0)))
        return
    st.markdown(f"**{plain(f'They first part {found.where}.')}**")
    for pane, name, reason in zip(st.columns(2), models, found.reasons, strict=True):
        pane.markdown(f"**{plain(name)}** {plain(reason)}")
    show_trees(contest, models, "apart", found.nodes)


def _rows(contest: Contest, models: dict[str, LearnedTree], found: Disagreement) -> None:
    study = contest.study
    tested = count(found.n_tested, "test row" if len(study.test) else "cross-validated row")
    if found.rows.empty:
        st.markdown(f"**They agree on all {tested}.**")
        return
    (first, second) = models
    (wins, losses) = found.wins
    better = "closer" if study.schema.regression else "right"
    sentence = (
        f"They disagree on {found.n_differing:,} of {tested}: "
        f"{first} is {better} on {wins:,}, and {second} on {losses:,}."
    )
    st.markdown(f"**{plain(sentence)}**")
    st.dataframe(found.rows.iloc[:_MOST_ROWS, :_MOST_COLUMNS], row_height=30)
    if len(found.rows) > _MOST_ROWS or len(found.rows.columns) > _MOST_COLUMNS:
        which = "widest gaps" if study.schema.regression else "first rows"
        st.caption(f"The {which} are shown, up to {_MOST_ROWS:,} rows and {_MOST_COLUMNS} columns.")
