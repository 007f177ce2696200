"""Type all of a file's columns, letting them settle each other's doubts."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.base.errors import InputError
from explorer.base.threads import map_threads
from explorer.base.wording import quoted
from explorer.table.cells import SPACES, Cells, RawColumn
from explorer.table.columns import type_column
from explorer.table.formats import ColumnFormat, DateOrder
from explorer.table.missing import USUAL_MARKERS, missing_code_notices
from explorer.table.numbers import DecimalHint, decimal_hint
from explorer.table.options import Options, for_column
from explorer.table.order import in_order
from explorer.table.table import Notice
from explorer.table.typed import Rules, Typed


def type_columns(cells: Cells, options: Options) -> list[Typed]:
    names = [column.name for column in cells.columns]
    if absent := [str(name) for name in options.kinds if name not in names]:
        raise InputError(f"The table has no column {quoted(absent)}. Its columns are {quoted(names, 10)}.")
    hint = _file_hint(cells)
    # pyarrow and NumPy release the interpreter's lock, so columns really run side by side.
    rows = len(cells.columns[0].values)
    typed = map_threads(lambda column: _type(column, options, hint, None), cells.columns, rows)
    # A date column that shows its order speaks for those that don't.
    shown = {one.format.date_order for one in typed if not _doubts_order(one)} - {None}
    if len(shown) == 1:
        order = shown.pop()
        pairs = zip(cells.columns, typed, strict=True)
        typed = [_type(column, options, hint, order) if _doubts_order(one) else one for column, one in pairs]
    return typed


def _file_hint(cells: Cells) -> DecimalHint:
    texts = [c.values for c in cells.columns if c.values.type == pa.string() and not c.decimal]
    sample = pa.chunked_array([chunk for values in texts for chunk in values[:200].chunks], pa.string())
    trimmed = pc.utf8_trim(sample.combine_chunks(), SPACES)
    return decimal_hint(trimmed, cells.options.separator)


def _doubts_order(typed: Typed) -> bool:
    return any(notice.control == "date_order" for notice in typed.notices)


def _type(column: RawColumn, options: Options, hint: DecimalHint, order: DateOrder | None) -> Typed:
    rules = _rules(column, options, hint, order)
    kind = options.kinds.get(column.name) or (rules.trained.kind if rules.trained else None)
    typed = type_column(column, kind, rules)
    if typed.format.kind == "categorical":
        given = options.order.get(column.name) if isinstance(options.order, Mapping) else options.order
        typed = in_order(typed, column, given, rules.trained)
    notices = typed.notices + _unit_notices(typed, rules)
    if typed.format.kind == "numeric" and not rules.trained:
        notices += missing_code_notices(column.name, np.asarray(typed.values), rules.markers_in_force)
    # pyarrow lends its memory read-only, and a user may want to edit the frame.
    values = (
        np.require(typed.values, requirements="W") if isinstance(typed.values, np.ndarray) else typed.values
    )
    return Typed(values, _with_declared(typed.format, column, rules), notices)


def _with_declared(form: ColumnFormat, column: RawColumn, rules: Rules) -> ColumnFormat:
    """Adds what the file says about the column outside its cells."""
    if column.header is not None:
        form = replace(form, header=column.header, position=column.position)
    if form.kind == "numeric" and column.time_format:
        form = replace(form, unit="seconds", time_format=column.time_format)
    if form.kind == "categorical":
        labels = set(form.labels)
        codes = {
            code: label for code, label in column.codes.items() if label in labels and code not in labels
        }
        form = replace(form, merged={**codes, **form.merged})
    markers = None if form.markers == USUAL_MARKERS else form.markers
    return replace(
        form, title=column.title or (rules.trained.title if rules.trained else None), markers=markers
    )


def _rules(column: RawColumn, options: Options, hint: DecimalHint, order: DateOrder | None) -> Rules:
    """The user's choice comes first, then what this file shows, then what the training file did."""
    name = column.name
    trained = options.formats.get(column.name)
    # Labels that the file declares are meant exactly as they are.
    is_declared = column.declared == "categorical"
    if trained and trained.decimal and not hint.shown:
        agrees = trained.decimal == hint.mark
        hint = DecimalHint(trained.decimal, shown=agrees, point_is_usual=agrees and hint.point_is_usual)
    usual_order: DateOrder = "dmy" if hint.mark == "," else "mdy"
    return Rules(
        name,
        trained,
        markers=_markers(column, options),
        keep_case=bool(for_column(options.keep_case, name))
        or (trained.keep_case if trained else is_declared),
        decimal=column.decimal or for_column(options.decimal, name),
        hint=hint,
        date_order=for_column(options.date_order, name) or column.date_order,
        likely_order=order or (trained and trained.date_order) or usual_order,
        time_format=for_column(options.time_format, name) or (trained.time_format if trained else None),
    )


def _markers(column: RawColumn, options: Options) -> tuple[str, ...] | None:
    given = for_column(options.missing, column.name)
    if given is not None:
        return (given,) if isinstance(given, str) else tuple(map(str, given))
    own = column.markers if column.markers is not None else () if column.declared == "categorical" else None
    if trained := options.formats.get(column.name):
        if not column.markers:
            return trained.markers
        return tuple(dict.fromkeys([*(trained.markers or ()), *column.markers]))
    return own


def _unit_notices(typed: Typed, rules: Rules) -> list[Notice]:
    """12.5% in training and 0.125 here would be compared as they stand."""
    if not rules.trained or not typed.format.kind == rules.trained.kind == "numeric":
        return []
    here = typed.format.unit
    then = rules.trained.unit
    if (
        "seconds" in (here, then)
        or here == then
        or not ((here and then) or "%" in (here, then))
        or np.isnan(typed.values).all()
    ):
        return []
    now, before = (f"the unit “{unit}”" if unit else "no unit" for unit in (here, then))
    text = f"“{rules.name}” has {now} here, but had {before} in training. The numbers were taken as written."
    return [Notice(text, rules.name)]
