"""Was my table read rightly, and what am I predicting?"""

from functools import partial

import streamlit as st

from explorer.ui.data.alerts import alerts
from explorer.ui.data.bins import bins_tab
from explorer.ui.data.columns import columns_tab
from explorer.ui.data.findings import examine
from explorer.ui.data.holdout import holdout_tab
from explorer.ui.data.overview import overview
from explorer.ui.data.preview import preview_tab
from explorer.ui.data.reading import paste_tab, reading_tab, refused_file
from explorer.ui.data.roles import rows_tab
from explorer.ui.default_notes import default_notes
from explorer.ui.shell import enter_without_tree
from explorer.ui.widgets import Tab, open_tab

workspace, page = enter_without_tree()
# One container for all that comes and goes, so that the tabs keep their place.
with st.container(gap="xsmall"):
    refused_file(workspace)
    study = page.need_study() if page else None
    findings = examine(workspace.table, study)
    overview(workspace, page, findings)
    if study:
        default_notes(workspace, study)
    alerts(workspace, study, findings)

panels = [
    Tab("columns", "Columns", partial(columns_tab, workspace, page, findings)),
    Tab("preview", "Preview", partial(preview_tab, workspace)),
    Tab("reading", "Reading", partial(reading_tab, workspace)),
    Tab("rows", "Rows and weights", partial(rows_tab, workspace, page)),
    Tab("test_rows", "Test rows", partial(holdout_tab, workspace, page, findings)),
    Tab("bins", "Bins", partial(bins_tab, page, findings)),
    Tab("paste", "Paste a table", partial(paste_tab, workspace)),
]
with open_tab(workspace, "data", panels) as tab:
    tab.show()
