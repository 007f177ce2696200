import weakref

import pytest

from explorer.ui import shell, widgets


class Shown:
    """What the latest run showed, where AppTest cannot tell: the model, and the keys of the tabs."""

    def __init__(self):
        self.forget()

    def forget(self):
        self.model = lambda: None
        self.rows_of_tabs = {}

    def tabs(self):
        """(The row's name, the tab's key) for each tab since the last call."""
        rows, self.rows_of_tabs = self.rows_of_tabs, {}
        return [(name, key) for name, keys in rows.items() for key in keys]


@pytest.fixture
def shown(monkeypatch):
    seen, enter, open_tab = Shown(), shell.enter_without_tree, widgets.open_tab

    def enter_and_tell():
        workspace, page = enter()
        seen.forget()
        if page:
            seen.model = weakref.ref(page.model)
        return workspace, page

    def open_tab_and_tell(workspace, name, tabs):
        seen.rows_of_tabs[name] = [tab.key for tab in tabs]
        return open_tab(workspace, name, tabs)

    monkeypatch.setattr(shell, "enter_without_tree", enter_and_tell)
    monkeypatch.setattr(widgets, "open_tab", open_tab_and_tell)
    return seen
