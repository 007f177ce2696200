"""The errors at each size, the slider that previews one, and the map and tree that follow it."""

from dataclasses import dataclass
from weakref import ref

import streamlit as st

from explorer.base.wording import count
from explorer.draw.regions import map_figure
from explorer.draw.size_curve import size_figure, upright_line
from explorer.evaluate.pruning_effect import Figures
from explorer.evaluate.regions import best_columns, region_map
from explorer.evaluate.size_curve import Size, SizeCurve, size_curve
from explorer.explain.pruning import before_note
from explorer.explain.regions import map_caption
from explorer.learn.learned import LearnedTree
from explorer.ui.pruning.bars import show_bars
from explorer.ui.pruning.cut_tree import show_cut_tree
from explorer.ui.pruning.summary import how_chosen, measured
from explorer.ui.shell import Page
from explorer.ui.text import plain
from explorer.ui.waiting import wait_for
from explorer.ui.widgets import show, typed
from explorer.ui.window import page_width, window_height

_MOST_DOTS = 250  # the browser draws each again at every move of the slider
# In pixels. The errors, the slider and the map share a panel, and the tree takes the rest.
_PANEL_WIDTH = 370
_GAP = 16
_LEAST_TREE_WIDTH = 340
_MAP_HEIGHT = 225
_AROUND_THE_TREE = 236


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
    preview = previewed(page)
    effect, baseline = measured(page)
    shown = preview.effect if preview else effect
    pruned = _pruned(page, preview)
    panel_width, tree_width = _widths()
    with st.container(horizontal=True, key="sizes"):
        panel = st.container(width=panel_width, gap="xxsmall")
        beside = st.container(width=tree_width, gap="xsmall")
    with panel:
        show_bars(page, shown, baseline)
        plot = st.container()
        controls = st.container(horizontal=True, vertical_alignment="center")
        _map(page, pruned)
    with beside:
        show_cut_tree(page, pruned, tree_width, window_height() - _AROUND_THE_TREE)
        st.caption(plain(_small_print(page, pruned, preview)))
    with plot:  # last, since it may take a while
        curve = wait_for("Measuring each size", lambda: _curve(page), id(page.learned))
        _show_curve(page, curve, effect.after, preview)
    with controls:
        _slider(page, curve, preview)


def _widths() -> tuple[int, int]:
    """Of the panel and the tree. In a narrow window, each takes a row."""
    rest = page_width() - _PANEL_WIDTH - _GAP
    return (_PANEL_WIDTH, rest) if rest >= _LEAST_TREE_WIDTH else (page_width(), page_width())


def _pruned(page: Page, preview: Size | None) -> LearnedTree:
    if preview is None:
        return page.learned
    sizes = page.workspace.cache("sizes", 4)
    return sizes.get((page.model, preview), lambda: _curve(page).model_at(preview))


def _curve(page: Page) -> SizeCurve:
    curves = page.workspace.cache("size curves", 2)
    return curves.get(page.model, lambda: size_curve(page.need_study(), page.learned))


def _show_curve(page: Page, curve: SizeCurve, in_use: Figures, preview: Size | None) -> None:
    """The previewed size is a line laid over the figure, which the browser then need not draw again."""
    figure = page.remember(
        "size curve", lambda: size_figure(curve.sizes, in_use, page.need_study(), page.dark)
    )
    show(figure, "size curve")
    if preview:
        place = upright_line(figure, preview.effect.after.leaves)
        line = f'content: ""; {place}; margin-left: -1px; border-left: 2px solid {page.theme.ink}'
        st.html(f"<style>.st-key-size-curve::after {{ {line}; pointer-events: none }}</style>")


def _small_print(page: Page, pruned: LearnedTree, preview: Size | None) -> str:
    depth = f"Depth {pruned.depth:,}."
    if pruned.unpruned.depth != pruned.depth:
        depth = f"Depth {pruned.unpruned.depth:,} before pruning, {pruned.depth:,} after."
    if preview:
        return f"{depth} Nothing changes until you use this size."
    return f"{depth} {how_chosen(page)} {before_note(pruned, page.need_study())}"


def _map(page: Page, pruned: LearnedTree) -> None:
    """On the same two columns at every size, so that only the regions change."""
    rows = page.need_study().train
    if len(pruned.schema.columns) < 2:
        return
    columns = page.remember("pruning map", lambda: best_columns(page.learned.unpruned, rows))
    regions = region_map(pruned, rows, columns, _MOST_DOTS)
    show(map_figure(regions, page.colours, page.dark, _MAP_HEIGHT), "pruning map")
    st.caption(plain(map_caption(regions)))


def _stops(model: LearnedTree, curve: SizeCurve) -> list[Size | None]:
    """Smallest first. The tree in use has a stop of its own, None, which previews nothing."""
    settings = model.settings
    is_on_curve = settings.searches or settings.pruning in ("cost_complexity", "none") or len(model.tree) == 1
    smaller = [size for size in curve.sizes if size.effect.after.leaves < model.n_leaves]
    equal = [size for size in curve.sizes if size.effect.after.leaves == model.n_leaves and not is_on_curve]
    larger = [size for size in curve.sizes if size.effect.after.leaves > model.n_leaves]
    return [*smaller, *equal, None, *larger]


def _slider(page: Page, curve: SizeCurve, preview: Size | None) -> None:
    stops = _stops(page.learned, curve)
    state = page.state(PruningState)

    def label(position: int) -> str:
        size = stops[position]
        leaves = count(size.effect.after.leaves if size else page.model.n_leaves, "leaf", "leaves")
        return leaves if size else f"{leaves} (in use)"

    key = f"tree size {hash(tuple(map(label, range(len(stops)))))}"  # other stops make another slider

    def move() -> None:
        size = stops[typed(key)]
        state.preview = _Preview(ref(page.learned), size) if size else None

    def adopt() -> None:
        if state.preview:  # as it is now: the slider may have moved since this button was drawn
            page.workspace.set_options("Use this size", **state.preview.size.options)
        state.preview = None

    if len(stops) > 1:
        position = stops.index(preview if preview in stops else None)  # the curve may have been made anew
        # Unlike `bound`, this leaves the browser's value alone, or a run would undo the next key press.
        if st.session_state.get(key) != position:
            st.session_state[key] = position
        st.select_slider(
            "Tree size",
            key=key,
            on_change=move,
            options=range(len(stops)),
            format_func=label,
            help="Preview the sizes that pruning can give; the curves show the same ones. "
            "The automatic size has the least cross-validated squared error, not always the fewest mistakes."
            + " The dashed, cross-validated curve leaves out your hand edits."
            * bool(page.workspace.edits and len(page.need_study().test)),
        )
        st.button("Use this size", type="primary" if preview else "secondary", on_click=adopt)
