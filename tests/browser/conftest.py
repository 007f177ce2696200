import os

import pytest

from tests.browser.driver import CHROMIUM, Visitor, chromium, running_app


def pytest_collection_modifyitems(items):
    for item in items:
        if "browser" in item.fixturenames:
            item.add_marker("browser")


@pytest.fixture(scope="session")
def browser():
    if CHROMIUM is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("there is no chromium on PATH")
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="session")
def server(browser):
    with running_app() as running:
        yield running


@pytest.fixture
def visit(browser, server):
    """Opens a path of the shared server in a new browser: `visit("/pruning", dark=True)`."""
    visitors = []

    def open_browser(path="", **options):
        visitors.append(Visitor(browser, server.url + path, **options))
        return visitors[-1]

    yield open_browser
    for visitor in visitors:
        visitor.context.close()
