"""Give a column of labels its order: the user's, else training's, else the file's, else a recognised one."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from explorer.base.wording import quoted, shorten
from explorer.table.cells import RawColumn
from explorer.table.formats import ColumnFormat
from explorer.table.labels import match_trained
from explorer.table.scales import natural_order
from explorer.table.table import Notice
from explorer.table.typed import Typed
from explorer.table.values import label_of

MOST_NOTICES = 3  # a survey has dozens of scales


def in_order(
    typed: Typed, column: RawColumn, given: Sequence[str] | bool | None, trained: ColumnFormat | None
) -> Typed:
    """`given` is the option `order` for this column."""
    if given is not None and not given:
        return typed
    if isinstance(given, list | tuple):
        return _as_given(typed, column.name, [label_of(label) for label in given])
    if trained:
        return _ordered(typed, trained.labels) if trained.ordered else typed
    if column.order:
        return _ordered(typed, _spelled_as_in(typed.format, column.order))
    if not (order := natural_order(typed.format.labels)):
        return typed
    steps = [shorten(label, 12) for label in order]
    shown = steps if len(steps) <= 5 else [*steps[:2], "…", *steps[-2:]]
    text = f"“{column.name}” was given the order {' < '.join(shown)}, so it splits between neighbours."
    return replace(_ordered(typed, order), notices=[*typed.notices, Notice(text, column.name, "order")])


def with_few_order_notices(notices: Sequence[Notice]) -> list[Notice]:
    """Many columns that were given an order share one notice."""
    names = [notice.column or "" for notice in notices if notice.control == "order"]
    if len(names) <= MOST_NOTICES:
        return list(notices)
    text = f"The labels of {quoted(names)} were given an order, so they split between neighbours."
    return [*(notice for notice in notices if notice.control != "order"), Notice(text, control="order")]


def _as_given(typed: Typed, name: str, order: Sequence[str]) -> Typed:
    order = _spelled_as_in(typed.format, order)
    notices = typed.notices
    if unlisted := sorted(set(typed.format.labels) - set(order)):
        text = f"The order given for “{name}” lacks {quoted(unlisted)}, which came last."
        notices = [*notices, Notice(text, name)]
    return replace(_ordered(typed, order), notices=notices)


def _spelled_as_in(form: ColumnFormat, order: Sequence[str]) -> list[str]:
    spellings = match_trained(order, form)
    exact = set(order) & set(form.labels)
    return [label if spellings.get(label) in exact else spellings.get(label, label) for label in order]


def _ordered(typed: Typed, order: Sequence[str]) -> Typed:
    """A step that no row has stays on the scale. Labels that the order lacks come last."""
    markers = set(typed.format.markers or ())
    labels = tuple(dict.fromkeys([*(label for label in order if label not in markers), *typed.format.labels]))
    values = pd.Series(typed.values).cat.set_categories(pd.Index(labels, dtype="str"), ordered=True)
    return replace(typed, values=values, format=replace(typed.format, labels=labels, ordered=True))
