import gc
import weakref

from streamlit.testing.v1 import AppTest

from explorer.base.folders import APP_FOLDER
from explorer.ui.samples import SAMPLES
from explorer.ui.shell import PAGES
from explorer.ui.state.files import Reading, Upload


def test_a_table_is_freed_as_soon_as_another_replaces_it():
    app = AppTest.from_file(str(APP_FOLDER / "app.py"), default_timeout=300).run()
    workspace = app.session_state["workspace"]
    held = [weakref.ref(workspace.table), weakref.ref(workspace.study().trainer.data)]
    for page in PAGES:
        app.switch_page(f"pages/{page}.py").run()
        for label in [tab.label for tab in app.main.tabs if tab.label != "Is the difference real?"]:
            workspace.view[f"{page} tab"] = label
            assert not app.run().exception
    workspace.view.clear()
    app.switch_page("pages/data.py").run()
    gc.collect()  # AppTest's own mocks hold the downloads in cycles
    gc.disable()
    try:
        app.run().switch_page("pages/tree.py").run()
        workspace.pending = Reading(Upload.of_sample(SAMPLES["Iris"]))
        app.run().run()
        assert [reference() for reference in held] == [None, None]
    finally:
        gc.enable()
