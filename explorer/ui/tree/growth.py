"""Stepping through the tree's growth."""

from dataclasses import dataclass

import streamlit as st

from explorer.base.wording import error_name, error_text
from explorer.draw.look import Marks
from explorer.draw.steps import steps_figure
from explorer.explain.conditions import rule_text
from explorer.explain.steps import MOST_STEPS, Steps, growth_steps
from explorer.tree.conditions import path_conditions
from explorer.ui.shell import Page
from explorer.ui.text import plain
from explorer.ui.tree.selection import Selection
from explorer.ui.tree.state import TreeState
from explorer.ui.tree_view import show_legend, show_tree, tree_view
from explorer.ui.widgets import bound, show


@dataclass(frozen=True, eq=False)
class Growth:
    page: Page

    @property
    def steps(self) -> Steps:
        return self.page.remember("steps", lambda: growth_steps(self.page.learned))

    @property
    def step(self) -> int:
        return min(self.page.state(TreeState).step, len(self.steps.order))

    def go_to(self, step: int) -> None:
        self.page.state(TreeState).step = step

    def show(self) -> None:
        """The buttons come first, so that they stay under the presenter's pointer as the tree grows."""
        self._controls()
        self._picture()

    def _picture(self) -> None:
        """The tree so far, with the newest branches lit."""
        model, last = self.page.remember(("step", self.step), lambda: self.steps.after(self.step))
        view, newest = tree_view(self.page, model, "growth"), model.tree.children(last)
        if newest and last not in view.folding.opened:
            view.refold(view.folding.reveal(model.tree, newest[0], most_levels=5))
        if view.folding.root:
            rule = rule_text(path_conditions(model.tree, view.folding.root), most_labels=3)
            st.caption(plain(f"Only the newest part is shown, where {rule}."))
        show_tree(self.page, model, view, Marks(lit=newest), legend=False)
        show_legend(view.picture)

    def _controls(self) -> None:
        page, study, steps, step = self.page, self.page.need_study(), self.steps, self.step
        if not steps.order:
            st.info("This tree has no split to step through.")
            return
        errors = page.prepare("Measuring each step", None, lambda: steps.errors(study))
        left, right = st.columns(2, gap="medium")
        with left:
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                st.button("Back", disabled=step == 0, on_click=self.go_to, args=(step - 1,))
                st.button(
                    "Next split",
                    type="primary",
                    disabled=step == len(steps.order),
                    on_click=self.go_to,
                    args=(step + 1,),
                )
                bound(
                    st.slider,
                    "Splits",
                    step,
                    self.go_to,
                    "step",
                    min_value=0,
                    max_value=len(steps.order),
                    label_visibility="collapsed",
                )
            measure = error_name(page.model.schema.regression)
            train, test = (error_text(error, page.model.schema.regression) for error in errors[step])
            st.markdown(
                plain(
                    f"{self._what_happened()} Training {measure} {train}"
                    + (f", test {measure} {test}." if len(study.test) else ".")
                )
            )
            st.caption(f"The tree before pruning, most useful split first, up to {MOST_STEPS} splits.")
        with right:
            show(steps_figure(errors, step, page.model.schema.regression, page.dark), "steps")

    def _what_happened(self) -> str:
        if self.step == 0:
            return "Before any split, every row gets the same answer."
        tree, node = self.steps.stem.tree, self.steps.order[self.step - 1]
        who = (
            f"the rows where {rule_text(path_conditions(tree, node)[-3:], most_labels=3)}"
            if node
            else "all rows"
        )
        return f"Split {self.step} divides {who} by {tree.schema.columns[tree.split_columns[node]].name}."


def step_by_step(selection: Selection) -> None:
    Growth(selection.page).show()
