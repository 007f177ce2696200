"""Is it overfitting, and what did pruning change?"""

from explorer.ui.pruning.accuracy import show_classes, show_numbers
from explorer.ui.pruning.cutoff import show_cutoff
from explorer.ui.pruning.methods import show_methods
from explorer.ui.pruning.sizes import TAB, previewed, show_sizes
from explorer.ui.pruning.summary import show_summary
from explorer.ui.shell import enter
from explorer.ui.widgets import open_tab

page = enter()
schema = page.need_study().schema

panels = {TAB: show_sizes, "Methods": show_methods}
panels |= {"Predicted and actual": show_numbers} if schema.regression else {"Errors by class": show_classes}
if len(schema.classes) == 2:
    panels["ROC and cutoff"] = show_cutoff

show_summary(page, previewed(page))
label, tab = open_tab(list(panels), page.workspace.view, "pruning tab")
with tab:
    panels[label](page)
