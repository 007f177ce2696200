"""The sentence at the top of the page, and the trees that the rest of it measures."""

from dataclasses import dataclass

import streamlit as st

from explorer.evaluate.outcome import Outcome
from explorer.explain.accuracy import accuracy_sentence
from explorer.ui.shell import Page
from explorer.ui.widgets import lead, remembered


@dataclass
class AccuracyState:
    with_unpruned: bool = False


@dataclass(frozen=True)
class BeforeAndAfter:
    """Predictions for the test rows."""

    in_use: Outcome
    unpruned: Outcome | None = None  # if the visitor asked for it

    @property
    def named(self) -> dict[str, Outcome]:
        if self.unpruned is None:
            return {"The tree": self.in_use}
        return {"Before pruning": self.unpruned, "After pruning": self.in_use}


def show_summary(page: Page) -> BeforeAndAfter:
    study = page.need_study()
    model = page.learned
    with st.container(horizontal=True):
        lead(accuracy_sentence(model, study))
        is_pruned = model.unpruned.n_leaves > model.n_leaves
        wanted = is_pruned and remembered(
            st.toggle, "Before pruning too", page.state(AccuracyState), "with_unpruned"
        )
    if not wanted:
        return BeforeAndAfter(study.test_outcome(model))
    unpruned = page.prepare("Measuring the unpruned tree", None, lambda: study.test_outcome(model.unpruned))
    return BeforeAndAfter(study.test_outcome(model), unpruned)
