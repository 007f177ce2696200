"""Long work on a page: progress, a Cancel button, and no work left running when the page moves on."""

import threading
import time
from collections.abc import Callable, Hashable
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from typing import TypeVar

import streamlit as st

from explorer.base.errors import InputError
from explorer.base.threads import Job
from explorer.ui.text import plain

Result = TypeVar("Result")

_PATIENCE = 0.6  # seconds before anything is shown


@dataclass
class Cancelled:
    """Kept in the workspace, so that neither a reload nor a look at another table starts a run again."""

    requests: dict[str, Hashable] = field(default_factory=dict)  # by the label of the run


def wait_for(
    label: str,
    compute: Callable[[], Result],
    request: Hashable = None,
    on_cancel: Callable[[], None] | None = None,
) -> Result:
    """The result of `compute`, which runs on a thread of its own and must not call Streamlit.

    After Cancel, the page ends here with a button to start again, until `request` changes; or, if
    `on_cancel` is given, that is called instead, and should see to it that the work is not asked for again.
    """
    cancelled = st.session_state["workspace"].state(Cancelled).requests
    slot = st.empty()
    if label in cancelled and cancelled[label] == request:
        with slot.container(horizontal=True, vertical_alignment="center"):
            st.info(f"{plain(label)} was cancelled.")
            st.button("Start again", key=f"again {label}", on_click=cancelled.pop, args=(label, None))
        st.stop()
    cancelled.pop(label, None)
    job = Job()
    started = time.monotonic()
    outcome: Future[Result] = Future()
    threading.Thread(target=_run, args=(job, compute, outcome), daemon=True).start()
    try:
        if not wait([outcome], _PATIENCE).done:
            with slot.container(horizontal=True, vertical_alignment="center"):
                bar = st.progress(0.0)
                st.button(
                    "Cancel",
                    key=f"cancel {label}",
                    on_click=on_cancel or (lambda: cancelled.update({label: request})),
                )
            while not wait([outcome], 0.1).done:
                elapsed = time.monotonic() - started
                # Any click raises out of this call. Without a known end, the bar slows as it goes.
                bar.progress(job.progress or elapsed / (elapsed + 10), f"{plain(label)}… {elapsed:.0f} s")
            slot.empty()
    finally:
        if not outcome.done():
            job.cancel()
    return outcome.result()


def _run(job: Job, compute: Callable[[], Result], outcome: Future[Result]) -> None:
    try:
        outcome.set_result(job.run(compute))
    except MemoryError:
        outcome.set_exception(
            InputError("There is not enough memory for this. Use fewer rows or columns, or limit the depth.")
        )
    except Exception as error:  # raised again on the page's thread
        outcome.set_exception(error)
