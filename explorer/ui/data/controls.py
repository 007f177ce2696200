"""A control for each option of `read_table`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import streamlit as st

from explorer.table import Table
from explorer.table.missing import USUAL_MARKERS
from explorer.table.options import for_column
from explorer.ui.data.choices import CHOICES, FLAGS, HELP, LABELS, with_choice
from explorer.ui.state.files import Reading
from explorer.ui.state.workspace import Workspace
from explorer.ui.text import plain
from explorer.ui.widgets import bound

_LEAST = {"header_row": 0, "header_levels": 1}
_AUTOMATIC = "[automatic]"  # no sheet can have this name


@dataclass(frozen=True, eq=False)
class Controls:
    """Shows the options of `reading`, and hands a changed reading to `submit`. A column of None means all."""

    reading: Reading
    table: Table | None  # None if the reading was refused
    submit: Callable[[Reading], None]
    key: str
    sheets: Sequence[str] = ()

    @classmethod
    def of(cls, workspace: Workspace, key: str) -> "Controls":
        return cls(
            workspace.reading,
            workspace.table,
            workspace.request,
            key,
            workspace.table.sheets,
        )

    def named(self, key: str) -> "Controls":
        """For showing a control a second time."""
        return replace(self, key=f"{self.key} {key}")

    def change(self, name: str, column: str | None, value: Any) -> None:
        columns = self.table.kinds if self.table else ()
        options = with_choice(self.reading.options, name, value, column, columns)
        self.submit(replace(self.reading, options=options))

    def show(self, name: str, column: str | None = None) -> None:
        given = for_column(self.reading.options.get(name), column or "")
        if name in FLAGS:
            self._bound(st.checkbox, name, column, FLAGS[name] if given is None else bool(given))
        elif name in _LEAST:
            box = partial(st.number_input, value=None, min_value=_LEAST[name], max_value=10**6)
            self._bound(
                box,
                name,
                column,
                self._found(name, column) if given is None else given,
                placeholder="automatic",
            )
        elif name == "order":
            self._order(column, given)
        elif name == "missing":
            markers = list(self._markers(column))
            offered = list(dict.fromkeys([*markers, *USUAL_MARKERS]))
            self._bound(st.multiselect, name, column, markers, options=offered, accept_new_options=True)
        else:
            self._select(name, column, given)

    def offer(self, label: str, name: str, column: str | None, value: Any) -> None:
        """A button for one value of an option."""
        arguments = (name, column, value)
        st.button(
            plain(label), key=f"{self.key} {label}", on_click=self.change, args=arguments, width="stretch"
        )

    def confirm_order(self, column: str | None) -> None:
        """Yes or no to a recognised order. Another order needs the room of the Reading tab."""
        formats = self.table.formats if self.table else {}
        orders = {name: list(form.labels) for name, form in formats.items() if form.ordered}
        given = self.reading.options.get("order")
        every_order = {**given, **orders} if isinstance(given, Mapping) else orders
        with st.container(horizontal=True, wrap=False):
            self.offer("Keep", "order", column, orders[column] if column else every_order)
            self.offer("No order", "order", column, False)

    def _order(self, column: str | None, given: Sequence[str] | bool | None) -> None:
        key = f"{self.key} order {column}"
        hint = HELP["order"]
        if column is None or self.table is None:
            recognise = lambda wanted: self.change("order", None, None if wanted else False)  # noqa: E731
            hint = "Give scales such as Low, Medium, High their order, so that they split between neighbours."
            bound(st.checkbox, "Recognise ordered labels", given is not False, recognise, key, help=hint)
            return
        form = self.table.formats[column]
        listed = given if isinstance(given, Sequence) else form.labels if form.ordered else ()
        bound(
            st.multiselect,
            LABELS["order"],
            [label for label in listed if label in form.labels],
            lambda labels: self.change("order", column, labels or False),
            key,
            options=sorted(form.labels),
            placeholder="no order",
            help=hint,
        )

    def _select(self, name: str, column: str | None, given: str | None) -> None:
        """Picking the guessed value itself confirms it, which ends its notice."""
        names: Mapping[Any, str] = {s: s for s in self.sheets} if name == "sheet" else CHOICES[name]
        guess = None if given else names.get(self._found(name, column))
        shown = {_AUTOMATIC: f"Guess: {guess}" if guess else "Automatic", **names}
        if given:
            shown.setdefault(given, given)
        # The key holds the guess, because a select box keeps showing an option's old text.
        self.named(str(guess))._bound(
            st.selectbox,
            name,
            column,
            given or _AUTOMATIC,
            options=list(shown),
            format_func=lambda value: shown.get(value, value),
            accept_new_options=name == "separator",
        )

    def _bound(
        self, widget: Callable[..., Any], name: str, column: str | None, value: Any, **more: Any
    ) -> None:
        def store(new: Any) -> None:
            self.change(name, column, None if new == _AUTOMATIC else new)

        bound(widget, LABELS[name], value, store, f"{self.key} {name}", help=HELP[name], **more)

    def _found(self, name: str, column: str | None) -> Any:
        """What the reader chose."""
        if self.table and hasattr(self.table.options, name):
            return getattr(self.table.options, name)
        if self.table and name == "header_levels":
            return self.table.reading.get(name)
        if self.table and column:
            return getattr(self.table.formats[column], "kind" if name == "kinds" else name)
        return None

    def _markers(self, column: str | None) -> Sequence[str]:
        given = for_column(self.reading.options.get("missing"), column or "")
        markers = self._found("markers", column) if given is None else given
        return USUAL_MARKERS if markers is None else markers
