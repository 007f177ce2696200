"""Downloading a tree, reopening it and predicting with it, as a person does."""

import shutil
import sqlite3

import pandas as pd

import explorer
from explorer.ui.samples import SAMPLES

TITANIC = SAMPLES["Titanic"].path


def download(visitor, label, folder):
    with visitor.page.expect_download() as started:
        visitor.click(label, visitor.main)
    path = folder / started.value.suggested_filename
    started.value.save_as(path)
    return path


def give(visitor, path, place=0):
    visitor.main.locator("input[type=file]").nth(place).set_input_files(path)
    visitor.settle()


def wait_for_text(visitor, text):
    visitor.main.get_by_text(text).first.wait_for()
    visitor.settle()


def test_download_reopen_and_predict(visit, tmp_path):
    first = visit("/export")
    first.upload(shutil.copy(TITANIC, tmp_path / "passengers.csv"))  # a sample would open with the tree
    first.click("C4.5", first.sidebar)
    first.click("SQL", first.main)
    wait_for_text(first, "agrees with the tree on all 1,309 rows as your file wrote them")
    query = download(first, "Download the SQL", tmp_path).read_text(encoding="utf-8")
    first.click("Save and open")
    saved = download(first, "Save this tree", tmp_path)
    assert explorer.load(saved).settings.algorithm == "c45"

    second = visit("/export")
    second.choose("Table", "Iris")
    second.click("Save and open")
    damaged = tmp_path / "damaged.tree.json"
    damaged.write_bytes(saved.read_bytes()[:-300])
    give(second, damaged)
    wait_for_text(second, "cut short")
    assert "What predicts species" in second.text()
    give(second, saved)
    second.click("Open", second.main)
    wait_for_text(second, "open without its table")
    for tab in ("Segments", "SQL", "Python", "Text", "Picture", "Report and slides"):
        second.click(tab, second.main)
        wait_for_text(second, "Download")

    second.go("Predict")
    assert "paths" in second.text()
    second.choose("sex", "female")
    second.choose("class", "1st")
    assert "outcome is “survived”" in second.text()
    assert any("female" in card for card in second.cards("case"))
    second.click("A whole file")
    give(second, TITANIC)
    wait_for_text(second, "Predicted 1,309 rows")
    scored = pd.read_csv(download(second, "Download CSV", tmp_path))
    original, database = pd.read_csv(TITANIC), sqlite3.connect(":memory:")
    original.to_sql("data", database, index=False)
    pd.testing.assert_frame_equal(scored[original.columns], original)
    from_sql = pd.read_sql(query, database)
    pd.testing.assert_frame_equal(scored[["prediction", "leaf"]], from_sql[["prediction", "leaf"]])
    wait_for_text(second, "Does it still hold?")

    second.go("Export")
    second.click("Save and open")
    give(second, saved)
    wait_for_text(second, "Its table")
    give(second, TITANIC, 1)
    second.click("Open", second.main)
    wait_for_text(second, "restored, with its table")
    again = download(second, "Save this tree", tmp_path / "again")
    assert explorer.load(again, TITANIC).to_text() == explorer.load(saved).to_text()


def test_a_case_follows_its_row_and_its_fields(visit):
    visitor = visit("/predict")
    visitor.type("Fill from row", 2)
    assert "sex is male" in visitor.text()
    visitor.type("age", 40.5)
    assert "age is 40.5" in visitor.text()
    visitor.type("age", "")
    assert "age is unknown" in visitor.text()
    visitor.go("Export")
    visitor.go("Predict")
    assert "age is unknown" in visitor.text()


def test_a_file_without_a_needed_column_and_a_tree_of_one_leaf(visit):
    visitor = visit("/predict")
    visitor.click("A whole file")
    give(visitor, SAMPLES["Iris"].path)
    wait_for_text(visitor, "was not scored")
    assert "no columns “sex”" in visitor.text()
    visitor.sidebar.get_by_test_id("stExpander").first.locator("summary").click()
    visitor.type("Maximum depth", 0)
    wait_for_text(visitor, "Predicted 150 rows")
    visitor.click("One case")
    assert "single leaf" in visitor.text()
    visitor.go("Export")
    for tab in ("SQL", "One leaf", "Python", "Text", "Nested dictionary", "Picture", "Report and slides"):
        visitor.click(tab, visitor.main)
        wait_for_text(visitor, "Download")


def test_the_report_opens_offline(visit, tmp_path):
    visitor = visit("/export")
    visitor.click("Report and slides", visitor.main)
    report = download(visitor, "Download the report", tmp_path)
    visitor.page.goto(report.as_uri())
    assert visitor.page.locator("svg text").filter(has_text="female").first.is_visible()
    assert visitor.page.get_by_text("Before and after pruning").is_visible()
    assert visitor.page.evaluate("performance.getEntriesByType('resource').length") == 0
