import pytest

from explorer.ui.predict.file import ScoringState
from explorer.ui.state.files import Reading, Upload
from tests.ui.app import on_sample, open_app, words


@pytest.mark.slow
def test_the_trees_own_table_is_not_taken_for_evidence_that_it_still_holds():
    workspace = on_sample("Titanic")
    own = workspace.reading.source.content
    for content, is_own in ((own, True), (b"\n".join(own.splitlines()[:900]), False)):
        workspace.state(ScoringState).reading = Reading(Upload("cases.csv", content))
        app = open_app(workspace, "predict", "file")
        assert ("The tree learned from this table" in words(app.caption)) == is_own
        assert ("Does it still hold?" in words(app.markdown)) != is_own
