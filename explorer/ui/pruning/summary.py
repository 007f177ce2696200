"""The sentence and the figures at the top of the page."""

from collections.abc import Sequence

import streamlit as st

from explorer.base.wording import error_name, error_text
from explorer.evaluate.pruning_effect import Effect, effect_of
from explorer.evaluate.size_curve import Size
from explorer.explain.accuracy import tested_rows
from explorer.explain.pruning import sentence
from explorer.ui.shell import Page
from explorer.ui.waiting import wait_for

_STYLE = """<style>
[data-testid="stMetricValue"] { font-size: 1.35rem; padding-bottom: 0; }
div:has(> .st-key-measuring):not(:has(button)) { display: none; }
</style>"""


def measured(page: Page) -> tuple[Effect, float]:
    """What the pruning in use does, and the baseline's test error."""
    study, model = page.need_study(), page.learned
    return page.remember(
        "pruning effect", lambda: (effect_of(study, model), study.test_outcome(study.baseline).error)
    )


def show_summary(page: Page, preview: Size | None) -> None:
    study, regression = page.need_study(), page.model.schema.regression
    st.html(_STYLE)
    with st.container(key="measuring"):
        effect, baseline = wait_for("Measuring the unpruned tree", lambda: measured(page), id(page.learned))
    effect = preview.effect if preview else effect
    words = sentence(effect, study, "cost_complexity" if preview else page.model.settings.pruning)
    st.markdown(f"##### {':blue-badge[Preview] ' if preview else ''}{words}", anchors=False)

    pair = (effect.before, effect.after)
    meaning = "The typical miss (root mean squared error)" if regression else "The share predicted wrongly"
    guess = "the mean" if regression else "the commonest class"
    figures = [
        ("Leaves", [f"{each.leaves:,}" for each in pair], "The tree's end points; each is one rule."),
        ("Depth", [f"{each.depth:,}" for each in pair], "The most questions on the way to a leaf."),
        (
            error_name(regression, "Training"),
            [error_text(each.train.value, regression) for each in pair],
            f"{meaning}, on the rows that the tree learned from.",
        ),
        (
            error_name(regression, study.test_name.capitalize()),
            [error_text(each.test.value, regression) for each in pair],
            f"{meaning}, on {tested_rows(study)}. Far above the training figure, it shows overfitting.",
        ),
        ("Baseline", [error_text(baseline, regression)], f"The error of always guessing {guess}."),
    ]
    show_changes(figures, _how_chosen(page))


def _how_chosen(page: Page) -> str:
    settings, tested = page.model.settings, len(page.need_study().test) > 0
    if settings.pruning == "none":
        return "Move the size slider to see what pruning would do, or pick a rule under Methods."
    if settings.pruning not in ("cost_complexity", "entropy_loss"):
        return "The size in use came from the training rows alone" + ", never the test rows" * tested + "."
    if settings.alpha is not None:
        return "You set this size. Picking one by its measured error flatters that error a little."
    return (
        "Cross-validation on the training rows chose the size in use."
        + " It never saw the test rows." * tested
    )


def show_changes(figures: Sequence[tuple[str, Sequence[str], str]], note: str) -> None:
    """Each is a label, its values before and after, and its help. A value that stayed is shown once."""
    with st.container(horizontal=True, gap="medium", vertical_alignment="center"):
        for label, values, hint in figures:
            st.metric(label, " → ".join(dict.fromkeys(values)), help=hint, width="content")
        st.container().caption(note)  # a container takes the room that is left, and wraps its text
