"""Dataclasses as JSON values, and back with every field checked against its annotation."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import MISSING, fields, is_dataclass
from functools import cache
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from explorer.base.errors import InputError

INFINITY = "inf"  # JSON has no such number


class Damaged(InputError):
    def __init__(self, cause: str) -> None:
        super().__init__(f"The saved file is damaged: {cause}. Use another copy, or save it again.")


def to_plain(value: Any) -> Any:
    if is_dataclass(value):
        return {field.name: to_plain(getattr(value, field.name)) for field in fields(value)}
    if isinstance(value, Mapping):
        return {key: to_plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [to_plain(item) for item in value]
    return INFINITY if value == math.inf else value


def from_plain(kind: Any, value: Any, where: str) -> Any:
    """`value` as the annotation `kind` describes it. `where` names it in a message."""
    origin, parts = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        return _first_that_fits(parts, value, where)
    if origin is Literal and value in parts:
        return value
    if is_dataclass(kind) and isinstance(value, dict):
        return _dataclass(kind, value, where)
    if origin is Mapping and isinstance(value, dict):
        return {key: from_plain(parts[1], item, where) for key, item in value.items()}
    if origin in (tuple, Sequence) and isinstance(value, list):
        kinds = parts[:1] * len(value) if origin is Sequence or parts[-1] is ... else parts
        if len(kinds) == len(value):
            return tuple(from_plain(one, item, where) for one, item in zip(kinds, value, strict=True))
    if kind is float and (value == INFINITY or (type(value) is int and abs(value) < 1e308)):
        return float(value)
    if type(value) is kind or kind is Any:
        return value
    raise Damaged(f"“{where}” holds the wrong kind of value")


def _first_that_fits(kinds: tuple[Any, ...], value: Any, where: str) -> Any:
    if type(value) in kinds:
        return value
    errors = []
    for kind in kinds:
        try:
            return from_plain(kind, value, where)
        except Damaged as error:
            errors.append(error)
    raise errors[0]


_annotations = cache(get_type_hints)


def _dataclass(kind: Any, value: dict[str, Any], where: str) -> Any:
    annotations = _annotations(kind)
    if unknown := value.keys() - annotations.keys():
        raise Damaged(f"“{where}” has the unknown entry “{min(unknown)[:40]}”")
    for field in fields(kind):
        if field.name not in value and field.default is field.default_factory is MISSING:
            raise Damaged(f"“{where}” lacks “{field.name}”")
    return kind(**{key: from_plain(annotations[key], item, f"{where}.{key}") for key, item in value.items()})
