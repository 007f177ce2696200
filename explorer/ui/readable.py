"""A table's rows as a page shows them."""

from typing import Any

import pandas as pd
import streamlit as st

from explorer.table import Table


def readable(rows: pd.DataFrame, table: Table) -> tuple[pd.DataFrame, dict[str, Any]]:
    """The frame and the column configuration for `st.dataframe`."""
    # As plain text, since a Categorical would send all its labels. Numbered, since "_index" is reserved.
    shown = rows.astype({name: "str" for name, kind in table.kinds.items() if kind == "categorical"})
    for name, form in table.formats.items():
        if form.time_format:
            shown[name] = rows[name].map(form.number_text, na_action="ignore")
    looks = {str(position): _look(shown[name]) for position, name in enumerate(shown)}
    return shown.set_axis(list(looks), axis="columns").set_axis(range(1, len(rows) + 1)), looks


def _look(cells: pd.Series) -> Any:
    if cells.dtype.kind == "M" and cells.dt.normalize().equals(cells):
        return st.column_config.DateColumn(cells.name, format="YYYY-MM-DD")
    if cells.dtype.kind in "fi":
        return st.column_config.NumberColumn(cells.name, format="%.15g")  # "plain" shows 3800 as 3799.99…
    return st.column_config.Column(cells.name)
