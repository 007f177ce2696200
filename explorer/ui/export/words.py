"""The Text and Python tabs."""

from dataclasses import dataclass

import streamlit as st

from explorer.export.python import to_python
from explorer.export.rules import dict_as_json, to_text
from explorer.ui.export.downloads import download, file_name, show_code
from explorer.ui.shell import Page
from explorer.ui.widgets import remembered


@dataclass
class TextState:
    form: str = "Indented text"


def text_tab(page: Page) -> None:
    forms = {"Indented text": (to_text, ".txt", None), "Nested dictionary": (dict_as_json, ".json", "json")}
    bar = st.container(horizontal=True, vertical_alignment="center")
    with bar:
        options = {"options": list(forms), "required": True, "label_visibility": "collapsed"}
        form = remembered(st.segmented_control, "Form", page.state(TextState), "form", **options)
    write, ending, language = forms[form]
    text = page.prepare("Writing the tree", form, lambda: write(page.model))
    with bar:
        download("Download the text", text, file_name(page, ending), True)
    show_code(text, language)


def python_tab(page: Page) -> None:
    source = page.prepare("Writing the Python", None, lambda: to_python(page.model))
    with st.container(horizontal=True, vertical_alignment="center"):
        download("Download the Python", source, "tree_model.py", True)
        st.markdown(
            "It needs nothing installed: `from tree_model import predict`, then "
            "`predict(row)`, with typed values or a row of your file from `csv.DictReader`."
        )
    show_code(source, "python")
