"""The sidebar, the same on every page."""

from dataclasses import replace

import streamlit as st

from explorer.base.errors import InputError
from explorer.base.wording import count
from explorer.ui.samples import SAMPLES
from explorer.ui.settings_form import SettingsForm
from explorer.ui.state.files import Reading, Upload
from explorer.ui.state.workspace import Workspace
from explorer.ui.text import plain
from explorer.ui.widgets import bound, uploader


def sidebar(workspace: Workspace) -> None:
    with st.sidebar:
        _table(workspace)
        if workspace.opened:
            st.info("A saved tree is open, without its table.")
            st.button(
                "Back to the table", on_click=workspace.use, args=("Close the saved tree", workspace.work)
            )
            return
        _target(workspace)
        try:
            form = SettingsForm.of(workspace)
            form.settings  # noqa: B018 - raises if the options do not suit the target
        except InputError:
            return  # the page says why
        form.algorithm()
        with st.expander("Pruning"):
            form.pruning()
        with st.expander("Discretization"):
            form.discretization()
        with st.expander("More"):
            _test_rows(workspace)
            form.more()


def _table(workspace: Workspace) -> None:
    sample = workspace.reading.source.sample
    works = {work.reading.source.name: work for work in reversed(workspace.works)}

    def choose(name: str) -> None:
        if name in works:
            workspace.use(f"Open {name}", works[name])
        else:
            workspace.request(Reading(Upload.of_sample(SAMPLES[name])))

    names = [*(name for name in works if name not in SAMPLES), *SAMPLES]
    bound(st.selectbox, "Table", workspace.reading.source.name, choose, "table", options=names)
    n_rows, n_columns = workspace.table.frame.shape
    st.caption(plain(sample.story if sample else f"{count(n_rows, 'row')}, {count(n_columns, 'column')}"))
    kinds = "CSV, text, Excel, Parquet or ARFF, or a saved tree."
    uploader("Or use your own", "upload", workspace.request, help=kinds)


def _target(workspace: Workspace) -> None:
    names = list(workspace.table.kinds)
    current = workspace.target if workspace.target in names else None
    bound(
        st.selectbox,
        "Target",
        current,
        workspace.set_target,
        "target",
        options=names,
        help="The column to predict.",
    )
    if workspace.table.kinds.get(workspace.target) == "numeric":
        tasks = {"classification": "Classes", "regression": "A number"}
        bound(
            st.segmented_control,
            "Predict it as",
            workspace.choices.task,
            lambda task: workspace.set_target(workspace.target, task),
            "task",
            options=list(tasks),
            format_func=tasks.get,
            required=True,
            width="stretch",
            help="As classes, each value is a label of its own. As a number, each leaf predicts a mean.",
        )


def _test_rows(workspace: Workspace) -> None:
    def set_share(share: float) -> None:
        workspace.change(f"Test share {share:.0%}", holdout=replace(workspace.holdout, share=share))

    def reseed(seed: int) -> None:
        work = replace(workspace.work, holdout=replace(workspace.holdout, seed=seed))
        workspace.use(f"Seed {seed}", work.with_options(seed=seed))

    if workspace.holdout.method != "file":
        bound(
            st.slider,
            "Test share",
            workspace.holdout.share_of(workspace.n_rows),
            set_share,
            "test share",
            min_value=0.0,
            max_value=0.9,
            step=0.05,
            format="percent",
            help="These rows are kept from the tree, to measure it on. At 0, cross-validation measures it.",
        )
    hint = "Another seed draws other test rows and folds."
    bound(
        st.number_input,
        "Seed",
        workspace.holdout.seed,
        reseed,
        "seed",
        min_value=0,
        max_value=2**32 - 1,
        help=hint,
    )
