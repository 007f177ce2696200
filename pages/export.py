from explorer.base.wording import count
from explorer.ui.cautions import cautions
from explorer.ui.export.picture import picture_tab, report_tab
from explorer.ui.export.saving import opening_panel, saving_tab
from explorer.ui.export.sql import sql_tab
from explorer.ui.export.words import python_tab, text_tab
from explorer.ui.segments.own_words import own_words_panel
from explorer.ui.segments.panel import segments_panel
from explorer.ui.shell import enter_without_tree
from explorer.ui.widgets import Tab, lead, open_tab

TABS = [
    Tab("segments", "Segments", segments_panel),
    Tab("picture", "Picture", picture_tab),
    Tab("report", "Report and slides", report_tab),
    Tab("names", "Title and labels", own_words_panel),
    Tab("sql", "SQL", sql_tab),
    Tab("python", "Python", python_tab),
    Tab("text", "Text", text_tab),
    Tab("save", "Save and open", saving_tab),
]

workspace, page = enter_without_tree()
if page is None:
    opening_panel(workspace)
else:
    size = count(page.model.n_leaves, "leaf", "leaves")
    lead(f"Hand on “{page.model.title}” ({size}), or save it for later.")
    cautions(page)
    with open_tab(workspace, "export", TABS) as tab:
        tab.show(page)
