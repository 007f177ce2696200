"""The sentence at the top of the page."""

import streamlit as st

from explorer.evaluate.pruning_effect import Effect, effect_of
from explorer.evaluate.size_curve import Size
from explorer.explain.pruning import sentence
from explorer.ui.shell import Page
from explorer.ui.waiting import wait_for


def measured(page: Page) -> tuple[Effect, float]:
    """What the pruning in use does, and the baseline's test error."""
    study, model = page.need_study(), page.learned
    return page.remember(
        "pruning effect", lambda: (effect_of(study, model), study.test_outcome(study.baseline).error)
    )


def show_summary(page: Page, preview: Size | None) -> None:
    study, settings = page.need_study(), page.model.settings
    with st.container(key="measuring"):
        effect, _ = wait_for("Measuring the unpruned tree", lambda: measured(page), id(page.learned))
    if preview:
        words = f":blue-badge[Preview] {sentence(preview.effect, study, 'cost_complexity')}"
    else:
        words = sentence(effect, study, settings.pruning, settings.max_leaves)
    st.markdown(f"##### {words}", anchors=False)


def how_chosen(page: Page) -> str:
    """Where the size in use came from, and so how far its test error can be trusted."""
    settings, has_test_rows = page.model.settings, len(page.need_study().test) > 0
    has_alpha = settings.pruning in ("cost_complexity", "entropy_loss")
    if settings.max_leaves is not None or (has_alpha and settings.alpha is not None):
        return "You set this size. Picking one by its measured error flatters that error a little."
    if settings.pruning == "none":
        return "Move the slider to see what pruning would do, or pick a rule under Methods."
    source = "Cross-validation on the training rows" if has_alpha else "The training rows alone"
    return f"{source} chose the size in use" + ", never the test rows" * has_test_rows + "."
