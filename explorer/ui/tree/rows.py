"""Tabs about the selected node's rows: the rows themselves, and resampling them."""

import numpy as np
import pandas as pd
import streamlit as st

from explorer.base.wording import count, percent
from explorer.data.values import display_name, value_text
from explorer.draw.shares import shares_figure
from explorer.evaluate.node_rows import amounts_at, lines_of
from explorer.evaluate.stability import RESAMPLES, resampled_splits
from explorer.export.sheets import to_csv
from explorer.tree.tree import Tree
from explorer.ui.readable import readable
from explorer.ui.text import plain
from explorer.ui.tree.selection import Selection
from explorer.ui.tree.state import TreeState
from explorer.ui.widgets import remembered, show

_MOST_SHOWN = 1_000


def rows(selection: Selection) -> None:
    study = selection.page.need_study()
    tree = selection.tree
    node = selection.node
    with st.container(horizontal=True, vertical_alignment="center"):
        parts = ["Training", "Test"] if len(study.test) else ["Training"]
        part = remembered(
            st.segmented_control,
            "Rows",
            selection.page.state(TreeState),
            "which_rows",
            "Training",
            options=parts,
            required=True,
            label_visibility="collapsed",
        )
        source, among = (
            (study.test, None) if part == "Test" else (study.train, selection.page.learned.training.plan.rows)
        )
        amounts = amounts_at(tree, node, source, among)
        size = count(len(amounts), "row")
        if study.schema.frequency:
            size = f"{count(amounts.sum(), 'row')}, in {count(len(amounts), 'line')} of the table"
        cut_short = f", of which the first {_MOST_SHOWN:,} are shown" * (len(amounts) > _MOST_SHOWN)
        st.caption(f"{size}{cut_short}.", width="stretch")
        st.download_button(
            "Download these rows",
            lambda: to_csv(lines_of(study, amounts)),
            f"node-{node}-{part.lower()}-rows.csv",
            "text/csv",
            on_click="ignore",
        )
    shown, looks = readable(lines_of(study, amounts.head(_MOST_SHOWN)), study.table)
    st.dataframe(shown, column_config=looks, placeholder="", hide_index=True, height=280)


def stability(selection: Selection) -> None:
    page = selection.page
    tree = selection.tree
    node = selection.node
    scores = selection.scores()
    asked = selection.identity
    if page.state(TreeState).resampled_for != asked:
        st.markdown(
            "Would other rows of the same kind give the same split? "
            f"This draws {RESAMPLES} random samples of the node's rows."
        )
        st.button(
            "Resample", type="primary", on_click=setattr, args=(page.state(TreeState), "resampled_for", asked)
        )
        return
    splits = page.prepare(
        "Resampling", node, lambda: resampled_splits(scores, division=page.need_study().trainer.division)
    )
    names = [display_name(column) for column in tree.schema.columns] + ["(no split)"]
    shares = splits["column"].value_counts(normalize=True)
    st.markdown(
        plain(
            _stability_sentence(
                tree, int(tree.split_columns[node] if not tree.is_leaf[node] else shares.index[0]), splits
            )
        )
    )
    marked = None if tree.is_leaf[node] else names[tree.split_columns[node]]
    show(shares_figure(shares.head(8).rename(names.__getitem__), page.dark, marked), "stability")


def _stability_sentence(tree: Tree, column_index: int, splits: pd.DataFrame) -> str:
    own = splits[splits["column"] == column_index]
    if column_index < 0:
        return f"{percent(len(own) / len(splits))} of the samples give no split."
    column = tree.schema.columns[column_index]
    cuts = own["cut"][np.isfinite(own["cut"])]
    sentence = f"{percent(len(own) / len(splits))} of {len(splits)} samples pick {display_name(column)}."
    if cuts.empty:
        return sentence
    low, high = (value_text(cut, column) for cut in cuts.quantile([0.05, 0.95], interpolation="nearest"))
    span = low if low == high else f"between {low} and {high}"
    return f"{sentence} In nine of ten of those, its threshold is {span}."
