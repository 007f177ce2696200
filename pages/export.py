from explorer.base.wording import count
from explorer.ui.cautions import cautions
from explorer.ui.export.picture import picture_tab, report_tab
from explorer.ui.export.saving import TAB, TAB_KEY, opening_panel, saving_tab
from explorer.ui.export.sql import sql_tab
from explorer.ui.export.words import python_tab, rules_tab, text_tab
from explorer.ui.shell import enter_without_tree
from explorer.ui.widgets import lead, open_tab

TABS = {
    "Rules": rules_tab,
    "SQL": sql_tab,
    "Python": python_tab,
    "Text": text_tab,
    "Picture": picture_tab,
    "Report": report_tab,
    TAB: saving_tab,
}

workspace, page = enter_without_tree()
if page is None:
    opening_panel(workspace)
else:
    size, target = count(page.model.n_leaves, "leaf", "leaves"), page.model.schema.target.name
    lead(f"Hand on this tree for “{target}” ({size}) as words, code or a picture, or save it for later.")
    cautions(page)
    label, tab = open_tab(list(TABS), workspace.view, TAB_KEY)
    with tab:
        TABS[label](page)
