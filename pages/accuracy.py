"""How often is the tree right, where do its errors fall, and what do they cost?"""

from explorer.ui.accuracy.costs import show_cost_table
from explorer.ui.accuracy.cutoff import show_two_classes
from explorer.ui.accuracy.errors import show_classes, show_numbers
from explorer.ui.accuracy.summary import show_summary
from explorer.ui.shell import enter

page = enter()
schema = page.need_study().schema
stages = show_summary(page)
if schema.regression:
    show_numbers(page, stages)
elif page.model.has_two_classes:
    show_two_classes(page, stages)
else:
    show_classes(page, stages)
    show_cost_table(page)
