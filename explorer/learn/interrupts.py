"""Ctrl-C during growth."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from explorer.kernels.growth import grow_subtree


@contextmanager
def interrupts_held() -> Iterator[None]:
    """Put off Ctrl-C until the growth kernel has returned, unless it is still being compiled.

    numba runs Python code to convert the kernel's result, and crashes if the interrupt is raised there.
    """
    is_main = threading.current_thread() is threading.main_thread()  # no other is interrupted
    handler = signal.getsignal(signal.SIGINT) if is_main else None
    if not callable(handler):
        yield
        return
    kernel: Any = grow_subtree
    held: list[tuple[Any, ...]] = []
    signal.signal(signal.SIGINT, lambda *cause: held.append(cause) if kernel.signatures else handler(*cause))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
    if held:
        handler(*held.pop())
