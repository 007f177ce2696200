from explorer.ui.predict.case import case_tab
from explorer.ui.predict.file import file_tab
from explorer.ui.shell import enter
from explorer.ui.widgets import open_tab

TABS = {"One case": case_tab, "A whole file": file_tab}

page = enter()
label, tab = open_tab(list(TABS), page.workspace.view, "predict tab")
with tab:
    TABS[label](page)
