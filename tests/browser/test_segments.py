"""Segments, own words and what is handed on, in a real browser."""

import pandas as pd
from playwright.sync_api import expect
from pptx import Presentation

from tests.browser.test_export import download


def tick(visitor, row, at=15):
    """The table is a canvas, so the mouse is aimed by position."""
    box = visitor.main.get_by_test_id("stDataFrame").bounding_box()
    n_rows = visitor.main.get_by_test_id("stDataFrame").locator("tbody tr").count()
    visitor.page.mouse.click(box["x"] + at, box["y"] + 36 + (row + 0.5) * (box["height"] - 38) / n_rows)
    visitor.settle()


def test_a_segment_is_named_downloaded_and_shown_on_the_slides(visit, tmp_path):
    visitor = visit("/export")
    tick(visitor, 1)
    visitor.type("Segment name", "Ladies upstairs")
    rows = pd.read_csv(download(visitor, "Download its rows", tmp_path))
    assert set(rows["sex"]) == {"female"} and set(rows["used for"]) == {"training", "test"}

    visitor.page.reload()
    visitor.settle()
    expect(visitor.page.get_by_label("Segment name")).to_have_value("Ladies upstairs")
    visitor.click("Title and labels", visitor.main)
    visitor.type("Title", "Who lived")
    visitor.type("sex", "Gender")
    visitor.click("Report and slides", visitor.main)
    slide = Presentation(download(visitor, "Download slides", tmp_path)).slides[0]
    assert slide.shapes.title.text == "Who lived"
    visitor.go("Tree")
    assert "Gender" in visitor.cards() and any("Ladies" in line for line in visitor.cards())


def test_the_picture_keeps_the_trees_focus(visit, tmp_path):
    visitor = visit()
    visitor.click_card("sex = female")
    visitor.click("Focus", visitor.main)
    on_screen = visitor.cards()
    visitor.go("Export")
    visitor.click("Picture", visitor.main)
    svg = download(visitor, "Download SVG", tmp_path).read_text(encoding="utf-8")
    assert "What predicts outcome" in svg and ">male<" not in svg
    assert all(f">{line}<" in svg for line in on_screen if line.isalpha())


def test_one_click_downloads_any_segments_rows_also_after_a_recount(visit, tmp_path):
    visitor = visit("/data")
    visitor.click("Test rows", visitor.main)
    visitor.click("Recount on all rows", visitor.main)
    visitor.go("Export")
    table = visitor.main.get_by_test_id("stDataFrame")
    for row in (2, 2, 1):
        with visitor.page.expect_download() as started:
            tick(visitor, row, at=table.bounding_box()["width"] - 22)
        started.value.save_as(tmp_path / "rows.csv")
        n_rows = table.locator("tbody tr").nth(row).locator("td").nth(1).text_content()
        assert len(pd.read_csv(tmp_path / "rows.csv")) == float(n_rows.replace(",", ""))
    visitor.go("Predict")
    expect(visitor.page.get_by_label("Fill from row", exact=True)).to_have_value("1")
