"""The Picture and Report tabs."""

from dataclasses import dataclass

import streamlit as st

from explorer.base.errors import InputError
from explorer.export.drawing import MOST_CARDS, fits_a_page
from explorer.export.png import to_png
from explorer.export.report import to_html
from explorer.export.svg import to_svg
from explorer.ui.export.downloads import download, file_name
from explorer.ui.shell import Page
from explorer.ui.text import plain
from explorer.ui.widgets import remembered


@dataclass
class PictureState:
    sideways: bool = False
    only_top: bool = False


def picture_tab(page: Page) -> None:
    model, state = page.model, page.state(PictureState)
    bar = st.container(horizontal=True, vertical_alignment="center")
    with bar:
        sideways = remembered(st.toggle, "As an outline", state, "sideways")
        fits, hint = fits_a_page(model, sideways), "What fits on a page or a slide."
        top = fits or remembered(st.toggle, "Only the top", state, "only_top", help=hint)
    looks = (sideways, top)
    svg = page.prepare("Drawing the tree", looks, lambda: to_svg(model, sideways, top))
    with bar:
        download("Download SVG", svg, file_name(page, ".svg"), True)
    if not top:
        part = "all" if len(model.tree) <= MOST_CARDS else f"the {MOST_CARDS} or so largest of its"
        st.caption(f"This is the top of the tree. The downloads have {part} {len(model.tree):,} nodes.")
    st.image(page.remember(("top", sideways), lambda: to_svg(model, sideways, top=True)))
    with bar:
        try:
            png = page.prepare("Drawing the PNG", looks, lambda: to_png(model, sideways, top))
            download("Download PNG", png, file_name(page, ".png"))
        except InputError as error:
            st.warning(plain(error))


def report_tab(page: Page) -> None:
    report = page.prepare("Writing the report", None, lambda: to_html(page.model, page.study))
    with st.container(horizontal=True, vertical_alignment="center"):
        download("Download the report", report, file_name(page, "-report.html"), True)
        st.caption(
            "One HTML file that opens offline. It holds the tree, errors, rules and settings, and no rows."
        )
    st.iframe(report, height=560)
