"""The Picture tab, and the tab for the report and the slides."""

from dataclasses import dataclass, replace

import streamlit as st

from explorer.base.errors import InputError
from explorer.draw.folding import Folding
from explorer.draw.look import Look
from explorer.draw.picture import fitting_view
from explorer.export.drawing import MOST_CARDS, SLIDE, export_picture, largest_nodes
from explorer.export.png import png_of
from explorer.export.report import to_html
from explorer.export.slides import to_pptx
from explorer.export.svg import svg_of
from explorer.ui.export.downloads import download, file_name
from explorer.ui.segments.panel import page_segments
from explorer.ui.shell import Page
from explorer.ui.text import plain
from explorer.ui.tree_view import on_screen
from explorer.ui.widgets import remembered

_EXTENTS = {"screen": "As on the Tree page", "slide": "Fitted to a slide", "whole": "Whole, as an outline"}
_LEGIBLE = 1.4  # a picture this many times a slide's size has text of about 6 points on one


@dataclass
class PictureState:
    extent: str = "screen"


def picture_tab(page: Page) -> None:
    bar = st.container(horizontal=True, vertical_alignment="center")
    with bar:
        view = _chosen_view(page)
    picture = page.prepare("Drawing the tree", view, lambda: export_picture(page.model, *view))
    svg = page.remember(("svg", view), lambda: svg_of(picture))
    with bar:
        download("Download SVG", svg, file_name(page, ".svg"), True)
        try:
            png = page.prepare("Drawing the PNG", view, lambda: png_of(picture))
            download("Download PNG", png, file_name(page, ".png"))
        except InputError as error:
            st.warning(plain(error))
    if page.state(PictureState).extent == "whole" and len(page.model.tree) > MOST_CARDS:
        st.caption(f"These are the {MOST_CARDS} or so largest of the tree's {len(page.model.tree):,} nodes.")
    elif picture.width > _LEGIBLE * SLIDE.width or picture.height > _LEGIBLE * SLIDE.height:
        st.caption(f"At {picture.width:,.0f} by {picture.height:,.0f} pixels, this is too large for a slide.")
    st.image(svg)


def report_tab(page: Page) -> None:
    segments = page_segments(page)
    study = page.study
    with st.container(horizontal=True, vertical_alignment="center"):
        view = _chosen_view(page)
        report = page.prepare(
            "Writing the report", (segments, view), lambda: to_html(page.model, study, *view, segments)
        )
        download("Download the report", report, file_name(page, "-report.html"), True)
        download(
            "Download slides", lambda: to_pptx(page.model, study, *view, segments), file_name(page, ".pptx")
        )
    st.caption(
        "The report opens offline and prints to PDF. The slides can be edited. Neither holds any rows."
    )
    st.iframe(report, height=560)


def _chosen_view(page: Page) -> tuple[Look, Folding]:
    """The Tree page's colouring holds for each choice."""
    options = {"options": list(_EXTENTS), "format_func": _EXTENTS.get, "required": True}
    state = page.state(PictureState)
    model = page.model
    extent = remembered(
        st.segmented_control, "Tree", state, "extent", label_visibility="collapsed", **options
    )
    look, folding = on_screen(page, model)
    on_slide = replace(look, scale=1.0, width=SLIDE.width, height=SLIDE.height)
    if extent == "slide":
        return on_slide, page.remember(
            ("slide", on_slide, folding.root), lambda: fitting_view(model, on_slide, folding.root)
        )
    if extent == "whole":
        return replace(on_slide, layout="outline"), page.remember(
            "largest nodes", lambda: largest_nodes(model)
        )
    return look, folding
