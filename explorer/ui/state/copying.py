"""Copying what the pages keep, without the large, immutable things that it points to."""

from copy import copy
from dataclasses import is_dataclass
from typing import Any


def copied(value: Any) -> Any:
    """Lists, dictionaries and dataclasses that can change are copied, at every depth. The rest is shared."""
    if type(value) is dict:
        return {key: copied(item) for key, item in list(value.items())}
    if type(value) is list:
        return [copied(item) for item in value]
    if is_dataclass(value) and not vars(type(value))["__dataclass_params__"].frozen:
        twin = copy(value)
        vars(twin).update(copied(vars(value)))
        return twin
    return value
