from explorer.ui.predict.case import case_tab
from explorer.ui.predict.file import file_tab
from explorer.ui.shell import enter
from explorer.ui.widgets import Tab, open_tab

TABS = [Tab("case", "One case", case_tab), Tab("file", "A whole file", file_tab)]

page = enter()
with open_tab(page.workspace, "predict", TABS) as tab:
    tab.show(page)
