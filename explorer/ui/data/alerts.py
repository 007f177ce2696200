"""Traps beside their fixes, and the reader's guesses beside their controls."""

from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from explorer.evaluate.study import Study
from explorer.profile.traps import Fix, Trap, many_classes_trap, rare_class_trap
from explorer.table import Notice
from explorer.ui.data.controls import Controls
from explorer.ui.data.findings import Findings
from explorer.ui.data.state import DataState
from explorer.ui.row_words import ROLE_ACTIONS, role_guess_text
from explorer.ui.state.role_guess import RoleGuess, role_guesses
from explorer.ui.state.workspace import Workspace
from explorer.ui.text import plain
from explorer.ui.widgets import remembered
from explorer.ui.window import is_narrow

IN_VIEW = 3
ON_A_PAGE = 10

Alert = Callable[[], None]


def alerts(workspace: Workspace, study: Study | None, findings: Findings) -> None:
    traps = (
        [trap]
        if (
            trap := many_classes_trap(
                workspace.table, findings.profiles, workspace.target, workspace.choices.task
            )
        )
        else []
    )
    # With a class for each row, every class is rare and many columns give the answer away.
    if study and not traps:
        traps = [*findings.leaks, *filter(None, [rare_class_trap(study, workspace.options)])]
    rows: list[Alert] = [partial(_trap, workspace, trap, position) for position, trap in enumerate(traps)]
    rows[:0] = [partial(_role_guess, workspace, guess) for guess in open_guesses(workspace)]
    show_alerts(workspace, rows + notice_alerts(Controls.of(workspace, "notice")), "first_alert")


def notice_alerts(controls: Controls) -> list[Alert]:
    # An order that was recognised is seldom wrong, so those notices come last.
    notices = sorted(controls.table.notices if controls.table else (), key=lambda one: one.control == "order")
    return [
        partial(_notice, controls.named(str(position)), notice) for position, notice in enumerate(notices)
    ]


def show_alerts(workspace: Workspace, rows: Sequence[Alert], field: str) -> None:
    """The first few in view, and the rest a page at a time. That `field` of `DataState` holds the page."""
    n_first = len(rows) if len(rows) <= IN_VIEW else IN_VIEW - 1
    with st.container(gap="xsmall"):
        for row in rows[:n_first]:
            row()
        if rest := rows[n_first:]:
            with st.expander(f"{len(rest):,} more to check"):
                start = 0
                if len(rest) > ON_A_PAGE:
                    start = remembered(
                        st.selectbox,
                        "Show",
                        workspace.state(DataState),
                        field,
                        options=list(range(0, len(rest), ON_A_PAGE)),
                        format_func=lambda first: f"From number {first + 1:,}",
                        width=220,
                    )
                for row in rest[start : start + ON_A_PAGE]:
                    row()


def open_guesses(workspace: Workspace) -> list[RoleGuess]:
    """Columns that look like a count or a weight, about which nothing has been decided."""
    chosen = workspace.choices
    roles = workspace.roles
    decided = {chosen.target, *chosen.ignore, *chosen.wanted, *roles.columns}
    guesses = workspace.cache("role guesses", 1).get(workspace.reading, lambda: role_guesses(workspace.table))
    return [guess for guess in guesses if guess.column not in decided and not getattr(roles, guess.role)]


def role_buttons(workspace: Workspace, guess: RoleGuess) -> None:
    label = ROLE_ACTIONS[guess.role]
    name = guess.column
    wanted = workspace.choices.wanted | {name}
    st.button(
        label, key=f"role {name}", on_click=workspace.set_roles, args=(label,), kwargs={guess.role: name}
    )
    st.button("No", key=f"no role {name}", on_click=lambda: workspace.choose(f"Use “{name}”", wanted=wanted))


def _text_and_action() -> Sequence[DeltaGenerator]:
    return st.columns([3, 2] if is_narrow() else [5, 2], vertical_alignment="center")


def _role_guess(workspace: Workspace, guess: RoleGuess) -> None:
    text, action = _text_and_action()
    text.warning(plain(role_guess_text(guess)))
    with action.container(horizontal=True, wrap=False):
        role_buttons(workspace, guess)


def _trap(workspace: Workspace, trap: Trap, position: int) -> None:
    text, action = _text_and_action()
    text.warning(plain(trap.text))
    if fix := trap.fix:
        action.button(
            plain(fix.label), key=f"fix {position}", on_click=_apply, args=(workspace, fix), width="stretch"
        )


def _apply(workspace: Workspace, fix: Fix) -> None:
    work = workspace.work
    if fix.ignore:
        work = work.choosing(ignore=work.choices.ignore | {fix.ignore})
    if fix.task:
        task = None if fix.task == "auto" else fix.task
        work = work.with_target(workspace.table, fix.target or workspace.target, task)
    workspace.use(fix.label, work.with_options(**fix.options))


def _notice(controls: Controls, notice: Notice) -> None:
    text, action = _text_and_action()
    text.info(plain(notice))
    with action:
        if notice.control and (suggestion := notice.suggestion):
            controls.offer(suggestion.label, notice.control, notice.column, list(suggestion.value))
        elif notice.control == "order":
            controls.confirm_order(notice.column)
        elif notice.control:
            controls.show(notice.control, notice.column)
