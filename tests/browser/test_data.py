"""The Data page, used as a person does."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

INPUTS = Path(__file__).parents[1] / "table" / "inputs"
NAME, KIND, NOTE = 1, 2, 3
ODD = "**b** <i>x</i> $x$ %{x}"


@pytest.fixture
def load(visit, tmp_path):
    def open_with(content, name="table.csv"):
        path = tmp_path / name
        path.write_text(
            content if isinstance(content, str) else content.to_csv(index=False), encoding="utf-8"
        )
        visitor = visit("/data")
        visitor.upload(path)
        return visitor

    return open_with


def customers(rows=400):
    random = np.random.default_rng(0)
    spend = random.normal(size=rows).round(3)
    return pd.DataFrame(
        {
            "customer": [f"c{number % 40}" for number in range(rows)],
            "day": pd.date_range("2024-01-01", periods=rows),
            "spend": spend,
            "noise": random.normal(size=rows).round(3),
            "churn": np.where(spend + random.normal(size=rows) > 0.5, "left", "stayed"),
        }
    )


def grid(visitor):
    """The cells of the table in view. It is a canvas, with a copy for screen readers."""
    rows = visitor.main.locator("canvas table tbody tr")
    rows.first.wait_for(state="attached")
    return [row.locator("td").all_text_contents() for row in rows.all()]


def click_cell(visitor, row, x):
    """The canvas finds its cell by where the mouse has been resting."""
    canvas, position = visitor.main.locator(".dvn-scroller"), {"x": x, "y": 50 + 32 * row}
    canvas.hover(position=position)
    visitor.settle()
    canvas.click(position=position, delay=100)


def toggle_use(visitor, row):
    click_cell(visitor, row, 44)
    visitor.settle()


def set_kind(visitor, row, kind):
    click_cell(visitor, row, 130)
    for key in ("ArrowRight", "Enter"):
        visitor.settle()
        visitor.page.keyboard.press(key)
    visitor.page.get_by_role("option", name=kind).click()
    visitor.settle()


def test_a_gbk_upload_with_its_notice_beside_the_encoding(visit):
    visitor, path = visit("/data"), INPUTS / "gbk_loans.csv"
    names = path.read_bytes().decode("gbk").splitlines()[0].split(",")
    visitor.upload(path)
    assert [row[NAME] for row in grid(visitor)] == names
    notice = visitor.main.get_by_test_id("stHorizontalBlock").filter(has_text="was read in the encoding")
    visitor.choose("Encoding", "UTF-8", notice)
    assert "Line 1 isn't utf_8 text" in visitor.text()
    visitor.choose(
        "Encoding", "GBK", visitor.main.get_by_test_id("stVerticalBlock").filter(has_text="another way").last
    )
    assert "was not loaded" not in visitor.text()
    assert "was read in the encoding" not in visitor.text()
    assert [row[NAME] for row in grid(visitor)] == names


def test_ignoring_a_column_and_taking_an_identifier_back(visit):
    visitor = visit("/data")
    assert [row[NOTE] for row in grid(visitor)] == ["left out", "", "", "", "target"]
    toggle_use(visitor, 1)
    expect(visitor.main).to_contain_text("from 2 of them")
    toggle_use(visitor, 0)
    expect(visitor.main).to_contain_text("from 3 of them")
    assert [row[KIND : NOTE + 1] for row in grid(visitor)[:2]] == [
        ["Labels", "many labels"],
        ["Labels", "ignored"],
    ]


def test_a_kind_is_changed_or_refused(visit):
    visitor = visit("/data")
    set_kind(visitor, 1, "Number")
    expect(visitor.main).to_contain_text("should hold numbers")
    assert grid(visitor)[1][KIND] == "Labels"
    set_kind(visitor, 2, "Labels")
    expect(visitor.main).not_to_contain_text("should hold numbers")
    visitor.go("Tree")
    visitor.go("Data")
    assert grid(visitor)[2][KIND] == "Labels"


def test_notices_change_how_a_column_is_read(load):
    lines = [f"0{n % 3 + 1}/04/2024,{['EU', 'NA', 'APAC'][n % 3]},{'ab'[n % 2]}" for n in range(12)]
    visitor = load("\n".join(["day,region,class", *lines]))
    assert grid(visitor)[0][-1] == "2024-01-04 to 2024-03-04"
    visitor.choose("Date order", "day first")
    visitor.click("Keep “NA” as a label")
    day, region, _ = grid(visitor)
    assert (day[-1], "NA" in region[-1]) == ("2024-04-01 to 2024-04-03", True)
    assert visitor.main.get_by_test_id("stAlert").count() == 0


def test_a_refused_file_is_read_with_another_separator(load):
    visitor = load("size:colour:class\n" + "1:red:yes\n2:blue:no\n" * 3)
    assert "only one column" in visitor.text()
    box = visitor.main.get_by_test_id("stSelectbox").filter(has_text="Separator").locator("input")
    box.click()
    box.fill(":")
    visitor.page.get_by_role("option").filter(has_text="Add").click()
    expect(visitor.main).to_contain_text("table.csv has 6 rows and 3 columns")


def test_the_way_out_when_no_tree_can_be_grown(visit):
    visitor = visit("/data")
    visitor.click("Ignore all")
    assert "No column is left" in visitor.text()
    toggle_use(visitor, 1)
    expect(visitor.main).to_contain_text("from 1 of them")


def test_the_preview_shows_numbers_as_they_are(visit):
    visitor = visit("/data")
    visitor.choose("Table", "Penguins")
    visitor.click("Preview")
    assert grid(visitor)[1][:5] == ["Torgersen", "39.5", "17.4", "186", "3800"]


def test_a_weighted_survey_with_rows_picked_out(load):
    frame = customers()[["spend", "noise", "churn"]]
    frame.insert(0, "weight", np.where(frame["churn"] == "left", 3.5, 1.0) + np.arange(400) % 3 / 4)
    visitor = load(frame)
    visitor.click("Use it as weights")
    expect(visitor.sidebar).to_contain_text("Weighted by “weight”")

    def share_that_left(rows):
        return f"{np.average(rows['churn'] == 'left', weights=rows['weight']):.0%}"

    expect(visitor.main.locator(".js-plotly-plot")).to_contain_text(share_that_left(frame))
    visitor.click("Preview")
    for row in (0, 2):
        click_cell(visitor, row, 16)
        visitor.settle()
    visitor.click("Leave out 2 rows")
    assert [row[:3].count("left out") for row in grid(visitor)[:4]] == [1, 0, 1, 0]
    visitor.go("Tree")
    assert "weight" not in visitor.cards()
    expect(visitor.sidebar).to_contain_text("2 rows left out")
    visitor.click("Change", visitor.sidebar)
    visitor.click("Bring back")
    expect(visitor.sidebar).not_to_contain_text("left out")


def test_pasted_cells(visit):
    visitor = visit("/data")
    visitor.click("Paste a table")
    visitor.main.locator("textarea").fill("size\tclass\n1\t優\n2\t優\n3\t良\n4\t\n")
    visitor.click("Load the pasted table")
    assert "always guessing “優” is right for 66.7% of the rows" in visitor.text()
    assert "Left out: 1 row with no value" in visitor.text()


def test_traps_go_with_one_click_and_names_stay_literal(load):
    frame = customers().assign(churn=lambda frame: np.where(frame["spend"] + frame["noise"] > 2.2, ODD, "no"))
    frame.insert(0, ODD, frame["day"].where(frame["churn"] == ODD))
    visitor = load(frame)
    assert f"“{ODD}” may give the answer away" in visitor.text()
    assert f"“{ODD}” is rare" in visitor.text()
    expect(visitor.main.locator(".ytick").last).to_contain_text(ODD)
    visitor.click("Ignore this column")
    visitor.click("Make a miss cost more")
    assert visitor.main.get_by_test_id("stAlert").count() == 0
    assert grid(visitor)[0][NAME : NOTE + 1] == [ODD, "Date", "ignored"]


def test_a_target_with_a_class_for_each_row(visit):
    visitor = visit("/data")
    visitor.choose("Target", "name")
    visitor.click("Predict “outcome”")
    assert "The tree predicts “outcome”" in visitor.text()


def test_the_four_ways_to_choose_test_rows(load, tmp_path):
    visitor = load(customers())
    visitor.click("Test rows")
    assert grid(visitor)[0] == ["Rows", "300 (75%)", "100 (25%)"]
    visitor.click("The latest")
    assert grid(visitor)[1] == ["day", "2024-01-01 to 2024-10-26", "2024-10-27 to 2025-02-03"]
    visitor.click("Whole groups")
    assert grid(visitor)[1] == ["Groups", "30", "10"]
    visitor.click("A second file")
    path, uploader = tmp_path / "later.csv", visitor.main.locator("input[type=file]")
    customers(100).drop(columns="spend").to_csv(path, index=False)
    uploader.set_input_files(path)
    expect(visitor.main).to_contain_text("no column “spend”")
    visitor.settle()
    customers(100).to_csv(path, index=False)
    uploader.set_input_files(path)
    expect(visitor.main).to_contain_text("Testing on")
    visitor.settle()
    assert grid(visitor)[0] == ["Rows", "400 (80%)", "100 (20%)"]


def test_bins_and_the_columns_left_without_a_cut(load):
    frame = customers().assign(spend=np.arange(400) % 10, churn=lambda frame: frame["spend"] > 3)
    visitor = load(frame[["spend", "noise", "churn"]])
    visitor.click("Bins")
    visitor.choose("Cut numbers into bins", "MDL", visitor.main)
    assert "2 bins, cut at 3" in visitor.text()
    assert "No cut was found in “noise”" in visitor.text()
    lines = visitor.main.locator(".st-key-bins-0 .js-plotly-plot").evaluate("plot => plot.data.at(-1).x")
    assert lines == [3.5, 3.5, None]


def test_on_a_tablet_the_targets_bars_and_the_fixes_are_whole(load):
    frame = customers()[["spend", "noise"]].assign(churn=[*"abcde" * 79, *"fffgg"])
    visitor = load(frame)
    visitor.choose("Target", "churn")
    visitor.page.set_viewport_size({"width": 820, "height": 1000})
    visitor.settle()
    chart = visitor.main.locator(".js-plotly-plot").first
    assert chart.get_by_text("2 other classes").first.bounding_box()["x"] >= chart.bounding_box()["x"]
    fix = visitor.main.locator(".st-key-fix-0 button").locator("visible=true")
    expect(fix).to_have_text("Make a miss cost more")
    assert fix.evaluate("b => [...b.querySelectorAll('*')].every(e => e.scrollWidth <= e.clientWidth + 1)")
