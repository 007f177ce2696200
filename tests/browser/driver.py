"""Starting the app and Chromium, and using the app as a person does."""

import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).parents[2]
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
_COMMAND = (sys.executable, "-c", "from explorer.cli import main; main()")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
PATIENCE = int(
    os.environ.get("BROWSER_PATIENCE", 120_000)
)  # milliseconds; the first start compiles the engine
expect.set_options(timeout=PATIENCE / 2)
_WATCH_FOR_CHANGES = """() => {
    window.lastChange = performance.now();
    window.changes ??= new MutationObserver(() => window.lastChange = performance.now());
    window.changes.observe(document.body, {
        subtree: true, childList: true, attributeFilter: ["data-test-script-state"]
    });
}"""
_IS_SETTLED = """() => document.querySelector('[data-test-script-state="notRunning"]')
    && !document.querySelector('[data-testid="stSkeleton"]')
    && performance.now() - window.lastChange > 400"""
_FIND_CARD = """(plot, text) => {
    const cards = [...plot.querySelectorAll(".trace.bars")]
        .filter(trace => trace.__data__[0].trace.name === "cards")
        .flatMap(trace => [...trace.querySelectorAll(".point")])
    const holds = (card, word) => {
        const box = card.getBoundingClientRect(), { x, y, width, height } = word.getBoundingClientRect()
        const across = x + width / 2, down = y + height / 2
        return box.left < across && across < box.right && box.top < down && down < box.bottom
    }
    const word = [...plot.querySelectorAll(".textpoint text")].find(word => word.textContent === text)
    const condition = card => card.__data__.htx.split(/<br>(?:[\\d,.]+|no) rows?, /)[0].split("<br>").at(-1)
    const card = cards.findLast(card => word && holds(card, word))
        ?? cards.find(card => condition(card).replace("&gt;", ">").startsWith(text))
    card.scrollIntoView({ block: "nearest", inline: "nearest" })
    return card.getBoundingClientRect().toJSON()
}"""


@contextmanager
def running_app(*arguments, command=_COMMAND, port=0, **popen):
    """A server of its own on loopback. Yields the process, with its address as `url`."""
    with socket.socket() as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)  # a restart takes the same port
        probe.bind(("127.0.0.1", port))
        port = probe.getsockname()[1]
    line = [*command, *arguments, "--no-browser", "--port", str(port)]
    server = subprocess.Popen(line, **({"cwd": ROOT, "stdout": subprocess.DEVNULL} | popen))
    server.port = port
    server.url = f"http://127.0.0.1:{port}"
    try:
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        for _ in range(1_200):
            assert server.poll() is None, "the server stopped"
            with suppress(OSError):
                direct.open(f"{server.url}/_stcore/health", timeout=1).close()
                break
            time.sleep(0.05)
        yield server
    finally:
        server.kill()
        server.wait()


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


class Visitor:
    """One browser, with cookies of its own. `page` is Playwright's."""

    def __init__(self, browser, url, size=(1366, 768), dark=False, beside=None):
        """With `beside`, a new tab in that visitor's browser."""
        looks = {
            "viewport": {"width": size[0], "height": size[1]},
            "color_scheme": "dark" if dark else "light",
        }
        self.context = beside.context if beside else browser.new_context(**looks)
        self.page = self.context.new_page()
        self.page.set_default_timeout(PATIENCE)
        self.requests = []
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.sidebar, self.main = self.page.get_by_test_id("stSidebar"), self.page.get_by_test_id("stMain")
        self.page.goto(url)
        self.sidebar.get_by_text("Table", exact=True).wait_for(state="attached")
        self.settle()

    def settle(self):
        """Wait until the script rests and the page has stopped changing, and check that nothing was raised.

        Widgets report after a short delay, so a page at rest may still be about to run.
        """
        self.page.evaluate(_WATCH_FOR_CHANGES)
        self.page.wait_for_function(_IS_SETTLED)
        assert self.page.get_by_test_id("stException").count() == 0

    def go(self, title):
        self.page.get_by_test_id("stTopNavLink").filter(has_text=title).click()
        self.settle()

    def upload(self, path):
        self.sidebar.locator("input[type=file]").set_input_files(path)
        self.sidebar.get_by_test_id("stFileChip").wait_for(state="detached")
        self.settle()

    def choose(self, label, option, within=None):
        """Pick from the select box with this label."""
        box = (
            (within or self.page)
            .get_by_test_id("stSelectbox")
            .filter(has=self.page.get_by_text(label, exact=True))
        )
        box.locator("input").click()
        box.locator("input").fill(option)
        self.page.get_by_role("option").filter(has_text=option).first.click()
        self.settle()

    def type(self, label, value):
        box = self.page.locator(f'input[aria-label="{label}"]')
        box.fill(str(value))
        box.press("Enter")
        self.settle()

    def click(self, text, within=None):
        """A button, tab, segment or expander."""
        (within or self.page).get_by_text(text, exact=True).locator("visible=true").first.click()
        self.settle()

    def cards(self, view="main"):
        """Every line of text in a tree's picture."""
        texts = self.page.locator(f".st-key-scroll-{view} .textpoint text")
        texts.first.wait_for()
        return texts.all_text_contents()

    def card(self, text, view="main"):
        """The box of the first card that has this text, or else whose own condition starts with it."""
        self.cards(view)
        return self.page.locator(f".st-key-scroll-{view} .js-plotly-plot").evaluate(_FIND_CARD, text)

    def click_card(self, text, view="main"):
        self.click_in_chart(self.card(text, view))

    def click_in_chart(self, box):
        """Plotly lays a sheet over its figure to catch clicks, so the mouse is aimed by position."""
        hover = self.page.locator(".hoverlayer .hovertext").first
        self.page.mouse.move(0, 0)
        hover.wait_for(state="detached")
        self.page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        hover.wait_for(state="attached")  # Plotly has the point
        self.page.mouse.down()
        self.page.mouse.up()
        self.settle()

    def undo(self):
        self.page.locator(".st-key-undo-button button").locator("visible=true").click()
        self.settle()

    def text(self):
        """The page's text, without the invisible joiners that keep Markdown literal."""
        return self.main.inner_text().replace("\u2060", "")
