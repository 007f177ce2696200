"""Is it overfitting, and what did pruning change?"""

from explorer.ui.pruning.methods import show_methods
from explorer.ui.pruning.sizes import previewed, show_sizes
from explorer.ui.pruning.summary import show_summary
from explorer.ui.shell import enter
from explorer.ui.widgets import Tab, open_tab

TABS = [Tab("sizes", "Tree and size", show_sizes), Tab("methods", "Methods", show_methods)]

page = enter()
show_summary(page, previewed(page))
with open_tab(page.workspace, "pruning", TABS) as tab:
    tab.show(page)
