"""Does it still hold? Each segment then and now, for a later file that has the target."""

import pandas as pd
import streamlit as st

from explorer.base.errors import InputError
from explorer.evaluate.drift import drift_of
from explorer.explain.drift import bias_sentence, drift_note, drift_sentence, drift_table
from explorer.export.page import table
from explorer.table import Table
from explorer.ui.shell import Page
from explorer.ui.text import plain


def drift_panel(page: Page, later: Table | pd.DataFrame) -> None:
    """Draws nothing if the file lacks the target."""
    frame = later.frame if isinstance(later, Table) else later
    if page.model.schema.target.name not in frame:
        return
    st.markdown("##### Does it still hold?", anchors=False)
    try:
        # The file is kept with the result, so that no other file can come to have its id.
        _, drift = page.prepare(
            "Checking the segments", id(later), lambda: (later, drift_of(page.model, later, page.study))
        )
    except InputError as error:
        st.info(plain(error))
        return
    st.markdown(f"**{plain(drift_sentence(drift))}** {plain(bias_sentence(drift))}")
    if drift.table["few_rows"].all() and not drift.table["share_shifted"].any():
        return  # every line would say the same
    st.container(key="drift").html(table(drift_table(drift)))  # a data frame would cut long rules off
    st.caption(plain(drift_note(drift)))
