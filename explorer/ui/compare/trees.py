"""Several trees beside each other, under one legend."""

import streamlit as st

from explorer.draw.look import Marks
from explorer.learn.learned import LearnedTree
from explorer.ui.compare.contest import Contest
from explorer.ui.text import plain
from explorer.ui.tree_view import show_legend, show_tree, tree_view
from explorer.ui.window import page_width

_HEIGHT = 560
_GAP = 6


def show_trees(contest: Contest, models: dict[str, LearnedTree], key: str, lit: tuple[int, ...] = ()) -> None:
    """`lit` gives a node of each tree to show the way to."""
    width = max(page_width() // len(models) - _GAP, 300)
    with st.container(horizontal=True, gap="xxsmall"):
        for i, (name, model) in enumerate(models.items()):
            view = tree_view(contest.page, model, f"{key}-{'abcd'[i]}", width, _HEIGHT, "outline")
            if lit:
                view.select(lit[i])
            marks = Marks(lit=model.tree.path(lit[i])) if lit else None
            with st.container(width=width):
                st.markdown(f"**{plain(name)}**", text_alignment="center")
                show_tree(contest.page, model, view, marks, legend=False)
    show_legend(view.picture)
