"""Is it overfitting, and what did pruning change?"""

from explorer.ui.pruning.accuracy import show_classes, show_numbers
from explorer.ui.pruning.cutoff import show_cutoff
from explorer.ui.pruning.methods import show_methods
from explorer.ui.pruning.sizes import previewed, show_sizes
from explorer.ui.pruning.summary import show_summary
from explorer.ui.shell import enter
from explorer.ui.widgets import Tab, open_tab

page = enter()
schema = page.need_study().schema

panels = [Tab("sizes", "Tree and size", show_sizes), Tab("methods", "Methods", show_methods)]
panels += (
    [Tab("accuracy", "Predicted and actual", show_numbers)]
    if schema.regression
    else [Tab("accuracy", "Errors by class", show_classes)]
)
if len(schema.classes) == 2:
    panels.append(Tab("cutoff", "ROC and cutoff", show_cutoff))

show_summary(page, previewed(page))
with open_tab(page.workspace, "pruning", panels) as tab:
    tab.show(page)
