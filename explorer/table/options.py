"""The reading options that the user gave. None leaves the choice to a guess."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from numbers import Integral, Real
from typing import Any, TypeVar, get_args

import numpy as np

from explorer.base.errors import InputError
from explorer.table.formats import ColumnFormat, DateOrder, Kind, TimeFormat
from explorer.table.separator import is_separator

Choice = TypeVar("Choice")
# A test of an option's value, and what passes it, in words.
Check = tuple[Callable[[Any], bool], str]
NO_HEADER = 0


@dataclass(frozen=True)
class Options:
    encoding: str | None = None
    separator: str | None = None
    sheet: str | int | None = None
    header_row: int | None = None
    header_levels: int | None = None
    first_row: int | None = None  # of a table that has no header
    # Counted from 1 under the header, or from -1 at the last row that isn't blank.
    note_rows: Sequence[int] | None = None
    total_rows: Sequence[int] | None = None
    keep_notes: bool = False
    keep_totals: bool = False
    keep_index: bool = False
    every_record: bool = False
    skip_hidden: bool = False
    fill_across: bool = True
    # Version-1 trees were grown on Spark's far dates wrapped round into the years 1677 to 2262.
    wrap_dates: bool = False
    kinds: Mapping[str, Kind] = field(default_factory=dict)
    decimal: str | Mapping[str, str] | None = None
    date_order: DateOrder | Mapping[str, DateOrder] | None = None
    time_format: TimeFormat | Mapping[str, TimeFormat] | None = None
    missing: Sequence[str] | Mapping[str, Sequence[str]] | None = None
    keep_case: bool | Mapping[str, bool] = False
    order: bool | Mapping[str, Sequence[str] | bool] = True
    formats: Mapping[str, ColumnFormat] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for option in fields(self):
            value = getattr(self, option.name)
            fits, wanted = _CHECKS.get(option.name, _FLAG)
            if value is not None and not fits(value):
                raise InputError(f"{value!r:.60} isn't a choice for {option.name}. Give {wanted}.")


def given_options(options: Mapping[str, Any]) -> Options:
    """From the keywords of `read_table`."""
    names = [option.name for option in fields(Options)]
    if unknown := [name for name in options if name not in names]:
        raise InputError(f"“{unknown[0]}” isn't a reading option. Use one of: {', '.join(names)}.")
    return Options(**{name: value for name, value in options.items() if value is not None})


def for_column(option: Choice | Mapping[str, Choice] | None, name: str) -> Choice | None:
    """An option is either one choice for all columns or {column: choice}."""
    return option.get(name) if isinstance(option, Mapping) else option


def _is_flag(value: object) -> bool:
    return isinstance(value, bool | np.bool_)


def _is_whole(value: Any, least: float = -np.inf) -> bool:
    return isinstance(value, Integral) and not _is_flag(value) and int(value) >= least


def _is_list(value: object, of: type | tuple[type, ...]) -> bool:
    return isinstance(value, list | tuple | set | frozenset) and all(isinstance(item, of) for item in value)


def _one_of(choices: Sequence[str]) -> Check:
    return lambda value: isinstance(value, str) and value in choices, " or ".join(map(repr, choices))


def _by_column(check: Check) -> Check:
    fits, wanted = check
    return (
        lambda value: isinstance(value, Mapping) and all(one is None or fits(one) for one in value.values()),
        f"{{column: choice}}, where a choice is {wanted}",
    )


def _either(first: Check, second: Check) -> Check:
    return lambda value: first[0](value) or second[0](value), f"{first[1]}, or {second[1]}"


def _for_all_or_by_column(check: Check) -> Check:
    return _either(check, (_by_column(check)[0], "{column: choice}"))


_FLAG: Check = (_is_flag, "True or False")
_TEXTS: Check = (lambda value: _is_list(value, (str, Real)), "a list of texts")
_ROWS: Check = (lambda value: _is_list(value, Integral) and 0 not in value, "a list of row numbers from 1")
_CHECKS: dict[str, Check] = {
    "encoding": (lambda value: isinstance(value, str), "a name, such as 'utf-8'"),
    "separator": (lambda value: isinstance(value, str) and is_separator(value), "one sign, such as ';'"),
    "sheet": (lambda value: isinstance(value, str) or _is_whole(value), "a name, or a position from 0"),
    "header_row": (lambda value: _is_whole(value, 0), "a row number from 1, or 0 for no header"),
    "header_levels": (lambda value: _is_whole(value, 1), "the number of rows that make up the names"),
    "first_row": (lambda value: _is_whole(value, 1), "a row number from 1"),
    "note_rows": _ROWS,
    "total_rows": _ROWS,
    "kinds": _by_column(_one_of(get_args(Kind))),
    "decimal": _for_all_or_by_column(_one_of((".", ","))),
    "date_order": _for_all_or_by_column(_one_of(get_args(DateOrder))),
    "time_format": _for_all_or_by_column(_one_of(get_args(TimeFormat))),
    "missing": _for_all_or_by_column(_either(_TEXTS, (lambda value: isinstance(value, str), "one text"))),
    "keep_case": _for_all_or_by_column(_FLAG),
    "order": _either(_FLAG, _by_column(_either(_TEXTS, _FLAG))),
    "formats": _by_column((lambda value: isinstance(value, ColumnFormat), "from a table's formats")),
}
