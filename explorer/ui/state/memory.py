"""How much memory a visitor's tables, studies and results hold."""

import numpy as np
import pandas as pd

_LOOKED_INTO = ("explorer.", "scipy.sparse")


def held_bytes(root: object) -> int:
    """The bytes of the arrays and frames that `root` leads to, each counted once. The rest is small."""
    total = 0
    seen = set()
    waiting = [root]
    while waiting:
        value = waiting.pop()
        if id(value) in seen:
            continue
        seen.add(id(value))
        if isinstance(value, np.ndarray) and isinstance(value.base, np.ndarray):
            waiting.append(value.base)
        elif isinstance(value, np.ndarray):
            total += value.nbytes
        elif isinstance(value, pd.DataFrame | pd.Series):
            total += int(np.sum(value.memory_usage(index=False)))
        else:
            waiting += _parts(value)
    return total


def _parts(value: object) -> list[object]:
    if isinstance(value, dict):
        return [*list(value), *list(value.values())]  # a cache's keys hold models
    if isinstance(value, list | tuple):
        return [part for part in value if not isinstance(part, str | float)]
    if type(value).__module__.startswith(_LOOKED_INTO):
        return list(getattr(value, "__dict__", {}).values())
    return []
