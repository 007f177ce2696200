"""The Compare page, used as a person uses it."""

import re

import pandas as pd
import pytest
from playwright.sync_api import expect

import explorer
from explorer.ui.samples import SAMPLES
from tests.benchmarks.tables import make_table
from tests.browser.measures import chart, folded, in_window, smallest_text

REPEATS = "Is the difference real?"
VIEWS = ("side-a", "side-b", "side-c")


def contenders(visitor):
    buttons = visitor.page.locator(".st-key-contenders").get_by_test_id("stPopoverButton")
    return [text.splitlines()[0].replace("\u2060", "") for text in buttons.all_inner_texts()]


def open_contender(visitor, position):
    visitor.page.locator(".st-key-contenders").get_by_test_id("stPopoverButton").nth(position).click()
    return visitor.page.get_by_test_id("stPopoverBody")


def close_contender(visitor):
    visitor.main.get_by_role("heading").first.click()
    expect(visitor.page.get_by_test_id("stPopoverBody")).to_have_count(0)


def press(visitor, name):
    visitor.page.get_by_role("button", name=name).locator("visible=true").first.click()
    visitor.settle()


def cells(visitor):
    """The text of the page's tables, which are drawn on a canvas."""
    visitor.main.locator("[role=gridcell]").first.wait_for(state="attached")
    return visitor.main.locator("[role=gridcell]").all_text_contents()


def test_it_opens_on_three_trees_and_takes_yardsticks(visit):
    visitor = visit("/compare")
    assert contenders(visitor) == ["ID3", "C4.5", "CART"]
    assert "On 328 test rows" in visitor.text()
    for view in VIEWS:
        assert any("female" in card for card in visitor.cards(view))
    visitor.click("scikit-learn")
    visitor.click("Baseline")
    assert cells(visitor)[::6] == ["ID3", "C4.5", "CART", "scikit-learn", "Baseline"]
    assert cells(visitor)[-5].startswith("38.1%")  # 125 of the 328 survived
    visitor.click("Where they differ")
    assert "They first part where sex = male." in visitor.text()
    assert re.search(r"They disagree on \d+ of 328 test rows", visitor.text())
    visitor.choose("Table", "Diabetes")
    assert contenders(visitor) == ["CART (unpruned)", "CART", "CART (smaller)"]


def test_three_trees_of_sixteen_leaves_are_whole_in_one_row_after_any_change_of_table(visit):
    visitor = visit("/compare")
    for table in ("Iris", "Diabetes", "Churn"):
        visitor.choose("Table", table)
        boxes = [chart(visitor, view).bounding_box() for view in VIEWS]
        assert len({box["y"] for box in boxes}) == 1 and min(box["width"] for box in boxes) > 320
        assert all(in_window(visitor, chart(visitor, view)) for view in VIEWS)
        assert min(smallest_text(visitor, view) for view in VIEWS) >= 11
    assert all(folded(visitor, view) for view in VIEWS)
    visitor.click("Same size")
    visitor.type("Leaves", 16)
    sizes = re.findall(r"(\d+) leaves · test error", visitor.text())
    assert sizes[-1] == "16" and all(int(size) <= 16 for size in sizes)
    for view in VIEWS:
        assert not folded(visitor, view) and in_window(visitor, chart(visitor, view))
        assert smallest_text(visitor, view) >= 11


def test_a_click_shades_its_rows_in_the_other_trees(visit):
    visitor = visit("/compare")
    assert "All three start with “sex”, and part at or below the marked lines." in visitor.text()
    before = chart(visitor, "side-a").screenshot()
    visitor.click_card("age ≤ 9.5", "side-c")
    assert "the 35 training rows where sex = male and age ≤ 9.5, in CART" in visitor.text()
    assert chart(visitor, "side-a").screenshot() != before
    visitor.click_card("sex: female", "side-a")
    assert "the 357 training rows where sex = female, in ID3" in visitor.text()
    visitor.click_card("age ≤ 9.5", "side-c")
    assert "in CART" in visitor.text()
    visitor.click("Clear")
    assert "part at or below the marked lines" in visitor.text()


def test_a_number_still_being_typed_or_emptied_never_gives_another_runs_scores(visit):
    visitor = visit("/compare")
    visitor.choose("Table", "Weather")
    visitor.click(REPEATS)
    downloads = []
    visitor.page.on("download", lambda download: downloads.append(download.suggested_filename))
    visitor.page.locator('input[aria-label="Repeats"]').fill("12")
    button = visitor.main.locator(".st-key-download-scores").bounding_box()
    visitor.page.mouse.click(button["x"] + 20, button["y"] + 10)
    expect(visitor.main).to_contain_text("the same 12 random splits")
    visitor.settle()
    with visitor.page.expect_download():
        visitor.click("Download the scores")
    assert downloads == ["accuracy-12-repeats.csv"]
    visitor.type("Repeats", "")
    assert "the same 100 random splits" in visitor.text()
    expect(visitor.page.locator('input[aria-label="Repeats"]')).to_have_value("100")


def test_a_thousand_splits_of_iris_with_one_cut_a_column(visit):
    visitor = visit("/compare")
    visitor.choose("Table", "Iris")
    visitor.click("Remove", open_contender(visitor, 2))
    for position, cut in enumerate(["At the mean", "At the best gain"]):
        form = open_contender(visitor, position)
        visitor.click("ID3", form)
        visitor.click("Discretization", form)
        visitor.choose("Cut numbers into bins", cut, form)
        close_contender(visitor)
    visitor.click(REPEATS)
    visitor.click("Stratified")
    visitor.type("Repeats", 1000)
    shown = [float(mean) / 100 for mean in re.findall(r"mean ([\d.]+)%", visitor.text())]
    assert sorted(shown) == pytest.approx([0.703, 0.733], abs=0.01)
    with visitor.page.expect_download() as download:
        visitor.click("Download the scores")
    scores = pd.read_csv(download.value.path(), index_col="repeat")
    cuts = {"ID3 (mean cuts)": "mean", "ID3 (best-gain cuts)": "best_gain"}
    expected = explorer.compare(
        explorer.read_table(SAMPLES["Iris"].path),
        "species",
        contenders={name: {"algorithm": "id3", "discretize": cut} for name, cut in cuts.items()},
        repeats=1000,
        stratify=False,
    )
    assert list(scores) == list(cuts) and scores.to_numpy() == pytest.approx(expected.to_numpy())
    assert str(explorer.verdict(expected)) in visitor.text()


def test_a_pinned_tree_stays_as_it_was_and_ties_with_its_twin(visit):
    visitor = visit("/compare")
    for _ in range(2):
        visitor.click("Remove", open_contender(visitor, 0))
    visitor.click("Pin the current tree")
    visitor.click("ID3", visitor.sidebar)
    visitor.go("Data")
    visitor.go("Compare")
    assert contenders(visitor) == ["CART", "Pinned CART"]
    visitor.click(REPEATS)
    visitor.click("Folds")
    assert "CART and Pinned CART are too close to call" in visitor.text() and "10 folds" in visitor.text()
    visitor.click("Add")
    visitor.click("Add")
    assert contenders(visitor) == ["CART", "Pinned CART", "CART no. 2", "CART no. 3"]
    expect(visitor.page.get_by_role("button", name="Pin the current tree").first).to_be_disabled()


def test_long_work_shows_progress_and_can_be_cancelled(visit, tmp_path):
    make_table(30_000).to_parquet(tmp_path / "large.parquet")
    visitor = visit("/compare")
    visitor.upload(tmp_path / "large.parquet")
    visitor.main.get_by_role("tab", name=REPEATS).click()
    visitor.page.locator('input[aria-label="Repeats"]').fill("1000")
    visitor.page.keyboard.press("Enter")
    expect(visitor.main.get_by_text(re.compile(r"Scoring the contenders… ([2-9]|\d\d) s"))).to_be_visible()
    press(visitor, "Cancel")
    assert "Scoring the contenders was cancelled." in visitor.text()
    visitor.page.reload()
    expect(visitor.main.get_by_text("Scoring the contenders was cancelled.")).to_be_visible()
    visitor.settle()
    visitor.choose("Table", "Weather")
    visitor.undo()
    expect(visitor.main).to_contain_text("Scoring the contenders was cancelled.")
    visitor.type("Repeats", 2)
    assert "the same 2 random splits" in visitor.text()
    visitor.page.locator('input[aria-label="Repeats"]').fill("999")
    visitor.page.keyboard.press("Enter")
    expect(visitor.main.get_by_role("button", name="Cancel")).to_be_visible()
    expect(visitor.main.get_by_text("Download the scores")).to_have_count(0)
    visitor.click("Find a good tree")
    visitor.page.get_by_role("button", name="Find a good tree").click()
    press(visitor, "Cancel")
    expect(visitor.page.get_by_role("button", name="Find a good tree")).to_be_visible()


def test_the_tree_that_the_search_offers_can_be_adopted(visit):
    visitor = visit("/compare")
    visitor.choose("Table", "Noisy rectangle")
    visitor.click("Find a good tree")
    press(visitor, "Find a good tree")
    leaves = re.search(r": (\d+) leaves, Brier score", visitor.text())[1]
    error = re.search(r"the offered tree's error is ([\d.]+%)", visitor.text())[1]
    press(visitor, "Use these settings")
    assert "These settings are in use" in visitor.text()
    visitor.click("Pin the current tree")
    visitor.click("Side by side")
    name, tested, _, size = cells(visitor)[18:22]
    assert name.startswith("Pinned") and tested.startswith(error) and size == leaves
