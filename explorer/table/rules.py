"""Type all of a file's columns, letting them settle each other's doubts."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.base.errors import InputError
from explorer.base.threads import map_threads
from explorer.base.wording import quoted
from explorer.table.cells import SPACES, Cells, RawColumn
from explorer.table.columns import type_column
from explorer.table.formats import DateOrder
from explorer.table.numbers import DecimalHint, decimal_hint
from explorer.table.options import Options, for_column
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
    return decimal_hint(trimmed, cells.options.separator, cells.shows_point)


def _doubts_order(typed: Typed) -> bool:
    return any(notice.control == "date_order" for notice in typed.notices)


def _type(column: RawColumn, options: Options, hint: DecimalHint, order: DateOrder | None) -> Typed:
    rules = _rules(column, options, hint, order)
    kind = options.kinds.get(column.name) or (rules.trained.kind if rules.trained else None)
    typed = type_column(column, kind, rules)
    # pyarrow lends its memory read-only, and a user may want to edit the frame.
    if isinstance(typed.values, np.ndarray):
        typed = replace(typed, values=np.require(typed.values, requirements="W"))
    return replace(typed, notices=typed.notices + _unit_notices(typed, rules))


def _rules(column: RawColumn, options: Options, hint: DecimalHint, order: DateOrder | None) -> Rules:
    """The user's choice comes first, then what this file shows, then what the training file did."""
    name, trained = column.name, options.formats.get(column.name)
    # Labels that the file declares are meant exactly as they are.
    is_declared = column.declared == "categorical"
    markers = for_column(options.missing, name)
    if markers is None:
        markers = trained.markers if trained else () if is_declared else None
    if trained and trained.decimal and not hint.shown:
        agrees = trained.decimal == hint.mark
        hint = DecimalHint(trained.decimal, shown=agrees, point_is_usual=agrees and hint.point_is_usual)
    usual_order: DateOrder = "dmy" if hint.mark == "," else "mdy"
    return Rules(
        name,
        trained,
        markers=None
        if markers is None
        else (markers,)
        if isinstance(markers, str)
        else tuple(map(str, markers)),
        keep_case=bool(for_column(options.keep_case, name))
        or (trained.keep_case if trained else is_declared),
        decimal=column.decimal or for_column(options.decimal, name),
        hint=hint,
        date_order=for_column(options.date_order, name) or column.date_order,
        likely_order=order or (trained and trained.date_order) or usual_order,
    )


def _unit_notices(typed: Typed, rules: Rules) -> list[Notice]:
    """12.5% in training and 0.125 here would be compared as they stand."""
    if not rules.trained or not typed.format.kind == rules.trained.kind == "numeric":
        return []
    here, then = typed.format.unit, rules.trained.unit
    if here == then or not ((here and then) or "%" in (here, then)) or np.isnan(typed.values).all():
        return []
    now, before = (f"the unit “{unit}”" if unit else "no unit" for unit in (here, then))
    text = f"“{rules.name}” has {now} here, but had {before} in training. The numbers were taken as written."
    return [Notice(text, rules.name)]
