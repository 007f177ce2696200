"""What survives a reload or a bad file, and what other visitors see."""

import shutil

import numpy as np
import pandas as pd
import psutil
from playwright.sync_api import expect

from tests.benchmarks.tables import make_table
from tests.browser.driver import ROOT, Visitor, running_app

PAGES = ("Data", "Tree", "Pruning", "Accuracy", "Compare", "Predict", "Export")


def test_a_reload_keeps_the_work_and_another_browser_never_sees_it(visit, server, tmp_path):
    visitor = visit()
    visitor.upload(shutil.copy(ROOT / "data" / "wine.csv", tmp_path / "private.csv"))
    visitor.click("C4.5")
    visitor.go("Pruning")
    visitor.go("Tree")
    cards = visitor.cards()
    visitor.page.reload()
    expect(visitor.main).to_contain_text("cultivar")
    expect(visitor.sidebar.get_by_role("radio", name="C4.5")).to_be_checked()
    assert visitor.cards() == cards

    stranger = visit(visitor.page.url.removeprefix(server.url))
    assert "outcome is" in stranger.text()
    assert "private" not in stranger.page.content()


def test_a_bad_file_is_named_and_the_table_stays(visit, tmp_path):
    visitor = visit()
    cards = visitor.cards()
    files = {b"": "empty", b"a,b\n": "rows", b"a\n1\n2\n": "one column", bytes(range(256)) * 9: "binary"}
    files[b"a,b\nx,y\nx,y\n"] = "only one value"
    for content, cause in files.items():
        (tmp_path / "bad.csv").write_bytes(content)
        visitor.upload(tmp_path / "bad.csv")
        expect(visitor.page.get_by_test_id("stAlert")).to_contain_text(cause)
        assert visitor.cards() == cards


def test_the_same_name_with_one_cell_changed_gives_a_new_tree(visit, tmp_path):
    visitor = visit()
    for last, n_splits in (("b", 1), ("a", 2)):
        rows = "".join(f"{x / 2},{label}\n" for x, label in enumerate([*"aaaabbbb", last]))
        (tmp_path / "same.csv").write_text("size,kind\n" + rows)
        visitor.upload(tmp_path / "same.csv")
        assert visitor.cards().count("size") == n_splits


def test_markup_in_names_and_labels_stays_text_on_every_page(visit, tmp_path):
    size = np.random.default_rng(0).normal(size=80).round(2)
    frame = pd.DataFrame({"**b** %{x}": size, "![i](/leak.png)": np.tile(["<b>u</b>", "[l](/leak)"], 40)})
    frame["<i>$x$</i>"] = np.where((size > 0) & (frame.index % 2 == 0), "$y$", "<img src=/leak>")
    frame.to_csv(tmp_path / "markup.csv", index=False)
    visitor = visit()
    visitor.upload(tmp_path / "markup.csv")
    cards = " ".join(visitor.cards())
    assert all(text in cards for text in ("**b** %{x}", "<b>u</b>", "$y$"))
    assert "<i>$x$</i> is" in visitor.text()
    for page in PAGES:
        visitor.go(page)
        tabs = visitor.main.get_by_role("tablist").first.get_by_role("tab")
        for tab in range(max(tabs.count(), 1)):
            if tab:
                tabs.nth(tab).click()
                visitor.settle()
            marked_up = '.katex, img[src*="leak"], a[href*="leak"], em:text-is("$x$"), strong:text-is("b")'
            assert visitor.page.locator(marked_up).count() == 0, (page, tab)
    assert not [url for url in visitor.requests if "leak" in url]


def test_eight_browsers_at_once_each_keep_their_own_table(browser, tmp_path):
    with running_app() as server:
        visitors = [Visitor(browser, server.url) for _ in range(8)]
        for i in range(8):
            make_table(6_000, 10, seed=i).rename(columns={"y": f"answer {i}"}).to_csv(
                tmp_path / f"{i}.csv", index=False
            )
        for i, visitor in enumerate(visitors):
            visitor.sidebar.locator("input[type=file]").set_input_files(tmp_path / f"{i}.csv")
        for i, visitor in enumerate(visitors):
            expect(visitor.main).to_contain_text(f"answer {i}")
        algorithms = ["ID3", "C4.5", "CART"]
        for turn in range(3):  # with no waiting in between, so that their fits overlap
            for i, visitor in enumerate(visitors):
                visitor.sidebar.get_by_text(algorithms[(i + turn) % 3], exact=True).click()
        for i, visitor in enumerate(visitors):
            visitor.settle()
            expect(visitor.sidebar.get_by_role("radio", name=algorithms[(i + 2) % 3])).to_be_checked()
            expect(visitor.main).to_contain_text(f"answer {i}")
            visitor.context.close()
        assert psutil.Process(server.pid).status() != psutil.STATUS_ZOMBIE
