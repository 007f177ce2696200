"""The sentence at the top of the page."""

import streamlit as st

from explorer.evaluate.costs import cheapest_guess
from explorer.evaluate.pruning_effect import Effect, effect_of
from explorer.evaluate.size_curve import Size
from explorer.explain.pruning import searched_size_sentence, sentence
from explorer.ui.shell import Page
from explorer.ui.waiting import wait_for


def measured(page: Page) -> tuple[Effect, float]:
    """What the pruning in use does, and the baseline's test error or cost."""
    study = page.need_study()
    model = page.learned

    def guessing() -> float:
        if model.costs is None:
            return study.test_outcome(study.baseline).error
        return cheapest_guess(study, model.costs).cost

    return page.remember("pruning effect", lambda: (effect_of(study, model), guessing()))


def show_summary(page: Page, preview: Size | None) -> None:
    study = page.need_study()
    settings = page.model.settings
    with st.container(key="measuring"):
        effect, _ = wait_for("Measuring the unpruned tree", lambda: measured(page), id(page.learned))
    if settings.searches and (preview or settings.pruning == "none"):
        words = searched_size_sentence((preview.effect if preview else effect).after, study)
    elif preview:
        words = sentence(preview.effect, study, "cost_complexity")
    else:
        words = sentence(effect, study, settings.pruning, settings.max_leaves)
    st.markdown(f"##### {':blue-badge[Preview] ' * bool(preview)}{words}", anchors=False)


def how_chosen(page: Page) -> str:
    """Where the size in use came from, and so how far its test error can be trusted."""
    settings = page.model.settings
    has_test_rows = len(page.need_study().test) > 0
    has_alpha = settings.pruning in ("cost_complexity", "entropy_loss")
    if settings.max_leaves is not None or (has_alpha and settings.alpha is not None):
        return "You set this size. Picking one by its measured error flatters that error a little."
    if settings.pruning == "none" and not settings.searches:
        return "Move the slider to see what pruning would do, or pick a rule under Methods."
    source = (
        "Cross-validation on the training rows"
        if has_alpha or settings.searches
        else "The training rows alone"
    )
    return f"{source} chose the size in use" + ", never the test rows" * has_test_rows + "."
