"""Putting a second table's rows under a first one's."""

from dataclasses import replace

import pandas as pd
from pandas.api.types import union_categoricals

from explorer.table.conform import conform
from explorer.table.table import Table


def stack(first: Table, second: Table) -> Table:
    """The rows of both, typed as in `first`. `second` may lack the identifier columns."""
    needed = {
        name: form
        for name, form in first.formats.items()
        if form.kind != "identifier" or name in second.kinds
    }
    below = conform(second.frame, needed)
    stacked = pd.concat([first.frame, below], ignore_index=True)
    for name, kind in first.kinds.items():
        if kind == "categorical" and first.formats[name].ordered:
            # `below` has the same order, followed by any new labels.
            stacked[name] = stacked[name].astype(below[name].dtype)
        elif kind == "categorical":
            parts = [
                part[name].cat.set_categories(part[name].cat.categories.astype(str))
                for part in (first.frame, below)
            ]
            stacked[name] = union_categoricals(parts, sort_categories=True)
    return replace(first, frame=stacked)
