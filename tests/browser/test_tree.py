"""The main job, in a real browser."""

import io

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from playwright.sync_api import expect

from explorer import read_table
from explorer.evaluate.study import Study
from tests.browser.driver import ROOT, Visitor, running_app
from tests.draw.trees import mixed_table

_PLACES = """plot => [...plot.querySelectorAll(".point")].flatMap(point => {
    const [kind, node] = point.closest(".trace").__data__[0].trace.customdata?.[point.__data__.i] ?? []
    const box = point.getBoundingClientRect()
    return ["split", "leaf"].includes(kind) ? [[node, [box.x + box.width / 2, box.y]]] : []
})"""


def bars(visitor):
    """{measure: {label: figure}} as drawn."""
    figure = visitor.page.locator(".st-key-scores .js-plotly-plot")
    labels, traces = figure.evaluate("g => [g.layout.yaxis.ticktext, g.data.map(t => [t.name, t.text])]")
    names = [label.split("  <i>")[0].replace("<b>", "").replace("</b>", "") for label in labels]
    return {
        measure: {name: float(text.rstrip("%")) for name, text in zip(names, texts, strict=True)}
        for measure, texts in traces
    }


def ringed(visitor):
    """The boxes of the cards that are outlined as selected."""
    return visitor.page.locator(".st-key-scroll-main .point path").evaluate_all(
        """paths => paths.filter(path => getComputedStyle(path).strokeWidth === "3px")
            .map(path => path.getBoundingClientRect().toJSON())"""
    )


def check_selected(visitor, condition):
    """The panel and the ring agree, and the card's words and ring can be seen."""
    assert f"{condition}:" in visitor.page.locator(".st-key-node-bar").inner_text().replace("\u2060", "")
    box = visitor.card(condition)
    assert ringed(visitor) == [box]
    grey = np.asarray(Image.open(io.BytesIO(visitor.page.screenshot())).convert("L")).astype(int)
    left, top, right, bottom = (round(box[side]) for side in ("left", "top", "right", "bottom"))
    assert np.ptp(grey[top + 4 : top + 16, left + 8 : right - 8]) > 120
    assert np.ptp(grey[(top + bottom) // 2, left - 5 : left + 1]) > 150


def in_window(visitor, key):
    box, size = (
        visitor.page.locator(f".st-key-{key} .js-plotly-plot").bounding_box(),
        visitor.page.viewport_size,
    )
    return 0 <= box["x"] <= size["width"] - box["width"] and 0 <= box["y"] <= size["height"] - box["height"]


def smallest_text(visitor, key):
    return min(
        visitor.page.locator(f".st-key-{key} .main-svg text").evaluate_all(
            "texts => texts.map(text => parseFloat(getComputedStyle(text).fontSize) * text.getCTM().a)"
        )
    )


def press(visitor, *keys):
    for key in keys:
        visitor.page.keyboard.press(key)
    visitor.settle()


def test_upload_choose_click_and_prune(visit, tmp_path):
    days = pd.read_csv(ROOT / "data" / "weather.csv", dtype=str)
    days[["play", *days.columns[:-1]]].to_excel(tmp_path / "days.xlsx", index=False)
    visitor = visit()
    assert {"sex", "female"} <= set(visitor.cards())

    visitor.upload(tmp_path / "days.xlsx")
    visitor.choose("Target", "play")
    visitor.click("ID3")
    expected = {"✓ outlook": 0.2467, "humidity": 0.1518, "windy": 0.0481, "temperature": 0.0292}
    assert bars(visitor)["gain"] == pytest.approx(expected, abs=5e-5)

    visitor.click_card("outlook = sunny")
    scores = bars(visitor)
    assert scores["gain"]["✓ humidity"] == pytest.approx(0.971, abs=1e-3)
    assert (scores["gain_ratio"]["✓ humidity"], scores["gini"]["✓ humidity"]) == pytest.approx((1, 0))

    visitor.go("Pruning")
    assert "5 leaves" in visitor.text()
    assert "leave-one-out" in visitor.text().lower()
    visitor.go("Tree")
    check_selected(visitor, "outlook = sunny")
    assert all(url.startswith(("http://127.0.0.1", "blob:", "data:")) for url in visitor.requests)


@pytest.mark.parametrize(("path", "words"), [("/pruning", "Pruning cut"), ("/tree", "Why this split")])
def test_deep_link_on_a_cold_server(browser, path, words):
    with running_app() as server:
        visitor = Visitor(browser, server.url + path)
        expect(visitor.main).to_contain_text(words)
        expect(visitor.sidebar).to_contain_text("Algorithm")
        visitor.go("Data")
        assert visitor.page.url.split("?")[0].endswith("/data")
        visitor.context.close()


@pytest.mark.parametrize("dark", [False, True])
def test_the_selection_is_legible_however_it_was_reached(visit, dark):
    visitor = visit(dark=dark)
    whole = visitor.cards()
    for _ in range(2):  # a second click keeps it
        visitor.click_card("sex = male")
        check_selected(visitor, "sex = male")
    visitor.click("Fold")
    check_selected(visitor, "sex = male")
    assert len(visitor.cards()) < len(whole)
    visitor.click_card("+4 leaves")
    check_selected(visitor, "sex = male")
    assert visitor.cards() == whole
    visitor.page.get_by_placeholder("Go to a node").click()
    visitor.page.get_by_role("option").filter(has_text="sex = female › class = 3rd (node").click()
    visitor.settle()
    check_selected(visitor, "class = 3rd")


def test_selection_and_focus_outlast_reloads_pages_settings_and_undo(visit):
    visitor = visit()
    whole = visitor.cards()
    visitor.click_card("sex = female")
    visitor.click("Focus")
    visitor.click_card("class = 3rd")

    def reload():
        visitor.page.reload()
        visitor.cards()
        visitor.settle()

    def leave_and_return():
        visitor.go("Data")
        visitor.go("Tree")

    for action in (reload, leave_and_return, lambda: visitor.click("C4.5"), visitor.undo):
        action()
        assert "male" not in visitor.cards()
        check_selected(visitor, "class = 3rd")
    visitor.page.locator(".st-key-breadcrumb button").first.click()
    visitor.settle()
    assert visitor.cards() == whole


def test_arrow_keys_move_the_selection(visit):
    visitor = visit()
    visitor.click_card("All rows")
    press(visitor, "ArrowDown")
    check_selected(visitor, "sex = female")
    press(visitor, "ArrowDown", "ArrowRight")
    check_selected(visitor, "class = 3rd")
    press(visitor, "ArrowUp", "ArrowRight", "Enter")
    check_selected(visitor, "sex = male")
    assert "+4 leaves" in visitor.cards()


def test_split_here_takes_what_is_typed_and_edits_can_be_undone(visit):
    visitor = visit()
    automatic = visitor.cards()
    visitor.click("Edit")
    visitor.choose("Split on", "age")
    visitor.click("My threshold")
    for threshold in (16, 50, 40):
        visitor.page.locator('input[aria-label="Up to and including"]').fill(str(threshold))
        visitor.click("Split here")
        assert visitor.cards()[0].startswith(f"≤ {threshold}")
    assert "✎ age" in visitor.cards()
    assert "With 1 hand edit" in visitor.text()
    assert "Automatic: 7 leaves" in visitor.text()

    visitor.click_card("age > 40")
    visitor.click("Make it a leaf")
    assert "With 2 hand edits" in visitor.text()
    visitor.undo()
    assert "With 1 hand edit" in visitor.text()
    visitor.click("Reset")
    assert visitor.cards() == automatic


def test_a_click_on_a_bar_previews_its_split(visit):
    visitor = visit()
    position = list(bars(visitor)["gain"]).index("class")
    visitor.click_in_chart(visitor.page.locator(".st-key-scores .point path").nth(position).bounding_box())
    assert "3rd" in visitor.page.locator(".preview").inner_text()
    visitor.click("Split here")
    assert "✎ class" in visitor.cards()


def test_sixteen_leaves_and_the_bars_share_a_laptops_window(visit, tmp_path):
    mixed_table(0).rename(columns={"y": "outcome"}).to_csv(tmp_path / "mixed.csv", index=False)
    visitor = visit()
    visitor.upload(tmp_path / "mixed.csv")
    assert Study(read_table(tmp_path / "mixed.csv"), "outcome").fit({"max_leaves": 16}).depth == 6
    visitor.page.locator(".st-key-leaves input").focus()
    press(visitor, "Home")
    press(visitor, *["ArrowRight"] * 15)
    assert "16 leaves" in visitor.text()
    assert sum(text.endswith((" row", " rows")) for text in visitor.cards()) == 16
    for chart in ("scroll-main", "scores"):
        assert in_window(visitor, chart)
        assert smallest_text(visitor, chart) >= 11
    visitor.page.locator(".st-key-automatic-size button").locator("visible=true").click()
    expect(visitor.page.locator(".st-key-automatic-size")).to_have_count(0)


@pytest.mark.parametrize("width", [820, 400])
def test_a_narrow_window_keeps_the_tree_and_its_sentence_readable(visit, width):
    visitor = visit()
    visitor.page.set_viewport_size({"width": width, "height": 900})
    expect(visitor.page.locator(".st-key-scroll-main")).to_contain_text("sex: female")
    visitor.settle()
    assert in_window(visitor, "scroll-main")
    assert visitor.page.locator(".st-key-node-bar p").first.bounding_box()["height"] < 60


def test_a_leak_a_rare_class_and_an_ambiguous_date_are_caught(visit, tmp_path):
    days = pd.Series(pd.date_range("2020-01-01", periods=2_000))
    left = (days.index >= 1_600) & (days.index % 4 == 0)
    frame = pd.DataFrame({"joined": days.dt.strftime("%d/%m/%Y"), "reason": "", "churn": "no"})
    frame.loc[left, ["reason", "churn"]] = ["price", "yes"]
    frame.to_csv(tmp_path / "churn.csv", index=False)
    visitor = visit()
    visitor.upload(tmp_path / "churn.csv")
    assert "“reason” may give the answer away" in visitor.text()
    visitor.click("Ignore this column")
    assert "nearly every prediction is “no”" in visitor.text()
    assert in_window(visitor, "scores")
    visitor.main.get_by_role("button", name="from 10%").click()
    visitor.settle()
    assert "→ yes" in visitor.cards()

    visitor.click("Edit")
    visitor.click("My threshold")
    visitor.type("On or before", "01/03/2023")
    assert "year first" in visitor.text()
    visitor.type("On or before", "2023-03-01")
    visitor.click("Split here")
    assert "> 2023-03-01" in visitor.cards()


def test_the_map_and_the_steps_fit_a_small_window(visit):
    visitor = visit(size=(1280, 720))
    visitor.choose("Table", "Noisy rectangle")
    for view, charts in {"Map": ["map"], "Steps": ["steps", "scroll-growth"]}.items():
        visitor.click(view)
        assert all(in_window(visitor, chart) for chart in charts)


@pytest.mark.slow
def test_presenting_steps_through_growth_and_pruning_with_nothing_moving(visit):
    visitor = visit(size=(1280, 720))
    visitor.click("Present")
    expect(visitor.sidebar).to_be_hidden()
    assert in_window(visitor, "scroll-present")
    assert smallest_text(visitor, "scroll-present") >= 14
    visitor.click("Dark")
    assert Image.open(io.BytesIO(visitor.page.screenshot())).convert("L").getpixel((3, 400)) < 40
    places, sentences = {}, []
    while visitor.main.get_by_role("button", name="→").is_enabled():
        press(visitor, "ArrowRight")
        sentences.append(visitor.page.locator(".headline").inner_text())
        assert in_window(visitor, "scroll-growth")
        assert in_window(visitor, "steps")
        for node, place in visitor.page.locator(".st-key-scroll-growth .js-plotly-plot").evaluate(_PLACES):
            assert places.setdefault(node, place) == pytest.approx(place, abs=1)
    assert len(places) > 13
    assert sentences[1] == "Split 1 asks about sex, for all rows."
    assert sentences[-1].startswith("Pruning removes")
    assert "7 leaves:" in visitor.text()
    press(visitor, "Escape")
    expect(visitor.sidebar).to_be_visible()
