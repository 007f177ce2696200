from explorer.base.wording import count
from explorer.ui.cautions import cautions
from explorer.ui.export.picture import picture_tab, report_tab
from explorer.ui.export.saving import opening_panel, saving_tab
from explorer.ui.export.sql import sql_tab
from explorer.ui.export.words import python_tab, rules_tab, text_tab
from explorer.ui.shell import enter_without_tree
from explorer.ui.widgets import Tab, lead, open_tab

TABS = [
    Tab("rules", "Rules", rules_tab),
    Tab("sql", "SQL", sql_tab),
    Tab("python", "Python", python_tab),
    Tab("text", "Text", text_tab),
    Tab("picture", "Picture", picture_tab),
    Tab("report", "Report", report_tab),
    Tab("save", "Save and open", saving_tab),
]

workspace, page = enter_without_tree()
if page is None:
    opening_panel(workspace)
else:
    size, target = count(page.model.n_leaves, "leaf", "leaves"), page.model.schema.target.name
    lead(f"Hand on this tree for “{target}” ({size}) as words, code or a picture, or save it for later.")
    cautions(page)
    with open_tab(workspace, "export", TABS) as tab:
        tab.show(page)
