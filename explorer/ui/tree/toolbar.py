"""Above the picture: what was found, and the controls for the whole tree."""

import html
from collections.abc import Sequence
from functools import partial

import streamlit as st

from explorer.base.folders import APP_FOLDER
from explorer.base.wording import count, error_name, error_text
from explorer.evaluate.pruning_effect import loss_of
from explorer.evaluate.study import Study
from explorer.explain.headline import headline
from explorer.learn.lookahead.learner import MOST_LEAVES
from explorer.settings import NO_LIMIT
from explorer.ui.shell import Page
from explorer.ui.tree.state import Presenting
from explorer.ui.tree_view import TreeViews, ViewChoices
from explorer.ui.waiting import wait_for
from explorer.ui.widgets import Tab, bound, remembered

_LAYOUTS = {"auto": "Automatic", "tree": "Top-down", "outline": "Outline"}
_SCALES = {1.0: "100%", 1.25: "125%", 1.5: "150%"}
_EVERY_SIZE_UP_TO = 32


def show_headline(page: Page) -> None:
    finding, evidence = map(html.escape, page.remember("headline", lambda: headline(page.model, page.study)))
    title = page.model.names.title and f"{html.escape(page.model.title)} · "
    with st.container(horizontal=True, vertical_alignment="center", key="headline", wrap=False):
        st.html(f'<div class="headline">{title}<b>{finding}</b> {evidence}</div>')
        if page.study and (notices := page.workspace.table.notices):
            hint = "How the table was read"
            st.page_link(
                APP_FOLDER / "pages" / "data.py", label=f"⚠ {count(len(notices), 'note')}", help=hint
            )


def toolbar(page: Page, views: Sequence[Tab]) -> Tab:
    """Returns the view that is chosen."""
    by_key = {view.key: view for view in views}
    tabs = page.workspace.tabs
    chosen = by_key.get(tabs.get("tree", ""), views[0])
    with st.container(horizontal=True, vertical_alignment="center", gap="small", key="toolbar"):
        bound(
            st.segmented_control,
            "Show",
            chosen.key,
            partial(tabs.__setitem__, "tree"),
            "tree-views",
            options=list(by_key),
            format_func=lambda key: by_key[key].label,
            required=True,
            label_visibility="collapsed",
        )
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="size", wrap=False):
            if page.study:
                _leaves(page, page.study)
        with st.popover("View", type="tertiary"):
            _view_choices(page)
        st.button(
            "Present",
            type="tertiary",
            on_click=setattr,
            args=(page.workspace.preference(Presenting), "on", True),
        )
    return chosen


def sizes_to_offer(most: int, *also: int) -> list[int]:
    """Every small size, then ever wider steps, so that a readable tree is as easy to hit as a huge one."""
    sizes = list(range(1, min(most, _EVERY_SIZE_UP_TO) + 1))
    while sizes[-1] < most:
        sizes.append(min(round(sizes[-1] * 1.25), most))
    return sorted({*sizes, *also})


def _leaves(page: Page, study: Study) -> None:
    workspace = page.workspace
    model = page.model
    options = dict(workspace.options)
    edits = workspace.edits
    limit = model.settings.max_leaves

    def measure() -> tuple[int, int, float]:
        automatic = study.fit(options | {"max_leaves": None}, edits)
        most = (
            MOST_LEAVES
            if model.settings.searches
            else study.fit(options | {"max_leaves": NO_LIMIT}, edits).n_leaves
        )
        return (
            max(most, model.n_leaves),
            automatic.n_leaves,
            loss_of(automatic, study.test_outcome(automatic)).value,
        )

    most, usual, usual_error = page.remember("sizes", lambda: wait_for("Sizing the tree", measure, id(model)))
    if most < 2:
        return
    st.html('<div class="cost">Leaves</div>', width="content")
    size = model.n_leaves if limit is None else min(limit, most)
    bound(
        st.select_slider,
        "Leaves",
        size,
        lambda chosen: workspace.set_options(count(chosen, "leaf", "leaves"), max_leaves=chosen),
        "leaves",
        options=sizes_to_offer(most, size, usual),
        label_visibility="collapsed",
    )
    is_amount = model.schema.regression or model.costs is not None
    name = error_name(model.schema.regression) if model.costs is None else "cost"
    loss = loss_of(model, study.test_outcome(model)).value
    error = f"{study.test_name} {name} {error_text(loss, is_amount)}"
    st.html(
        f'<div class="cost"><b>{count(model.n_leaves, "leaf", "leaves")}</b>, {error}</div>', width="content"
    )
    if limit is not None:
        st.button(
            f"Back to {count(usual, 'leaf', 'leaves')} ({error_text(usual_error, is_amount)})",
            key="automatic-size",
            type="tertiary",
            on_click=lambda: workspace.set_options("Automatic size", max_leaves=None),
            help=f"The automatic size, and its {study.test_name} {name}.",
        )


def _view_choices(page: Page) -> None:
    choices = page.workspace.preference(ViewChoices)
    labels = page.model.schema.labels
    for label, field, names in (("Layout", "layout", _LAYOUTS), ("Text size", "scale", _SCALES)):
        remembered(
            st.segmented_control,
            label,
            choices,
            field,
            options=list(names),
            format_func=names.get,
            required=True,
        )
    if page.model.schema.regression:
        return
    remembered(st.toggle, "Class counts", choices, "counts")
    is_pair = page.model.has_two_classes
    remembered(
        st.selectbox,
        "Figure on the cards",
        page.state(TreeViews),
        "rate_of",
        labels[page.model.positive] if is_pair else "",
        options=list(labels) if is_pair else ["", *labels],
        format_func=lambda label: f"Share of {label}" if label else "Mix of classes",
    )
