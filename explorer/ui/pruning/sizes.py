"""The errors at each size, and the slider that previews one."""

from dataclasses import dataclass
from weakref import ref

import streamlit as st

from explorer.base.wording import count
from explorer.draw.before_after import before_after_figure
from explorer.draw.size_curve import size_figure
from explorer.evaluate.size_curve import Size, SizeCurve, size_curve
from explorer.learn.learned import LearnedTree
from explorer.ui.pruning.cut_tree import show_cut_tree
from explorer.ui.pruning.summary import measured
from explorer.ui.shell import Page
from explorer.ui.waiting import wait_for
from explorer.ui.widgets import bound, show


@dataclass(frozen=True)
class _Preview:
    model: ref[LearnedTree]  # the one in use when the slider was moved
    size: Size


@dataclass
class PruningState:
    preview: _Preview | None = None


def previewed(page: Page) -> Size | None:
    """The slider's size, while its tab is open and no setting has changed since it was moved."""
    preview = page.state(PruningState).preview
    on_its_tab = page.workspace.tabs.get("pruning", "sizes") == "sizes"
    return preview.size if preview and on_its_tab and preview.model() is page.learned else None


def show_sizes(page: Page) -> None:
    study, preview = page.need_study(), previewed(page)
    effect, baseline = measured(page)
    naming = (study.test_name, study.schema.regression, page.dark)
    left, right = st.columns([2, 3], gap="medium")
    controls, views = st.columns([3, 2], gap="medium", vertical_alignment="center")
    with left:
        show(
            before_after_figure(preview.effect if preview else effect, baseline, *naming), "before and after"
        )
    whole, pruned = page.learned.unpruned, page.learned
    if preview:
        curve, alpha = _curve(page), preview.alpha
        whole, pruned = curve.whole, page.remember(("size", alpha), lambda: curve.model_at(alpha))
    show_cut_tree(
        page, whole, pruned, views.container(horizontal=True, vertical_alignment="center", wrap=False)
    )
    with right:  # last, since it may take a while
        curve = wait_for("Measuring each size", lambda: _curve(page), id(page.learned))
        show(
            size_figure(curve.sizes, effect.after, preview.effect.after if preview else None, *naming),
            "sizes",
        )
    with controls.container(horizontal=True, vertical_alignment="center", gap="medium"):
        _slider(page, curve, preview)


def _curve(page: Page) -> SizeCurve:
    return page.remember("size curve", lambda: size_curve(page.need_study(), page.learned))


def _stops(model: LearnedTree, curve: SizeCurve) -> dict[str, Size | None]:
    """By label, smallest first. The tree in use has a stop of its own, which previews nothing."""
    on_curve = model.settings.pruning in ("cost_complexity", "none") or len(model.tree) == 1
    stops: list[tuple[int, str, Size | None]] = [
        (leaves, count(leaves, "leaf", "leaves"), size)
        for size in curve.sizes
        if (leaves := size.effect.after.leaves) != model.n_leaves or not on_curve
    ]
    stops.append((model.n_leaves, f"{count(model.n_leaves, 'leaf', 'leaves')} (in use)", None))
    return {label: size for _, label, size in sorted(stops, key=lambda stop: stop[:2])}


def _slider(page: Page, curve: SizeCurve, preview: Size | None) -> None:
    stops, workspace = _stops(page.learned, curve), page.workspace

    def move(label: str) -> None:
        size = stops[label]
        page.state(PruningState).preview = _Preview(ref(page.learned), size) if size else None

    def adopt(size: Size) -> None:
        workspace.set_options("Use this size", **curve.options_at(size.alpha))
        page.state(PruningState).preview = None

    if len(stops) > 1:
        bound(
            st.select_slider,
            "Tree size",
            next(label for label, size in stops.items() if size == preview),
            move,
            "tree size",
            options=list(stops),
            help="Preview the sizes that cost-complexity pruning can give; the curves show the same ones. "
            "The automatic size has the least cross-validated squared error, not always the fewest mistakes."
            + " The dashed, cross-validated curve leaves out your hand edits."
            * bool(workspace.edits and len(page.need_study().test)),
        )
        st.button("Use this size", type="primary", disabled=not preview, on_click=adopt, args=(preview,))
