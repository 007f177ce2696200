"""What would make the tree in view mislead, with the click that mends it."""

from functools import partial

import streamlit as st

from explorer.base.wording import percent, shorten
from explorer.evaluate.study import Study
from explorer.explain.rare import suggested_cutoff
from explorer.profile.traps import Trap, many_categories_trap
from explorer.ui.data.alerts import open_guesses, role_buttons
from explorer.ui.data.findings import gains_and_leaks
from explorer.ui.default_notes import default_notes
from explorer.ui.row_words import role_guess_text
from explorer.ui.shell import Page
from explorer.ui.text import plain
from explorer.ui.window import is_narrow

_SUSPICIOUS = 0.4  # of the baseline's error; looking for leaks behind a worse tree is not worth the wait


def cautions(page: Page) -> int:
    """Returns how many lines they take."""
    if page.study is None:
        return 0
    n_notes = default_notes(page.workspace, page.study)
    with st.container(horizontal=True, vertical_alignment="center", wrap=is_narrow(), key="cautions"):
        return n_notes + _gravest_caution(page, page.study)


def _gravest_caution(page: Page, study: Study) -> bool:
    """Shows it, if there is one."""
    workspace = page.workspace
    leaks = page.prepare(
        "Looking for columns that give the answer away", None, lambda: _leaks_in_use(page, study)
    )
    trap = leaks[0] if leaks else many_categories_trap(page.learned)
    used = {column.name for column in page.model.used_columns}
    if guesses := [guess for guess in open_guesses(workspace) if guess.column in used]:
        st.warning(plain(role_guess_text(guesses[0])))
        role_buttons(workspace, guesses[0])
    elif trap and trap.fix:
        st.warning(plain(trap.text))
        st.button(trap.fix.label, on_click=workspace.ignore_columns, args=([trap.fix.ignore],))
    elif (cutoff := suggested_cutoff(page.model)) and page.model.rare_class is not None:
        _offer_costs(page, page.model.rare_class, cutoff)
    else:
        return False
    return True


def _offer_costs(page: Page, rare: int, cutoff: float) -> None:
    """The cost of a miss that predicts the rare class from `cutoff` up. Pruning heeds costs too."""
    label, usual = page.model.schema.labels[rare], page.model.schema.labels[page.model.negative]
    cost = round((1 - cutoff) / cutoff, 1)
    st.info(
        plain(
            f"“{label}” is seldom a leaf's majority, so nearly every prediction is “{usual}”. "
            "The leaves' rates still tell segments apart."
        )
    )
    st.button(
        plain(f"Predict “{shorten(label, 10)}” from {percent(cutoff)}"),
        on_click=partial(page.workspace.set_options, "Make a miss cost more", costs=((label, usual, cost),)),
        help=f"That is twice its overall rate: a miss then costs as much as {cost:g} false alarms. "
        "Change the costs on the Accuracy page.",
    )


def _leaks_in_use(page: Page, study: Study) -> list[Trap]:
    model = page.model
    if study.test_outcome(model).error > _SUSPICIOUS * study.test_outcome(study.baseline).error:
        return []
    used = {column.name for column in model.used_columns}
    _, traps = gains_and_leaks(study)
    return [trap for trap in traps if trap.fix and trap.fix.ignore in used]
