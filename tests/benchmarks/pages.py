"""The first visit to every page and tab through a browser, on tables of several shapes.

python -m tests.benchmarks.pages [a part of a shape's name ...]
"""

import sys
import tempfile
import time
from pathlib import Path

from explorer.ui.samples import SAMPLES
from explorer.ui.shell import PAGES
from tests.benchmarks.tables import customer_table, make_table
from tests.browser.driver import Visitor, chromium, running_app

SHAPES = {
    "150 rows": {"rows": 150},
    "numbers": {},
    "categories": {"categories": 16},
    "gaps": {"missing": 0.1},
    "30 classes": {"classes": 30},
    "regression": {"classes": 0},
    "ties": {"ties": True},
    "wide": {"rows": 5_000, "columns": 2_000},
    "10,000 labels with gaps": {"categories": 1, "levels": 10_000, "missing": 0.1},
    "customers": {"make": customer_table},
    "million": {"rows": 1_000_000},
}
SETTLING = 0.45  # the driver waits this long to be sure that a page is at rest
SLOW = 1.0
LEFT_OUT = ("Is the difference real?", "Find a good tree")  # dozens of fits, which `repeats` times


def visit_everything(visitor, path):
    times = {}

    def timed(name, action):
        began = time.perf_counter()
        action()
        times[name] = time.perf_counter() - began - SETTLING

    timed("Upload", lambda: visitor.upload(path))
    for page in map(str.title, PAGES):
        timed(page, lambda page=page: visitor.go(page))
        for tab in visitor.main.get_by_role("tab").all_text_contents()[1:]:
            if tab in LEFT_OUT:
                continue
            button = visitor.main.get_by_role("tab", name=tab, exact=True)
            timed(f"{page}/{tab}", lambda button=button: (button.click(), visitor.settle()))
    return times


def main():
    with chromium() as browser, running_app() as server, tempfile.TemporaryDirectory() as folder:
        visit_everything(Visitor(browser, server.url), SAMPLES["Iris"].path)  # compiling is not timed
        for name, shape in SHAPES.items():
            if any(part in name for part in sys.argv[1:] or [""]):
                options = {"rows": 100_000, "seed": 9} | shape
                frame, path = options.pop("make", make_table)(**options), Path(folder) / "table.csv"
                if shape.get("classes"):
                    frame["y"] = "class " + frame["y"].astype(str)
                frame.round(4).to_csv(path, index=False)
                visitor = Visitor(browser, server.url)
                times = visit_everything(visitor, path)
                visitor.context.close()
                slow = ", ".join(f"{step} {taken:.1f} s" for step, taken in times.items() if taken > SLOW)
                median = sorted(times.values())[len(times) // 2]
                print(
                    f"{name}: median of {len(times)} steps {median:.2f} s; slow: {slow or 'none'}", flush=True
                )


if __name__ == "__main__":
    main()
