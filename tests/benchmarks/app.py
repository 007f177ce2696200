"""The app through a browser: starting, uploading, clicking, and memory over many uploads.

python -m tests.benchmarks.app [start upload clicks memory]
"""

import os
import statistics
import sys
import tempfile
import time
from importlib.util import find_spec
from pathlib import Path

import pandas as pd
import psutil
from sklearn.tree import DecisionTreeClassifier

from tests.benchmarks.fitting import report
from tests.benchmarks.tables import make_table, seconds
from tests.browser.driver import Visitor, chromium, running_app

TREE = ".st-key-scroll-main"
_CARD_BOX = """(plot, number) => [...plot.querySelectorAll(".trace.bars")]
    .filter(trace => trace.__data__[0].trace.name === "cards")
    .flatMap(trace => [...trace.querySelectorAll(".point")])[number].getBoundingClientRect().toJSON()"""


def until_changed(visitor, selector, action, part="textContent"):
    """Seconds from `action` until that `part` of `selector` is another."""
    text = f"document.querySelector('{selector}')?.{part}"
    before, began = visitor.page.evaluate(text), time.perf_counter()
    action()
    visitor.page.wait_for_function(f"before => {text} && {text} !== before", arg=before, polling=5)
    elapsed = time.perf_counter() - began
    visitor.settle()
    return elapsed


def table_file(folder, rows, seed):
    path = folder / f"table-{seed}.csv"
    make_table(rows, seed=seed).round(4).to_csv(path, index=False)
    return path


def start(browser, folder):
    times = []
    for _ in range(2):
        page, began = browser.new_page(), time.perf_counter()
        with running_app(env=os.environ | {"NUMBA_CACHE_DIR": str(folder / "cache")}) as server:
            page.goto(server.url)
            page.locator(f"{TREE} .textpoint text").first.wait_for(timeout=300_000)
            times.append(time.perf_counter() - began)
        page.close()
    print(f"Start to tree: first {times[0]:.1f} s, later {times[1]:.1f} s = {times[0] / times[1]:.1f}x")


def with_dtreeviz(path):
    import dtreeviz

    frame = pd.read_csv(path)
    table = frame.drop(columns="y")
    tree = DecisionTreeClassifier(max_depth=4).fit(table.to_numpy(), frame["y"])
    dtreeviz.model(tree, table, frame["y"], feature_names=list(table), class_names=["0", "1"]).view().svg()


def upload(browser, folder):
    with running_app() as server:
        visitor, times = Visitor(browser, server.url), []
        for seed in range(3):
            path, box = table_file(folder, 100_000, seed), visitor.sidebar.locator("input[type=file]")
            times.append(
                until_changed(visitor, f"{TREE} .main-svg", lambda b=box, p=path: b.set_input_files(p))
            )
    own = statistics.median(times)
    peers = {"dtreeviz": seconds(lambda: with_dtreeviz(path), budget=8)} if find_spec("dtreeviz") else {}
    report("Upload of 100,000 rows to painted tree", own, **peers)


def click_times(visitor):
    """The median time of a click on a card, and of a slider step until the errors and the tree change."""
    visitor.go("Tree")
    clicks = []
    for card in (1, 2, 0):
        box = visitor.page.locator(f"{TREE} .js-plotly-plot").evaluate(_CARD_BOX, card)
        visitor.page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, steps=3)
        visitor.page.wait_for_timeout(200)
        clicks.append(
            until_changed(
                visitor,
                ".st-key-scores .main-svg",
                lambda: (visitor.page.mouse.down(), visitor.page.mouse.up()),
            )
        )
    visitor.go("Pruning")
    slider = visitor.main.get_by_role("slider").first
    steps = [
        [
            until_changed(visitor, selector, lambda key=key: slider.press(key), "innerHTML")
            for key in ("Home", "ArrowRight", "ArrowRight") * 2
        ]
        for selector in (".error-bars", '[class*="st-key-scroll-"] .scatterlayer')
    ]
    return [statistics.median(times) for times in (clicks, *steps)]


def clicks(browser, folder):
    with running_app() as server:
        visitor = Visitor(browser, server.url)
        visitor.choose("Table", "Iris")
        small = click_times(visitor)
        visitor.upload(table_file(folder, 100_000, 0))
        large = click_times(visitor)
    actions = ("Node click", "Size slider, to the errors", "Size slider, to the tree")
    for action, iris, big in zip(actions, small, large, strict=True):
        print(f"{action}: iris {iris:.2f} s, 100,000 rows {big:.2f} s = {big / iris:.2f}x")


def memory(browser, folder):
    with running_app() as server:
        visitor = Visitor(browser, server.url)
        for n in range(1, 51):
            visitor.upload(table_file(folder, 20_000, n))
            if n % 10 == 0:
                print(
                    f"After {n} uploads: {psutil.Process(server.pid).memory_info().rss / 2**20:.0f} MB",
                    flush=True,
                )


if __name__ == "__main__":
    for part in (start, upload, clicks, memory):
        if part.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            with chromium() as browser, tempfile.TemporaryDirectory() as folder:
                part(browser, Path(folder))
