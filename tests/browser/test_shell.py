"""Undo, new tabs, restarts and the window, where the browser is the cause."""

import shutil

import pytest
from playwright.sync_api import expect

from explorer.draw.theme import theme
from tests.benchmarks.tables import customer_table
from tests.browser.driver import ROOT, Visitor, running_app


def undo_button(visitor):
    return visitor.page.locator(".st-key-undo-button button").locator("visible=true")


def table_in_use(visitor):
    return visitor.sidebar.get_by_test_id("stSelectbox").first.locator("input")


@pytest.fixture
def own_file(tmp_path):
    return shutil.copy(ROOT / "data" / "wine.csv", tmp_path / "private.csv")


def test_a_double_click_is_one_step(visit):
    visitor = visit("/data")
    visitor.main.get_by_text("Ignore all").dblclick()
    visitor.settle()
    visitor.undo()
    expect(undo_button(visitor)).to_be_disabled()
    assert "from 3 of them" in visitor.text()


def test_a_link_in_a_new_tab_goes_on_from_the_work_and_then_its_own_way(visit, server, own_file):
    first = visit()
    first.upload(own_file)
    first.click("C4.5", first.sidebar)
    link = first.page.get_by_test_id("stTopNavLink").filter(has_text="Data").get_attribute("href")
    second = visit(link.removeprefix(server.url), beside=first)
    assert "private.csv has 178 rows" in second.text()
    expect(undo_button(second)).to_contain_text("Use C4.5")
    second.choose("Table", "Iris")
    first.page.reload()
    expect(table_in_use(first)).to_have_value("private.csv")


def test_a_restart_says_that_the_work_is_gone(browser, own_file):
    with running_app() as server:
        visitor = Visitor(browser, server.url)
        visitor.upload(own_file)
        assert "is gone" not in visitor.text()
    with running_app(port=server.port):
        expect(visitor.main).to_contain_text("The work that was at this address is gone")  # with no click
        visitor.page.reload()
        expect(visitor.main).to_contain_text("The work that was at this address is gone")
    visitor.context.close()


def test_a_reload_does_not_restart_a_cancelled_run(visit, tmp_path):
    # Its postcodes come off one at a time, which takes many seconds.
    customer_table(1_000_000).drop(columns=["at", "paid"]).to_parquet(tmp_path / "large.parquet")
    visitor = visit()
    visitor.sidebar.locator("input[type=file]").set_input_files(tmp_path / "large.parquet")
    visitor.main.locator(".st-key-cancel-Growing-the-tree button").click()
    expect(visitor.main).to_contain_text("Growing the tree was cancelled")
    visitor.page.reload()
    expect(visitor.main).to_contain_text("Growing the tree was cancelled")


def test_charts_follow_the_system_theme_without_a_click(visit):
    visitor = visit("/data", dark=True)
    inks = "() => document.querySelector('.js-plotly-plot')?.layout?.font?.color"
    for dark in (True, False, True):
        visitor.page.emulate_media(color_scheme="dark" if dark else "light")
        visitor.page.wait_for_function(f"ink => ({inks})() === ink", arg=theme(dark).ink)


def test_a_group_stays_open_while_it_is_used_and_then_shows_its_settings(visit):
    visitor = visit()
    group = visitor.sidebar.get_by_test_id("stExpander").first
    expect(group.locator("input")).to_have_count(0)  # hidden ones could report a value from before
    group.locator("summary").click()
    visitor.type("Maximum depth", 2)
    expect(group.get_by_text("Minimum gain")).to_be_visible()
    group.locator("summary").click()
    expect(group.locator("summary")).to_contain_text("complexity, depth 2")
    expect(group.get_by_text("Minimum gain")).to_be_hidden()


def test_the_upload_box_shrinks_once_a_table_is_loaded(visit, own_file):
    visitor = visit()
    box = visitor.sidebar.get_by_test_id("stFileUploader")
    before = box.bounding_box()["height"]
    visitor.upload(own_file)
    assert box.bounding_box()["height"] <= min(40, before / 2)


@pytest.mark.parametrize("width", [1366, 820])
def test_undo_covers_nothing_in_the_top_bar(visit, width):
    visitor = visit("/data", size=(width, 768))
    for label in ("Ignore all", "Use all"):
        visitor.click(label)
    visitor.undo()
    left = visitor.page.locator(".st-key-undo").bounding_box()["x"]
    links = visitor.page.get_by_test_id("stToolbar").locator("a, button").locator("visible=true")
    boxes = [link.bounding_box() for link in links.all()]
    assert 0 < max(box["x"] + box["width"] for box in boxes) <= left


def test_a_nodes_training_and_test_rows_download_under_different_names(visit):
    visitor = visit()
    visitor.click("Rows", visitor.main)
    names = []
    for part in ("Training", "Test"):
        visitor.click(part, visitor.main)
        with visitor.page.expect_download() as started:
            visitor.click("Download these rows")
        names.append(started.value.suggested_filename)
    assert names == ["node-0-training-rows.csv", "node-0-test-rows.csv"]


def test_a_click_that_overtakes_a_change_of_table_carries_nothing_to_it(visit):
    visitor = visit()
    held, sockets, slow = [], [], []

    def relay(socket):
        sockets.append(socket)
        socket.connect_to_server().on_message(lambda sent: held.append(sent) if slow else socket.send(sent))

    def wait_until_sent(text, times):
        for _ in range(10_000):
            if sum(text in sent for sent in held) >= times:
                return
            visitor.page.evaluate("new Promise(requestAnimationFrame)")
        pytest.fail("the server did not answer")

    visitor.page.route_web_socket("**/stream", relay)
    visitor.page.reload()
    visitor.cards()
    visitor.settle()
    slow.append(True)
    table_in_use(visitor).click()
    table_in_use(visitor).fill("Weather")
    visitor.page.get_by_role("option").first.click()
    wait_until_sent(b"Table seen", 1)
    visitor.main.get_by_text("Importance", exact=True).click()
    wait_until_sent(b"Table seen", 2)
    slow.clear()
    for sent in held:
        sockets[-1].send(sent)
    visitor.settle()
    expect(undo_button(visitor)).to_contain_text("Open Weather")
    expect(visitor.page.get_by_label("Table seen")).to_be_hidden()
    visitor.choose("Target", "outlook")
    expect(undo_button(visitor)).to_contain_text("outlook")
