"""Stepping through the tree's growth and pruning."""

import html
from dataclasses import dataclass, replace

import streamlit as st

from explorer.base.wording import count, error_name, error_text
from explorer.draw.look import Look, Marks
from explorer.draw.steps import steps_figure
from explorer.explain.steps import Stage, Steps, growth_steps, kept_splits, step_sentence
from explorer.ui.keys import on_keys
from explorer.ui.shell import Page
from explorer.ui.tree.selection import Selection, tree_height
from explorer.ui.tree.state import TreeState
from explorer.ui.tree_view import TreeView, chosen_look, show_caption, show_tree, tree_view
from explorer.ui.widgets import bound, show


@dataclass(frozen=True, eq=False)
class Growth:
    """The part of the grown tree that fits is laid out once, so nothing moves and every step is in view."""

    page: Page
    view: TreeView
    steps: Steps

    @classmethod
    def of(cls, page: Page, look: Look) -> "Growth":
        model = page.learned
        view = tree_view(page, model.unpruned, "growth", look, first=kept_splits(model))
        view.refold(replace(view.folding, root=0))
        graph = view.folding.graph(model.unpruned.tree)
        shown = frozenset(node for node in graph if graph[node])
        return cls(page, view, page.remember(("steps", shown), lambda: growth_steps(model, shown)))

    @property
    def last(self) -> int:
        return len(self.steps.steps) - 1

    @property
    def number(self) -> int:
        return min(self.page.state(TreeState).step, self.last)

    def go_to(self, number: int) -> None:
        self.page.state(TreeState).step = min(max(number, 0), self.last)

    def move(self, n_steps: int) -> None:
        self.go_to(self.number + n_steps)

    @property
    def sentence(self) -> str:
        return step_sentence(self.steps, self.number)

    def show_picture(self) -> None:
        """The tree so far, with what changed last lit."""
        page = self.page
        step = self.steps.steps[self.number]
        grown = self.page.learned.unpruned
        if step.stage is Stage.RAISE:
            view = tree_view(page, page.model, "raised", self.view.look)
            show_tree(page, page.model, view, legend=False)
            return
        lit = {Stage.SPLIT: list(grown.tree.children(step.node)), Stage.CUT: [step.node]}.get(step.stage, [])
        show_tree(page, grown, self.view, Marks(lit=lit, made=step.made), legend=False)

    def show_errors(self) -> None:
        page = self.page
        study = self.page.need_study()
        regression = self.page.model.schema.regression
        errors = page.prepare("Measuring each step", self.view.folding, lambda: self.steps.errors(study))
        name = error_name(regression) if page.model.costs is None else "cost a row"
        is_amount = regression or page.model.costs is not None
        train, test = (error_text(error, is_amount) for error in errors[self.number])
        words = f"training {name} <b>{train}</b>"
        words += f", test {name} <b>{test}</b>" if len(study.test) else ""
        leaves = count(self.steps.after(self.number).n_leaves, "leaf", "leaves")
        left, right = st.columns(2, vertical_alignment="center")
        with left:
            st.html(f'<div class="step-errors"><b>{leaves}</b>: {words}</div>')
            show_caption(self.view.picture)
        with right:
            show(steps_figure(errors, self.number, self.steps.fully_grown, is_amount, page.dark), "steps")


def step_by_step(selection: Selection) -> None:
    """The buttons come first, so that they stay under the pointer as the tree grows."""
    growth = Growth.of(selection.page, chosen_look(selection.page, height=tree_height() + 40))
    if growth.last == 0:
        st.info("This tree has no split to step through.")
        return
    with st.container(horizontal=True, vertical_alignment="center", key="stepper"):
        st.button("Back", disabled=growth.number == 0, on_click=growth.move, args=(-1,))
        st.button(
            "Next", type="primary", disabled=growth.number == growth.last, on_click=growth.move, args=(1,)
        )
        options = {"min_value": 0, "max_value": growth.last, "label_visibility": "collapsed", "width": 180}
        bound(st.slider, "Step", growth.number, growth.go_to, "step", **options)
        st.html(f"<div>{html.escape(growth.sentence)}</div>")
    on_keys("steps", {"ArrowLeft": lambda: growth.move(-1), "ArrowRight": lambda: growth.move(1)})
    growth.show_picture()
    growth.show_errors()
