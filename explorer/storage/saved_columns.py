"""A table with its columns typed as a saved tree's were, whatever a guess would now make of them."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import pandas as pd

from explorer.data.schema import Schema
from explorer.table import Table, as_table, conform, read_table
from explorer.table.formats import ColumnFormat
from explorer.table.scales import natural_order
from explorer.table.values import as_labels


def read_as_saved(
    schema: Schema, content: bytes, name: str | None, options: Mapping[str, Any]
) -> tuple[Table, dict[str, Any]]:
    """A file's table, and the reading options that this took."""
    reading = dict(options)
    table = read_table(content, name=name, **reading)
    differing = {n: form for n, form in _formats(schema, table).items() if _differs(table.formats[n], form)}
    if table.kinds.get(schema.target.name) == "identifier" and _is_labels(schema.target.format):
        # As a target, an identifier is saved as categorical.
        differing.pop(schema.target.name, None)
    if not differing:
        return table, reading
    kinds = {n: form.kind for n, form in differing.items() if form.kind != table.kinds[n]}
    orders = {
        n: form.ordered and (list(form.labels) or True) for n, form in differing.items() if _is_labels(form)
    }
    reading["kinds"] = {**reading.get("kinds", {}), **kinds}
    reading["order"] = {**table.reading.get("order", {}), **orders}
    return read_table(content, name=name, **reading), reading


def typed_as_saved(data: Table | pd.DataFrame, schema: Schema) -> Table:
    """A Table keeps those of its formats that agree. A DataFrame's say nothing of a file, so none is kept."""
    table = as_table(data)
    formats = {
        name: _with_labels(form, table.frame[name])
        for name, form in _formats(schema, table).items()
        if isinstance(data, pd.DataFrame) or _differs(table.formats[name], form)
    }
    typed = conform(table.frame, formats)
    for name, form in formats.items():
        if _is_labels(form):  # a recounted tree's rows can have labels that it never learned
            formats[name] = replace(form, labels=tuple(typed[name].cat.categories))
    formats = {**table.formats, **formats}
    kinds = {name: form.kind for name, form in formats.items()}
    frame = pd.DataFrame(
        {name: (typed if name in typed else table.frame)[name] for name in kinds}, copy=False
    )
    return replace(table, frame=frame, kinds=kinds, formats=formats)


def _formats(schema: Schema, table: Table) -> dict[str, ColumnFormat]:
    columns = (*schema.inputs(schema.columns), schema.target)
    return {column.name: column.format for column in columns if column.name in table.kinds}


def _is_labels(form: ColumnFormat) -> bool:
    return form.kind == "categorical"


def _differs(found: ColumnFormat, saved: ColumnFormat) -> bool:
    has_other_order = saved.ordered and bool(saved.labels) and found.labels != saved.labels
    return (found.kind, found.ordered) != (saved.kind, saved.ordered) or has_other_order


def _with_labels(form: ColumnFormat, cells: pd.Series) -> ColumnFormat:
    """A saved file has no labels for a column that its tree does not test, so they come from the cells."""
    if not _is_labels(form) or form.labels:
        return form
    own = as_labels(cells).cat
    labels = tuple(own.categories)
    if not form.ordered or own.ordered:
        return replace(form, labels=labels)
    order = natural_order(labels)
    return replace(form, labels=tuple(order or labels), ordered=bool(order))
