"""Remembering the last few results."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from threading import Lock
from typing import Any, TypeVar

Result = TypeVar("Result")


class LruCache:
    """A bounded store that forgets what was used longest ago. Work that fails is not stored."""

    def __init__(self, size: int) -> None:
        self._size, self._lock = size, Lock()
        self._results: OrderedDict[Hashable, Any] = OrderedDict()

    def __contains__(self, key: Hashable) -> bool:
        return key in self._results

    def get(self, key: Hashable, compute: Callable[[], Result]) -> Result:
        with self._lock:
            if key in self._results:
                self._results.move_to_end(key)
                return self._results[key]
        result = compute()  # outside the lock: it may be long, and may ask for other keys
        with self._lock:
            self._results[key] = result
            if len(self._results) > self._size:
                self._results.popitem(last=False)
        return result

    def items(self) -> list[tuple[Hashable, Any]]:
        with self._lock:
            return list(self._results.items())

    def halve(self) -> bool:
        """Forget the older half, but never the latest result. Returns whether anything was forgotten."""
        with self._lock:
            n_older = len(self._results) // 2
            for _ in range(n_older):
                self._results.popitem(last=False)
        return n_older > 0
