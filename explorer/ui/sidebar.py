"""The sidebar, the same on every page."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import streamlit as st

from explorer.base.errors import InputError
from explorer.base.folders import APP_FOLDER
from explorer.base.wording import count, percent, shorten
from explorer.ui.samples import SAMPLES
from explorer.ui.settings_form import SettingsForm
from explorer.ui.state.files import Reading, Upload
from explorer.ui.state.workspace import Workspace
from explorer.ui.text import plain
from explorer.ui.widgets import TABLE_KEY, bound, mark_table, uploader

_TASKS = {"classification": "Classes", "regression": "A number"}
_ALONE = "A saved tree"
_FILE_TYPES = "CSV or other text, a workbook, Parquet, ARFF, SPSS, Stata or SAS; or a saved tree."


def sidebar(workspace: Workspace) -> None:
    with st.sidebar:
        _controls(workspace)
        mark_table()


def _controls(workspace: Workspace) -> None:
    if title := workspace.names.title:
        st.markdown(f"**{plain(shorten(title, 30))}**")
    _table(workspace)
    if workspace.opened:
        return
    _target(workspace)
    try:
        _rows_in_use(workspace)
        form = SettingsForm.of(workspace)
        in_force = form.in_force()
    except InputError:
        return  # the page says why
    form.algorithm()

    def more() -> None:
        _test_rows(workspace)
        form.more()

    _group("Pruning", "pruning", in_force["pruning"], form.pruning)
    _group("Discretization", "discretization", in_force["discretization"], form.discretization)
    _group("More", "more", [*_test_rows_in_force(workspace), *in_force["more"]], more)


def _group(title: str, key: str, in_force: Sequence[str], controls: Callable[[], None]) -> None:
    """A new title makes a new expander, so whether it is open is kept apart from it.

    A closed one holds no controls. The browser would build them again for each new title, which can lose
    what is being typed, or leave one with its old value, for the next click to report as a change.
    """
    key = f"{key} group"
    state = st.session_state
    is_open = state.setdefault(f"{key} is open", False)
    listed = ", ".join(plain(words).replace(" ", "\N{NO-BREAK SPACE}") for words in in_force)
    label = f"{title} :gray[· {listed}]" if listed and not is_open else title
    with st.expander(label, is_open, key=key, on_change=lambda: state.update({f"{key} is open": state[key]})):
        if is_open:
            controls()


def _table(workspace: Workspace) -> None:
    works = {work.title: work for work in workspace.works}

    def choose(title: str) -> None:
        if title == _ALONE and workspace.alone:
            workspace.open_alone("Open a saved tree", workspace.alone)
        elif title in works:
            workspace.use(f"Open {title}", works[title])
        elif title in SAMPLES:
            reading = Reading(Upload.of_sample(SAMPLES[title]))
            workspace.adopt(reading, reading.table())

    current = (
        "Recounted tree" if workspace.shows_recount else _ALONE if workspace.opened else workspace.work.title
    )
    own = {current, *works, *([_ALONE] if workspace.alone else [])}
    titles = [*sorted(own - SAMPLES.keys()), *SAMPLES]
    bound(st.selectbox, "Table", current, choose, TABLE_KEY, options=titles)
    st.caption(plain(_about_table(workspace)))
    if workspace.shows_recount:
        st.button(
            "Back to the tested tree", on_click=lambda: workspace.use("End the recount", workspace.work)
        )
        return
    is_own = not (workspace.opened or workspace.reading.source.sample)
    with st.container(key="own-upload" if is_own else "first-upload"):
        uploader(
            "Its table" if workspace.opened else "Or use your own",
            "upload",
            workspace.open,
            help=_FILE_TYPES,
            label_visibility="collapsed" if is_own else "visible",
        )


def _about_table(workspace: Workspace) -> str:
    if saved := workspace.opened:
        origin = f" from {saved.exploration.table_name}" if saved.exploration.table_name else ""
        if workspace.shows_recount:
            return "The same splits, with figures from all rows. No test error remains."
        return f"The tree for “{saved.model.schema.target.name}”{origin} is open without its table."
    if sample := workspace.reading.source.sample:
        return sample.story
    n_rows, n_columns = workspace.table.frame.shape
    sheet = f"Sheet “{workspace.work.sheet}”: " if workspace.work.sheet else ""
    return f"{sheet}{count(n_rows, 'row')}, {count(n_columns, 'column')}"


def _target(workspace: Workspace) -> None:
    bound(
        st.selectbox,
        "Target",
        workspace.target,
        workspace.set_target,
        "target",
        options=list(workspace.table.kinds),
        help="The column to predict.",
    )
    if workspace.choices.is_guess:
        st.caption("A guess. Pick another if it is wrong.")
    if workspace.table.kinds[workspace.target] == "numeric":
        bound(
            st.segmented_control,
            "Predict it as",
            workspace.choices.task,
            lambda task: workspace.set_target(workspace.target, task),
            "task",
            options=list(_TASKS),
            format_func=_TASKS.get,
            required=True,
            width="stretch",
            help="As classes, each value is a label of its own. As a number, each leaf predicts a mean.",
        )


def _rows_in_use(workspace: Workspace) -> None:
    """Whatever makes the figures differ from a plain count of the file's rows."""
    roles = workspace.roles
    lines = []
    if roles.frequency:
        lines.append(f"“{shorten(roles.frequency, 12)}” counts {count(workspace.n_rows, 'case')}.")
    if roles.weights:
        lines.append(f"Weighted by “{shorten(roles.weights, 12)}”.")
    if roles.left_out or roles.picked_out:
        lines.append(f"{count(workspace.left_out.sum(), 'row')} left out.")
    if lines:
        with st.container(key="rows-in-use", border=True, gap=None):
            st.markdown("  \n".join(map(plain, lines)))
            if st.button("Change", type="tertiary"):
                workspace.tabs["data"] = "rows"
                st.switch_page(APP_FOLDER / "pages" / "data.py")


def _test_rows_in_force(workspace: Workspace) -> list[str]:
    holdout = workspace.holdout
    share = [] if holdout.share is None or holdout.method == "file" else [f"{percent(holdout.share)} test"]
    return share + ([f"seed {holdout.seed}"] if holdout.seed else [])


def _test_rows(workspace: Workspace) -> None:
    def set_share(share: float) -> None:
        workspace.change(f"Test share {percent(share)}", holdout=replace(workspace.holdout, share=share))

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
    bound(
        st.number_input,
        "Seed",
        workspace.holdout.seed,
        lambda seed: workspace.use(f"Seed {seed}", workspace.work.with_seed(seed)),
        "seed",
        min_value=0,
        max_value=2**32 - 1,
        help="Another seed draws other test rows and folds.",
    )
