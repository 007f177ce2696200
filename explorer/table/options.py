"""The reading options that the user gave. None leaves the choice to a guess."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeVar, get_args

from explorer.base.errors import InputError
from explorer.table.formats import ColumnFormat, DateOrder, Kind

Choice = TypeVar("Choice")
NO_HEADER = 0


@dataclass(frozen=True)
class Options:
    encoding: str | None = None
    separator: str | None = None
    header_row: int | None = None
    sheet: str | int | None = None
    decimal: str | Mapping[str, str] | None = None
    date_order: DateOrder | Mapping[str, DateOrder] | None = None
    missing: Sequence[str] | Mapping[str, Sequence[str]] | None = None
    keep_case: bool | Mapping[str, bool] = False
    keep_totals: bool = False
    keep_notes: bool = False
    every_record: bool = False
    kinds: Mapping[str, Kind] = field(default_factory=dict)
    formats: Mapping[str, ColumnFormat] = field(default_factory=dict)
    # Every cell is wanted as the file's text.
    as_written: bool = False

    def __post_init__(self) -> None:
        _check_choices("decimal", self.decimal, (".", ","))
        _check_choices("date_order", self.date_order, get_args(DateOrder))
        _check_choices("kinds", self.kinds, get_args(Kind))
        if self.separator is not None and not is_separator(self.separator):
            raise InputError(f"“{self.separator}” can't be the separator. Give one sign, such as , or ;")
        if self.header_row is not None and not (isinstance(self.header_row, int) and self.header_row >= 0):
            raise InputError("The header row is a row number counted from 1, or 0 for no header.")


def is_separator(text: str) -> bool:
    return len(text) == 1 and text.isascii() and text not in '"\r\n\0'


def for_column(option: Choice | Mapping[str, Choice] | None, name: str) -> Choice | None:
    """An option is either one choice for all columns or {column: choice}."""
    return option.get(name) if isinstance(option, Mapping) else option


def _check_choices(name: str, option: object, allowed: Sequence[str]) -> None:
    choices: Iterable[object] = option.values() if isinstance(option, Mapping) else [option]
    for choice in choices:
        if choice is not None and choice not in allowed:
            raise InputError(f"“{choice}” isn't a choice for {name}. Use one of: {' '.join(allowed)}")
