"""The Rows tab: what each row counts for, date parts, and which rows are left out."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from explorer.base.wording import count
from explorer.data.amounts import Role
from explorer.data.roles import RowCondition
from explorer.ui.data.row_condition import row_condition_form
from explorer.ui.row_words import row_condition_text
from explorer.ui.shell import Page
from explorer.ui.state.workspace import Workspace
from explorer.ui.text import plain
from explorer.ui.widgets import bound

_AMOUNTS: dict[Role, tuple[str, str]] = {
    "frequency": (
        "Count of cases",
        "A column that says how many cases each row stands for. The result is that of the repeated rows.",
    ),
    "weights": (
        "Survey weights",
        "They act in splits, rates and errors. Limits on rows still count real rows.",
    ),
}


def rows_tab(workspace: Workspace, page: Page | None) -> None:
    left, right = st.columns([2, 3], gap="large")
    with left:
        for role in _AMOUNTS:
            _amounts(workspace, role)
        if "date" in workspace.table.kinds.values():
            _date_parts(workspace, page)
    with right:
        _left_out(workspace)


def _amounts(workspace: Workspace, role: Role) -> None:
    label, hint = _AMOUNTS[role]
    current = getattr(workspace.roles, role)
    names = [
        name
        for name, kind in workspace.table.kinds.items()
        if kind == "numeric" and name != workspace.target and name not in workspace.roles.columns
    ]
    bound(
        partial(st.selectbox, index=None),
        label,
        current,
        lambda name: workspace.set_roles(f"{label}: {name or 'none'}", **{role: name}),
        role,
        options=[current, *names] if current else names,
        placeholder="none" if names else "needs a column of numbers",
        help=hint,
    )


def _date_parts(workspace: Workspace, page: Page | None) -> None:
    by_default = workspace.holdout.method == "latest"
    bound(
        st.checkbox,
        "Offer each date's month, weekday and hour",
        by_default if workspace.roles.date_parts is None else workspace.roles.date_parts,
        lambda wanted: workspace.set_roles("Date parts", date_parts=wanted),
        "date parts",
        help="Seasons come round again, but a cut on the date itself says nothing about later rows.",
    )
    if page and page.study and (replaced := page.study.replaced_by_parts):
        st.caption(
            plain(f"They take the place of {', '.join(replaced)}, since the test rows are the latest.")
        )


def _left_out(workspace: Workspace) -> None:
    roles = workspace.roles

    def add(condition: RowCondition) -> None:
        conditions = tuple(dict.fromkeys([*workspace.roles.left_out, condition]))
        workspace.set_roles(f"Leave out by “{condition.column}”", left_out=conditions)

    row_condition_form(workspace, "Leave out the rows where", "Leave them out", "leave_out_by", add)
    for position, condition in enumerate(roles.left_out):
        others = tuple(other for other in roles.left_out if other != condition)
        text = row_condition_text(condition, workspace.table)
        _line(
            f"Left out where {text}",
            position,
            partial(workspace.set_roles, "Bring rows back", left_out=others),
        )
    if roles.picked_out:
        text = f"Left out: {count(len(roles.picked_out), 'row')} picked in Preview"
        _line(text, -1, partial(workspace.set_roles, "Bring rows back", picked_out=()))
    else:
        st.caption("To leave out single rows, pick them in Preview.")


def _line(text: str, position: int, bring_back: Callable[[], None]) -> None:
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.markdown(plain(text), width="stretch")
        st.button("Bring back", key=f"bring back {position}", on_click=bring_back)
