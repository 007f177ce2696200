"""Making an export, showing the start of it, and offering it as a file."""

import re
from collections.abc import Callable

import streamlit as st

from explorer.ui.shell import Page

_SHOWN = 20_000  # letters; colouring more would stall the browser


def file_name(page: Page, ending: str) -> str:
    """Named after the target, with nothing that a file system refuses."""
    return (re.sub(r"\W+", "-", page.model.schema.target.name)[:60].strip("-") or "tree") + ending


def download(
    label: str, data: str | bytes | Callable[[], str | bytes], name: str, primary: bool = False
) -> None:
    """A function as `data` runs only on a click, and must not fail."""
    st.download_button(label, data, name, on_click="ignore", type="primary" if primary else "secondary")


def show_code(code: str, language: str | None, height: int = 430) -> None:
    if len(code) > _SHOWN:
        st.caption("This is only the start. The download has it all.")
    st.code(code[:_SHOWN], language, height=height if code.count("\n") > height / 23 else "content")
