"""How much memory a visitor's tables, studies and results hold, and giving some of it back."""

from collections.abc import Iterator
from functools import partial
from types import MethodType

import numpy as np
import pandas as pd

from explorer.base.cache import LruCache

_LOOKED_INTO = ("explorer.", "scipy.sparse")
_MANY_CELLS = 2_000


def held_bytes(root: object) -> int:
    """The bytes of the arrays and frames that `root` leads to, each counted once. The rest is small."""
    return sum(map(_own_bytes, _reached_from(root)))


def halve_caches(root: object) -> bool:
    """Have every cache that `root` leads to forget its older half. Returns whether any forgot something."""
    halved = [value.halve() for value in _reached_from(root) if isinstance(value, LruCache)]
    return any(halved)


def _own_bytes(value: object) -> int:
    if isinstance(value, np.ndarray):
        return 0 if isinstance(value.base, np.ndarray) else value.nbytes
    if isinstance(value, pd.DataFrame | pd.Series):
        is_small = value.size < _MANY_CELLS  # asking pandas takes longer than such a frame is worth
        return 8 * value.size if is_small else int(np.sum(value.memory_usage(index=False)))
    return 0


def _reached_from(root: object) -> Iterator[object]:
    seen = {}  # it keeps each object alive, so that no other takes its id
    waiting = [root]
    while waiting:
        value = waiting.pop()
        if id(value) not in seen:
            seen[id(value)] = value
            waiting += _parts(value)
            yield value


def _parts(value: object) -> list[object]:
    if isinstance(value, np.ndarray):
        return [value.base]
    if isinstance(value, LruCache):
        return [*value.items()]  # keys too can hold models
    if isinstance(value, dict):
        return [*list(value), *list(value.values())]
    if isinstance(value, list | tuple):
        return [part for part in value if not isinstance(part, str | float)]
    if isinstance(value, MethodType):
        return [value.__self__]
    if isinstance(value, partial):
        return [value.func, value.args, value.keywords]
    if type(value).__module__.startswith(_LOOKED_INTO):
        return list(getattr(value, "__dict__", {}).values())
    return []
