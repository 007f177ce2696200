"""Which algorithm or setting is better, and by more than noise?"""

import streamlit as st

from explorer.explain.comparison import standings_sentence
from explorer.ui.compare.contest import contest_controls
from explorer.ui.compare.differences import differences
from explorer.ui.compare.repeats import repeats
from explorer.ui.compare.search import search
from explorer.ui.compare.side_by_side import side_by_side
from explorer.ui.shell import enter
from explorer.ui.widgets import Tab, lead, open_tab

TABS = [
    Tab("side_by_side", "Side by side", side_by_side),
    Tab("differences", "Where they differ", differences),
    Tab("repeats", "Is the difference real?", repeats),
    Tab("search", "Find a good tree", search),
]

page = enter()
top = st.container()
contest = contest_controls(page)
with top:
    lead(standings_sentence(contest.study, contest.models, page.model.costs))
with open_tab(page.workspace, "compare", TABS) as tab:
    tab.show(contest)
