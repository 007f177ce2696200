import gc
import tracemalloc
import weakref

import pytest

from explorer.ui.state import shelf as limits
from explorer.ui.state.shelf import MOST_CLOSED, Address, Shelf
from explorer.ui.state.workspace import Workspace
from tests.ui.app import on_sample, tree_of, upload

MINE = Address("me", "1")


@pytest.fixture
def untouched():
    return on_sample("Iris")


@pytest.fixture
def touched():
    workspace = on_sample("Iris")
    workspace.set_options("Limit", max_depth=1)
    return workspace


def visit(shelf, workspace, n_visits):
    """Each opens a tab, and closes it."""
    addresses = [Address(f"other {number}", "1") for number in range(n_visits)]
    for address in addresses:
        shelf.connect(address)
        shelf.keep(address, workspace)
        shelf.disconnect(address)
    return addresses


def test_an_open_tab_outlasts_any_number_of_visits_and_its_own_reload(touched):
    shelf = Shelf()
    shelf.connect(MINE)
    shelf.keep(MINE, touched)
    others = visit(shelf, touched, 100)
    shelf.disconnect(MINE)
    shelf.keep(others[-1], touched)
    assert shelf.find(MINE) is touched
    assert sum(shelf.find(address) is not None for address in others) == MOST_CLOSED


def test_closed_work_outlasts_untouched_visits(touched, untouched):
    shelf = Shelf()
    shelf.keep(MINE, touched)
    visit(shelf, untouched, 100)
    assert shelf.find(MINE) is touched


def test_short_of_memory_closed_tabs_lose_their_trees_first_and_then_the_oldest_work(touched, monkeypatch):
    file_size = len(touched.reading.source.content)
    tree = weakref.ref(tree_of(touched))
    monkeypatch.setattr(limits, "MOST_BYTES", touched.size())
    shelf = Shelf()
    shelf.keep(MINE, touched)
    bare = touched.copy()
    bare.unload()
    visit(shelf, bare, 1)
    gc.collect()
    assert (shelf.find(MINE), tree()) == (touched, None)

    monkeypatch.setattr(limits, "MOST_BYTES", 3 * file_size)
    others = visit(shelf, touched, 5)
    assert [shelf.find(address) is not None for address in others] == [False, False, True, True, True]


def with_many_classes():
    lines = [f"{n},{n * 7919 % 1009},class {n * 31 % 300}" for n in range(3_000)]
    return Workspace(upload("many.csv", "a,b,class", *lines))


def explore(workspace):
    """Several trees, with the outcomes that the pages ask for."""
    study = workspace.study()
    for options in ({}, {"pruning": "none"}, *({"max_depth": depth} for depth in range(4, 8))):
        model = study.fit(options)
        study.train_outcome(model)
        study.test_outcome(model)
    return model


@pytest.mark.slow
def test_the_budget_counts_what_is_allocated():
    explore(with_many_classes())  # so that loading the kernels is not measured
    workspace = with_many_classes()
    before = workspace.size()
    tracemalloc.start()
    explore(workspace)
    gc.collect()
    allocated = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert allocated > 100 * before
    assert workspace.size() - before == pytest.approx(allocated, rel=0.05)


def test_short_of_memory_a_large_open_tab_forgets_old_results_and_nobody_loses_work(touched, monkeypatch):
    large, small = with_many_classes(), on_sample("Iris")
    latest = explore(large)
    small_trees = [small.study().fit({"max_depth": depth}) for depth in (1, 2, 3)]
    monkeypatch.setattr(limits, "MOST_BYTES", large.size() // 2)
    shelf = Shelf()
    shelf.keep(MINE, touched)
    for name, workspace in (("small", small), ("large", large)):
        shelf.connect(Address(name, "1"))
        shelf.keep(Address(name, "1"), workspace)
    assert large.size() + small.size() + touched.size() <= limits.MOST_BYTES
    assert shelf.find(MINE) is touched
    assert large.study().fit({"max_depth": 7}) is latest
    assert small.study().fit({"max_depth": 1}) is small_trees[0]


def test_a_browser_finds_only_its_own_latest(touched, untouched):
    shelf = Shelf()
    shelf.keep(Address("me", "2"), untouched)
    shelf.keep(MINE, touched)
    visit(shelf, untouched, 1)
    assert shelf.latest_of("me") is touched
    assert shelf.latest_of("stranger") is None
