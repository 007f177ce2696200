import gc
import weakref

import pytest
from streamlit.runtime.state.common import TESTING_KEY

from explorer.ui.shell import PAGES
from tests.ui.app import on_sample, open_app, run, sample


@pytest.mark.slow
def test_a_table_is_freed_as_soon_as_another_replaces_it(shown):
    workspace = on_sample("Titanic")
    app = open_app(workspace)
    held = [weakref.ref(workspace.table), weakref.ref(workspace.study().trainer.data)]
    for page in PAGES:
        app.switch_page(f"pages/{page}.py").run()
        for name, key in shown.tabs():
            if key != "repeats":  # slow
                workspace.tabs[name] = key
                run(app)
    workspace.tabs.clear()
    shown.forget()
    app.switch_page("pages/data.py").run()
    gc.collect()  # AppTest's own mocks hold the downloads in cycles
    gc.disable()
    try:
        app.run().switch_page("pages/tree.py").run()
        workspace.pending = sample("Iris")
        app.run().run()
        app.session_state[TESTING_KEY].clear()  # AppTest alone keeps every widget's format_func
        assert [reference() for reference in held] == [None, None]
    finally:
        gc.enable()
