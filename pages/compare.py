"""Which algorithm or setting is better, and by more than noise?"""

import streamlit as st

from explorer.ui.compare.contest import contest_controls
from explorer.ui.compare.differences import differences
from explorer.ui.compare.repeats import repeats
from explorer.ui.compare.search import search
from explorer.ui.compare.side_by_side import lead_sentence, side_by_side
from explorer.ui.shell import enter
from explorer.ui.widgets import lead, open_tab

TABS = {
    "Side by side": side_by_side,
    "Where they differ": differences,
    "Is the difference real?": repeats,
    "Find a good tree": search,
}

page = enter()
top = st.container()
contest = contest_controls(page)
with top:
    lead(lead_sentence(contest))
label, tab = open_tab(list(TABS), page.workspace.view, "compare tab")
with tab:
    TABS[label](contest)
